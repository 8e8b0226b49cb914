// The engine started by hand, as a batch script would: its own records, and mpptest's flags and columns.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/mpptest/mpptest.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace mpilens
{
namespace
{

using testing::HasSubstr;
using Rows = std::vector<std::vector<double>>;

test::Outcome underMpirun(const test::Sandbox& sandbox, const std::string& flags, int ranks = 2)
{
    return sandbox.run({"sh", "-c",
                        fmt::format("mpirun --allow-run-as-root --oversubscribe -np {} '{}/mpilens-engine' {}", ranks,
                                    MPILENS_BIN_DIR, flags)},
                       {{"OMPI_MCA_btl_vader_eager_limit", "4096"}, {"MY_PASSWORD", "hunter2"}});
}

Rows rowsIn(const std::string& text)
{
    Rows rows;
    for (const auto& line : split(text, '\n')) {
        if (line.find('\t') == std::string::npos || line.starts_with('#'))
            continue;
        auto& row = rows.emplace_back();
        for (const auto& cell : split(line, '\t'))
            row.push_back(parseNumber(cell).value());
    }
    return rows;
}

std::string translated(const std::string& flags)
{
    const MpptestRequest request = translateMpptest(split(flags, ' '));
    std::string text = request.benchmark;
    for (const auto& [name, values] : request.options.values)
        text += fmt::format(" {}={}", name, joined(values, ","));
    return text + ' ';
}

} // namespace

TEST(Standalone, RedirectedOutputOpensAndHoldsTheEnvironment)
{
    const test::Sandbox sandbox;
    ASSERT_EQ(underMpirun(sandbox, "ring --sizes 8,1KiB --rounds 3 > job.out 2>&1", 3).status, 0);
    EXPECT_THAT(sandbox.mpilens({"show", "job.out"}).out, HasSubstr("ring (3 ranks"));
    const std::string text = test::readFile(sandbox.path("job.out"));
    const Environment environment =
        readRecords(text.substr(0, text.find('\n', text.find(recordPrefix))), "first", applyCatalogue)
            .launches.at(0)
            .environment;
    ASSERT_EQ(environment.ranks.size(), 3U);
    EXPECT_FALSE(environment.ranks.back().cpus.empty());
    EXPECT_THAT(environment.mpi, HasSubstr("MPI"));
    EXPECT_GT(environment.clockOverheadSeconds, 0);
    EXPECT_EQ(environment.variables.at("OMPI_MCA_btl_vader_eager_limit"), "4096");
    EXPECT_THAT(text, testing::Not(HasSubstr("hunter2")));
}

TEST(Standalone, OneRankIsRefusedAndTheOutputSaysWhy)
{
    const test::Sandbox sandbox;
    EXPECT_EQ(underMpirun(sandbox, "pingpong > job.out", 1).status, 2);
    EXPECT_THAT(sandbox.mpilens({"show", "job.out"}).err, HasSubstr("needs at least 2 ranks"));
}

TEST(Mpptest, FlagsOfBothEditionsBecomeTheCataloguesOptions)
{
    for (const auto& [flags, expected] : std::vector<std::pair<std::string, std::string>>{
             {"-sync", "pingpong mode=blocking source=any repetitions=50 rounds=29 budget=900"},
             {"-async -specified -pending", "mode=nonblocking source=named pending=receive"},
             {"-force -cachesize 1000", "mode=ready buffers=cold pool=2000"},
             {"-persistant -reps 9", "mode=persistent repetitions=9"},
             {"-vector -vstride 4 -logscale -size 0 20 1", "layout=resized stride=4 sizes=0,0,8,16"},
             {"-vectortype -n_avg 8 -sample_reps 4", "layout=vector repetitions=8 rounds=3"},
             {"-head -sizelist 5,7", "head sizes=5,7"},
             {"-bisect -bisectdist 2 -nbrhc", "bisect distance=2 neighbours=hypercube"},
             {"-distance -nbrdbl", "distance=all neighbours=double"},
             {"-overlap -overlapmsgsize -1", "overlap axis=work message=none"},
             {"-auto -autodx 8 -autorel 0.1", "refine=all spacing=8 tolerance=0.1"},
             {"-autoreps -tgoal 0.29 -rthresh 0.1 -max_run_time 5", "precision=0.1 max-rounds=29 budget=5"},
             {"-quick", "until=minimum patience=5"},
             {"-halo -npartner 4 -periodic -putpscw", "halo partners=4 edges=periodic mode=put sync=pscw"},
             {"-memcpy -double -vector", "memcpy element=double stride=10"},
             {"-gop -dsum -sizelist 2 -pset 0-1", "allreduce type=double sizes=16 subset=0-1"},
             {"-gop -scatter", "bcast timing=back-to-back"},
             {"-gop", "barrier"}})
        for (const auto& word : split(expected, ' '))
            EXPECT_THAT(translated(flags), HasSubstr(word + ' ')) << flags;
}

TEST(Mpptest, AFlagThatIsUnsupportedOrIdleIsRefusedByName)
{
    for (const auto& [flags, named] : {std::pair{"-bcastalt", "-bcastalt is not supported"},
                                       {"-frobnicate", "-frobnicate"},
                                       {"-npartner 4", "-npartner has no effect"},
                                       {"-size 0 8", "-size needs 3"},
                                       {"-size 0 x 1", "'x' is not a number"}})
        EXPECT_THAT([typed = flags] { translated(typed); }, testing::ThrowsMessage<InputError>(HasSubstr(named)));
}

TEST(Mpptest, ARateIsPrintedInThousandsOrMillionsWithThreeDecimals)
{
    for (const auto& [seconds, row] : {std::pair{0.25e-6, "1024\t0.250000\t4096.000e+6\n"},
                                       {839.58e-6, "1024\t839.580000\t1.220e+6\n"},
                                       {4e-3, "1024\t4000.000000\t256.000e+3\n"},
                                       {2.0, "1024\t2000000.000000\t512.00\n"}}) {
        const mpilens::Run run{.series = {{.ranks = 2, .points = {{1024, {{2 * seconds}, {seconds}}}}}},
                               .launches = {{}}};
        EXPECT_THAT(mpptestOutput(run, {.header = false}).script, HasSubstr(row));
    }
}

TEST(Mpptest, WritesItsColumnsWithTheRateOfTheBestTime)
{
    const test::Sandbox sandbox;
    const test::Outcome outcome = underMpirun(sandbox, "mpptest -sample_reps 4 -fit");
    EXPECT_THAT(outcome.out, HasSubstr("'type = blocking'\n\n#p0\tp1\tdist\tlen\tave time (us)\trate\n"));
    const Rows rows = rowsIn(outcome.out);
    ASSERT_EQ(rows.size(), 33U) << outcome.err;
    // A rate may be printed with as few as four digits.
    EXPECT_THAT(rows.back(), testing::ElementsAre(0, 1, 1, 1024, testing::Gt(0),
                                                  testing::DoubleNear(1024e6 / rows.back()[4], 6e-4 * rows.back()[5])));
    EXPECT_EQ(sandbox.mpilens({"export", sandbox.write("out.txt", outcome.out)}).status, 0);
}

TEST(Mpptest, GnuplotRowsGoToAFileOfTheirOwnThatIsAppendedTo)
{
    const test::Sandbox sandbox;
    for (int time = 0; time < 2; ++time)
        ASSERT_EQ(
            underMpirun(sandbox, "mpptest -gop -dsum -sizelist 4,16 -sample_reps 4 -gnuplot -givedy -fname sum.mpl")
                .status,
            0);
    EXPECT_THAT(test::readFile(sandbox.path("sum.mpl")), HasSubstr("plot 'sum.gpl' using 4:5:7:8"));
    const Rows rows = rowsIn(test::readFile(sandbox.path("sum.gpl")));
    ASSERT_EQ(rows.size(), 4U);
    ASSERT_EQ(rows[1].size(), 8U);
    EXPECT_EQ(rows[1][3], 16);
    EXPECT_TRUE(rows[1][6] <= rows[1][4] && rows[1][4] <= rows[1][7]);
    EXPECT_NEAR(rows[1][5] * rows[1][6] * 1e-6, 128, 0.01);
}

} // namespace mpilens
