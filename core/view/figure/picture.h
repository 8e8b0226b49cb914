// Anything that can be drawn.
#pragma once

#include "core/view/figure/figure.h"
#include "core/view/figure/heatmap.h"

#include <memory>
#include <variant>

namespace mpilens
{

using Drawable = std::variant<Figure, std::shared_ptr<const HeatMap>>;

struct Picture {
    static constexpr int width = 900; ///< In points, like the height.

    Drawable content;
    int height = 0;
    std::string caption; ///< For screen readers.
    std::string svg;     ///< Empty until it is drawn.
};

} // namespace mpilens
