// 'mpilens-engine bench_redistribution': CTF's flags in, and its screen lines and .dat file out.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/engine.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>

#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

using CtfFlags = std::map<std::string, std::string>;

CtfFlags ctfFlags(std::span<const std::string> words)
{
    CtfFlags flags = {{"-n", "4"},        {"-niter", "3"},    {"-phase", "10"}, {"-idx", "ij"},
                      {"-prl1_idx", "i"}, {"-prl2_idx", "j"}, {"-prl1", ""},    {"-prl2", ""},
                      {"-blk1_idx", ""},  {"-blk2_idx", ""},  {"-blk1", ""},    {"-blk2", ""}};
    for (std::size_t i = 0; i < words.size(); i += 2) {
        if (!flags.contains(words[i]))
            throw InputError(
                "{} is not a flag of bench_redistribution. See 'mpilens-engine bench_redistribution -help'.", words[i]);
        if (i + 1 == words.size())
            throw InputError("{} needs a value after it.", words[i]);
        flags[words[i]] = words[i + 1];
    }
    return flags;
}

Bytes wholeNumberOf(const CtfFlags& flags, const std::string& flag, Bytes least)
{
    const auto number = parseNumber(flags.at(flag));
    if (!number || *number < static_cast<double>(least) || *number > 1e15 || *number != std::floor(*number))
        throw InputError("{}: '{}' is not a valid value. Give a whole number of at least {}.", flag, flags.at(flag),
                         least);
    return static_cast<Bytes>(*number);
}

/// The digits of a number in base -phase, the leftmost for the first letter, as "i=2,j=4".
std::string countsFrom(const CtfFlags& flags, const std::string& flag, int ranks)
{
    const std::string& letters = flags.at(flag + "_idx");
    // Left out, a single axis takes all ranks, however many digits that would be.
    if (flags.at(flag).empty() && (letters.empty() || (letters.size() == 1 && flag.starts_with("-prl"))))
        return letters.empty() ? "none" : fmt::format("{}={}", letters, ranks);
    const Bytes base = wholeNumberOf(flags, "-phase", 2);
    Bytes number = flags.at(flag).empty() ? ranks : wholeNumberOf(flags, flag, 1);
    std::vector<std::string> counts(letters.size());
    bool fits = true;
    for (auto place = std::ssize(letters) - 1; place >= 0; --place, number /= base) {
        fits = fits && number % base != 0;
        counts[place] = fmt::format("{}={}", letters[place], number % base);
    }
    if (!fits || number != 0)
        throw InputError("{0} needs one digit other than 0, in base {1}, for each letter of {0}_idx '{2}'. Raise "
                         "-phase for longer axes.",
                         flag, base, letters);
    return joined(counts, ",");
}

std::string ctfName(std::string kernel)
{
    std::ranges::transform(kernel, kernel.begin(),
                           [](char c) { return c == '-' ? '_' : static_cast<char>(c - 'a' + 'A'); });
    return kernel;
}

void report(const Run& run, const CtfFlags& flags, int ranks)
{
    const std::string path = fmt::format("bench_redist.p{}.o{}.N{}.pst-{}.vst-{}.ped-{}.ved-{}.dat", ranks,
                                         flags.at("-idx").size(), wholeNumberOf(flags, "-n", 1), flags.at("-prl1_idx"),
                                         flags.at("-blk1_idx"), flags.at("-prl2_idx"), flags.at("-blk2_idx"));
    std::string data;
    std::vector<std::string> summary;
    fmt::print("Redistributing order {} tensor with all dims {} and idx {}\n", flags.at("-idx").size(), flags.at("-n"),
               flags.at("-idx"));
    for (const Series& series : run.series) {
        if (series.points.empty())
            continue;
        const Point& point = series.points.front();
        auto times = transformed(point.samples, &Sample::seconds);
        std::ranges::sort(times);
        const double middle = times[times.size() / 2];
        const std::string kernel = ctfName(series.settings.at("kernel"));
        fmt::print(
            "Performed {} redistributions via kernel {} sec/iter: median = {:.9f} (median effective end-to-end "
            "bandwidth, "
            "N/(t*p) = {:f} GB/s), range = [{:.9f}, {:.9f}]\n# first call, with planning and allocation: {:.9f}\n",
            times.size(), kernel, middle, static_cast<double>(point.bytes) / middle / 1e9, times.front(), times.back(),
            point.columns.at("cold_s").front());
        data += fmt::format("{} {:.9f} \n", kernel, fmt::join(times, " "));
        summary.push_back(fmt::format("{:.9f} {:.9f} {:.9f}", times.front(), middle, times.back()));
    }
    fmt::print("Data line kernel * [min, median max]:\n{} \n", joined(summary, " "));
    if (!(std::ofstream(path) << data << std::flush))
        throw RunError("cannot write {}: {}. Run in a folder that you can write to.", path, std::strerror(errno));
}

} // namespace

std::string ctfHelp()
{
    return "usage: mpirun -np N mpilens-engine bench_redistribution [FLAG VALUE]...\n\n"
           "Takes the flags of CTF's benchmark, and writes its lines and its .dat file.\n\n"
           "  -n, -idx, -niter       the edge [4], a letter for each dimension [ij], and samples of each kernel [3]\n"
           "  -prl1_idx, -prl2_idx   the indices spread over the process grid before [i] and after [j]\n"
           "  -prl1, -prl2           the grid's axes, as the digits of one number [all ranks]\n"
           "  -blk1_idx, -blk2_idx   the indices with virtual blocks\n"
           "  -blk1, -blk2           the numbers of blocks, as digits likewise\n"
           "  -phase                 the base of those digits [10]\n";
}

void runCtf(const World& world, std::span<const std::string> words)
{
    const CtfFlags flags = ctfFlags(words);
    Settings userOptions;
    userOptions.set("edge", std::to_string(wholeNumberOf(flags, "-n", 1)));
    userOptions.set("rounds", std::to_string(wholeNumberOf(flags, "-niter", 1)));
    userOptions.set("indices", flags.at("-idx"));
    userOptions.set("budget", "604800");
    for (const auto& [option, flag] :
         {std::pair{"from-grid", "-prl1"}, {"to-grid", "-prl2"}, {"from-blocks", "-blk1"}, {"to-blocks", "-blk2"}})
        userOptions.set(option, countsFrom(flags, flag, world.size()));

    const Benchmark& benchmark = benchmarkNamed("redistribute");
    std::string records;
    std::optional<RunError> failure;
    try {
        runEngine(world, {benchmark, checked(engineOptions(benchmark), userOptions), "", false},
                  [&](const std::string& lines) { records += lines; });
    } catch (const RunError& error) {
        failure = error;
    }
    if (world.rank() == 0)
        report(readRecords(records, "bench_redistribution", applyCatalogue), flags, world.size());
    if (failure)
        throw RunError(*failure);
}

} // namespace mpilens
