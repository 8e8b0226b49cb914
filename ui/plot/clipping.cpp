#include "ui/plot/clipping.h"

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

/// The shares of a segment between which a coordinate is in 0 to 1. If it never is, the first is the greater.
std::pair<double, double> sharesInside(double from, double to)
{
    if (from == to)
        return from >= 0 && from <= 1 ? std::pair(0.0, 1.0) : std::pair(1.0, 0.0);
    const double atZero = from / (from - to);
    const double atOne = (from - 1) / (from - to);
    return {std::max(std::min(atZero, atOne), 0.0), std::min(std::max(atZero, atOne), 1.0)};
}

QPointF pointAlong(QPointF from, QPointF to, double share)
{
    const QPointF at = from + share * (to - from);
    return {std::clamp(at.x(), 0.0, 1.0), std::clamp(at.y(), 0.0, 1.0)};
}

} // namespace

std::vector<QList<QPointF>> clippedLine(const QList<QPointF>& line)
{
    std::vector<QList<QPointF>> stretches;
    bool continues = false;
    for (qsizetype end = 1; end < line.size(); ++end) {
        const QPointF from = line[end - 1];
        const QPointF to = line[end];
        const auto across = sharesInside(from.x(), to.x());
        const auto up = sharesInside(from.y(), to.y());
        const double enters = std::max(across.first, up.first);
        const double leaves = std::min(across.second, up.second);
        if (enters < leaves) {
            if (!continues)
                stretches.push_back({pointAlong(from, to, enters)});
            stretches.back() << pointAlong(from, to, leaves);
        }
        continues = enters < leaves && leaves == 1;
    }
    return stretches;
}

QList<QPointF> clampedEdge(const QList<QPointF>& edge)
{
    QList<QPointF> pressed;
    for (qsizetype end = 1; end < edge.size(); ++end) {
        const QPointF from = edge[end - 1];
        const QPointF to = edge[end];
        const auto [enters, leaves] = sharesInside(from.x(), to.x());
        if (enters >= leaves)
            continue;
        const auto up = sharesInside(from.y(), to.y());
        if (pressed.isEmpty())
            pressed << pointAlong(from, to, enters);
        for (const double share : {up.first, up.second})
            if (share > enters && share < leaves)
                pressed << pointAlong(from, to, share);
        pressed << pointAlong(from, to, leaves);
    }
    return pressed;
}

} // namespace mpilens
