// Another tool's results, from a closed form.
#pragma once

#include "core/base/units.h"

#include <fmt/format.h>

namespace mpilens::test
{

/// 1 µs and 10 GB/s, with 4 µs more from 8 KiB.
inline std::string osuLog(double factor = 1)
{
    std::string text = "# OSU MPI Latency Test v7.4\n# Size       Avg Latency(us)\n";
    for (Bytes bytes = 1; bytes <= 4 * mebibyte; bytes *= 2)
        text +=
            fmt::format("{} {:.4f}\n", bytes, factor * ((bytes >= 8192 ? 5 : 1) + static_cast<double>(bytes) / 1e4));
    return text;
}

} // namespace mpilens::test
