// The date, the hosts and the MPI library of a result: from logs and paths, and through exports.
#include "core/base/dates.h"
#include "core/formats/export.h"
#include "core/formats/loggedorigin.h"
#include "core/formats/open.h"
#include "tests/cluster/syntheticpairs.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{
namespace
{

Origin originUnder(const std::string& lines, const std::string& path = "-")
{
    const Run run = readRun(lines + "\n# OSU MPI Latency Test v7.4\n# Size Latency (us)\n8 1.5\n16 1.6\n", path);
    return originOf(run, run.series.at(0));
}

} // namespace

TEST(Origins, DatesAreReadAsJobScriptsPrintThem)
{
    for (const char* line :
         {"Mon Nov  9 02:00:11 CET 2026", "Mon Nov  9 02:00:11 2026", "Mon  9 Nov 02:00:11 CET 2026",
          "Mon 09 Nov 2026 02:00:11 AM CET", "Job started at 2026-11-09 02:00:11", "2026/11/09 02:00:11",
          "# Date                  : Mon Nov  9 02:00:11 2026", "[2026-11-09T02:00:11] starting",
          "StartTime=2026-11-09T02:00:11 EndTime=2026-11-09T03:00:11 Deadline=N/A"})
        EXPECT_EQ(originUnder(line).date, "2026-11-09T02:00:11") << line;
    EXPECT_EQ(originUnder("Mon Nov  9 02:00:11 PM UTC 2026").date, "2026-11-09T14:00:11Z");
    EXPECT_EQ(originUnder("DATE: November 9, 2026").date, "2026-11-09");
}

TEST(Origins, TheDateOfABuildAndAnAmbiguousOneAreNotTaken)
{
    for (const char* line :
         {"Linux n1 5.14.0 #1 SMP Tue Mar 4 10:00:00 UTC 2025 x86_64", "Built on 2025-03-04 10:00:00",
          "Open MPI v4.1.4, package: Debian, ident: 4.1.4, repo rev: v4.1.4, May 26, 2022",
          "Last login: Mon Nov  2 09:00:00 2026", "Quota report as of 2026-11-01 06:00", "Date: 09/11/2026",
          "Date: 2026-02-30"})
        EXPECT_EQ(originUnder(line).date, "") << line;
}

TEST(Origins, APathGivesItsLastDate)
{
    for (const char* path : {"n/2026-11-09/osu.txt", "2025-01-01/osu_20261109.txt", "n/2026/11/09/a", "2026-11/09/a",
                             "2026/11/2026-11-09.txt", "2026-11/2026-11-09.txt", "osu-9Nov2026.txt"})
        EXPECT_EQ(formats::dateInPath(path).date, "2026-11-09") << path;
    EXPECT_EQ(formats::dateInPath("osu-20261109-0215.txt").date, "2026-11-09T02:15:00");
    EXPECT_EQ(formats::dateInPath("slurm-120261109.out").date, "");
    EXPECT_EQ(formats::dateInPath("slurm-20261109.out").date, "");
    EXPECT_EQ(originUnder("", "n/2026-11-09.txt").dateSource, DateSource::Path);
    EXPECT_EQ(originUnder("Date: 2026-11-08", "n/2026-11-09.txt").dateSource, DateSource::Text);
}

TEST(Origins, EveryExportKeepsThemInItsLastColumns)
{
    const auto own = openRun(MPILENS_SOURCE_DIR "/resources/examples/tcp.mpilens");
    const Origin expected{"2026-12-25T16:19:43Z", DateSource::Run, "vm", "Open MPI v4.1.4", "", own.source};
    for (const ExportFormat format : {ExportFormat::Csv, ExportFormat::Samples, ExportFormat::Json}) {
        const std::string text = exportText({&own, 1}, format);
        const auto again = readRun(text, "-");
        EXPECT_EQ(originOf(again, again.series.at(0)), expected);
        if (format != ExportFormat::Json) {
            EXPECT_THAT(split(text, '\n').at(0), testing::EndsWith(",date,date_source,hosts,mpi"));
        }
    }
    const Origin logged = originUnder("SLURM_JOB_NODELIST=cn[01-04]\nCurrently loaded: openmpi/5.0.3");
    EXPECT_EQ(logged.hosts, "cn[01-04]");
    EXPECT_EQ(logged.mpi, "openmpi/5.0.3");
    EXPECT_EQ(originUnder("  1) openmpi/4.1.4 => openmpi/5.0.3").mpi, "openmpi/5.0.3");

    const auto map = readRun(test::syntheticPairs(3, [](int, int) { return 1; }), "2026-11-09.mpilens");
    EXPECT_EQ(originOf(readRun(exportText({&map, 1}, ExportFormat::Csv), "-")).date, "2026-11-09");
}

TEST(Origins, ManyHostsAreWrittenAsRanges)
{
    std::vector<std::string> names = {"login", "cn012"};
    for (int node = 1; node <= 10; ++node)
        names.push_back(fmt::format("cn{:03}", node));
    EXPECT_EQ(formatHostList(names), "cn[001-010],cn012,login");
    EXPECT_EQ(hostCountOf("cn[001-010],cn012,login"), 12);
    EXPECT_EQ(hostCountOf("r[1-2]n[1,5-7] a a"), 9);
    EXPECT_EQ(hostCountOf(""), 0);
}

TEST(Origins, ATablesOwnColumnsKeepTheirNames)
{
    const auto table = readRun("size (B),time (us),hosts\n8,1.5,a\n16,1.6,b\n32,1.7,c\n", "2026-11-09.csv");
    const std::string text = exportText({&table, 1}, ExportFormat::Csv);
    EXPECT_THAT(split(text, '\n').at(0), testing::EndsWith(",hosts,date,date_source,origin_hosts,mpi"));
    const auto again = readRun(replaced(text, ",2026-11-09,", ",9 Nov 2026,"), "-");
    EXPECT_EQ(again.series.at(0).points.at(1).notes.at("hosts"), "b");
    EXPECT_EQ(originOf(again, again.series.at(0)).date, "2026-11-09");
}

RC_GTEST_PROP(Origins, AWrittenTimeReadsBackExactly, (std::uint32_t seconds))
{
    RC_ASSERT(parseDate(isoTime(seconds)) == std::optional<std::time_t>(seconds));
}

RC_GTEST_PROP(Origins, AnyLineOrPathGivesARealDateOrNone, ())
{
    const auto parts = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "2026", "-", "11", "31", "99", "02", ":", " ", "Nov", "T", "/", "date ", "PM", "+", "[", "]", ","));
    for (const std::string& date :
         {originUnder("# " + joined(parts, "")).date, formats::dateInPath(joined(parts, "")).date})
        RC_ASSERT(date.empty() || parseDate(date).has_value());
    RC_ASSERT(hostCountOf(joined(parts, "")) <= 1'000'000'000U);
}

} // namespace mpilens
