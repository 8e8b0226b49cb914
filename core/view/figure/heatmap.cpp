#include "core/view/figure/heatmap.h"

#include "core/analysis/statistics.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens
{
namespace
{

/// Pads each number with zeros, so that "node9" sorts before "node10".
std::string naturalSortKey(const std::string& name)
{
    constexpr std::size_t paddedDigits = 20;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0 && digits < paddedDigits)
            key.append(paddedDigits - digits, '0');
        key.append(name, at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return lowerCase(key);
}

std::vector<int> endsInOrder(const PairMap& map, const PairMatrix& matrix, PairMetric metric, EndOrder order)
{
    if (order == EndOrder::SlowestFirst)
        return matrix.slowestFirst(metric);
    std::vector<int> ends(map.names.size());
    std::iota(ends.begin(), ends.end(), 0);
    if (order == EndOrder::ByName) {
        const auto keys = transformed(map.names, naturalSortKey);
        std::ranges::stable_sort(ends, {}, [&](int end) -> const std::string& { return keys[end]; });
    }
    return ends;
}

} // namespace

HeatMap::HeatMap(const PairMap& map, PairMetric metric, EndOrder order, bool holdsRatios)
    : m_matrix(map), m_metric(metric), m_names(map.names),
      m_caption(metric == PairMetric::Latency ? "Latency at " + formatBytes(map.latencyBytes)
                                              : "Bandwidth at " + formatBytes(map.bandwidthBytes)),
      m_slow(slowSpots(map, m_matrix, metric)), m_ends(endsInOrder(map, m_matrix, metric, order)), m_rows(size()),
      m_shades(m_names.size() * m_names.size()),
      m_longestName(*std::ranges::max_element(m_names, {}, &std::string::size)), m_ofRatios(holdsRatios)
{
    for (int row = 0; row < size(); ++row)
        m_rows[m_ends[row]] = row;
    auto values = m_matrix.values(metric);
    if (values.empty())
        return;
    m_median = mpilens::median(values);
    // A map on which all pairs became slower alike must not be pale.
    if (m_ofRatios)
        values.push_back(1);
    const auto [least, most] = std::ranges::minmax(values);
    m_bestCost = std::min(costOf(metric, least), costOf(metric, most));
    // At least a factor of two, so that the scatter of a healthy network stays pale.
    m_costRange = std::max(most / least, 2.0);
    const double shadesPerLog = (darkestShade - 1) / std::log(m_costRange);
    for (int row = 0; row < size(); ++row) {
        for (int column = 0; column < size(); ++column) {
            if (m_matrix.readings(m_ends[row], m_ends[column]) == 0)
                continue;
            const double cost = costOf(metric, m_matrix.value(metric, m_ends[row], m_ends[column]));
            m_shades[row * m_names.size() + column] = 1 + std::lround(std::log(cost / m_bestCost) * shadesPerLog);
        }
    }
}

HeatMap HeatMap::ofRatios(const PairMapComparison& maps, PairMetric metric, EndOrder order)
{
    if (maps.commonPairs == 0)
        throw InputError("the two maps have no pair in common.");
    HeatMap map(*maps.ratios, metric, order, true);
    map.m_caption = fmt::format(
        "Time at {}, new over base",
        formatBytes(metric == PairMetric::Latency ? maps.ratios->latencyBytes : maps.ratios->bandwidthBytes));
    return map;
}

std::string HeatMap::format(double value) const
{
    return m_ofRatios ? formatDigits(costOf(m_metric, value)) + "×" : formatMetric(m_metric, value);
}

double HeatMap::valueOnScale(double position) const
{
    return costOf(m_metric, m_bestCost * std::pow(m_costRange, position));
}

std::string HeatMap::describe(int row, int column) const
{
    const int from = m_ends[row];
    const int to = m_ends[column];
    if (from == to)
        return m_names[from];
    const int readings = m_matrix.readings(from, to);
    if (readings == 0)
        return fmt::format("{} and {}: not measured", m_names[from], m_names[to]);
    if (m_ofRatios)
        return fmt::format("{} and {}: {} the time", m_names[from], m_names[to],
                           format(m_matrix.value(m_metric, from, to)));
    return fmt::format("{} and {}: {}, {}{}", m_names[from], m_names[to],
                       formatBandwidth(m_matrix.value(PairMetric::Bandwidth, from, to)),
                       formatSeconds(m_matrix.value(PairMetric::Latency, from, to)),
                       readings > 1 ? fmt::format(" (best of {})", readings) : "");
}

} // namespace mpilens
