// The students' copy of a lesson, the file that is handed in, and 'mpilens marks'.
#include "core/base/error.h"
#include "core/lessons/studentcopy.h"
#include "core/lessons/submission.h"
#include "tests/learn/samples.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <rapidcheck.h>

namespace mpilens::test
{
namespace
{

using namespace lessons;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Homework : public testing::Test
{
public:
    Homework() { std::filesystem::create_directory(sandbox.path("class")); }

    /// As the window makes it from the students' copy, for a machine on which 8 B take `seconds`.
    Submission work(const std::string& name, double seconds, const Words& answers) const
    {
        const Lesson copy = readLesson(studentCopyOf(readFile(lessonPath), lessonPath), "copy.lesson");
        Submission progress{.lessonTitle = copy.title, .name = name, .saved = "2026-03-02T10:00:00Z"};
        progress.measurements.files = {
            {"/home/student/run.mpilens", fmt::format(
                                              R"({{"mpilens":"start","version":1,"benchmark":"pingpong"}}
{{"mpilens":"series","id":0,"name":"pingpong","benchmark":"pingpong","ranks":2}}
{{"mpilens":"samples","series":0,"round":0,"bytes":[8],"seconds":[{}]}}
{{"mpilens":"end","status":"complete"}}
)",
                                              seconds)}};
        const auto questions = lessonTextFor(copy, Library().dataOf(copy, progress.measurements)).questions;
        for (std::size_t index = 0; index < answers.size(); ++index) {
            GivenAnswer answer = progress.answerTo(questions.at(index));
            answer.text = answers[index];
            progress.setAnswer(answer);
        }
        return handedIn(progress, questions);
    }

    void handIn(const std::string& file, const Submission& submission) const
    {
        sandbox.write("class/" + file, submissionText(submission));
    }

    /// By the name of the file.
    std::map<std::string, nlohmann::json> marks(const std::string& lesson = {}) const
    {
        const Outcome outcome =
            sandbox.mpilens({"marks", "class", "--json", "--lesson", lesson.empty() ? lessonPath : lesson});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const auto document = nlohmann::json::parse(outcome.out);
        std::map<std::string, nlohmann::json> byFile;
        for (const auto& marked : document.at("submissions"))
            byFile[std::filesystem::path(marked.at("file").get<std::string>()).filename()] = marked;
        return byFile;
    }

    static Words resultsOf(const nlohmann::json& marked)
    {
        return transformed(marked.at("answers"),
                           [](const nlohmann::json& answer) { return answer.at("result").get<std::string>(); });
    }

    Sandbox sandbox;
    std::string lessonPath = fixture("lessons/version-2.lesson");
};

TEST_F(Homework, TheStudentsCopyHoldsNoAnswerAndCannotBeMarkedFrom)
{
    ASSERT_EQ(sandbox.mpilens({"handout", lessonPath, "-o", "hw.lesson"}).status, 0);
    const std::string copy = readFile(sandbox.path("hw.lesson"));
    EXPECT_THAT(
        copy, Not(testing::ContainsRegex("2000|trips:|log2|answer: 2|wrong|within|solution:|two messages|one clock")));
    EXPECT_THAT(copy, HasSubstr("hint: Count the messages."));
    handIn("a", work("A", 1e-6, {}));
    EXPECT_THAT(sandbox.mpilens({"marks", "class", "--lesson", "hw.lesson"}).err, HasSubstr("holds no answers"));
    EXPECT_EQ(sandbox.mpilens({"handout", "hw.lesson", "-o", "hw.lesson"}).status, 2);
}

TEST(DecimalComma, AnAnswerThatFitsOnlyWithOneIsLeftToTheLecturer)
{
    const lessons::AskedQuestion question{.answer = {1.46e-3, lessons::timeUnit}};
    EXPECT_EQ(lessons::mark(question, "1,457 ms").result, lessons::Mark::Result::Undecided);
    EXPECT_EQ(lessons::mark(question, "1,457 us").result, lessons::Mark::Result::Right);
    EXPECT_EQ(lessons::mark(question, "2,457 ms").result, lessons::Mark::Result::Wrong);
}

TEST(Kilobytes, AreRightInPowersOfEither1000Or1024)
{
    const lessons::AskedQuestion question{.answer = {42'100.5, lessons::sizeUnit}, .within = 0.01};
    for (const char* typed : {"42.1 kB", "0.0421 MB", "41.1 KB", "41.1 KiB"})
        EXPECT_EQ(lessons::mark(question, typed).result, lessons::Mark::Result::Right) << typed;
    for (const char* typed : {"42.1 KiB", "43.1 kB"})
        EXPECT_EQ(lessons::mark(question, typed).result, lessons::Mark::Result::Wrong) << typed;
}

TEST_F(Homework, ALecturersEditsAreNeitherReplacedNorPassedOn)
{
    ASSERT_EQ(sandbox.mpilens({"handout", "1", "--with-solutions", "-o", "mine.lesson"}).status, 0);
    const std::string edited =
        replaced(readFile(sandbox.path("mine.lesson")), "[code]\n", "[code]\n# Q1 is 42.\n#include <mpi.h>\n");
    sandbox.write("mine.lesson", edited);
    EXPECT_THAT(sandbox.mpilens({"handout", "1", "-o", "mine.lesson"}).err,
                testing::HasSubstr("a lesson with answers"));
    EXPECT_EQ(readFile(sandbox.path("mine.lesson")), edited);
    ASSERT_EQ(sandbox.mpilens({"handout", "mine.lesson", "-o", "theirs.lesson"}).status, 0);
    EXPECT_THAT(readFile(sandbox.path("theirs.lesson")),
                testing::AllOf(testing::HasSubstr("#include"), testing::Not(testing::HasSubstr("Q1 is"))));
    sandbox.write("mine.lesson",
                  edited + "\n[question]\nask: How many?\nanswer: 6 * 7\nhint: It is {6 * 7}.\nsolution: 42.\n");
    const Outcome leaky = sandbox.mpilens({"handout", "mine.lesson", "-o", "theirs.lesson"});
    EXPECT_THAT(leaky.out + leaky.err, HasSubstr("prints the answer to question"));
}

TEST_F(Homework, TheStudentsCopyOfEachLessonReadsTheSameWithoutItsAnswers)
{
    for (const Lesson& lesson : builtInLessons()) {
        const std::string text = studentCopyOf(readFile(lesson.source), lesson.source);
        EXPECT_EQ(studentCopyOf(text, "again"), text);
        const Lesson copy = readLesson(text, lesson.source);
        const LessonData lessonData = recordedData(lesson, lesson.recordings.at(0));
        const LessonText whole = lessonTextFor(lesson, lessonData);
        const LessonText seen = lessonTextFor(copy, lessonData);
        EXPECT_EQ(copy.code, lesson.code);
        EXPECT_EQ(seen.explanation, whole.explanation);
        EXPECT_EQ(transformed(seen.questions, &AskedQuestion::wording),
                  transformed(whole.questions, &AskedQuestion::wording));
        for (const AskedQuestion& question : seen.questions)
            EXPECT_TRUE(!question.answer.known() && question.solution.empty() && question.mistakes.empty());
    }
}

TEST_F(Homework, EachStudentIsMarkedAgainstTheirOwnRun)
{
    handIn("a", work("A", 1e-6, {"2 ms", "6", "2", "It needs only one clock."}));
    handIn("b", work("B", 5e-6, {"2 ms", "6.5", "1", " "}));
    handIn("c", work("C", 3e-6, {"6", "", "7"}));
    const auto byFile = marks();
    EXPECT_THAT(resultsOf(byFile.at("a")), ElementsAre("right", "right", "right", "to read"));
    EXPECT_THAT(resultsOf(byFile.at("b")), ElementsAre("wrong", "wrong", "wrong", "blank"));
    EXPECT_THAT(resultsOf(byFile.at("c")), ElementsAre("to read", "blank", "to read", "blank"));
    EXPECT_EQ(byFile.at("a")["status"], "marked");
    EXPECT_EQ(byFile.at("a")["points"], 4);
    EXPECT_EQ(byFile.at("a")["points_to_read"], 1);
    EXPECT_EQ(byFile.at("a")["points_possible"], 5);
    EXPECT_EQ(byFile.at("b")["answers"][0]["expected"], "10.0 ms");
    EXPECT_THAT(readFile(sandbox.path("class/a")), Not(HasSubstr("/home")));
}

TEST_F(Homework, AFileThatCannotBeTrustedIsNamedAndGetsNoPoints)
{
    const std::string good = submissionText(work("A", 1e-6, {"2 ms", "7"}));
    sandbox.write("class/a", replaced(good, "\n", "\r\n"));
    sandbox.write("class/again", good);
    sandbox.write("class/cut", good.substr(0, good.size() / 2));
    sandbox.write("class/edited", replaced(good, R"("answer": "7")", R"("answer": "6")"));
    sandbox.write("class/newer", replaced(good, R"("version": 1)", R"("version": 2)"));
    sandbox.write("class/essay", "My answer is 6.");
    Submission other = work("B", 2e-6, {});
    other.lessonTitle = "Homework 2";
    other.answers.pop_back();
    handIn("other", other);
    auto byFile = marks();
    EXPECT_EQ(byFile["a"]["status"], "marked");
    for (const auto& [file, status, note] :
         std::vector<std::array<std::string, 3>>{{"again", "copy", "same as class/a"},
                                                 {"cut", "unreadable", "cut off"},
                                                 {"edited", "edited", "was changed"},
                                                 {"newer", "unreadable", "newer mpilens"},
                                                 {"essay", "unreadable", "not a submission"},
                                                 {"other", "other lesson", "Homework 2"}}) {
        EXPECT_EQ(byFile[file]["status"], status);
        EXPECT_TRUE(byFile[file]["points"].is_null()) << file;
        EXPECT_THAT(byFile[file]["notes"].dump(), HasSubstr(note));
    }
}

TEST_F(Homework, WhatIsSuspectDespiteAGoodChecksumIsFlagged)
{
    Submission submission = work("A", 1e-6, {});
    handIn("first", submission);
    submission.saved = "2026-03-03T10:00:00Z";
    submission.studentId = "17";
    handIn("second", submission);
    handIn("lender", work("B", 2e-6, {}));
    submission = work("C", 2e-6, {});
    submission.measurements.files[0].text += "a line more\n";
    handIn("borrower", submission);
    submission = work("D", 3e-6, {"8 ms"});
    submission.measurements = work("D", 4e-6, {}).measurements;
    handIn("swapped", submission);
    submission = work("E", 5e-6, {"10 ms", "6"});
    submission.measurements.files.clear();
    handIn("runless", submission);
    submission = work("F", 6e-6, {});
    submission.measurements.recording = "TCP";
    handIn("mislabelled", submission);
    auto byFile = marks();
    for (const auto& [file, status, note] :
         std::vector<std::array<std::string, 3>>{{"first", "duplicate", "class/second was saved last"},
                                                 {"second", "duplicate", "This one was saved last"},
                                                 {"lender", "check", "those of C"},
                                                 {"borrower", "check", "those of B"},
                                                 {"swapped", "check", "other words or values"},
                                                 {"runless", "check", "does not ask it"},
                                                 {"mislabelled", "check", "labelled as the recording"}}) {
        EXPECT_EQ(byFile[file]["status"], status);
        EXPECT_THAT(byFile[file]["notes"].dump(), HasSubstr(note));
    }
    EXPECT_EQ(byFile["swapped"]["points"], 0);
    EXPECT_EQ(byFile["runless"]["points"], 1);
    EXPECT_EQ(byFile["runless"]["points_possible"], 5);
}

TEST_F(Homework, AnswersFollowTheirQuestionsWhenTheLecturerReordersOrRewordsThem)
{
    handIn("a", work("A", 1e-6, {"2 ms", "5", "2"}));
    const std::string text = readFile(lessonPath);
    const auto first = text.find("[question]");
    const auto second = text.find("[question]", first + 1);
    const std::string reordered = text.substr(0, first) + text.substr(second) + text.substr(first, second - first);
    EXPECT_THAT(resultsOf(marks(sandbox.write("b.lesson", reordered)).at("a")),
                ElementsAre("wrong", "right", "blank", "right"));
    EXPECT_THAT(resultsOf(marks(sandbox.write("c.lesson", replaced(text, "64", "32"))).at("a")),
                ElementsAre("right", "to read", "right", "blank"));
}

TEST_F(Homework, TheLessonIsTakenFromTheLecturersFolderAndNeverFromTheStudents)
{
    handIn("a", work("A", 1e-6, {"2 ms"}));
    sandbox.write("class/mine.lesson", readFile(lessonPath));
    EXPECT_THAT(sandbox.mpilens({"marks", "class"}).err, HasSubstr("--lesson FILE"));
    const std::string folder = sandbox.variables().at("XDG_DATA_HOME") + "/mpilens/lessons";
    std::filesystem::create_directories(folder);
    std::filesystem::copy(lessonPath, folder);
    EXPECT_THAT(sandbox.mpilens({"marks", "class"}).out, HasSubstr("Marked 1 of 2 files with 'Homework 1'"));
}

TEST_F(Homework, AStudentsTextStaysTextInASpreadsheetAndInFileNames)
{
    Submission submission = work("=1+1/../..", 1e-6, {"-2 ms", "+6", "2", " @SUM(A1), \"two\"\nlines"});
    submission.plots = {{"../Time", "picture"}};
    handIn("a", submission);
    const Outcome outcome =
        sandbox.mpilens({"marks", "class", "--lesson", lessonPath, "--csv", "-", "--extract", "out"});
    EXPECT_THAT(outcome.out,
                testing::AllOf(HasSubstr("\n'=1+1/../..,"), HasSubstr(",wrong,'-2 ms,"), HasSubstr(",right,'+6,"),
                               HasSubstr(",\"'@SUM(A1), \"\"two\"\"\nlines\",")));
    EXPECT_EQ(readFile(sandbox.path("out/1-1/plot-1-time.png")), "picture");
    EXPECT_EQ(readFile(sandbox.path("out/1-1/run-1.mpilens")), submission.measurements.files[0].text);
    EXPECT_EQ(sandbox.mpilens({"marks", "class", "--lesson", lessonPath, "--csv", "class/a"}).status, 2);
}

TEST_F(Homework, AFileOfVersion1IsMarked)
{
    std::filesystem::copy(fixture("submissions/version-1.mpianswers"), sandbox.path("class/a"));
    EXPECT_THAT(resultsOf(marks().at("a")), ElementsAre("right", "wrong", "right", "to read"));
}

TEST_F(Homework, ASubmissionOpensAsItWasSavedAndNoDamageGoesUnnoticed)
{
    const Submission base = work("A", 1e-6, {"2 ms", "6", "2"});
    EXPECT_TRUE(rc::check([&] {
        Submission submission = base;
        submission.plots = {{"Time", *rc::gen::arbitrary<std::string>()}};
        submission.answers[3].text = *rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127)) + "µ";
        std::string text = submissionText(submission);
        RC_ASSERT(readSubmission(text, "a") == submission);
        text.replace(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size())), *rc::gen::inRange(0, 9),
                     *rc::gen::element<std::string>("", "1", "\"", "}", " ", "null"));
        Submission read = submission;
        problemOf([&] { read = readSubmission(text, "a"); });
        RC_ASSERT(read.edited || read == submission);
    }));
}

} // namespace
} // namespace mpilens::test
