// The readings of a pair map as a symmetric matrix, and the nodes and links in it that are slow.
#pragma once

#include "core/result/kinds/pairmap.h"

#include <optional>

namespace mpilens
{

enum class PairMetric { Bandwidth, Latency };

/// "bandwidth" or "latency".
std::string nameOf(PairMetric metric);
std::string formatMetric(PairMetric metric, double value);
/// Grows with slowness, and is its own inverse: the latency, or the time for a byte.
double costOf(PairMetric metric, double value);

/// A pair that was measured more than once has its best values: a fault repeats, and a disturbance does not.
class PairMatrix
{
public:
    explicit PairMatrix(const PairMap& map);

    int size() const { return m_size; }
    /// 0 for a pair that was not measured.
    int readings(int from, int to) const { return cell(from, to).readings; }
    double value(PairMetric metric, int from, int to) const
    {
        return metric == PairMetric::Latency ? cell(from, to).latencySeconds : cell(from, to).bytesPerSecond;
    }
    long measuredPairs() const { return m_measured; }
    long allPairs() const { return static_cast<long>(m_size) * (m_size - 1) / 2; }

    /// Of each measured pair, once.
    std::vector<double> values(PairMetric metric) const;
    /// The median over an end's measured pairs.
    std::optional<double> medianOf(PairMetric metric, int end) const;
    /// The ends, by their median; those without one come last.
    std::vector<int> slowestFirst(PairMetric metric) const;

private:
    struct Cell {
        float latencySeconds = 0; ///< A record has five digits, which a float holds.
        float bytesPerSecond = 0;
        int readings = 0;
    };
    const Cell& cell(int from, int to) const { return m_cells[static_cast<std::size_t>(from) * m_size + to]; }

    int m_size;
    long m_measured = 0;
    std::vector<Cell> m_cells;
};

/// From how many times less bandwidth a node or link counts as slow. One reading of each pair can show no less.
constexpr double slowLinkFactor = 1.3;
/// That factor for either metric. Each further switch on the way adds latency, and takes no bandwidth.
double slowFactorOf(PairMetric metric, double linkFactor);

struct SlowSpot {
    int from = 0;
    std::optional<int> to; ///< None when it is the end itself that is slow.
    double value = 0;      ///< For an end, the median over its pairs.
    double typical = 0;    ///< The median over the pairs of ends that are not slow.
    double factor = 1;     ///< How many times slower.
    bool withinHost = false;
};

/// Slowest first. Pairs within a host are judged apart from pairs across hosts.
std::vector<SlowSpot> slowSpots(const PairMap& map, const PairMatrix& matrix, PairMetric metric,
                                double linkFactor = slowLinkFactor);

} // namespace mpilens
