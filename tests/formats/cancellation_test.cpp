// Reading and analysing a file stop when their background task is cancelled.
#include "core/analysis/fit.h"
#include "core/base/cancellation.h"
#include "core/formats/export.h"
#include "tests/formats/reading.h"

#include <thread>

namespace mpilens::test
{

TEST(Cancellation, EveryKindOfTextStopsBeingReadAndAnalysed)
{
    const std::string table = "size,time (us)\n8,1\n1024,2\n65536,10\n";
    const std::array runs = {readRun(table, "table")};
    const auto curves = summarise(runs[0]);
    const std::array texts = {table, readFile(fixture("runs/version-1.mpilens")), exportText(runs, ExportFormat::Csv),
                              exportText(runs, ExportFormat::Osu)};

    std::jthread worker([&](const std::stop_token& token) {
        currentStopToken = token;
        while (!token.stop_requested())
            std::this_thread::yield();
        for (const std::string& text : texts)
            EXPECT_THROW(readRun(text, "text"), Cancelled) << text.substr(0, 20);
        EXPECT_THROW(summarise(runs[0]), Cancelled);
        EXPECT_THROW(fitCurves(curves), Cancelled);
    });
}

} // namespace mpilens::test
