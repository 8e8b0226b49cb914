// Runs and OSU logs whose launches hardly differ, for tests of comparisons.
#pragma once

#include "core/analysis/compare.h"
#include "core/formats/open.h"
#include "tests/analysis/synthetic.h"

#include <fmt/format.h>

namespace mpilens::test
{

using FactorOf = std::function<double(Bytes bytes, int launch)>;

/// Its launches differ by about 0.3%, apart from `factor`. A factor of 0 leaves the size out of that launch.
inline Run steadyRun(const std::string& source, int launches, const FactorOf& factor = [](Bytes, int) { return 1; })
{
    std::mt19937 random(source.size());
    Series series{.name = "pingpong", .benchmark = "pingpong", .ranks = 2, .traits = {.pattern = Pattern::PingPong}};
    for (int launch = 0; launch < launches; ++launch)
        for (const Bytes bytes : doublingSizes())
            if (const double times = factor(bytes, launch); times > 0)
                series.at(bytes).samples.push_back({hockney(1e-6, 5e9)(static_cast<double>(bytes)) * times *
                                                        std::normal_distribution(1.0, 0.003)(random),
                                                    launch, 0});
    return {
        .source = source, .series = {series}, .launches = std::vector<Launch>(launches, {.ending = Ending::Complete})};
}

inline Comparison compared(const Run& base, const Run& changed)
{
    return compareRuns({&base, 1}, {&changed, 1});
}

inline Run inPairs(Run run, bool sequential = false)
{
    for (std::size_t launch = 0; launch < run.launches.size(); ++launch)
        run.launches[launch].pairing = {fmt::format("pair-{}", launch), true, sequential};
    return run;
}

inline double levelOfLaunch(Bytes /*bytes*/, int launch)
{
    return std::array{1.0, 2.4, 1.3, 0.6}[launch % 4];
}

inline std::string osuTables(int count, double microseconds)
{
    std::string text;
    for (int table = 0; table < count; ++table)
        text += fmt::format("# OSU MPI Latency Test v7.4\n# Size       Latency (us)\n8 {0:.3f}\n16 {0:.3f}\n",
                            microseconds * (1 + 0.002 * table));
    return text;
}

/// OSU's output for ten sizes from 1 B, or fewer. Launches differ by 0.2%.
inline std::string osuLog(int launch, double microseconds = 1, int sizes = 10, const std::string& setting = "")
{
    std::string text = "# OSU MPI Latency Test v7.4\n" + setting + "# Size       Latency (us)\n";
    for (int size = 0; size < sizes; ++size)
        text += fmt::format("{} {:.3f}\n", 1 << size, microseconds * (1 + 0.002 * launch));
    return text;
}

/// Five files, each with the text for its number.
inline std::vector<Run> filesOf(const std::string& side, const std::function<std::string(int)>& textOf)
{
    std::vector<Run> runs;
    runs.reserve(5);
    for (int launch = 0; launch < 5; ++launch)
        runs.push_back(readRun(textOf(launch), fmt::format("{}{}", side, launch)));
    return runs;
}

inline std::vector<Run> steadyOsuFiles()
{
    return filesOf("base", [](int launch) { return osuLog(launch, 1.001); });
}

} // namespace mpilens::test
