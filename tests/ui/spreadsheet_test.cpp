// Tables as Copy Table gives them to a spreadsheet.
#include "core/base/units.h"
#include "core/view/text/spreadsheet.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

namespace mpilens
{

TEST(Spreadsheet, EachKindOfQuantityHasOneUnitInItsHeading)
{
    const TextTable table = {{"size", "median", "95% interval", "maximum", "bandwidth", "stop"},
                             {"8 B", "0.420 µs", "0.400 µs to 0.450 µs", "1.25 ms", "19.0 MB/s", "precise"},
                             {"1.5 MiB", "1.25 ms", "-", "2.00 s", "9.60 GB/s", "budget"}};
    EXPECT_EQ(withPlainNumbers(table), (TextTable{{"size (B)", "median (µs)", "95% interval, from (µs)",
                                                   "95% interval, to (µs)", "maximum (µs)", "bandwidth (MB/s)", "stop"},
                                                  {"8", "0.42", "0.4", "0.45", "1250", "19", "precise"},
                                                  {"1572864", "1250", "", "", "2000000", "9600", "budget"}}));
    EXPECT_EQ(withPlainNumbers(table, ',')[1][1], "0,42");
}

TEST(Spreadsheet, AListOfParametersHasTheUnitInEachName)
{
    EXPECT_EQ(
        withPlainNumbers({{"parameter", "value"}, {"Latency", "1.50 ms"}, {"Peak", "2.00 GB/s"}, {"Error", "3% RMS"}}),
        (TextTable{{"parameter", "value"}, {"Latency (ms)", "1.5"}, {"Peak (MB/s)", "2000"}, {"Error", "3% RMS"}}));
}

TEST(Spreadsheet, BoundsAndNamesStayText)
{
    EXPECT_EQ(withPlainNumbers({{"job", "predicted", "error", "rate"},
                                {"4k", "≥ 3.00 s", "+5.0%", "12.0 ± 0.5 GB/s"},
                                {"8 B", "10.0 min", "−2.5%", "900.0 MB/s"},
                                {"last", "2.00 h", "", "-"}}),
              (TextTable{{"job", "predicted (s)", "error (%)", "rate (MB/s)", "rate, deviation (MB/s)"},
                         {"4k", "≥ 3.00 s", "5", "12000", "500"},
                         {"8 B", "600", "-2.5", "900", ""},
                         {"last", "7200", "", "", ""}}));
    EXPECT_EQ(withPlainNumbers({{"sent"}, {"1.20 KiB"}, {"231 MiB"}}),
              (TextTable{{"sent (B)"}, {"1230"}, {"242000000"}}));
    const TextTable students = {{"run", "ID"}, {"4.10", "0012345678901234567"}};
    EXPECT_EQ(withPlainNumbers(students, ','), students);
    const TextTable facts = {{"", ""}, {"L2", "1 MiB"}};
    EXPECT_EQ(withPlainNumbers(facts), facts);
}

TEST(Spreadsheet, AnyPrintedTimeComesBackToThreeDigits)
{
    EXPECT_TRUE(rc::check([] {
        const double seconds = std::pow(10, *rc::gen::resize(100, rc::gen::inRange(-9000, 3000)) / 1000.0);
        const TextTable plain = withPlainNumbers({{"time"}, {formatSeconds(1e-6)}, {formatSeconds(seconds)}});
        RC_ASSERT(plain[0][0] == "time (µs)");
        RC_ASSERT(std::abs(parseNumber(plain[2][0]).value() * 1e-6 / seconds - 1) < 0.006);
    }));
}

} // namespace mpilens
