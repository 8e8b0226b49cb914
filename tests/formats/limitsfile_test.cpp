// The file of limits, as people type it.
#include "core/base/error.h"
#include "core/formats/limitsfile.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{

TEST(LimitsFile, VersionOneOpensWhole)
{
    const Limits read = readLimits(test::readFile(test::fixture("limits/version-1.limits")), "site.limits");
    EXPECT_THAT(transformed(read.limits, &Limit::value),
                testing::Pointwise(testing::FloatEq(), {2e-6, 1e10, 5e6, 12e-6, 9e-6, 4e-6, 1e10}));
    EXPECT_THAT(transformed(read.limits, subjectText),
                testing::ElementsAre("pingpong at 8 B", "pingpong from 1 MiB to 4 MiB", "stream from 0 B to 64 B",
                                     "allreduce on 64 ranks at 8 B", "barrier",
                                     "\"OSU Multi-process Latency\" at 1 KiB", "pairs"));
    EXPECT_EQ(read.tolerances.of({.benchmark = "alltoall"}), 0.25);
    EXPECT_EQ(read.tolerances.of({.benchmark = "bcast"}), 0.08);
}

TEST(LimitsFile, SpellingsOfOneLimitAgree)
{
    for (const char* text :
         {"pingpong at 8 B: at most 2.5 us", "\xef\xbb\xbfPingPong AT 8b : At Most 2,5µs\r\n\r\n",
          "\n\t osu_latency at 8:<= 2500 ns # promised", "pingpong at 8\u00a0B: \u2264 0.0025 ms;;"}) {
        const auto limits = readLimits(text, "a").limits;
        ASSERT_EQ(limits.size(), 1) << text;
        EXPECT_EQ(subjectText(limits[0]) + ": " + boundText(limits[0]), "pingpong at 8 B: at most 2.50 µs") << text;
    }
}

TEST(LimitsFile, AFaultNamesItsLineAndItsCause)
{
    const std::pair<const char*, const char*> faults[] = {
        {"pingpong at 8 B: at most 2", "has no unit"},
        {"pingpong at 8 B at most 2 us", "this line is not a valid limit"},
        {"pinpong at 8 B: at most 2 us", "Did you mean pingpong?"},
        {"pingpong: at most 2 us", "say at which size"},
        {"barrier at 8 B: at most 2 us", "has no sizes"},
        {"pingpong at 8 B: at least 2 us", "faster is always allowed"},
        {"pingpong at 8 B: at most 1,500 us", "decimal mark"},
        {"pingpong at 8 B: at most -2 us", "above zero"},
        {"pingpong at eight: at most 2 us", "not a size"},
        {"stream from 1M to 8: at least 1 GB/s", "Swap them"},
        {"tolerance: 5%", "sets this tolerance too"},
        {"bcast: tolerance 20", "20"}};
    for (const auto& [line, cause] : faults)
        EXPECT_THAT(problemOf([text = line] { readLimits(fmt::format("tolerance: 5%\r\n\r\n{}\r\n", text), "site"); }),
                    testing::AllOf(testing::StartsWith("site, line 3"), testing::HasSubstr(cause)));
    EXPECT_THAT(problemOf([] { readLimits("# nothing yet\n", "site"); }), testing::HasSubstr("holds no limit"));
}

RC_GTEST_PROP(LimitsFile, AWrittenLimitReadsBack, (bool isTime, std::uint32_t bytes))
{
    const Limit limit{*rc::gen::element<std::string>("allreduce", "a \"table\": #1"), *rc::gen::inRange(0, 100'000),
                      std::pair<Bytes, Bytes>(bytes, Bytes{bytes} * *rc::gen::inRange(1, 4)),
                      isTime ? Dimension::Time : Dimension::Bandwidth,
                      *rc::gen::inRange(100, 1000) * std::pow(10.0, *rc::gen::inRange(0, 9) - (isTime ? 9 : 0))};
    const Limit again = readLimits(subjectText(limit) + ": " + boundText(limit), "a").limits.at(0);
    RC_ASSERT(again.subject == limit.subject && again.ranks == limit.ranks && again.sizes == limit.sizes);
    RC_ASSERT(again.dimension == limit.dimension && std::abs(again.value / limit.value - 1) < 1e-9);
}

} // namespace mpilens
