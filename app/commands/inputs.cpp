#include "app/commands/inputs.h"

#include "core/formats/open.h"
#include "core/result/error.h"
#include "core/result/selection.h"
#include "core/result/text.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace mpilens
{
namespace
{

ReadOptions readOptionsFrom(const Settings& settings)
{
    ReadOptions options{.sizeColumn = settings.text("size-column"),
                        .timeColumns = settings.list("time-column"),
                        .timeUnit = settings.text("time-unit"),
                        .sizeUnit = settings.text("size-unit"),
                        .bandwidthUnit = settings.text("bandwidth-unit"),
                        .roundTrip = settings.has("round-trip")};
    if (settings.has("columns"))
        options.columns = parseColumnChoices(settings.text("columns"));
    if (settings.has("decimal"))
        options.decimalMark = settings.text("decimal") == "comma" ? ',' : '.';
    if (!settings.has("column-sizes"))
        return options;
    for (const auto& size : split(settings.text("column-sizes"), ',')) {
        const auto bytes = parseBytes(size);
        if (!bytes)
            throw InputError("--column-sizes: '{}' is not a size. Give a list such as 0,256,1KiB.", size);
        options.columnSizes.push_back(*bytes);
    }
    return options;
}

/// A folder gives what it can, and lists the rest.
void openFolder(const std::string& folder, const ReadOptions& options, std::vector<Run>& runs)
{
    const std::size_t before = runs.size();
    for (const auto& path : filesIn(folder)) {
        try {
            runs.push_back(openRun(path, options));
        } catch (const InputError& error) {
            fmt::print(stderr, "mpilens: skipped {}\n", printable(error.what()));
        }
    }
    if (runs.size() == before)
        throw InputError("{}: this folder holds no result file.", folder);
}

/// A whole name selects only that series, although it may be part of others' names.
void selectSeries(std::vector<Run>& runs, const std::vector<std::string>& wanted)
{
    std::vector<std::string> names;
    for (const Run& run : runs)
        for (const Series& series : run.series)
            names.push_back(series.name);
    std::vector<bool> chosen(names.size());
    for (const auto& text : wanted) {
        const bool whole = std::ranges::find(names, text) != names.end();
        const std::string lower = lowerCase(text);
        bool found = false;
        std::size_t index = 0;
        for (const Run& run : runs) {
            for (const Series& series : run.series) {
                if (whole ? series.name == text
                          : series.benchmark == lower || lowerCase(series.name).find(lower) != std::string::npos)
                    chosen[index] = found = true;
                ++index;
            }
        }
        constexpr std::size_t mostListed = 20;
        if (!found)
            throw InputError("--series: no series matches '{}'. There are: {}{}.", text,
                             joined(std::span(names).first(std::min(names.size(), mostListed)), "; "),
                             names.size() > mostListed ? fmt::format("; and {} more", names.size() - mostListed) : "");
    }
    std::size_t index = 0;
    for (Run& run : runs)
        run = selected(std::move(run), [&](std::size_t) -> bool { return chosen[index++]; });
    std::erase_if(runs, [](const Run& run) { return run.series.empty(); });
}

} // namespace

std::vector<Option> withInputOptions(std::vector<Option> options)
{
    options.insert(
        options.end(),
        {{.name = "series",
          .help = "Use only the series of this name, or else those of this benchmark or whose name holds this text.",
          .arity = Arity::Repeated},
         {.name = "columns",
          .help = fmt::format(
              "What each column of a hand-made table is, from the left, as in skip,size:KiB,time:us. Roles: {}.",
              joined(columnRoleNames(), ", ")),
          .placeholder = "ROLE[:UNIT],..."},
         {.name = "size-column", .help = "A table's column of sizes, by heading or number.", .placeholder = "COLUMN"},
         {.name = "time-column",
          .help = "A table's column of times, by heading or number.",
          .arity = Arity::Repeated,
          .placeholder = "COLUMN"},
         {.name = "size-unit", .help = "The unit of a table's sizes: B, KiB, MiB, doubles...", .placeholder = "UNIT"},
         {.name = "time-unit", .help = "The unit of a table's times: s, ms, us or ns.", .placeholder = "UNIT"},
         {.name = "bandwidth-unit",
          .help = "The unit of a table's bandwidths: MB/s, GiB/s, Gbit/s...",
          .placeholder = "UNIT"},
         {.name = "round-trip",
          .type = OptionType::Flag,
          .help = "A table's times are round trips: halve them to one way."},
         {.name = "decimal",
          .type = OptionType::Choice,
          .help = "A table's decimal mark, where a number such as 1,024 leaves it open.",
          .choices = {"point", "comma"}},
         {.name = "column-sizes", .help = "The size of each column of a goptest file.", .placeholder = "SIZE,..."}});
    return options;
}

std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings)
{
    if (paths.empty())
        throw InputError("no file was named. Give at least one result file, or - for standard input.");
    const ReadOptions options = readOptionsFrom(settings);
    std::vector<Run> runs;
    for (const auto& path : paths) {
        const std::size_t first = runs.size();
        if (std::error_code ignored; path != "-" && std::filesystem::is_directory(path, ignored))
            openFolder(path, options, runs);
        else
            runs.push_back(openRun(path, options));
        for (const Run& run : std::span(runs).subspan(first))
            for (const auto& warning : run.warnings)
                fmt::print(stderr, "mpilens: {}: {}\n", printable(run.source), printable(warning));
    }
    if (settings.has("series"))
        selectSeries(runs, settings.list("series"));
    return runs;
}

} // namespace mpilens
