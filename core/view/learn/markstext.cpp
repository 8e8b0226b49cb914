#include "core/view/learn/markstext.h"

#include "core/view/text/html.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <filesystem>

namespace mpilens::learn
{
namespace
{

using lessons::MarkedAnswer;
using lessons::MarkedSubmission;
using lessons::Marks;

std::string statusName(const MarkedSubmission& marked)
{
    constexpr std::array names = {"marked", "check",        "duplicate",  "copy",
                                  "edited", "other lesson", "not marked", "unreadable"};
    return names[static_cast<std::size_t>(marked.status)];
}

std::string resultName(const MarkedAnswer& answer)
{
    constexpr std::array names = {"right", "wrong", "blank", "to read", "not asked"};
    return names[static_cast<std::size_t>(answer.result)];
}

std::size_t questionCount(const Marks& marks)
{
    return marks.lesson ? marks.lesson->questions.size() : 0;
}

std::string pointsText(const MarkedSubmission& marked, double points)
{
    return marked.hasPoints() ? fmt::format("{:g}", points) : "";
}

std::string originText(const MarkedSubmission& marked)
{
    if (marked.status == MarkedSubmission::Status::Unreadable)
        return "";
    return marked.recording.empty() ? "own" : "recorded: " + marked.recording;
}

/// A student's text on one line, which cannot disturb a terminal or a table.
std::string oneLine(const std::string& text, std::size_t longest)
{
    std::string line = replaced(replaced(printable(text), "\n", " "), "\t", " ");
    if (line.size() <= longest)
        return line;
    while (longest > 0 && (static_cast<unsigned char>(line[longest]) & 0xc0) == 0x80)
        --longest;
    return line.substr(0, longest) + "…";
}

std::string studentOf(const MarkedSubmission& marked)
{
    return marked.name.empty() ? std::filesystem::path(marked.path).filename().string() : marked.name;
}

} // namespace

std::string marksSummary(const Marks& marks)
{
    if (!marks.lesson)
        return "Nothing is marked: " + marks.whyNoLesson;
    std::size_t scored = 0;
    std::size_t flagged = 0;
    std::size_t toRead = 0;
    for (const MarkedSubmission& marked : marks.submissions) {
        flagged += marked.status == MarkedSubmission::Status::Marked ? 0 : 1;
        if (!marked.hasPoints())
            continue;
        ++scored;
        toRead += std::ranges::count(marked.answers, MarkedAnswer::Result::ToRead, &MarkedAnswer::result);
    }
    std::string text =
        fmt::format("Marked {} of {} with '{}' ({}).", scored, counted(marks.submissions.size(), "file", "files"),
                    marks.lesson->title, marks.lesson->source.starts_with(":/") ? "built in" : marks.lesson->source);
    if (flagged > 0)
        text += fmt::format(" {} your attention.", counted(flagged, "file needs", "files need"));
    if (toRead > 0)
        text += fmt::format(" {} left for you to read.", counted(toRead, "answer is", "answers are"));
    return text;
}

TextTable marksTable(const Marks& marks)
{
    constexpr std::size_t longestCell = 40;
    TextTable table = {{"student", "ID", "status", "runs", "points", "to read", "out of"}};
    for (std::size_t question = 1; question <= questionCount(marks); ++question)
        table[0].push_back(fmt::format("Q{}", question));
    for (const MarkedSubmission& marked : marks.submissions) {
        auto& row = table.emplace_back(
            std::vector{oneLine(studentOf(marked), longestCell), oneLine(marked.studentId, longestCell),
                        statusName(marked), oneLine(originText(marked), longestCell), pointsText(marked, marked.points),
                        pointsText(marked, marked.pointsToRead), pointsText(marked, marked.possiblePoints)});
        for (std::size_t question = 0; question < questionCount(marks); ++question)
            row.push_back(marked.hasPoints() ? resultName(marked.answers[question]) : "");
    }
    return table;
}

std::string marksText(const Marks& marks)
{
    constexpr std::size_t longestNotes = 1000;
    std::string notes;
    for (const MarkedSubmission& marked : marks.submissions)
        if (!marked.notes.empty())
            notes += oneLine(marked.path + ": " + joined(marked.notes, " "), longestNotes) + '\n';
    return fmt::format("{}\n\n{}{}{}", printable(marksSummary(marks)), alignedTable(marksTable(marks), 4),
                       notes.empty() ? "" : "\n", notes);
}

std::string marksCsv(const Marks& marks)
{
    // The byte order mark tells a spreadsheet that names are in UTF-8.
    std::string text = "\xEF\xBB\xBF"
                       "student,id,file,saved,status,runs,points,points_to_read,points_possible,prediction";
    for (std::size_t question = 1; question <= questionCount(marks); ++question)
        text += fmt::format(",q{0}_result,q{0}_answer,q{0}_expected,q{0}_remark", question);
    text += ",notes\n";
    // Some spreadsheets skip leading spaces before they look for a formula.
    const auto cell = [](const std::string& words) { return csvLabel(trimmed(replaced(words, "\r", ""))); };
    for (const MarkedSubmission& marked : marks.submissions) {
        std::vector row = {cell(marked.name),
                           cell(marked.studentId),
                           cell(marked.path),
                           cell(marked.saved),
                           statusName(marked),
                           cell(originText(marked)),
                           pointsText(marked, marked.points),
                           pointsText(marked, marked.pointsToRead),
                           pointsText(marked, marked.possiblePoints),
                           cell(marked.prediction)};
        for (std::size_t question = 0; question < questionCount(marks); ++question) {
            const MarkedAnswer answer = marked.hasPoints() ? marked.answers[question] : MarkedAnswer();
            row.insert(row.end(), {marked.hasPoints() ? resultName(answer) : "", cell(answer.given),
                                   cell(answer.expected), cell(answer.remark)});
        }
        row.push_back(cell(joined(marked.notes, " ")));
        text += joined(row, ",") + '\n';
    }
    return text;
}

std::string marksJson(const Marks& marks)
{
    using Json = nlohmann::ordered_json;
    Json submissions = Json::array();
    for (const MarkedSubmission& marked : marks.submissions) {
        const auto ifMarked = [&](const Json& value) { return marked.hasPoints() ? value : Json(); };
        Json answers = Json::array();
        for (const MarkedAnswer& answer : marked.answers)
            answers.push_back({{"result", ifMarked(resultName(answer))},
                               {"asked", answer.asked},
                               {"answer", answer.given},
                               {"expected", answer.expected},
                               {"remark", answer.remark}});
        submissions.push_back({{"file", marked.path},
                               {"student", marked.name},
                               {"id", marked.studentId},
                               {"saved", marked.saved},
                               {"status", statusName(marked)},
                               {"recording", marked.recording.empty() ? Json() : Json(marked.recording)},
                               {"points", ifMarked(marked.points)},
                               {"points_to_read", ifMarked(marked.pointsToRead)},
                               {"points_possible", ifMarked(marked.possiblePoints)},
                               {"prediction", marked.prediction},
                               {"answers", answers},
                               {"notes", marked.notes}});
    }
    const Json lesson = marks.lesson ? Json{{"title", marks.lesson->title}, {"file", marks.lesson->source}} : Json();
    return Json{{"lesson", lesson}, {"submissions", submissions}}.dump(2, ' ', false, Json::error_handler_t::replace) +
           '\n';
}

std::string submissionHtml(const MarkedSubmission& marked)
{
    const auto paragraph = [](std::string_view lead, const std::string& words) {
        return words.empty() ? words
                             : fmt::format("<p><span class='muted'>{}</span>{}</p>", lead,
                                           replaced(htmlText(printable(words)), "\n", "<br>"));
    };
    std::string html = "<h3>" + htmlText(printable(studentOf(marked))) + "</h3>";
    for (const std::string& note : marked.notes)
        html += "<p><b>" + htmlText(printable(note)) + "</b></p>";
    html += paragraph("File: ", marked.path) + paragraph("Saved: ", marked.saved) +
            paragraph("Prediction: ", marked.prediction);
    for (std::size_t index = 0; index < marked.answers.size(); ++index) {
        const MarkedAnswer& answer = marked.answers[index];
        html += fmt::format("<h4>Question {}{}</h4>", index + 1, marked.hasPoints() ? ": " + resultName(answer) : "") +
                paragraph("", answer.asked) + paragraph("Answer: ", answer.given) +
                paragraph("Expected: ", answer.expected) + paragraph("Remark: ", answer.remark);
    }
    return html;
}

} // namespace mpilens::learn
