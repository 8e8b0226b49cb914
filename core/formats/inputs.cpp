#include "core/formats/inputs.h"

#include "core/analysis/compare.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/fileranksoption.h"
#include "core/formats/lines.h"
#include "core/formats/open.h"
#include "core/result/selection.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <utility>

namespace mpilens
{
namespace
{

/// Stands for a file that should hold results, and has none that can be read.
Run lostRun(const std::string& path, const std::string& failure)
{
    Run run{.source = path, .failure = failure};
    if (failure.empty())
        run.losses = {"it should hold results, and none can be read"};
    return run;
}

/// Reads the folder's result files, and lists the other files. Returns a run without series for each launch that it has
/// lost.
std::vector<Run> openFolder(const std::string& folder, const ReadOptions& options, const Warn& warn,
                            const std::function<void(Run)>& take)
{
    namespace fs = std::filesystem;
    std::vector<Run> lost;
    std::set<std::string> patterns;
    std::set<fs::path> extensions;
    std::vector<fs::path> skipped;
    for (const auto& path : filesIn(folder)) {
        throwIfCancelled();
        std::optional<Run> run;
        try {
            run = openRun(path, options);
            patterns.insert(withoutDigits(fs::path(path).filename()));
            extensions.insert(fs::path(path).extension());
        } catch (const InputError& error) {
            warn(fmt::format("skipped {}", error.what()));
            if (const auto* unreadable = dynamic_cast<const UnreadableResult*>(&error))
                lost.push_back(lostRun(path, unreadable->failure));
            else
                skipped.emplace_back(path);
        }
        if (run)
            take(std::move(*run));
    }
    if (patterns.empty() && lost.empty())
        throw InputError("{}: this folder holds no result file.", folder);
    if (patterns.empty()) {
        UnreadableResult error("{}: this folder holds no result file.", folder);
        error.failure = lost.front().failure;
        throw UnreadableResult(error);
    }
    // A file that holds no result may be the output of a launch that failed.
    for (const fs::path& path : skipped)
        if (std::error_code ignored; patterns.contains(withoutDigits(path.filename())) ||
                                     (extensions.contains(path.extension()) && fs::is_empty(path, ignored)))
            lost.push_back(lostRun(path, ""));
    return lost;
}

bool holdsAsWords(const std::string& name, const std::string& text)
{
    const auto isInsideWord = [&](std::size_t at) {
        const auto isWordPart = [](unsigned char character) { return std::isalnum(character) != 0; };
        return at > 0 && at < name.size() && isWordPart(name[at - 1]) && isWordPart(name[at]);
    };
    for (auto at = name.find(text); at != std::string::npos; at = name.find(text, at + 1))
        if (!isInsideWord(at) && !isInsideWord(at + text.size()))
            return true;
    return false;
}

void selectSeries(std::vector<Run>& runs, const std::string& option, const std::vector<std::string>& wanted)
{
    std::vector<const Series*> all;
    for (const Run& run : runs)
        for (const Series& series : run.series)
            all.push_back(&series);
    // A data set can be named like a series, by its name or its benchmark.
    std::deque<Series> dataSets;
    for (const Run& run : runs)
        for (const DataSet& data : run.dataSets)
            all.push_back(&dataSets.emplace_back(
                Series{nameOf(data), run.launches.empty() ? "" : run.launches.back().benchmark}));
    std::set<const Series*> chosen;
    for (const auto& text : wanted) {
        auto found = seriesMatching(all, text, option != "series");
        constexpr std::size_t mostListed = 20;
        if (found.empty())
            throw InputError("--{}: no series matches '{}'. There are: {}{}.", option, text,
                             joined(std::span(all).first(std::min(all.size(), mostListed)), "; ", &Series::name),
                             all.size() > mostListed ? fmt::format("; and {} more", all.size() - mostListed) : "");
        chosen.merge(found);
        // A curve of ours may be named exactly like its benchmark, which must not hide other tools' curves of that.
        for (const Series* series : option == "series" ? all : std::vector<const Series*>())
            if (series->benchmark == text && series->traits.statistic != TimeStatistic::Samples &&
                !series->points.empty())
                chosen.insert(series);
    }
    std::size_t index = 0;
    for (Run& run : runs)
        run = selected(std::move(run), [&](std::size_t) { return chosen.contains(all[index++]); });
    for (Run& run : runs)
        for (DataSet& data : std::exchange(run.dataSets, {}))
            if (chosen.contains(all[index++]))
                run.dataSets.push_back(std::move(data));
}

/// Whether the run may have broken off before a series of one of these benchmarks.
bool mayHaveLost(const Run& run, const std::set<std::string>& benchmarks)
{
    std::set<std::string> own;
    for (const Launch& launch : run.launches)
        own.insert(launch.benchmark);
    for (const Series& series : run.unselected)
        own.insert(series.benchmark);
    return !faultsOf(run).empty() &&
           (own.empty() || std::ranges::any_of(own, [&](const auto& name) { return benchmarks.contains(name); }));
}

std::vector<Run> openAll(std::span<const std::string> paths, const Settings& settings, LostRuns lost, const Warn& warn)
{
    std::vector<Run> runs;
    forEachInput(paths, readOptionsFrom(settings), lost, warn, [&](Run run) { runs.push_back(std::move(run)); });
    return runs;
}

std::vector<Run*> addressesOf(std::vector<Run>& runs)
{
    return transformed(runs, [](Run& run) { return &run; });
}

void selectSide(std::vector<Run>& runs, const Settings& settings, const std::string& side)
{
    const std::string option = settings.has(side + "-series") ? side + "-series" : "series";
    if (!settings.has(option) || runs.empty())
        return;
    selectSeries(runs, option, settings.list(option));
    std::set<std::string> benchmarks;
    for (const Run& run : runs)
        for (const Series& series : run.series)
            benchmarks.insert(series.benchmark);
    std::erase_if(runs, [&](const Run& run) {
        return run.series.empty() && run.dataSets.empty() && !mayHaveLost(run, benchmarks);
    });
}

} // namespace

std::set<const Series*> seriesMatching(std::span<const Series* const> all, const std::string& text, bool prefersWords)
{
    const std::string lower = lowerCase(text);
    const std::function<bool(const Series&)> tests[] = {
        [&](const Series& series) { return series.name == text; },
        [&](const Series& series) {
            return prefersWords && (series.benchmark == lower || holdsAsWords(lowerCase(series.name), lower));
        },
        [&](const Series& series) {
            return series.benchmark == lower || lowerCase(series.name).find(lower) != std::string::npos;
        }};
    std::set<const Series*> found;
    for (const auto& matches : tests)
        if (found.empty())
            std::ranges::copy_if(all, std::inserter(found, found.end()),
                                 [&](const Series* one) { return matches(*one); });
    return found;
}

std::string withoutDigits(std::string name)
{
    std::erase_if(name, isDigit);
    return name;
}

void printWarning(const std::string& warning)
{
    fmt::print(stderr, "mpilens: {}\n", printable(warning));
}

ReadOptions readOptionsFrom(const Settings& settings)
{
    ReadOptions options{.sizeColumn = settings.text("size-column"),
                        .timeColumns = settings.list("time-column"),
                        .timeUnit = settings.text("time-unit"),
                        .sizeUnit = settings.text("size-unit"),
                        .bandwidthUnit = settings.text("bandwidth-unit"),
                        .roundTrip = settings.has("round-trip"),
                        .divideBy = settings.text("divide-by")};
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

void forEachInput(std::span<const std::string> paths, const ReadOptions& options, LostRuns lost, const Warn& warn,
                  const std::function<void(Run)>& take)
{
    if (paths.empty())
        throw InputError("no file was named. Give at least one result file, or - for standard input.");
    const auto warnAndTake = [&](Run run) {
        for (const auto& warning : run.warnings)
            warn(fmt::format("{}: {}", run.source, warning));
        take(std::move(run));
    };
    for (const auto& path : paths) {
        throwIfCancelled();
        try {
            if (std::error_code ignored; path == "-" || !std::filesystem::is_directory(path, ignored))
                warnAndTake(openRun(path, options));
            else if (auto runs = openFolder(path, options, warn, warnAndTake); lost != LostRuns::LeftOut)
                std::ranges::for_each(runs, take);
        } catch (const UnreadableResult& error) {
            if (lost != LostRuns::Kept)
                throw;
            warn(error.what());
            take(lostRun(path, error.failure));
        }
    }
}

std::vector<Option> withInputOptions(std::vector<Option> options)
{
    options.insert(
        options.end(),
        {{.name = "series",
          .help = "Use only the series of this name, or else those of this benchmark or whose name contains this text.",
          .arity = Arity::Repeated},
         fileRanksOption(),
         {.name = "columns",
          .help = fmt::format(
              "What each column of a hand-made table is, from the left, as in skip,size:KiB,time:us. Roles: {}.",
              joined(columnRoleNames, ", ")),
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
         {.name = "divide-by",
          .help = "A table's times are totals. Divide them by this number, or by the counts in the column with this "
                  "heading. Give 1 if each time is of one operation.",
          .placeholder = "N|COLUMN"},
         {.name = "round-trip",
          .type = OptionType::Flag,
          .help = "A table's times are round-trip times. Halve them to get one-way times."},
         {.name = "decimal",
          .type = OptionType::Choice,
          .help = "A table's decimal mark, for numbers such as 1,024 that are ambiguous.",
          .choices = {"point", "comma"}},
         {.name = "column-sizes", .help = "The size of each column of a goptest file.", .placeholder = "SIZE,..."}});
    return options;
}

std::vector<Run> openInputs(std::span<const std::string> paths, const Settings& settings)
{
    auto runs = openAll(paths, settings, LostRuns::LeftOut, printWarning);
    applyFileRanks(addressesOf(runs), settings);
    if (settings.has("series")) {
        selectSeries(runs, "series", settings.list("series"));
        std::erase_if(runs, [](const Run& run) { return run.series.empty() && run.dataSets.empty(); });
    }
    return runs;
}

OpenedSides openSides(std::span<const std::string> basePaths, std::span<const std::string> newPaths,
                      const Settings& settings, LostRuns lost, const Warn& warn)
{
    OpenedSides sides;
    if (!basePaths.empty())
        sides.base = openAll(basePaths, settings, lost, warn);
    if (!newPaths.empty())
        sides.changed = openAll(newPaths, settings, lost, warn);
    auto all = addressesOf(sides.base);
    std::ranges::copy(addressesOf(sides.changed), std::back_inserter(all));
    applyFileRanks(all, settings);
    selectSide(sides.base, settings, "base");
    selectSide(sides.changed, settings, "new");
    return sides;
}

} // namespace mpilens
