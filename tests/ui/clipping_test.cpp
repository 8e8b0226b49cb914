#include "ui/plot/bandfill.h"
#include "ui/plot/clipping.h"

#include <QRectF>
#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens
{

TEST(BandFill, ShadesEachPixelByTheAreaCovered)
{
    QImage image(4, 4, QImage::Format_RGB32);
    image.fill(Qt::white);
    fillBand(image, QPolygonF(QList<QPointF>{{1, 0.5}, {3, 0.5}}), QPolygonF(QList<QPointF>{{1, 2}, {2, 2}, {3, 3}}),
             Qt::black);
    const std::vector<int> expected = {255, 128, 128, 255, 255, 0, 0, 255, 255, 255, 128, 255, 255, 255, 255, 255};
    for (int index = 0; index < 16; ++index)
        EXPECT_EQ(qRed(image.pixel(index % 4, index / 4)), expected[index]) << index;

    fillBand(image, QPolygonF(QList<QPointF>{{-9, -9}, {9, -9}}), QPolygonF(QList<QPointF>{{-9, 9}, {9, 9}}), Qt::red);
    EXPECT_EQ(image.pixelColor(0, 0), QColor(Qt::red));
    EXPECT_EQ(image.pixelColor(3, 3), QColor(Qt::red));
}

TEST(Clipping, ALineThatLeavesAndReturnsGivesTwoStretches)
{
    const QList<QPointF> line = {{-0.25, 0.25}, {0.5, 1.75}, {1.25, 0.25}};
    EXPECT_EQ(clippedLine(line), (std::vector<QList<QPointF>>{{{0, 0.75}, {0.125, 1}}, {{0.875, 1}, {1, 0.75}}}));
    EXPECT_EQ(clampedEdge(line), (QList<QPointF>{{0, 0.75}, {0.125, 1}, {0.5, 1}, {0.875, 1}, {1, 0.75}}));
}

TEST(Clipping, PointsInsideAreKeptAndNoneOutside)
{
    EXPECT_TRUE(rc::check([](const std::vector<signed char>& heights) {
        QList<QPointF> line;
        for (const signed char height : heights)
            line << QPointF(static_cast<double>(line.size()) / 20 - 0.51, height / 64.0 + 0.001);
        QList<QPointF> kept;
        for (const auto& stretch : clippedLine(line))
            kept << stretch;
        const QRectF square(0, 0, 1, 1);
        for (const QPointF point : line)
            RC_ASSERT(kept.contains(point) == square.contains(point));
        for (const QPointF point : kept + clampedEdge(line))
            RC_ASSERT(square.contains(point));
    }));
}

} // namespace mpilens
