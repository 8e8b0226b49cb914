#include "core/base/cpus.h"
#include "core/base/error.h"
#include "core/base/sizes.h"
#include "core/base/text.h"
#include "core/result/environment.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace mpilens
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Units, AreWrittenAsPeopleReadThem)
{
    EXPECT_EQ(formatBytes(4096), "4 KiB");
    EXPECT_EQ(formatBytes(4041), "4041 B");
    EXPECT_EQ(formatBytes(1536 * kibibyte), "1.5 MiB");
    EXPECT_EQ(formatSeconds(0.42e-6), "0.420 µs");
    EXPECT_EQ(formatSeconds(999.9e-6), "1.00 ms");
    EXPECT_EQ(formatSeconds(-67.6e-6), "-67.6 µs");
    EXPECT_EQ(formatBandwidth(9.6e9), "9.60 GB/s");
}

TEST(Units, SizesAndTimesAreReadInAnySpelling)
{
    for (const char* text : {"4096", "4k", "4 KiB", " 4KB ", "4kib", "4096 bytes"})
        EXPECT_EQ(parseBytes(text), 4096) << text;
    for (const char* text : {"", "-1", "1.5", "4 parsecs", "1e99", "nan", "KiB"})
        EXPECT_FALSE(parseBytes(text)) << text;
    EXPECT_DOUBLE_EQ(*parseSeconds("50us"), 50e-6);
    EXPECT_DOUBLE_EQ(*parseSeconds("2 min"), 120);
}

TEST(Units, ARateIsInBitsOrBytesAsItIsSpelt)
{
    for (const auto& [name, value] : std::map<std::string, double>{{"GB/s", 1e9},
                                                                   {"gb/s", 1e9},
                                                                   {"Gb/s", 1.25e8},
                                                                   {"gbps", 1.25e8},
                                                                   {"GBps", 1e9},
                                                                   {"Gibit/s", 0x1p27},
                                                                   {"MiB/sec", 0x1p20},
                                                                   {"kibibytes/s", 1024},
                                                                   {"kilobytes/s", 1000},
                                                                   {"Megabits/second", 1.25e5}})
        for (const UnitSource source : {UnitSource::Typed, UnitSource::Table})
            EXPECT_EQ(parseUnit(name, source).value().scale.value(), value) << name;
    EXPECT_EQ(parseUnit("GBPS", UnitSource::Typed).value().scale.value(), 1.25e8);
    EXPECT_EQ(parseUnit("GBPS", UnitSource::Table).value().scale.value(), 1e9);
}

TEST(Units, ATablesHeadingsAreNotTakenForThem)
{
    for (const char* name : {"min", "mins", "h", "T", "k/s", "/s"}) {
        EXPECT_TRUE(parseUnit(name, UnitSource::Typed)) << name;
        EXPECT_FALSE(parseUnit(name, UnitSource::Table)) << name;
    }
    EXPECT_FALSE(parseBytes("4 ms"));
    EXPECT_FALSE(parseSeconds("4 m"));
}

RC_GTEST_PROP(Units, AWrittenSizeReadsBackExactly, (std::uint32_t count))
{
    const Bytes bytes = Bytes{count} << *rc::gen::inRange(0, 20);
    RC_ASSERT(parseBytes(formatBytes(bytes)).value() == bytes);
}

RC_GTEST_PROP(Units, AWrittenTimeKeepsThreeDigits, ())
{
    const double seconds = std::pow(10, *rc::gen::inRange(-10'000, 3000) / 1000.0);
    RC_ASSERT(std::abs(parseSeconds(formatSeconds(seconds)).value() / seconds - 1) < 0.0051);
}

TEST(Sizes, ComeInThreeForms)
{
    EXPECT_THAT(parseSizes("0:10").values, ElementsAre(0, 1, 2, 4, 8, 10));
    EXPECT_THAT(parseSizes("0:100:32").values, ElementsAre(0, 32, 64, 96));
    EXPECT_THAT(parseSizes("1KiB, 8,8").values, ElementsAre(8, 1024));
    EXPECT_THAT(parseSizes("1:35", 8).values, ElementsAre(8, 16, 32));
    EXPECT_TRUE(parseSizes("0:10").doubling);
    EXPECT_FALSE(parseSizes("0:100:32").doubling);
}

TEST(Sizes, AreRefusedWithTheCause)
{
    for (const auto& [text, cause] : {std::pair{"lots", "not a size"},
                                      {"8:4", "backwards"},
                                      {"0:8:0", "step is 0"},
                                      {"0:1GiB:1", "limit is 10000"},
                                      {"2TiB", "above the limit"},
                                      {"-8", "not a size"}})
        EXPECT_THAT([typed = text] { parseSizes(typed); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    EXPECT_THAT([] { parseSizes("8,12", 8); }, ThrowsMessage<InputError>(HasSubstr("multiples of 8")));
}

RC_GTEST_PROP(Sizes, AnyTextGivesRisingSizesOrARefusal, ())
{
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("0123456789::,,KM -.")));
    try {
        const auto sizes = parseSizes(text).values;
        RC_ASSERT(!sizes.empty() && sizes.front() >= 0 &&
                  std::ranges::adjacent_find(sizes, std::greater_equal()) == sizes.end());
    } catch (const InputError& error) {
        RC_ASSERT(std::string(error.what()).starts_with("--sizes"));
    }
}

RC_GTEST_PROP(CpuLists, ReadBackAsWritten, (const std::set<std::uint8_t>& set))
{
    const std::vector<int> cpus(set.begin(), set.end());
    RC_ASSERT(parseCpuList(formatCpuList(cpus)) == cpus);
}

TEST(ShellCommand, IsSplitBackIntoTheSameWordsByARealShell)
{
    const std::vector<std::string> words = {"printf", "[%s]", "a b", "it's", "$(id)", "", "*", "\"\\"};
    EXPECT_EQ(test::Sandbox().run({"sh", "-c", shellCommand(words)}).out, "[a b][it's][$(id)][][*][\"\\]");
}

} // namespace mpilens
