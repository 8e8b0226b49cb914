// Maps of pairs with known faults: 10 GB/s and 1.5 µs, with 5% of scatter.
#pragma once

#include "core/result/records.h"

#include <fmt/format.h>

#include <functional>
#include <random>

namespace mpilens::test
{

/// A whole file. `slowdown` divides a pair's bandwidth, and those that it slows are measured twice.
inline std::string syntheticPairs(int nodes, const std::function<double(int, int)>& slowdown)
{
    PairMap map{.latencyBytes = 8, .bandwidthBytes = mebibyte};
    for (int node = 0; node < nodes; ++node) {
        map.names.push_back(fmt::format("n{}", node));
        map.hosts.push_back(node);
    }
    std::mt19937 random(1);
    const auto scatter = [&] { return 0.95 + 0.1 * static_cast<double>(random()) / std::mt19937::max(); };
    for (int from = 0; from < nodes; ++from)
        for (int to = from + 1; to < nodes; ++to)
            for (int reading = slowdown(from, to) > 1 ? 2 : 1; reading > 0; --reading)
                map.readings.push_back({from, to, 1.5e-6 * scatter(), 10e9 * scatter() / slowdown(from, to)});
    return record::start({.benchmark = "pairs"}) + record::pairMap(map) + record::pairs(map.readings) +
           record::end(Ending::Complete);
}

} // namespace mpilens::test
