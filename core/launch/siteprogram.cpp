#include "core/launch/siteprogram.h"

#include "core/base/error.h"

#include <bit>
#include <filesystem>

namespace mpilens
{
namespace
{

constexpr std::string_view rankMarker = "mpilens-rank|";

/// Only rank 0 asks the loader, since thousands of ranks would strain the file system.
constexpr const char* rankLineScript =
    R"sh(r=${PMIX_RANK:-${PMI_RANK:-${OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}}} l=; )sh"
    R"sh([ "$r" != 0 ] || l=$(readlink -f "$(ldd "$(command -v "$0")" 2>/dev/null | )sh"
    R"sh(awk '$1 ~ /^libmpi(ch|_abi|_ibm|_(gnu|cray|intel|nvidia|amd|aocc)[_0-9]*)?\.so/ {print $3; exit}')"); )sh"
    R"sh(echo "mpilens-rank|$r|$(uname -n)|$(date -u +%FT%TZ)|$(uname -srm)|$l|$SLURM_JOB_NUM_NODES" >&2; exec "$0" "$@")sh";

bool isOsuProgram(const std::string& file, const std::string& osu)
{
    return !osu.empty() && (file == osu || file.starts_with(osu + '.'));
}

std::vector<std::string> argumentsFor(const PlannedLaunch& launch)
{
    const Benchmark& benchmark = benchmarkNamed(launch.benchmark);
    const auto& [osu, imb, imbProgram] = benchmark.inOtherTools;
    const std::string file = std::filesystem::path(launch.launcher.text("program")).filename();
    // IMB's words that are no flags name benchmarks, and they come first.
    const auto own = launch.launcher.list("program-arg");
    const bool isImb =
        (file.starts_with("IMB-MPI1") || file.starts_with(imbProgram)) && (own.empty() || own.front().starts_with('-'));
    if (isImb && (imb.empty() || !file.starts_with(imbProgram)))
        throw InputError("--program: {} has no {}. Name one of its benchmarks with --program-arg.", file,
                         launch.benchmark);
    if (const Benchmark* measured = benchmarkOfProgram(file); measured != nullptr && measured != &benchmark)
        throw InputError("--program: {} does not measure {}. Name the benchmark {}, or none.", file, launch.benchmark,
                         measured->name);
    const bool takesSizes = file.starts_with("IMB-") || file.starts_with("osu_");
    for (const auto& option : launch.engine.values)
        if (option.first != "sizes" || !takesSizes)
            throw InputError("--{} is an option of the engine, and {} does not take it. Give its own options with "
                             "--program-arg.",
                             option.first, file);
    if (launch.launcher.has("engine"))
        throw InputError("--program runs in place of the engine, so --engine has no effect. Leave one out.");

    // Without -npmin, IMB also runs on every smaller power of two of ranks.
    std::vector<std::string> words;
    if (isImb)
        words = {imb};
    if (file.starts_with("IMB-") && std::ranges::count(own, "-npmin") == 0)
        words.insert(words.end(), {"-npmin", std::to_string(launch.ranks)});
    if (!launch.engine.has("sizes"))
        return words;
    const Sizes sizes = parseSizes(launch.engine.text("sizes"));
    const auto least = static_cast<std::uint64_t>(std::max<Bytes>(sizes.values.front(), 1));
    const auto most = static_cast<std::uint64_t>(sizes.values.back());
    if ((!sizes.doubling && sizes.values.size() > 1) || !std::has_single_bit(least) || !std::has_single_bit(most))
        throw InputError("--sizes: {} measures only powers of two. Give a range A:B whose ends are powers of two.",
                         file);
    // OSU divides the size of a reduce-scatter among the ranks.
    const std::uint64_t blocks = osu.ends_with("reduce_scatter") ? launch.ranks : 1;
    if (file.starts_with("IMB-"))
        words.insert(words.end(), {"-msglog", fmt::format("{}:{}", std::countr_zero(least), std::countr_zero(most))});
    else
        words = {"-m", fmt::format("{}:{}", least * blocks, most * blocks)};
    return words;
}

} // namespace

const Benchmark* benchmarkOfProgram(const std::string& program)
{
    for (const Benchmark& benchmark : benchmarks())
        if (isOsuProgram(std::filesystem::path(program).filename(), benchmark.inOtherTools.osu))
            return &benchmark;
    return nullptr;
}

std::vector<std::string> siteProgramCommand(const PlannedLaunch& launch, const std::string& program)
{
    std::vector<std::string> words = {"sh", "-c", rankLineScript, program};
    for (const auto& more : {argumentsFor(launch), launch.launcher.list("program-arg")})
        words.insert(words.end(), more.begin(), more.end());
    return words;
}

bool isRankLine(std::string_view line)
{
    // A launcher that echoes the command shows the script, whose fields begin with a dollar sign.
    const auto start = line.find(rankMarker);
    return start != std::string_view::npos && std::ranges::count(line.substr(start), '|') == 6 &&
           line.find("|$", start) == std::string_view::npos;
}

Environment environmentInRankLines(const std::vector<std::string>& lines, const SiteMpi& mpi)
{
    std::multimap<double, std::vector<std::string>> byRank;
    for (const std::string& line : lines) {
        const auto fields = split(line.substr(line.find(rankMarker) + rankMarker.size()), '|');
        byRank.emplace(parseNumber(fields[0]).value_or(0), fields);
    }
    Environment environment;
    std::map<std::string, int> indexOfHost;
    for (const auto& [rank, fields] : byRank) {
        if (environment.ranks.empty())
            environment = {.started = fields[2],
                           .library = fields[4],
                           .kernel = fields[3],
                           .allocatedNodes =
                               static_cast<int>(std::clamp(parseNumber(fields[5]).value_or(0), 0.0, 1e6))};
        const auto [host, isNew] = indexOfHost.try_emplace(fields[1], environment.hosts.size());
        if (isNew)
            environment.hosts.push_back({fields[1]});
        environment.ranks.push_back({host->second});
    }
    if (mpi.isFileOf(environment.library))
        environment.mpi = mpi.name;
    return environment;
}

} // namespace mpilens
