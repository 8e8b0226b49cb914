#include "core/lessons/marks.h"

#include "core/base/crc32.h"
#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/open.h"
#include "core/lessons/lessontext.h"
#include "core/lessons/mark.h"

#include <algorithm>
#include <filesystem>

namespace mpilens::lessons
{
namespace
{

using Status = MarkedSubmission::Status;
using AnswerResult = MarkedAnswer::Result;

bool isFor(const Submission& submission, const Lesson& lesson)
{
    const auto known = std::ranges::count_if(submission.answers, [&](const GivenAnswer& answer) {
        return std::ranges::count(lesson.questions, answer.key, &Question::key) > 0;
    });
    if (submission.lessonTitle == lesson.title)
        return known > 0 || submission.answers.empty();
    return known == std::ssize(submission.answers) && known == std::ssize(lesson.questions);
}

/// Sets the lesson, or why there is none.
void findLesson(Marks& marks, const Library& library, std::span<const std::string> files)
{
    std::vector<Lesson> lessons;
    for (const std::string& path : library.lessonPaths())
        problemOf([&] { lessons.push_back(library.open(path)); });
    std::erase_if(lessons, [](const Lesson& lesson) { return !lesson.hasAnswers(); });
    std::vector<int> votes(lessons.size());
    for (const std::string& path : files) {
        throwIfCancelled();
        problemOf([&] {
            const Submission submission = readSubmission(loadText(path), path);
            for (std::size_t index = 0; index < lessons.size(); ++index)
                votes[index] += isFor(submission, lessons[index]) && lessons[index].title == submission.lessonTitle &&
                                std::ranges::all_of(submission.answers, [&](const GivenAnswer& answer) {
                                    return std::ranges::count(lessons[index].questions, answer.key, &Question::key) > 0;
                                });
        });
    }
    const auto most = std::ranges::max_element(votes);
    if (most == votes.end() || *most == 0)
        marks.whyNoLesson =
            "no lesson that is built in or in your lessons folder has the questions and answers for these files.";
    else if (const auto other = std::find(most + 1, votes.end(), *most); other != votes.end())
        marks.whyNoLesson = fmt::format("as many files fit {} as fit {}.", lessons[most - votes.begin()].source,
                                        lessons[other - votes.begin()].source);
    else
        marks.lesson = lessons[most - votes.begin()];
}

/// Equal for files that hold the same times, whatever else was changed. Empty if there are none.
std::string fingerprintOfTimes(const LessonData& lessonData)
{
    std::vector<double> times;
    for (const auto& run : lessonData.runs)
        for (const Series& series : run->series)
            for (const Point& point : series.points)
                std::ranges::transform(point.samples, std::back_inserter(times), &Sample::seconds);
    if (lessonData.program)
        std::ranges::transform(lessonData.program->ranks, std::back_inserter(times), &recording::RankTime::compute);
    const std::span bytes(reinterpret_cast<const char*>(times.data()), times.size() * sizeof(double));
    return times.empty() ? "" : fmt::format("{}:{:08x}", times.size(), crc32Of(bytes));
}

MarkedAnswer markedAnswer(const AskedQuestion& question, const GivenAnswer* given)
{
    MarkedAnswer marked{AnswerResult::Blank, question.wording(), given != nullptr ? given->text : "",
                        rightAnswerText(question)};
    if (question.kind == QuestionKind::FreeText)
        marked.expected = joined(question.solution, "");
    if (trimmed(marked.given).empty())
        return marked;
    marked.result = AnswerResult::ToRead;
    if (given->asked != marked.asked) {
        marked.remark = "The student's file has other words or values in this question: " + given->asked;
        return marked;
    }
    if (question.kind == QuestionKind::FreeText) {
        marked.remark = given->solutionShown ? "The student had opened the model answer." : "";
        return marked;
    }
    const std::string problem = problemOf([&] {
        const Mark verdict = mark(question, given->text);
        marked.remark = verdict.result == Mark::Result::Right ? "" : verdict.remark;
        if (verdict.result != Mark::Result::Undecided)
            marked.result = verdict.result == Mark::Result::Right ? AnswerResult::Right : AnswerResult::Wrong;
        if (question.kind == QuestionKind::Choice) {
            const auto number = static_cast<std::size_t>(valueOfAnswer(question, given->text));
            marked.given = fmt::format("{}. {}", number, joined(question.choices[number - 1], ""));
        }
    });
    if (!problem.empty())
        marked.remark = "The answer cannot be read as " +
                        (question.kind == QuestionKind::Choice ? "a choice" : nameOf(question.answer.unit)) + ".";
    if (given->solutionShown && marked.result == AnswerResult::Right) {
        marked.result = AnswerResult::ToRead;
        marked.remark = "The answer is right, but the student had opened the solution.";
    }
    return marked;
}

void flag(MarkedSubmission& marked, Status status, std::string note)
{
    marked.status = std::max(marked.status, status);
    marked.notes.push_back(std::move(note));
}

class Marker
{
public:
    Marker(const Library& library, const std::optional<Lesson>& lesson) : m_library(library), m_lesson(lesson)
    {
        if (!m_lesson)
            return;
        // A student's copy asks a question even if the runs do not give its answer.
        m_lesson->withholdsSolutions = true;
        m_library.scheduleOf(*m_lesson); // If it is missing, that is no fault of any student's file.
        for (const Recording& recording : m_lesson->recordings)
            problemOf([&] {
                m_recordings[recording.label] = workedOut(m_library.measurementsOf(*m_lesson, recording)).fingerprint;
            });
    }

    void add(const std::string& path)
    {
        MarkedSubmission marked{.path = path};
        Submission submission;
        const std::string problem = problemOf([&] {
            submission = readSubmission(loadText(path), path);
            marked = {path,
                      submission.name,
                      submission.studentId,
                      submission.saved,
                      submission.prediction.value_or(""),
                      submission.measurements.recording};
            judge(marked, submission);
        });
        if (!problem.empty())
            flag(marked, Status::Unreadable,
                 capitalised(problem.starts_with(path + ": ") ? problem.substr(path.size() + 2) : problem));
        if (!marked.hasPoints())
            marked.answers = transformed(submission.answers, [](const GivenAnswer& answer) {
                return MarkedAnswer{AnswerResult::ToRead, answer.asked, answer.text};
            });
        m_marked.push_back(std::move(marked));
    }

    std::vector<MarkedSubmission> finish()
    {
        for (const auto& [student, indices] : byStudent())
            flagDuplicates(indices);
        for (const auto& [fingerprint, indices] : m_byOwnTimes)
            flagSharedRuns(indices);
        std::ranges::stable_sort(m_marked, {}, [](const MarkedSubmission& marked) {
            return std::pair(marked.status == Status::Marked, lowerCase(marked.name));
        });
        return std::move(m_marked);
    }

private:
    struct WorkedOut {
        LessonText lessonText;
        std::string fingerprint;
        bool incomplete = false;
    };

    /// A whole class may have used one recording, so the result is remembered.
    const WorkedOut& workedOut(const Measurements& measurements)
    {
        std::string key = measurements.recording;
        for (const DataFile& file : measurements.files)
            key += fmt::format("\n{} {} {}", file.text.size(), std::hash<std::string>()(file.text), crc32Of(file.text));
        if (!m_workedOut.contains(key)) {
            const LessonData lessonData = m_library.dataOf(*m_lesson, measurements);
            m_workedOut[key] = {lessonTextFor(*m_lesson, lessonData), fingerprintOfTimes(lessonData),
                                lessonData.isIncomplete()};
        }
        return m_workedOut.at(key);
    }

    void judge(MarkedSubmission& marked, const Submission& submission)
    {
        const auto [original, isFirst] =
            m_byContents.emplace(std::hash<std::string>()(submissionText(submission)), marked.path);
        if (submission.edited)
            flag(marked, Status::Edited, "The file was changed after mpilens saved it.");
        else if (!isFirst)
            flag(marked, Status::Copy, fmt::format("It is the same as {}.", original->second));
        else if (!m_lesson)
            flag(marked, Status::NoLesson, fmt::format("It is for the lesson '{}'.", submission.lessonTitle));
        else if (!isFor(submission, *m_lesson))
            flag(marked, Status::OtherLesson,
                 fmt::format("It is for the lesson '{}'{}.", submission.lessonTitle,
                             submission.lessonTitle == m_lesson->title ? ", but with other questions" : ""));
        if (submission.edited && isFirst)
            m_byContents.erase(original);
        if (!marked.hasPoints())
            return;

        const WorkedOut& worked = workedOut(submission.measurements);
        for (std::size_t index = 0; index < m_lesson->questions.size(); ++index)
            markQuestion(marked, submission, worked.lessonText, index);
        checkOrigin(marked, worked.fingerprint);
        if (worked.incomplete)
            flag(marked, Status::Check, "One of its runs did not finish.");
    }

    /// By its key, or else by its place, if the lecturer has reworded the question since.
    const GivenAnswer* answerTo(const Submission& submission, std::size_t index) const
    {
        const auto& questions = m_lesson->questions;
        auto found = std::ranges::find(submission.answers, questions[index].key, &GivenAnswer::key);
        if (found == submission.answers.end())
            found = std::ranges::find_if(submission.answers, [&](const GivenAnswer& answer) {
                return answer.number == static_cast<int>(index) + 1 &&
                       std::ranges::count(questions, answer.key, &Question::key) == 0;
            });
        return found == submission.answers.end() ? nullptr : &*found;
    }

    void markQuestion(MarkedSubmission& marked, const Submission& submission, const LessonText& lessonText,
                      std::size_t index) const
    {
        const Question& question = m_lesson->questions[index];
        const auto asked = std::ranges::find(lessonText.questions, question.key, &AskedQuestion::key);
        const GivenAnswer* given = answerTo(submission, index);
        MarkedAnswer& answer = marked.answers.emplace_back();
        const auto note = [&](std::string_view what) {
            flag(marked, Status::Check, fmt::format("Question {} {}.", index + 1, what));
        };
        if (asked != lessonText.questions.end() && given != nullptr) {
            answer = markedAnswer(*asked, given);
            if (given->asked != answer.asked)
                note("was asked with other words or values than your lesson and these runs give");
        } else if (given != nullptr) {
            answer = {AnswerResult::ToRead, given->asked, given->text};
            note("is in the file, but your lesson does not ask it with these runs");
        } else if (asked != lessonText.questions.end()) {
            answer = markedAnswer(*asked, nullptr);
            note("was not in the student's copy");
        } else if (!question.condition || lessonText.questions.empty()) {
            // It counts, or stopping the experiment early would be a way to drop a question.
            answer.result = AnswerResult::Blank;
            note("could not be asked, because the runs lack its values");
        }
        marked.possiblePoints += answer.result == AnswerResult::NotAsked ? 0 : question.points;
        marked.points += answer.result == AnswerResult::Right ? question.points : 0;
        marked.pointsToRead += answer.result == AnswerResult::ToRead ? question.points : 0;
    }

    void checkOrigin(MarkedSubmission& marked, const std::string& fingerprint)
    {
        if (!marked.recording.empty()) {
            const auto mine = m_recordings.find(marked.recording);
            if (mine == m_recordings.end() || mine->second != fingerprint)
                flag(marked, Status::Check,
                     fmt::format("Its runs are labelled as the recording '{}', but {}.", marked.recording,
                                 mine == m_recordings.end() ? "there is no such recording here to compare them with"
                                                            : "differ from that recording"));
            return;
        }
        for (const auto& [label, mine] : m_recordings) {
            if (mine == fingerprint && !mine.empty()) {
                flag(marked, Status::Check,
                     fmt::format("Its runs are labelled as the student's own, but are the recording '{}'.", label));
                return;
            }
        }
        if (!fingerprint.empty())
            m_byOwnTimes[fingerprint].push_back(m_marked.size());
    }

    /// A file without a student ID goes with one of the same name that has an ID.
    std::map<std::string, std::vector<std::size_t>> byStudent() const
    {
        std::map<std::string, std::string> idOfName;
        for (const MarkedSubmission& marked : m_marked)
            if (marked.hasPoints() && !marked.studentId.empty())
                idOfName.emplace(lowerCase(marked.name), marked.studentId);
        std::map<std::string, std::vector<std::size_t>> groups;
        for (std::size_t index = 0; index < m_marked.size(); ++index) {
            const MarkedSubmission& marked = m_marked[index];
            const std::string& id = marked.studentId.empty() ? idOfName[lowerCase(marked.name)] : marked.studentId;
            if (marked.hasPoints())
                groups[lowerCase(id.empty() ? marked.name : id)].push_back(index);
        }
        return groups;
    }

    void flagDuplicates(const std::vector<std::size_t>& indices)
    {
        if (indices.size() < 2)
            return;
        const std::size_t last =
            std::ranges::max(indices, {}, [&](std::size_t index) { return parseDate(m_marked[index].saved); });
        for (const std::size_t index : indices)
            flag(m_marked[index], Status::Duplicate,
                 fmt::format("{} files have the same student ID or name. {} was saved last.", indices.size(),
                             index == last ? "This one" : m_marked[last].path));
    }

    void flagSharedRuns(const std::vector<std::size_t>& indices)
    {
        for (const std::size_t index : indices) {
            const auto other = std::ranges::find_if(indices, [&](std::size_t candidate) {
                return m_marked[candidate].name != m_marked[index].name ||
                       m_marked[candidate].studentId != m_marked[index].studentId;
            });
            if (other != indices.end())
                flag(m_marked[index], Status::Check,
                     fmt::format("Its own runs have the same times as those of {}.", m_marked[*other].name));
        }
    }

    const Library& m_library;
    std::optional<Lesson> m_lesson;
    std::map<std::string, std::string> m_recordings; ///< The fingerprint of each, by its label.
    std::map<std::string, WorkedOut> m_workedOut;
    std::vector<MarkedSubmission> m_marked;
    std::map<std::size_t, std::string> m_byContents;
    std::map<std::string, std::vector<std::size_t>> m_byOwnTimes; ///< Into m_marked.
};

} // namespace

std::vector<std::string> submissionFiles(std::span<const std::string> paths, std::span<const std::string> ignored)
{
    namespace fs = std::filesystem;
    std::vector<std::string> files;
    std::error_code absent;
    for (const std::string& path : paths) {
        if (!fs::exists(path, absent))
            throw InputError("{}: there is no such file or folder.", path);
        for (const std::string& file : fs::is_directory(path, absent) ? filesIn(path) : std::vector{path})
            if (std::ranges::none_of(ignored, [&](const auto& other) { return fs::equivalent(file, other, absent); }))
                files.push_back(file);
    }
    if (files.empty())
        throw InputError("{} holds no files to mark.", joined(paths, ", "));
    return files;
}

Marks markSubmissions(const Library& library, const std::string& lessonPath, std::span<const std::string> files,
                      const std::function<void(double share)>& progress)
{
    Marks marks;
    if (lessonPath.empty())
        findLesson(marks, library, files);
    else
        marks.lesson = library.open(lessonPath);
    if (marks.lesson && !marks.lesson->hasAnswers())
        throw InputError("{} is a student's copy, which holds no answers. Use the lesson that it was made from.",
                         lessonPath);
    Marker marker(library, marks.lesson);
    for (std::size_t index = 0; index < files.size(); ++index) {
        throwIfCancelled();
        marker.add(files[index]);
        if (progress)
            progress(static_cast<double>(index + 1) / static_cast<double>(files.size()));
    }
    marks.submissions = marker.finish();
    return marks;
}

} // namespace mpilens::lessons
