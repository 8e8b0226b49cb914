// The size and format of a figure that is saved to a file.
#pragma once

#include <string>

namespace mpilens
{

struct Page {
    int width = 1000; ///< In points, like the other members.
    int height = 680;
    int fontSize = 14; ///< Lines and markers are scaled with the font.

    bool operator==(const Page&) const = default;
};

constexpr Page smallestPage{200, 150, 5};
constexpr Page largestPage{4000, 4000, 48};

enum class FigureFormat { Png, Svg, Pdf };

/// Throws InputError unless the name ends in .png, .svg or .pdf.
FigureFormat figureFormatFor(const std::string& path);

} // namespace mpilens
