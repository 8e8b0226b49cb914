// Which ping-pong the textbook costs of a collective are worked out from. The window and the commands choose alike.
#pragma once

#include "core/analysis/fit.h"

namespace mpilens
{

struct FileCurves {
    std::string file;
    std::span<const Curve> curves;
};

struct TextbookSource {
    std::size_t file = 0; ///< Index into the files that it was chosen from.
    std::size_t curve = 0;
    std::string name; ///< What a figure or a table calls it.
    Fit fit;
};

/// For the collectives of `files[own]`: the first ping-pong of that file, else of the last file in the same folder that
/// has one, else of the last of all.
std::optional<TextbookSource> nearestPingPong(std::span<const FileCurves> files, std::size_t own, Statistic statistic);

/// For a file that the user names: its first ping-pong, else its first other curve of one-way times. Throws InputError
/// with the reason if it has neither.
TextbookSource namedPingPong(const FileCurves& file, Statistic statistic);

} // namespace mpilens
