#include "core/formats/trendinput.h"

#include "core/analysis/trend/likewithlike.h"
#include "core/analysis/trend/paths.h"
#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/formats/fileranks.h"
#include "core/formats/fileranksoption.h"
#include "core/formats/loggedorigin.h"

#include <filesystem>
#include <utility>

namespace mpilens
{
namespace
{

/// "2 files left out, because no result can be read: a, b."
void noteFiles(Trend& trend, std::span<const std::string> files, std::string_view what)
{
    constexpr std::size_t mostNamed = 4;
    if (!files.empty())
        trend.notes.push_back(fmt::format("{} {}: {}{}.", counted(files.size(), "file", "files"), what,
                                          files.size() > mostNamed ? "the last are " : "",
                                          joined(files.last(std::min(files.size(), mostNamed)), ", ")));
}

/// A date that stands in the text of every night, such as that of a build, is not the date of any run.
void preferPathsToFixedDates(std::vector<TrendReading>& readings, std::span<const std::string> pathDates, Trend& trend)
{
    std::map<std::time_t, std::set<std::string>> daysByDate;
    for (std::size_t index = 0; index < readings.size(); ++index)
        if (readings[index].dateSource == DateSource::Text && !pathDates[index].empty())
            daysByDate[readings[index].date].insert(isoDay(*parseDate(pathDates[index])));
    std::erase_if(daysByDate, [](const auto& date) { return std::ssize(date.second) < leastLastingNights; });
    for (std::size_t index = 0; index < readings.size(); ++index) {
        TrendReading& reading = readings[index];
        if (reading.dateSource == DateSource::Text && !pathDates[index].empty() && daysByDate.contains(reading.date)) {
            reading.date = *parseDate(pathDates[index]);
            reading.dateSource = DateSource::Path;
        }
    }
    if (!daysByDate.empty())
        trend.notes.push_back(
            fmt::format("Files of different days all mention {}, so the dates in their paths were used instead.",
                        formatDay(daysByDate.begin()->first, true)));
}

/// A table gets the last date above it. If the first has none, the dates may well stand below their tables.
bool mayHaveDatesBelow(const Run& run)
{
    return run.launches.empty() && run.series.size() > 2 && run.series.front().origin.date.empty() &&
           !run.series.back().origin.date.empty() && run.series.back().origin.date != run.origin.date;
}

/// A table's column of dates gives each night a series, which is named after its date.
void takeDateFromSettings(Series& series)
{
    for (const auto& [key, value] : series.settings) {
        const std::string date = formats::dateInCell(value);
        if (date.empty())
            continue;
        series.origin.date = date;
        series.origin.dateSource = DateSource::Text;
        auto parts = split(replaced(replaced(series.name, fmt::format("{} {}", key, value), ""), value, ""), ',');
        std::erase(parts, "");
        series.name = parts.empty() ? "table" : joined(parts, ", ");
        series.settings.erase(std::string(key));
        return;
    }
}

void countLaterFailures(std::span<SeriesTrend> trends, std::span<const std::time_t> failures)
{
    for (SeriesTrend& trend : trends)
        trend.laterFailures = std::ranges::count_if(failures, [&](std::time_t date) {
            return trend.spacing == Spacing::Nights && date - trend.nights.back().date >= nightSeconds;
        });
}

void keepChosenSeries(std::vector<SeriesTrend>& trends, std::span<const std::string> wanted)
{
    const auto named =
        transformed(trends, [](const SeriesTrend& one) { return Series{one.name, one.series.benchmark}; });
    const auto all = transformed(named, [](const Series& series) { return &series; });
    std::set<std::string> chosen;
    for (const std::string& text : wanted) {
        const auto found = seriesMatching(all, text, false);
        constexpr std::size_t mostListed = 20;
        if (found.empty())
            throw InputError("--series: no series matches '{}'. There are: {}.", text,
                             joined(std::span(all).first(std::min(all.size(), mostListed)), "; ", &Series::name));
        for (const Series* series : found)
            chosen.insert(series->name);
    }
    std::erase_if(trends, [&](const SeriesTrend& one) { return !wanted.empty() && !chosen.contains(one.name); });
}

} // namespace

Trend openTrend(std::span<const std::string> paths, const Settings& settings, double leastEffect, const Warn& warn,
                const std::function<void(std::size_t)>& progress)
{
    if (settings.text("file-ranks").find(',') != std::string::npos)
        throw InputError("--file-ranks: a trend takes one number, for all files that do not state their rank count.");
    ReadOptions options = readOptionsFrom(settings);
    options.datesAreKeys = true;
    std::vector<TrendReading> readings;
    std::vector<std::string> pathDates;
    std::set<std::filesystem::path> seen;
    std::vector<std::string> failed;
    std::vector<std::string> unreadable;
    std::vector<std::string> partial;
    std::vector<std::string> datedBelow;
    std::vector<std::time_t> failureDates;
    const auto noteFailure = [&](const std::string& path, Origin origin) {
        origin.fillFrom(formats::originOfFile(path));
        failureDates.push_back(parseDate(origin.date).value_or(0));
    };
    const auto take = [&](Run run) {
        if (std::error_code ignored; !seen.insert(std::filesystem::weakly_canonical(run.source, ignored)).second)
            return;
        if (progress)
            progress(seen.size());
        if (hasFailed(run) || !run.hasResults()) {
            (hasFailed(run) ? failed : unreadable).push_back(run.source);
            noteFailure(run.source, originOf(run));
            return;
        }
        if (!faultsOf(run).empty())
            partial.push_back(run.source);
        if (mayHaveDatesBelow(run))
            datedBelow.push_back(run.source);
        if (!seriesWithoutRanks(run).empty())
            applyFileRanks(std::array{&run}, settings);
        std::ranges::for_each(run.series, takeDateFromSettings);
        formats::PathDate inPath;
        for (std::string last; TrendReading & reading : trendReadingsOf(run)) {
            if (std::exchange(last, reading.firstFile) != reading.firstFile)
                inPath = formats::dateInPath(std::filesystem::absolute(reading.firstFile).lexically_normal());
            reading.undatedPath = inPath.rest;
            pathDates.push_back(inPath.date);
            readings.push_back(std::move(reading));
        }
    };
    std::string firstProblem;
    for (const std::string& path : paths) {
        try {
            forEachInput({&path, 1}, options, LostRuns::KeptInFolders, warn, take);
        } catch (const InputError& error) {
            // One night's job may have left an empty file, but a name that is wrong is a mistake.
            if (std::error_code ignored; paths.size() == 1 || !std::filesystem::is_regular_file(path, ignored))
                throw;
            if (firstProblem.empty())
                firstProblem = error.what();
            warn(fmt::format("skipped {}", error.what()));
            unreadable.push_back(path);
            noteFailure(path, {});
        }
    }
    if (readings.empty() && !firstProblem.empty())
        throw InputError("{}", firstProblem);
    if (readings.empty())
        throw InputError("there is no curve to follow{}. Give the files or the folder of results from several dates.",
                         failed.empty() ? "" : ", because the runs failed");

    Trend trend{leastEffect};
    noteFiles(trend, failed, "left out, because the run failed or its data was wrong");
    noteFiles(trend, unreadable, "left out, because no result can be read");
    noteFiles(trend, partial, "incomplete, and used as far as they go");
    noteFiles(trend, datedBelow, "with a first table that has no date above it, so the dates may be one table late");
    preferPathsToFixedDates(readings, pathDates, trend);
    const auto undated = std::ranges::count(readings, DateSource::Unknown, &TrendReading::dateSource);
    if (undated > 0 && undated < std::ssize(readings)) {
        std::erase_if(readings, [](const TrendReading& one) { return one.dateSource == DateSource::Unknown; });
        trend.notes.push_back(fmt::format("{} series left out, for lack of a date.", undated));
    }
    maskPassingNumbers(readings);
    trend.series = findTrends(readings, leastEffect);
    countLaterFailures(trend.series, failureDates);
    keepChosenSeries(trend.series, settings.list("series"));
    return trend;
}

} // namespace mpilens
