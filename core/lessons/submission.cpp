#include "core/lessons/submission.h"

#include "core/base/checkedjson.h"
#include "core/base/crc32.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <filesystem>

namespace mpilens::lessons
{
namespace
{

constexpr std::string_view submissionTag = "MPILENS-SUBMISSION";
constexpr std::size_t mostListItems = 256;
constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string toBase64(std::string_view bytes)
{
    std::string text;
    unsigned held = 0;
    int bits = 0;
    for (const unsigned char byte : bytes) {
        held = held << 8 | byte;
        for (bits += 8; bits >= 6; bits -= 6)
            text += base64Digits[held >> (bits - 6) & 63];
    }
    if (bits > 0)
        text += base64Digits[held << (6 - bits) & 63];
    return text.append((4 - text.size() % 4) % 4, '=');
}

std::string fromBase64(std::string_view text)
{
    std::string bytes;
    unsigned held = 0;
    int bits = 0;
    for (const char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
        const auto value = base64Digits.find(digit);
        if (value == std::string_view::npos)
            throw std::invalid_argument("a plot is not in Base64");
        held = held << 6 | static_cast<unsigned>(value);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            bytes += static_cast<char>(held >> bits & 255);
        }
    }
    return bytes;
}

CheckedJson contentsOf(const Submission& submission)
{
    const auto ofFile = [](const DataFile& file) { return CheckedJson{{"name", file.path}, {"text", file.text}}; };
    const auto ofAnswer = [](const GivenAnswer& answer) {
        return CheckedJson{{"key", answer.key},         {"number", answer.number},
                           {"asked", answer.asked},     {"answer", answer.text},
                           {"checked", answer.checked}, {"solution_shown", answer.solutionShown}};
    };
    const auto ofPlot = [](const SavedPlot& plot) {
        return CheckedJson{{"title", plot.title}, {"png", toBase64(plot.png)}};
    };
    return {{"lesson", submission.lessonTitle},
            {"name", submission.name},
            {"id", submission.studentId},
            {"saved", submission.saved},
            {"prediction", submission.prediction ? CheckedJson(*submission.prediction) : CheckedJson()},
            {"recording", submission.measurements.recording},
            {"runs", transformed(submission.measurements.files, ofFile)},
            {"answers", transformed(submission.answers, ofAnswer)},
            {"plots", transformed(submission.plots, ofPlot)},
            {"finished", submission.finished}};
}

std::string dumped(const CheckedJson& json, int indent)
{
    return json.dump(indent, ' ', false, CheckedJson::error_handler_t::replace);
}

/// Of the values, so that a file whose line ends or indentation were changed on its way still has it.
std::string checksumOf(const CheckedJson& contents)
{
    return fmt::format("{:08x}", crc32Of(dumped(contents, -1)));
}

const CheckedJson& listIn(const CheckedJson& object, const char* key)
{
    const CheckedJson& list = object.at(key);
    if (!list.is_array() || list.size() > mostListItems)
        throw std::invalid_argument(fmt::format("'{}' is not a list of at most {} items", key, mostListItems));
    return list;
}

Submission submissionFrom(const CheckedJson& object)
{
    const auto text = [](const CheckedJson& from, const char* key) { return from.at(key).get<std::string>(); };
    Submission submission{.lessonTitle = text(object, "lesson"),
                          .name = text(object, "name"),
                          .studentId = text(object, "id"),
                          .saved = text(object, "saved"),
                          .measurements = {text(object, "recording")},
                          .finished = object.at("finished").get<bool>()};
    if (!object.at("prediction").is_null())
        submission.prediction = text(object, "prediction");
    for (const CheckedJson& run : listIn(object, "runs"))
        submission.measurements.files.push_back({text(run, "name"), text(run, "text")});
    for (const CheckedJson& answer : listIn(object, "answers"))
        submission.answers.push_back({text(answer, "key"), answer.at("number").get<int>(), text(answer, "asked"),
                                      text(answer, "answer"), answer.at("checked").get<bool>(),
                                      answer.at("solution_shown").get<bool>()});
    for (const CheckedJson& plot : listIn(object, "plots"))
        submission.plots.push_back({text(plot, "title"), fromBase64(text(plot, "png"))});
    submission.edited = object.value("checksum", "") != checksumOf(contentsOf(submission));
    return submission;
}

} // namespace

GivenAnswer Submission::answerTo(const AskedQuestion& question) const
{
    GivenAnswer found;
    const std::string asked = question.wording();
    for (const GivenAnswer& answer : answers)
        if (answer.key == question.key && (answer.asked == asked || question.kind == QuestionKind::FreeText))
            found = answer;
    return {question.key, question.number, asked, found.text, found.checked, found.solutionShown};
}

void Submission::setAnswer(GivenAnswer answer)
{
    std::erase_if(answers, [&](const GivenAnswer& old) { return old.key == answer.key && old.asked == answer.asked; });
    if (answers.size() == mostListItems)
        answers.erase(answers.begin());
    answers.push_back(std::move(answer));
}

Submission handedIn(Submission progress, std::span<const AskedQuestion> questions)
{
    progress.answers = transformed(questions, [&](const AskedQuestion& asked) { return progress.answerTo(asked); });
    for (DataFile& file : progress.measurements.files)
        file.path = std::filesystem::path(file.path).filename();
    return progress;
}

std::string submissionText(const Submission& submission)
{
    const CheckedJson contents = contentsOf(submission);
    // The tag comes first, so that a file which is cut off can still be recognised.
    std::string text =
        fmt::format("{{\n \"tag\": \"{}\",\n \"version\": {},\n \"checksum\": \"{}\",{}\n", submissionTag,
                    submissionVersion, checksumOf(contents), dumped(contents, 1).substr(1));
    if (text.size() > maxSubmissionBytes)
        throw InputError("the answers and their runs take more than {}. Use a shorter run.",
                         formatBytes(maxSubmissionBytes));
    return text;
}

Submission readSubmission(std::string_view text, const std::string& source)
{
    if (text.size() > maxSubmissionBytes)
        throw InputError("{}: a submission has at most {}.", source, formatBytes(maxSubmissionBytes));
    if (text.find(submissionTag) == std::string_view::npos)
        throw InputError("{}: this is not a submission. A student saves one with Hand in, on the Learn page.", source);
    int version = 0;
    try {
        const CheckedJson object = CheckedJson::parse(text);
        version = object.at("version").get<int>();
        if (object.at("tag").get<std::string>() != submissionTag || version < 1)
            throw std::invalid_argument("its tag or version is not valid");
        if (version <= submissionVersion)
            return submissionFrom(object);
    } catch (const std::exception& error) {
        const std::string cause = jsonErrorText(error);
        throw InputError("{}: the file is damaged or cut off ({}).", source, cause.substr(0, cause.find(": syntax")));
    }
    throw InputError("{}: the file has format version {}, and this mpilens reads up to {}. Use a newer mpilens.",
                     source, version, submissionVersion);
}

} // namespace mpilens::lessons
