#include "ui/plot/clipping.h"

#include <QRectF>
#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace mpilens
{

TEST(Clipping, AnEdgeIsCutAtTheBordersOfAStrip)
{
    const QList<QPointF> edge = {{0, 0}, {4, 8}, {8, 0}};
    EXPECT_EQ(edgeBetween(edge, 1, 6), (QList<QPointF>{{1, 2}, {4, 8}, {6, 4}}));
    EXPECT_EQ(edgeBetween(edge, -1, 9), edge);
    EXPECT_EQ(edgeBetween(edge, 8, 9), QList<QPointF>());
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
