// A pair map as a picture: a row and a column for each end, darker where a pair is slower.
#pragma once

#include "core/analysis/pairmatrix.h"
#include "ui/plot/palette.h"

#include <QImage>

namespace mpilens
{

enum class EndOrder { AsLaunched, ByName, SlowestFirst };

/// Costly to make, cheap to draw.
class HeatMap
{
public:
    HeatMap(const PairMap& map, PairFigure figure, EndOrder order);

    int size() const { return m_matrix.size(); }
    const PairMatrix& matrix() const { return m_matrix; }
    PairFigure figure() const { return m_figure; }
    const std::vector<SlowSpot>& slow() const { return m_slow; }
    const std::string& nameOfEnd(int end) const { return m_names[end]; }
    /// Of all measured pairs; none if there are none.
    std::optional<double> median() const { return m_median; }
    /// "Bandwidth at 1 MiB".
    const std::string& caption() const { return m_caption; }
    QRect whole() const { return {0, 0, size(), size()}; }

    /// The square that the cells take when painted in `area`.
    QRect cellArea(const QRect& area, const QFontMetrics& metrics) const;
    /// `window` is the square of cells to show. Where several share a pixel, the slowest shows.
    void paint(QPainter& painter, const QRect& area, const QRect& window, const Palette& colours) const;
    /// The names and figures of the pair in this column and row.
    std::string describe(QPoint cell) const;

private:
    QImage image(const QRect& window, int pixels, const Palette& colours) const;
    void paintNames(QPainter& painter, const QRect& cells, const QRect& window, const Palette& colours) const;
    void paintDetails(QPainter& painter, const QRect& cells, const QRect& window) const;
    void paintScale(QPainter& painter, const QRect& cells, const Palette& colours) const;

    PairMatrix m_matrix;
    PairFigure m_figure;
    std::vector<std::string> m_names;
    std::string m_caption;
    std::vector<SlowSpot> m_slow;
    std::optional<double> m_median;
    std::vector<int> m_ends;     ///< By row.
    std::vector<int> m_rows;     ///< By end.
    std::vector<uchar> m_shades; ///< By row and column: 0 if not measured, else from 1 for the best to 255.
    double m_bestCost = 1;
    double m_costRange = 2; ///< The darkest shade's cost over the lightest's.
    QString m_longestName;
};

} // namespace mpilens
