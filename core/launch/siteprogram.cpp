#include "core/launch/siteprogram.h"

#include "core/base/error.h"

#include <bit>
#include <filesystem>

namespace mpilens
{

std::vector<std::string> siteProgramArguments(const PlannedLaunch& launch)
{
    const Benchmark& benchmark = benchmarkNamed(launch.benchmark);
    const auto& [osu, imb] = benchmark.inOtherTools;
    const std::string file = std::filesystem::path(launch.launcher.text("program")).filename();
    if (osu.empty() && imb.empty())
        throw InputError("--program: neither OSU nor IMB has {}. It needs the engine.", launch.benchmark);

    const bool isImb = file.starts_with("IMB-MPI1");
    if (!isImb && (osu.empty() || !(file == osu || file.starts_with(osu + '.'))))
        throw InputError("--program: {} does not measure {}. Name {}IMB-MPI1.", file, launch.benchmark,
                         osu.empty() ? "" : osu + " or ");
    for (const auto& option : launch.engine.values)
        if (option.first != "sizes")
            throw InputError("--{} is an option of the engine, and {} does not take it. Leave it out.", option.first,
                             file);
    if (launch.launcher.has("engine") || !launch.label.empty())
        throw InputError("--program takes no --engine and no sweep, as its output would not say which curve is which. "
                         "Make a run for each value.");

    // Without -npmin, IMB also runs on every smaller power of two of ranks.
    std::vector<std::string> words;
    if (isImb)
        words = {imb, "-npmin", std::to_string(launch.ranks)};
    if (!launch.engine.has("sizes"))
        return words;
    const Sizes sizes = parseSizes(launch.engine.text("sizes"));
    const auto least = static_cast<std::uint64_t>(std::max<Bytes>(sizes.values.front(), 1));
    const auto most = static_cast<std::uint64_t>(sizes.values.back());
    if ((!sizes.doubling && sizes.values.size() > 1) || !std::has_single_bit(least) || !std::has_single_bit(most))
        throw InputError("--sizes: {} measures only powers of two. Give a range A:B whose ends are powers of two.",
                         file);
    // OSU divides the size of a reduce-scatter among the ranks.
    const std::uint64_t blocks = benchmark.traits.operation == Operation::ReduceScatter ? launch.ranks : 1;
    if (isImb)
        words.insert(words.end(), {"-msglog", fmt::format("{}:{}", std::countr_zero(least), std::countr_zero(most))});
    else
        words = {"-m", fmt::format("{}:{}", least * blocks, most * blocks)};
    return words;
}

} // namespace mpilens
