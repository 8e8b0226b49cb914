// The JSON of Grid's Benchmark_IO.
#include "core/formats/readers/json/document.h"

#include <fmt/format.h>

namespace mpilens::formats
{

void readGrid(const Document& json, Collector& out)
{
    out.nameTool("Grid");
    out.warn("Grid's JSON has rates but neither sizes nor times, so each L is a series of one point; open the run's "
             "log for curves");
    std::map<std::string, SeriesBuilder*> builders;
    for (const Document& pass : field(json, "passes")) {
        for (const Document& volume : field(pass, "volumes")) {
            const int edge = countAt(volume, "L");
            for (const auto& [key, api] : {std::pair{"std_", "std"}, {"grid_", "C-Lime"}}) {
                for (const std::string operation : {"write", "read"}) {
                    const auto bandwidth = numberAt(volume, key + operation, 0x1p20);
                    if (!bandwidth)
                        continue;
                    const std::string name = fmt::format("Grid {} {}, L={}", api, operation, edge);
                    SeriesBuilder*& builder = builders[name];
                    if (!builder)
                        builder = &out.start(
                            {.name = name,
                             .benchmark = "io",
                             .settings = {{"operation", operation}, {"api", api}, {"L", std::to_string(edge)}},
                             .traits = {Span::PerFile, TimeStatistic::Unknown, RankClock::FirstRank, SizeKind::None},
                             .transfers = 0},
                            1);
                    builder->add({0, {}, {.bandwidth = bandwidth}, {{"pass", {1.0 * countAt(pass, "Pass")}}}});
                }
            }
            out.countRows();
        }
    }
}

} // namespace mpilens::formats
