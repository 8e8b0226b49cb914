// Figures with a stacked bar in each named row.
#pragma once

#include "core/view/figure/figure.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{

inline Interval barAt(std::size_t row)
{
    return {rowCentre(row) - 0.35, rowCentre(row) + 0.35};
}

/// With few rows, the bars must not grow too thick.
inline Panel rowPanel(std::vector<std::string> rows, std::size_t least)
{
    const Interval range{-static_cast<double>(std::max(rows.size(), least)), 0};
    return {.y = {.range = range}, .rows = std::move(rows)};
}

/// Adds a bar to the last panel. The place of each value picks its name and its colour.
template <typename Values, typename Names, typename Format>
void stackBar(Figure& figure, std::size_t row, const Values& values, const Names& names, Format format)
{
    Panel& panel = figure.panels.back();
    double end = 0;
    for (int part = 0; part < std::ssize(values); ++part) {
        if (values[part] <= 0)
            continue;
        const std::string name(names[part]);
        panel.boxes.push_back({{end, end + values[part]},
                               barAt(row),
                               {part},
                               fmt::format("{}\n{}: {}", panel.rows[row], name, format(values[part]))});
        end += values[part];
        if (std::ranges::count(figure.legend, name, &LegendEntry::label) == 0)
            figure.legend.push_back({name, {part}});
    }
    std::ranges::sort(figure.legend, {}, [](const LegendEntry& entry) { return entry.style.index; });
}

} // namespace mpilens
