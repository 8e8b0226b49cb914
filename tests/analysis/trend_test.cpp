// mpilens trend and history, on folders of nights as sites keep them.
#include "core/base/text.h"
#include "core/view/figure/scale.h"
#include "core/view/trend/trendfigure.h"
#include "tests/analysis/nights.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <regex>
#include <sstream>

namespace mpilens::test
{
namespace
{

using testing::AllOf;
using testing::HasSubstr;

class TrendCommand : public testing::Test
{
protected:
    nlohmann::json trendOf(Words words) const
    {
        words.insert(words.begin(), {"trend", "--json"});
        const Outcome outcome = sandbox.mpilens(words);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return nlohmann::json::parse(outcome.out);
    }

    /// The only change of the only series.
    nlohmann::json onlyChangeOf(const Words& words) const
    {
        const auto series = trendOf(words).at("series");
        EXPECT_EQ(series.size(), 1) << series.dump();
        EXPECT_EQ(series.at(0).at("changes").size(), 1) << series.dump();
        return series.at(0).at("changes").at(0);
    }

    /// The recorded example as it would be on another night, with the times multiplied.
    static std::string ownNight(int night, double factor, const std::string& from = "", const std::string& to = "")
    {
        std::string text;
        std::istringstream lines(readFile(MPILENS_SOURCE_DIR "/resources/examples/tcp.mpilens"));
        for (std::string line; std::getline(lines, line);) {
            auto record = nlohmann::ordered_json::parse(line);
            if (record.contains("environment"))
                record["environment"]["started"] = dayOfNight(night) + "T12:00:00Z";
            if (record["mpilens"] == "samples")
                for (auto& seconds : record["seconds"])
                    seconds = seconds.get<double>() * factor * (1 + 0.002 * (night % 3));
            text += record.dump() + '\n';
        }
        return from.empty() ? text : std::regex_replace(text, std::regex(from), to);
    }

    Sandbox sandbox;
};

std::string nightOfUpgrade(int night)
{
    return osuNight(night, upgradedNight);
}

} // namespace

TEST_F(TrendCommand, NightsThatScatterWidelyAreNotCalledSteady)
{
    const auto factor = [](int night, long /*bytes*/) {
        return std::array{1.0, 0.2, 1.0, 1.0, 3.0, 5.0, 3.0, 3.0}.at(night);
    };
    writeNights(
        sandbox, [](int night) { return "nights/" + dayOfNight(night) + ".txt"; },
        [&](int night) { return osuNight(night, factor); }, 8);
    EXPECT_EQ(trendOf({"nights"})["series"][0]["outcome"], "undecided");
    EXPECT_THAT(sandbox.mpilens({"trend", "nights"}).out, HasSubstr("vary too much to tell"));
}

TEST_F(TrendCommand, NamesTheFirstSlowNightItsSizesAndWhatChanged)
{
    writeUpgradedNights(sandbox);
    const auto change = onlyChangeOf({"nights"});
    EXPECT_EQ(change["first_file"], "nights/2026-11-09/osu.txt");
    EXPECT_EQ(change["date"], "2026-11-09");
    EXPECT_EQ(change["date_source"], "path");
    EXPECT_NEAR(change["ratio"], 1.15, 0.005);
    EXPECT_EQ(change["from_bytes"], 4096);
    EXPECT_EQ(change["to_bytes"], 1 << 20);
    EXPECT_EQ(change["message"], "Since 9 November, 15% slower from 4 KiB up. The MPI library changed from Open MPI "
                                 "v4.1.4 to Open MPI v5.0.3.");
    EXPECT_THAT(sandbox.mpilens({"trend", "nights", "--plot", "trend.svg", "--sizes", "64,5KiB"}).out,
                AllOf(HasSubstr("30 nights from 20 October to 18 November 2026, dated by the paths"),
                      HasSubstr("An outlier, and no lasting change: 27 October, 50% slower at all sizes.")));
    EXPECT_THAT(readFile(sandbox.path("trend.svg")),
                AllOf(HasSubstr("9 November: 15% slower"), HasSubstr(">64 B (1"), HasSubstr(">4 KiB (1"),
                      HasSubstr(">Latency<"), HasSubstr(">Bandwidth<"), HasSubstr(" Nov<")));
    EXPECT_EQ(trendOf({"nights", "--least-effect", "20%"})["series"][0]["outcome"], "steady");
}

TEST_F(TrendCommand, TheTextsDateComesBeforeThePathsAndThatBeforeTheFiles)
{
    // The names and the paths run backwards, so only the text gives the right order.
    writeNights(
        sandbox, [](int night) { return fmt::format("a/{}.out", dayOfNight(99 - night)); },
        [](int night) { return fmt::format("Started: {} 02:00:07\n{}", dayOfNight(night), nightOfUpgrade(night)); });
    EXPECT_EQ(onlyChangeOf({"a"})["date"], "2026-11-09");
    EXPECT_EQ(onlyChangeOf({"a"})["date_source"], "text");

    writeNights(sandbox, [](int night) { return fmt::format("b/slurm-{}.out", 99 - night); }, nightOfUpgrade);
    for (int night = 0; night < 30; ++night)
        sandbox.run({"touch", "-d", dayOfNight(night) + " 03:00", fmt::format("b/slurm-{}.out", 99 - night)});
    const auto change = onlyChangeOf({"b"});
    EXPECT_EQ(change["first_file"], "b/slurm-79.out");
    EXPECT_EQ(change["date_source"], "modification time");
}

TEST_F(TrendCommand, ADateThatEveryNightMentionsIsNotTheirs)
{
    writeNights(
        sandbox, [](int night) { return fmt::format("n/{}.txt", dayOfNight(night)); },
        [](int night) { return "Date: 2025-01-01\n" + nightOfUpgrade(night); });
    EXPECT_EQ(onlyChangeOf({"n"})["date"], "2026-11-09");
}

TEST_F(TrendCommand, FilesThatWereCopiedTogetherGoByTheirNamesAndGetNoDate)
{
    writeNights(
        sandbox, [](int night) { return fmt::format("n/night{}.txt", 30 - night); },
        [](int night) { return nightOfUpgrade(29 - night); });
    const auto change = onlyChangeOf({"n"});
    EXPECT_EQ(change["first_file"], "n/night21.txt");
    EXPECT_EQ(change["date"], nullptr);
    EXPECT_THAT(sandbox.mpilens({"trend", "n"}).out, HasSubstr("in the order of their names"));
}

TEST_F(TrendCommand, OneLogAndOneExportOfAllNightsGiveTheSameAnswer)
{
    std::string log;
    for (int night = 0; night < 30; ++night)
        log += fmt::format("{}T02:00:00\n{}", dayOfNight(night), nightOfUpgrade(night));
    EXPECT_EQ(onlyChangeOf({sandbox.write("all.log", log)})["date"], "2026-11-09");
    writeUpgradedNights(sandbox);
    for (const char* name : {"all.csv", "all.json"}) {
        sandbox.mpilens({"export", "nights", "-o", name});
        EXPECT_EQ(onlyChangeOf({name}), onlyChangeOf({"nights"})) << name;
    }
}

TEST_F(TrendCommand, WhatRunsSideBySideIsKeptApartAndLaunchesOfANightArePooled)
{
    for (const int launch : {1, 2, 3, 4}) {
        writeNights(
            sandbox, [&](int night) { return fmt::format("n/{}/np2/run{}.txt", dayOfNight(night), launch); },
            [&](int night) { return osuNight(night, upgradedNight, launch); });
        writeNights(
            sandbox, [&](int night) { return fmt::format("n/{}/np4/run{}.txt", dayOfNight(night), launch); },
            [&](int night) { return osuNight(night, [](int, long) { return 3; }, launch); }, 12);
    }
    const auto series = trendOf({"n"})["series"];
    ASSERT_EQ(series.size(), 2);
    EXPECT_EQ(series[0]["name"], "OSU Latency, np2");
    EXPECT_EQ(series[0]["changes"].size(), 1) << "the four launches of the bad night are one outlier";
    EXPECT_EQ(series[0]["nights"][0]["runs"], 4);
    EXPECT_EQ(series[1]["outcome"], "steady");
    EXPECT_EQ(trendOf({"n", "--series", "np4"})["series"].size(), 1);
    EXPECT_EQ(sandbox.mpilens({"trend", "n", "--series", "np8"}).status, 2);
}

TEST_F(TrendCommand, JobsOfOneNightAreToldApartByTheirNamesOrByTheirTimes)
{
    const auto textOf = [](int night, int job) {
        return osuNight(night, [&](int, long) { return job * (job == 3 && night >= 20 ? 1.2 : 1); }, job);
    };
    for (const int job : {1, 2, 3})
        writeNights(
            sandbox,
            [&](int night) {
                return fmt::format("named/{}-n{}-{}.out", dayOfNight(night), job, 700 + 3 * night + job);
            },
            [&](int night) { return textOf(night, job); });
    writeNights(
        sandbox, [](int night) { return "looped/" + dayOfNight(night); },
        [&](int night) { return (night < 10 ? textOf(night, 1) : "") + textOf(night, 2) + textOf(night, 3); });
    for (const char* folder : {"named", "looped"}) {
        const auto series = trendOf({folder})["series"];
        ASSERT_EQ(series.size(), 3) << folder;
        EXPECT_EQ(series[0]["changes"].at(0)["date"], "2026-11-09") << folder;
        EXPECT_EQ(series[1]["outcome"], "steady") << folder;
        EXPECT_EQ(series[2]["outcome"], "steady") << folder;
    }
}

TEST_F(TrendCommand, WeekdaysMonthsAndTheNumbersOfRepeatsSplitNoHistory)
{
    for (const int launch : {1, 2, 3})
        writeNights(
            sandbox,
            [&](int night) {
                return fmt::format("n/{}/{}/osu_{}_{}.txt", dayOfNight(night).substr(0, 7), dayOfNight(night).substr(8),
                                   std::array{"Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "Mon"}[night % 7], launch);
            },
            [&](int night) { return osuNight(night, upgradedNight, launch); });
    EXPECT_EQ(onlyChangeOf({"n"})["message"],
              "Since 9 November, 15% slower from 4 KiB up. The files do not record the environment.");
}

TEST_F(TrendCommand, MoreNodesAreNoChangeButAreNotPassedOver)
{
    writeNights(
        sandbox, [](int night) { return "n/" + dayOfNight(night); },
        [](int night) {
            return fmt::format("SLURM_JOB_NODELIST=cn[1-{}]\n{}", night < 20 ? 2 : 8,
                               osuNight(night, [&](int, long) { return night < 20 ? 1 : 3; }));
        });
    EXPECT_THAT(sandbox.mpilens({"trend", "n"}).out,
                AllOf(HasSubstr("It took the place of 'OSU Latency, 2 nodes'"), testing::Not(HasSubstr("Since"))));
}

TEST_F(TrendCommand, MissingNightsWidenTheDateAndTheLastPrintedDigitIsNoChange)
{
    writeNights(
        sandbox, [](int night) { return "gap/" + dayOfNight(night < 20 ? night : night + 30); }, nightOfUpgrade);
    EXPECT_THAT(onlyChangeOf({"gap"})["message"].get<std::string>(), HasSubstr("at any time after 8 November"));
    for (const auto& [after, changes] : {std::pair{"0.16", 0}, {"0.19", 1}}) {
        writeNights(
            sandbox, [](int night) { return "digits/" + dayOfNight(night); },
            [later = after](int night) {
                return fmt::format("# OSU MPI Latency Test v7.4\n# Size Latency (us)\n1 {0}\n2 {0}\n",
                                   night < 20 ? "0.15" : later);
            });
        EXPECT_EQ(trendOf({"digits"})["series"][0]["changes"].size(), changes);
    }
}

TEST_F(TrendCommand, ATableWithAColumnOfDatesIsAHistory)
{
    std::string table = "date;size (B);latency (us)\n";
    for (int night = 0; night < 30; ++night)
        for (const long bytes : {8, 512, 4096, 65536})
            table += fmt::format("{};{};{:.4f}\n", dayOfNight(night), bytes,
                                 (2 + 0.001 * night) * upgradedNight(night, bytes));
    const auto change = onlyChangeOf({sandbox.write("mine.csv", table)});
    EXPECT_EQ(change["date"], "2026-11-09");
    EXPECT_EQ(change["from_bytes"], 4096);
}

TEST_F(TrendCommand, OtherRankCountsAndExperimentsAreNoChangeButANewKernelIsNamed)
{
    const auto nameOf = [](int night) { return fmt::format("n/{}.mpilens", night); };
    writeNights(
        sandbox, nameOf,
        [](int night) { return night < 10 ? ownNight(night, 1) : ownNight(night, 2, "\"ranks\":2", "\"ranks\":4"); },
        20);
    for (const auto& series : trendOf({"n"})["series"].get<std::vector<nlohmann::json>>())
        EXPECT_EQ(series["changes"].size(), 0) << series["name"];

    writeNights(
        sandbox, nameOf,
        [](int night) { return night < 10 ? ownNight(night, 1) : ownNight(night, 1.2, "Linux 7[^ ]*", "Linux 8"); },
        20);
    sandbox.write("n/experiment.mpilens", ownNight(21, 9, "btl=self,tcp", "btl=tcp"));
    const auto series = trendOf({"n"})["series"];
    ASSERT_EQ(series.size(), 2);
    EXPECT_EQ(series[1]["outcome"], "undecided");
    ASSERT_EQ(series[0]["changes"].size(), 1);
    EXPECT_EQ(series[0]["changes"][0]["date_source"], "run");
    EXPECT_THAT(series[0]["changes"][0]["message"].get<std::string>(),
                AllOf(HasSubstr("Since 30 October, 20% slower at all sizes. The kernel changed from Linux 7"),
                      HasSubstr("to Linux 8 x86_64.")));
}

TEST_F(TrendCommand, NightsThatFailedAreLeftOutAndNamed)
{
    writeUpgradedNights(sandbox);
    sandbox.write("nights/2026-10-22/osu.txt", "");
    sandbox.write("nights/2026-11-18/osu.txt",
                  osuNight(29, steadyNight) +
                      "mpirun noticed that process rank 1 with PID 7 on node a exited on signal 11 "
                      "(Segmentation fault).\n");
    const auto trend = trendOf({"nights"});
    EXPECT_EQ(trend["series"][0]["nights"].size(), 28);
    EXPECT_THAT(trend["notes"].dump(), AllOf(HasSubstr("failed or its data was wrong: nights/2026-11-18/osu.txt"),
                                             HasSubstr("no result can be read: nights/2026-10-22/osu.txt")));
    EXPECT_EQ(sandbox.mpilens({"trend", "nights", "absent"}).status, 2);
    EXPECT_THAT(sandbox.mpilens({"trend", "nights/2026-10-20", "nights/2026-10-21"}).out,
                HasSubstr("too few runs to distinguish"));
}

TEST_F(TrendCommand, TheHistoryIsSearchedThroughItsIndexAndFollowsChangedFiles)
{
    const auto nameOf = [](int night) { return fmt::format("data/mpilens/runs/{}.mpilens", night); };
    writeNights(sandbox, nameOf, [](int night) { return ownNight(night, night < 6 ? 1 : 2); }, 12);
    EXPECT_EQ(onlyChangeOf({"--history", "tcp"})["date"], "2026-10-26");
    EXPECT_EQ(sandbox.mpilens({"trend", "--history", "elsewhere"}).status, 2);
    const std::string listed = sandbox.mpilens({"history", "complete"}).out;
    EXPECT_EQ(std::ranges::count(listed, '\n'), 13);

    // A file of the same size and time is not read again.
    const std::string path = sandbox.path(nameOf(3));
    const auto time = std::filesystem::last_write_time(path);
    sandbox.write(nameOf(3), ownNight(3, 1, "\"vm\"", "\"zz\""));
    std::filesystem::last_write_time(path, time);
    EXPECT_EQ(sandbox.mpilens({"history", "complete"}).out, listed);
    std::filesystem::last_write_time(path, time + std::chrono::seconds(5));
    EXPECT_THAT(sandbox.mpilens({"history", "zz", "epyc"}).out, HasSubstr("3.mpilens"));

    sandbox.write("data/mpilens/history-index.json", R"({"version":1,"runs":[{)");
    sandbox.write(nameOf(4), ownNight(4, 1, R"(\{"mpilens":"end".*)", ""));
    EXPECT_THAT(sandbox.mpilens({"history", "incomplete"}).out, HasSubstr("4.mpilens"));
}

TEST(TrendMap, RunsThatAreCloseTogetherDoNotOverlap)
{
    const SeriesTrend trend{.spacing = Spacing::Runs,
                            .nights = {{100}, {110}, {114}, {140}},
                            .sizes = {8, 16},
                            .seconds = NightlyTimes(4, {1e-6, 2e-6}),
                            .found = {.firstSeconds = {1e-6, 2e-6}},
                            .usualGap = 10};
    const std::vector<Box> boxes = trendFigure(trend, {}).panels.back().boxes;
    ASSERT_EQ(boxes.size(), 8);
    EXPECT_EQ(joined(std::span(boxes).first(4), ", ",
                     [](const Box& box) { return fmt::format("{} to {}", box.x.low, box.x.high); }),
              "95 to 105, 105 to 112, 112 to 119, 135 to 145");
}

TEST(DateAxis, HasTicksAtRoundTimesOfTheCalendar)
{
    const auto labels = [](const char* from, const char* to) {
        const Interval range{static_cast<double>(*parseDate(from)), static_cast<double>(*parseDate(to))};
        return joined(Scale({"", Quantity::Date, false, range}, {}).ticks(5), "|", &Tick::label);
    };
    EXPECT_EQ(labels("2026-10-20", "2026-11-18"), "22 Oct|29 Oct|5 Nov|12 Nov");
    EXPECT_EQ(labels("2026-10-20T20:30:00", "2026-10-21T07:00:00"), "21:00|21 Oct|03:00|06:00");
    EXPECT_EQ(labels("2026-02-20", "2027-02-01"), "Apr 2026|Jul 2026|Oct 2026|Jan 2027");
}

} // namespace mpilens::test
