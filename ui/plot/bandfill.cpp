#include "ui/plot/bandfill.h"

#include <QtMath>

#include <algorithm>
#include <span>
#include <vector>

namespace mpilens
{
namespace
{

constexpr int samplesPerColumn = 4;

/// The edge's y at each sample across the image, and `outside` where the edge does not reach.
std::vector<float> sampleEdge(const QPolygonF& edge, int width, float outside)
{
    const int count = width * samplesPerColumn;
    const auto sampleAfter = [&](QPointF point) {
        return std::clamp(qCeil(point.x() * samplesPerColumn - 0.5), 0, count);
    };
    std::vector<float> heights(count, outside);
    for (qsizetype index = 1; index < edge.size(); ++index) {
        const QPointF from = edge[index - 1];
        const double slope = (edge[index].y() - from.y()) / (edge[index].x() - from.x());
        for (int sample = sampleAfter(from), end = sampleAfter(edge[index]); sample < end; ++sample)
            heights[sample] = from.y() + slope * ((sample + 0.5) / samplesPerColumn - from.x());
    }
    return heights;
}

} // namespace

void fillBand(QImage& image, const QPolygonF& top, const QPolygonF& bottom, const QColor& colour)
{
    const int width = image.width();
    const auto height = static_cast<float>(image.height());
    const auto tops = sampleEdge(top, width, height);
    const auto bottoms = sampleEdge(bottom, width, 0);
    const QRgb paint = colour.rgba();
    auto* const pixels = reinterpret_cast<QRgb*>(image.bits());
    for (int x = 0; x < width; ++x) {
        const auto from = std::span(tops).subspan(x * samplesPerColumn, samplesPerColumn);
        const auto to = std::span(bottoms).subspan(x * samplesPerColumn, samplesPerColumn);
        const float end = std::min(std::ranges::max(to), height);
        for (int row = std::max(static_cast<int>(std::ranges::min(from)), 0); row < end; ++row) {
            const auto y = static_cast<float>(row);
            float covered = 0;
            for (int sample = 0; sample < samplesPerColumn; ++sample)
                covered += std::max(std::min(to[sample], y + 1) - std::max(from[sample], y), 0.0F);
            const auto alpha = static_cast<int>(covered * qAlpha(paint) / samplesPerColumn);
            QRgb& pixel = pixels[row * width + x];
            const auto mix = [&](int (*part)(QRgb)) {
                return (part(pixel) * (255 - alpha) + part(paint) * alpha + 127) / 255;
            };
            pixel = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
        }
    }
}

} // namespace mpilens
