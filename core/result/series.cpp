#include "core/result/series.h"

#include "core/base/text.h"

#include <algorithm>
#include <limits>

namespace mpilens
{

void Series::declareColumn(const std::string& columnName)
{
    if (std::ranges::find(columns, columnName, &SeriesColumn::name) == columns.end())
        columns.push_back(columnNamed(columnName));
}

Point& Series::at(Bytes bytes)
{
    const auto place = std::ranges::lower_bound(points, bytes, {}, &Point::bytes);
    return place != points.end() && place->bytes == bytes ? *place : *points.insert(place, {.bytes = bytes});
}

const std::string& pooledName(const Series& series)
{
    return series.repeats.empty() ? series.name : series.repeats;
}

std::string shortName(const Series& series)
{
    std::string name = " " + series.name;
    if (const auto place = name.rfind(" " + series.benchmark + " "); place != std::string::npos)
        name.erase(place, series.benchmark.size() + 1);
    return name.substr(1);
}

Series identityOf(const Series& series)
{
    return {series.name,      series.benchmark,   series.ranks, series.settings, series.traits,
            series.transfers, series.columns,     {},           series.steps,    series.repeats,
            series.launch,    series.guessedUnit, series.gaps};
}

int firstLaunchOf(const Series& series)
{
    int first = std::numeric_limits<int>::max();
    for (const Point& point : series.points)
        if (!point.samples.empty())
            first = std::min(first, point.samples.front().launch);
    return first;
}

bool failsValidation(const std::map<std::string, std::string>& notes)
{
    return std::ranges::any_of(notes, [](const auto& note) {
        return lowerCase(note.first) == "validation" && lowerCase(note.second).starts_with("fail");
    });
}

} // namespace mpilens
