// The quick path for samples must give what the record reader alone gives.
#include "core/formats/export.h"
#include "core/plan/catalogue.h"
#include "core/result/records.h"
#include "tests/formats/reading.h"

#include <random>

namespace mpilens::test
{

TEST(SampleParser, AgreesWithTheRecordReaderOnDamagedRecords)
{
    const std::string opening = record::start({}) + record::series(0, seriesOf(defaultBenchmark(), 2));
    const std::string whole =
        record::samples(0, 3, std::vector<SampleRecord>{{8, 1, 1e-6, {{"gap_s", 2}}}, {64, 1, 0.25, {{"gap_s", 3}}}});
    const std::string_view characters = "0123456789.-e,:[]{}\" n";
    std::mt19937 random(1);
    for (int trial = 0; trial < 2000; ++trial) {
        std::string line = whole;
        // The line keeps its beginning and its end, so that it stays one record of samples.
        const std::size_t place = 20 + random() % (line.size() - 21);
        line.replace(place, random() % 2, random() % 2, characters[random() % characters.size()]);
        const std::string text = fmt::format("{}{}{}{}", opening, whole, line, record::end(Ending::Complete));
        const std::array runs = {readRun(text, "run"), readRecords(text, "run", applyCatalogue)};
        ASSERT_EQ(exportText({runs.data(), 1}, ExportFormat::Json), exportText({&runs[1], 1}, ExportFormat::Json))
            << line;
    }
}

} // namespace mpilens::test
