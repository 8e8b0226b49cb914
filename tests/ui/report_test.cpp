// 'mpilens report', 'survey' and 'history', as typed.
#include "tests/support/needs.h"
#include "tests/support/program.h"
#include "tests/ui/logs.h"

#include <QXmlStreamReader>
#include <gmock/gmock.h>

#include <filesystem>

namespace mpilens
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string reportOf(const test::Sandbox& sandbox, test::Words words, const std::string& name = "r.html")
{
    if (name.ends_with(".pdf"))
        test::needPrograms({"pdftotext"});
    words.insert(words.begin(), {"report", "-o", name});
    const test::Outcome outcome = sandbox.mpilens(words, {{"USER", "dana"}});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "Wrote " + name + '\n');
    return name.ends_with(".pdf") ? sandbox.run({"pdftotext", "-layout", name, "-"}).out
                                  : test::readFile(sandbox.path(name));
}

} // namespace

TEST(Report, HoldsFiguresFitsAndAComparisonAndLoadsNothing)
{
    const test::Sandbox sandbox;
    const test::Words logs = {sandbox.write("old.log", test::osuLog()), sandbox.write("new.log", test::osuLog(2))};
    const auto complete =
        AllOf(HasSubstr("1.00 µs"), HasSubstr("10.0 GB/s"), HasSubstr("5.00 GB/s"), HasSubstr("95% interval"),
              HasSubstr("new.log against old.log"), HasSubstr("mpilens run pingpong"), HasSubstr("Findings"),
              HasSubstr("Runs and environment"));
    const std::string html = reportOf(sandbox, logs);
    EXPECT_THAT(html, AllOf(complete, HasSubstr("Time / baseline")));
    EXPECT_THAT(html, Not(testing::ContainsRegex("<script|<link|<img| src=|href=\"[^d#]")));
    EXPECT_THAT(reportOf(sandbox, logs, "r.pdf"), complete);
    EXPECT_THAT(test::readFile(sandbox.path("r.pdf")), Not(HasSubstr("/Subtype /Image")));
}

TEST(Report, MarkupInANameOrANoteStaysText)
{
    const test::Sandbox sandbox;
    const std::string markup = "<img src='0'><script>x&amp;";
    sandbox.write(markup + ".log", test::osuLog());
    sandbox.write("w.mpiws", fmt::format(R"({{"tag": "MPILENS-WORKSPACE", "version": 1, "runs": [{{"note": "note {0}",
        "file": {{"relative": "{0}.log"}}, "series": [{{"of": "OSU Latency", "shown": true}}]}}]}})",
                                         markup));
    const std::string html = reportOf(sandbox, {"w.mpiws", "--title", markup});
    EXPECT_THAT(html, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img")), HasSubstr("note &lt;img src='0'&gt;")));
    const auto svg = html.find("<svg");
    QXmlStreamReader picture(QByteArray::fromStdString(html.substr(svg, html.find("</svg>") + 6 - svg)));
    picture.readNextStartElement();
    EXPECT_THAT(picture.readElementText(QXmlStreamReader::IncludeChildElements).toStdString(), HasSubstr(markup));
    EXPECT_THAT(reportOf(sandbox, {"w.mpiws"}, "r.pdf"), HasSubstr("note " + markup));
}

TEST(Report, TheMaskHidesHostsUsersAndFoldersAndNoFigure)
{
    const test::Sandbox sandbox;
    std::filesystem::create_directory(sandbox.path("ines"));
    const std::string copy = sandbox.write("ines/named.mpilens", test::readFile(test::fixture("runs/named.mpilens")));
    const test::Words files = {test::fixture("runs/named.mpilens"), copy, "--title", "dana on gpu-17"};
    const auto names = testing::ContainsRegex("gpu-17|gpu-18|campus|ines/|rowan|dana|login3|projx|10\\.1\\.2\\.3");
    const std::string plain = reportOf(sandbox, files);
    EXPECT_THAT(plain, AllOf(HasSubstr("gpu-17.campus.example"), HasSubstr("--ssh rowan@login3")));
    test::Words masking = files;
    masking.emplace_back("--mask");
    const std::string hidden = reportOf(sandbox, masking);
    EXPECT_THAT(hidden, AllOf(Not(names), HasSubstr("Host host1"), HasSubstr("Host host2"), HasSubstr("2.00 µs")));
    EXPECT_THAT(reportOf(sandbox, masking, "r.pdf"), AllOf(Not(names), HasSubstr("host1")));
}

TEST(Report, ComparesEveryCurveOfARunAndFilesOfOneNameUnderTheMask)
{
    const test::Sandbox sandbox;
    const auto twoCurves = [](double factor) {
        return fmt::format("bytes,a (us),b (us)\n8,1,{}\n64,2,{}\n512,4,{}\n", factor, 2 * factor, 4 * factor);
    };
    const std::string html =
        reportOf(sandbox, {sandbox.write("old.csv", twoCurves(1)), sandbox.write("new.csv", twoCurves(7))});
    EXPECT_THAT(html, AllOf(HasSubstr(">7.00<"), Not(HasSubstr("named twice"))));

    std::string runs;
    for (const auto& [folder, group] : {std::pair{"w", "old"}, {"x", "old"}, {"y", "new"}, {"z", "new"}}) {
        std::filesystem::create_directory(sandbox.path(folder));
        sandbox.write(fmt::format("{}/osu.log", folder), test::osuLog());
        runs += fmt::format(R"({}{{"group": "{}", "file": {{"relative": "{}/osu.log"}},
                               "series": [{{"of": "OSU Latency", "shown": true}}]}})",
                            runs.empty() ? "" : ",", group, folder);
    }
    sandbox.write("w.mpiws", fmt::format(R"({{"tag": "MPILENS-WORKSPACE", "version": 1, "runs": [{}]}})", runs));
    EXPECT_THAT(reportOf(sandbox, {"w.mpiws", "--mask"}),
                AllOf(HasSubstr("new against old"), Not(HasSubstr("named twice"))));
}

TEST(Report, AScheduleComesWithItsPredictionAndRefusalsSayWhy)
{
    const test::Sandbox sandbox;
    const std::string jobs = test::fixture("workspaces/jobs.kschedule");
    sandbox.mpilens({"schedule", "profile", "--compute-rate", "1000", "-o", "p.json"});
    EXPECT_THAT(reportOf(sandbox, {jobs}), AllOf(HasSubstr("Kernel types"), Not(HasSubstr("Predicted timeline"))));
    EXPECT_THAT(reportOf(sandbox, {jobs, "p.json"}),
                AllOf(HasSubstr("Predicted timeline"), HasSubstr("the critical path is job")));
    for (const auto& [words, message] : std::vector<std::pair<test::Words, std::string>>{
             {{"report", jobs}, "-o report.html"},
             {{"report", jobs, "-o", "r.docx"}, ".html or .pdf"},
             {{"report", "p.json", "-o", "r.html"}, "with their schedule"},
             {{"report", "-o", "r.html"}, "no file was named"},
             {{"schedule", "show", jobs, "--figure", "histogram"}, "Add --plot"}}) {
        const test::Outcome outcome = sandbox.mpilens(words);
        EXPECT_EQ(outcome.status, 2) << message;
        EXPECT_THAT(outcome.err, HasSubstr(message));
    }
}

TEST(SurveyCommand, RunsTheStandardSetWritesItsReportAndKeepsAnEarlierOne)
{
    const test::Sandbox sandbox;
    const test::Words survey = {"survey",     "-n", "2",  "--oversubscribe", "--budget", "1",
                                "--launches", "1",  "-o", "a.html"};
    const test::Outcome outcome = sandbox.mpilens(survey);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("peak bandwidth"), HasSubstr("alltoall")));
    const std::string html = test::readFile(sandbox.path("a.html"));
    for (const char* benchmark :
         {"pingpong", "stream", "barrier", "bcast", "allreduce", "allgather", "alltoall", "pairs"})
        EXPECT_THAT(html, HasSubstr(fmt::format("mpilens run {} ", benchmark)));
    EXPECT_THAT(html, AllOf(HasSubstr("Map of pairs"), HasSubstr("Open MPI")));
    EXPECT_THAT(sandbox.mpilens(survey).err, HasSubstr("holds an earlier survey"));
    EXPECT_EQ(sandbox.mpilens({"survey", "-n", "1", "-o", "b.html"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(sandbox.path("b-runs")));

    const std::string found = sandbox.mpilens({"history", "ALLREDUCE", "open", "mpi"}).out;
    EXPECT_THAT(found, AllOf(HasSubstr(sandbox.path("a-runs/allreduce.mpilens")), Not(HasSubstr("bcast"))));
}

} // namespace mpilens
