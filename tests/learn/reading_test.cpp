// Reading lesson files, formulas and answers.
#include "core/base/error.h"
#include "core/lessons/experiment.h"
#include "tests/learn/samples.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <regex>

namespace mpilens::test
{
namespace
{

using namespace lessons;
using testing::HasSubstr;
using testing::ThrowsMessage;

double calculated(const std::string& formula)
{
    return evaluate(readFormula(formula, {}), {}, {}).value;
}

TEST(Formulas, FollowPrecedenceAndCarryUnits)
{
    EXPECT_EQ(calculated("2 + 3 * 4 - 10 / 5 / 2"), 13);
    EXPECT_EQ(calculated("-(1 - 3) * max(2, 5)"), 10);
    EXPECT_EQ(calculated("1 < 2 and not 3 < 2 or 0"), 1);
    EXPECT_EQ(calculated("100 Mbit/s"), 12.5e6);
    EXPECT_EQ(format(evaluate(readFormula("2 us + 1 KiB / 1024 MB/s", {}), {}, {})), "3.00 µs");
    EXPECT_EQ(format(evaluate(readFormula("percent(1 ms / 4 ms)", {}), {}, {})), "25%");
    EXPECT_THAT([] { calculated("1 us + 1 KiB"); },
                ThrowsMessage<InputError>(HasSubstr("needs a time here, and is given a size")));
    EXPECT_THROW(calculated("1 us * 1 us"), InputError);
}

TEST(Formulas, CountStepsChooseAndRoundAsPrinted)
{
    EXPECT_EQ(calculated("log2(1024)"), 10);
    EXPECT_EQ(calculated("ceil(log2(1025)) + floor(-0.5)"), 10);
    EXPECT_EQ(calculated("floor(0.3 / 0.1)"), 3);
    EXPECT_EQ(calculated("if(1 < 2, 3 s, 1 s / 0)"), 3);
    EXPECT_DOUBLE_EQ(calculated("shown(1.23456 ms)"), 1.23e-3);
    for (const char* formula : {"log2(0)", "log2(-1)", "if(link() > 0, 1, 2)", "shown(link())"})
        EXPECT_TRUE(std::isnan(calculated(formula))) << formula;
    EXPECT_THROW(calculated("if(1, 1 s, 1 B)"), InputError);
}

TEST(Formulas, AreUnknownWhereAFigureIsUnlessTheRestSettlesThem)
{
    for (const char* formula : {"1 / 0", "link() > 0", "not link() > 0", "min(link(), 1 MB/s)", "link() > 0 and 1"})
        EXPECT_TRUE(std::isnan(calculated(formula))) << formula;
    EXPECT_EQ(calculated("known(link())"), 0);
    EXPECT_EQ(calculated("link() > 0 and 0"), 0);
    EXPECT_EQ(calculated("link() > 0 or 1"), 1);
}

TEST(Answers, AreReadAsPeopleTypeThem)
{
    const auto expectAll = [](const Amount& like, double value, const Words& texts) {
        for (const std::string& text : texts)
            EXPECT_NEAR(readAnswer(text, like), value, std::abs(value) * 1e-9) << text;
    };
    expectAll({0, timeUnit}, 1.5e-6,
              {"1.5us", " 1,5 µs", "1.5 \u03bcs", "1500 ns", "1,500 ns", "1.5e-6 s", "~1.5 usec", "1.5 microseconds",
               "0,0015 MS"});
    expectAll({0, timeUnit}, -2e-3, {"-2ms", "−2 ms"});
    expectAll({0, sizeUnit}, 4096, {"4096", "4k", "4 KiB", "4KB", "4,096 bytes"});
    expectAll({0, bandwidthUnit}, 1.25e9,
              {"1.25 GB/s", "1250MB/s", "10 Gbit/s", "10 Gb/s", "10gbps", "1.25 gb/s", "1.25 GBps"});
    expectAll({0, plainUnit}, 2500, {"2500", "2,500", "2.5k", "2500x", "x2500", "2500 times"});
    expectAll({0, plainUnit, true}, 0.4, {"40", "40%", "40 percent"});
    EXPECT_THAT([] { readAnswer("3", {0, timeUnit}); }, ThrowsMessage<InputError>(HasSubstr("add a unit")));
    EXPECT_THAT([] { readAnswer("3 MB", {0, timeUnit}); }, ThrowsMessage<InputError>(HasSubstr("is a time")));
    for (const char* text : {"", "soon", "1.2.3 s", "1e999 s", "nan"})
        EXPECT_THROW(readAnswer(text, {0, timeUnit}), InputError) << text;
}

TEST(Answers, WhatALessonPrintsIsAcceptedAsItsAnswer)
{
    EXPECT_TRUE(rc::check([] {
        const Unit unit = *rc::gen::element(plainUnit, timeUnit, sizeUnit, bandwidthUnit, rateUnit);
        const Amount answer{std::pow(10.0, *rc::gen::inRange(-800, 1200) / 100.0), unit};
        RC_ASSERT(mark({.answer = answer, .within = 0.01}, format(answer)).result == Mark::Result::Right);
    }));
}

TEST(Answers, AWrongOneIsToldItsDirectionAndLikelyCause)
{
    const AskedQuestion question{.answer = {2e9, bandwidthUnit}, .within = 0.1};
    EXPECT_EQ(mark(question, "2.19 GB/s").result, Mark::Result::Right);
    EXPECT_THAT(mark(question, "-2 GB/s").remark, HasSubstr("sign"));
    EXPECT_EQ(mark(question, "2.3 GB/s").remark, "2.30 GB/s is too high.");
    EXPECT_THAT(mark(question, "2 Gbit/s").remark, HasSubstr("bits in place of bytes"));
    EXPECT_THAT(mark(question, "2 MB/s").remark, HasSubstr("prefixes"));
}

TEST(Experiments, ThatCouldRunAProgramWriteAFileOrLeaveTheMachineAreRefused)
{
    for (const char* text : {"pingpong --mpirun true",
                             "pingpong --engine true",
                             "pingpong --program true",
                             "pingpong --ssh localhost",
                             "pingpong --host saved",
                             "pingpong --nodes localhost",
                             "pingpong --hostfile nodes",
                             "pingpong --slurm",
                             "pingpong --setup true",
                             "pingpong -o out.mpilens",
                             "pingpong --output=out.mpilens",
                             "pingpong ; true",
                             "pingpong --mca plm_rsh_agent=true",
                             "pingpong --mca=orte_launch_agent=true",
                             "pingpong --sweep-mca orte_fork_agent=true,false",
                             "pingpong --mca btl=self --mca mca_base_component_path=here",
                             "pingpong --mca coll_tuned_dynamic_rules_filename=rules",
                             "pingpong --mca btl=./component",
                             "pingpong --mca mca_base_verbose=file:log",
                             "pingpong -n 2,65",
                             "pingpong --launches 33",
                             "pingpong --budget 1h",
                             "pingpong --help",
                             "io",
                             "calibrate",
                             "replay",
                             ""})
        EXPECT_THROW(readExperiment(text), InputError) << text;
    EXPECT_EQ(commandOf(readExperiment("bcast  -n 2,4 --mca btl=self,tcp --sweep-mca coll_tuned_bcast_algorithm=1,6"))
                  .find("mpilens run bcast"),
              0);
}

TEST(LessonFiles, AFaultIsReportedWithFileLineAndCause)
{
    for (const auto& [old, replacement, message] : std::vector<std::array<std::string, 3>>{
             {"lesson: 1", "lesson: 3",
              "a.lesson:1: this mpilens reads lessons up to version 2, and the file is version 3"},
             {"answer: 2 * small\n", "", "a.lesson:20: 'answer:' is missing from [question]"},
             {"answer: 2 * small", "choice: A\nchoice: B\nanswer: 3", "a.lesson:24: '3' is not the number of a choice"},
             {"answer: 2 * small", "choice: A\nanswer: 1", "a.lesson:22: a multiple-choice question has 2 to 10"},
             {"answer: 2 * small", "kind: text\nanswer: 1", "a.lesson:23: 'answer' is not one of"},
             {"solution:", "wrong: 2\nsolution:",
              "a.lesson:23: this wrong answer is a plain number, and the right one is a time"},
             {"2 * small\n", "log2(small)\n", "a.lesson:22: 'log2' needs a plain number here"},
             {"--rounds 7", "--mpirun true", "a.lesson:4: a lesson may not use --mpirun"},
             {"tcp.mpilens", "../tcp.mpilens", "a.lesson:7: '../tcp.mpilens' is not a plain file name"},
             {"time(pp,", "time(qq,", "a.lesson:11: time needs a curve, and there is none called 'qq'"},
             {"8 B)", "8 us)", "a.lesson:11: 'time' needs a size here, and is given a time"},
             {"ask: How long?\n", "", "a.lesson:12: 'ask:' is missing from [predict]"},
             {"[plot]", "[plots]", "a.lesson:15: there is no section [plots]"},
             {"title: Time", "titel: Time", "a.lesson:16: 'titel' is not one of"},
             {"{small}.", "{small.", "a.lesson:19: a { is not closed"},
             {"It took", "else: It took", "a.lesson:19: 'else' needs a paragraph with 'if'"},
             {"It took", "if small: It took", "a.lesson:19: 'small' is a time, not a condition"}}) {
        const std::string text = smallLessonWith(old, replacement);
        EXPECT_THAT([&text] { readLesson(text, "a.lesson"); }, ThrowsMessage<InputError>(HasSubstr(message)));
    }
}

TEST(LessonFiles, CodeKeepsItsIndentationBracesAndDirectives)
{
    const std::string text =
        smallLessonWith("[experiment]", "[code]\n\n#include <mpi.h>\r\n\nif (a) {\n\tb[0];\n}\n\n[experiment]");
    EXPECT_EQ(readLesson(text, "a").code, "#include <mpi.h>\n\nif (a) {\n    b[0];\n}");
}

TEST(LessonFiles, OneOfVersion1HasAllItsQuestionsAskedAndItsCountMarkedExactly)
{
    const Lesson lesson = sourceLibrary().open(fixture("lessons/version-1.lesson"));
    const auto questions = lessonTextFor(lesson, recordedData(lesson, lesson.recordings.at(0))).questions;
    ASSERT_EQ(questions.size(), 2);
    EXPECT_EQ(mark(questions[1], "6").result, Mark::Result::Right);
    EXPECT_EQ(mark(questions[1], "6.5").remark, "The answer is a whole number.");
}

TEST(LessonFiles, WindowsLineEndsAndAByteOrderMarkAreRead)
{
    EXPECT_EQ(readLesson("\xEF\xBB\xBF" + std::regex_replace(smallLesson, std::regex("\n"), "\r\n"), "a").title,
              "Small");
}

TEST(LessonFiles, ADamagedOneIsEitherToldOrRefusedAtOneOfItsLines)
{
    Words texts;
    for (const Lesson& lesson : builtInLessons())
        texts.push_back(readFile(lesson.source));
    EXPECT_TRUE(rc::check([&] {
        for (std::string text : texts) {
            const auto place = [&] { return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size())); };
            const std::string junk =
                *rc::gen::oneOf(rc::gen::arbitrary<std::string>(), rc::gen::just(text.substr(place(), 30)),
                                rc::gen::element<std::string>("{", "}", "(", "\n", "\n[", ":", "\nelse:", "|", "-", "",
                                                              std::string(400, '(')));
            text.replace(place(), *rc::gen::inRange(0, 12), junk);
            try {
                RC_ASSERT(lessonTextFor(readLesson(text, "a"), {}).provenance.empty());
            } catch (const InputError& error) {
                const int line = std::stoi(std::string(error.what()).substr(2));
                RC_ASSERT(line >= 1 && line <= std::ranges::count(text, '\n') + 1);
            }
        }
    }));
}

} // namespace
} // namespace mpilens::test
