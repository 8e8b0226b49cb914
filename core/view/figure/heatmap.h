// A pair map as a picture: a row and a column for each end, darker where a pair is slower.
#pragma once

#include "core/analysis/pairmapcomparison.h"

#include <cstdint>

namespace mpilens
{

enum class EndOrder { AsLaunched, ByName, SlowestFirst };

/// Costly to make, cheap to draw.
class HeatMap
{
public:
    static constexpr int darkestShade = 255;

    HeatMap(const PairMap& map, PairMetric metric, EndOrder order) : HeatMap(map, metric, order, false) {}
    /// Of the ratios between two maps. Throws InputError if they have no pair in common.
    static HeatMap ofRatios(const PairMapComparison& maps, PairMetric metric, EndOrder order);

    int size() const { return m_matrix.size(); }
    const PairMatrix& matrix() const { return m_matrix; }
    PairMetric metric() const { return m_metric; }
    const std::vector<SlowSpot>& slow() const { return m_slow; }
    const std::string& nameOfEnd(int end) const { return m_names[end]; }
    /// Of all measured pairs; none if there are none.
    std::optional<double> median() const { return m_median; }
    /// "Bandwidth at 1 MiB".
    const std::string& caption() const { return m_caption; }
    const std::string& longestName() const { return m_longestName; }

    /// Columns are in the same order as rows.
    int endInRow(int row) const { return m_ends[row]; }
    int rowOfEnd(int end) const { return m_rows[end]; }
    /// By column: 0 if not measured, or else from 1 for the best value to darkestShade.
    const std::uint8_t* shadesInRow(int row) const { return &m_shades[row * m_names.size()]; }
    /// Position 0 is the lightest shade, and 1 the darkest.
    double valueOnScale(double position) const;
    /// A value of the matrix, with its unit.
    std::string format(double value) const;
    /// The names and values of one pair.
    std::string describe(int row, int column) const;

private:
    HeatMap(const PairMap& map, PairMetric metric, EndOrder order, bool holdsRatios);

    PairMatrix m_matrix;
    PairMetric m_metric;
    std::vector<std::string> m_names;
    std::string m_caption;
    std::vector<SlowSpot> m_slow;
    std::optional<double> m_median;
    std::vector<int> m_ends; ///< By row.
    std::vector<int> m_rows; ///< By end.
    std::vector<std::uint8_t> m_shades;
    double m_bestCost = 1;
    double m_costRange = 2; ///< The darkest shade's cost over the lightest's.
    std::string m_longestName;
    bool m_ofRatios = false;
};

} // namespace mpilens
