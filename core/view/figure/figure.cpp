#include "core/view/figure/figure.h"

#include <algorithm>

namespace mpilens
{

int unusedStyleIndex(std::span<const SeriesStyle> taken, int wanted)
{
    const auto isFree = [&](int index) {
        return std::ranges::none_of(taken, [&](const SeriesStyle& style) {
            return style.index >= 0 && (style.index % paletteSize == index % paletteSize ||
                                        markerIndexOf(style.index) == markerIndexOf(index));
        });
    };
    for (int index = wanted; index < wanted + paletteSize * paletteSize; ++index)
        if (isFree(index))
            return index;
    while (std::ranges::count(taken, wanted, &SeriesStyle::index) > 0)
        ++wanted;
    return wanted;
}

void addNote(Figure& figure, const std::string& sentence)
{
    figure.note += figure.note.empty() || sentence.empty() ? sentence : ' ' + sentence;
}

} // namespace mpilens
