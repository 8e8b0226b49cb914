// The window and reports give the verdicts of 'mpilens compare', and an A/B run's band narrows while it runs.
#include "core/formats/open.h"
#include "core/launch/hosts/sitefacts.h"
#include "core/view/report/compose.h"
#include "tests/ui/window.h"

#include <QCheckBox>
#include <QDialog>
#include <QSpinBox>
#include <QTextBrowser>
#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;

/// A job's log with four launches of each benchmark, which differ by 4%. Only the first takes `ratio` times as long.
Run repeatedLog(const std::string& source, const std::vector<std::string>& benchmarks, double ratio)
{
    std::string text;
    for (int launch = 0; launch < 4; ++launch)
        for (const auto& benchmark : benchmarks)
            text += fmt::format("# Benchmarking {0}\n# #processes = 2\n#bytes #repetitions t[usec]\n"
                                "8 1000 {1:.4f}\n16 1000 {1:.4f}\n",
                                benchmark, (1 + 0.04 * launch) * (benchmark == benchmarks.front() ? ratio : 1));
    return readRun(text, source);
}

Workspace besideBaseline(const Run& base, const Run& changed)
{
    Workspace workspace;
    workspace.baseline = {workspace.add(analyseRun(base)), 0};
    workspace.add(analyseRun(changed));
    workspace.showAll();
    return workspace;
}

class AbWindow : public testing::Test, public test::Window
{
};

} // namespace

TEST(OneAnswer, ACurveHasTheVerdictThatItHasAmongAllTheCurvesOfItsFile)
{
    const std::vector<std::string> benchmarks = {"Bcast", "Reduce", "Allreduce", "Gather"};
    const mpilens::Run base = repeatedLog("base", benchmarks, 1);
    for (const auto& [ratio, verdict] : {std::pair{1.13, Verdict::Undecided}, {3, Verdict::Slower}}) {
        const mpilens::Run changed = repeatedLog("new", benchmarks, ratio);
        const Comparison expected = compareRuns({&base, 1}, {&changed, 1});
        ASSERT_EQ(expected.series[0].verdict, verdict);

        Workspace workspace = besideBaseline(base, changed);
        EXPECT_THAT(composeReport({.workspace = workspace}, Medium::Html).html,
                    HasSubstr("new against base, as a whole: " + nameOf(verdict)));
        workspace.showOnly({*workspace.baseline, {workspace.entries.back().id, 0}});
        const auto comparisons = present(workspace).comparisons;
        ASSERT_EQ(comparisons.size(), 1U);
        EXPECT_EQ(comparisons[0].comparison->verdict, verdict);
        EXPECT_EQ(comparisons[0].comparison->series[0].newLaunches, 4);
        EXPECT_EQ(comparisons[0].comparison->series[0].sizes[0].p, expected.series[0].sizes[0].p);
    }
    const mpilens::Run alone = repeatedLog("base", {"Bcast"}, 1);
    const mpilens::Run slower = repeatedLog("new", {"Bcast"}, 1.13);
    EXPECT_EQ(compareRuns({&alone, 1}, {&slower, 1}).verdict, Verdict::Slower) << "so the other curves do matter";
}

TEST(OneAnswer, AReportNamesABenchmarkThatOnlyOneSideHasAndMaskingKeepsTheVerdict)
{
    ReportRequest request{
        .workspace = besideBaseline(repeatedLog("base", {"Bcast", "Reduce"}, 1), repeatedLog("new", {"Bcast"}, 1))};
    request.workspace.view.leastEffect = 0.2;
    for (const bool masks : {false, true}) {
        request.masks = masks;
        const ReportDocument report = composeReport(request, Medium::Html);
        EXPECT_THAT(report.html, testing::AllOf(HasSubstr("as a whole: undecided"), HasSubstr("no counterpart")));
        EXPECT_EQ(report.verdicts.at(1).at(3), "same");
    }
}

TEST(OneAnswer, AReportJudgesTablesThatNameTheirTimesDifferently)
{
    const Workspace workspace = besideBaseline(readRun("size,before (us)\n8,1\n64,2\n", "base"),
                                               readRun("size,after (us)\n8,13\n64,26\n", "new"));
    EXPECT_THAT(composeReport({.workspace = workspace}, Medium::Html).html,
                testing::AllOf(HasSubstr("as a whole: undecided"), HasSubstr("13.0 times as long")));
}

TEST_F(AbWindow, TheBandAppearsAndNarrowsBeforeTheRunEnds)
{
    find<QCheckBox>("oversubscribe").setChecked(localCores() < 2);
    type("sizes", "8,1KiB");
    page().store().edit([](Workspace& workspace) { workspace.view.leastEffect = 0; });
    QTimer::singleShot(0, [this] {
        find<QSpinBox>("totalBudget").setValue(200);
        qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept();
    });
    trigger("A/B Run");
    const auto widthOfBand = [this] {
        const auto& panels = page().plot().figure().panels;
        if (panels.empty() || panels.back().y.quantity != Quantity::Ratio || panels.back().traces.at(0).band.empty())
            return 0.0;
        const Interval band =
            presentation().comparisons.at(0).comparison->series[0].sizes[0].band.value_or(Interval{1, 1});
        return std::log(band.high / band.low);
    };
    ASSERT_TRUE(test::waitUntil([&] { return widthOfBand() > 0; }));
    const double first = widthOfBand();
    EXPECT_TRUE(test::waitUntil([&] { return widthOfBand() < 0.8 * first; }, 150));
    EXPECT_THAT(find<QTextBrowser>("verdicts").toPlainText().toStdString(), HasSubstr("measuring"));
    click("stop");
}

} // namespace mpilens
