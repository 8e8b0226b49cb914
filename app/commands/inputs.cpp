#include "app/commands/inputs.h"

#include "core/formats/open.h"
#include "core/result/error.h"
#include "core/result/text.h"

namespace mpilens
{

std::vector<Option> withInputOptions(std::vector<Option> options)
{
    options.push_back({.name = "series", .help = "Use only the series whose name holds this text."});
    return options;
}

std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings)
{
    if (paths.empty())
        throw InputError("no file was named. Give at least one result file.");
    std::vector<Run> runs;
    for (const auto& path : paths) {
        Run& run = runs.emplace_back(openRun(path));
        for (const auto& warning : run.warnings)
            fmt::print(stderr, "mpilens: {}: {}\n", printable(path), printable(warning));
        std::erase_if(run.series, [&](const Series& series) {
            return series.name.find(settings.text("series")) == std::string::npos;
        });
    }
    return runs;
}

} // namespace mpilens
