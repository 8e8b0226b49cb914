#include "core/launch/tuning/tunerequest.h"

#include "core/base/variables.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/sitefacts.h"
#include "core/launch/survey.h"
#include "core/plan/families/families.h"
#include "core/plan/membership.h"
#include "core/plan/tunables.h"

#include <fmt/ranges.h>

#include <filesystem>
#include <set>

namespace mpilens::tuning
{
namespace
{

constexpr int usualPairs = 6;
constexpr std::size_t mostSizes = 200;
constexpr std::size_t mostRankCounts = 32;
/// A launch of a check measures for about this long, if that allows a few rounds.
constexpr double checkSeconds = 1;

std::string listOf(std::span<const Bytes> sizes)
{
    return fmt::to_string(fmt::join(sizes, ","));
}

std::vector<std::string> benchmarksNamedBy(std::span<const std::string> operands, bool tunesEagerLimit)
{
    std::vector<std::string> chosen;
    const auto add = [&](const std::string& name) {
        if (std::ranges::count(chosen, name) == 0)
            chosen.push_back(name);
    };
    for (const std::string& operand : split(lowerCase(joined(operands, ",")), ',')) {
        const std::string name = replaced(operand.starts_with("mpi_") ? operand.substr(4) : operand, "_", "-");
        if (name == "all" || (operands.empty() && !tunesEagerLimit))
            std::ranges::for_each(tunables(), add, &Tunable::benchmark);
        else if (name == eagerLimitBenchmark().name)
            tunesEagerLimit = true;
        else if (name == "reduce-scatter-block")
            add("reduce-scatter");
        else if (findTunable(name) != nullptr)
            add(name);
        else if (!operands.empty())
            throw InputError("'{}' has no algorithms to choose from. Name {}, or all; {} stands for the eager limit.",
                             operand, joined(tunables(), ", ", std::mem_fn(&Tunable::benchmark)),
                             eagerLimitBenchmark().name);
    }
    if (tunesEagerLimit)
        add(eagerLimitBenchmark().name);
    return chosen;
}

} // namespace

std::vector<Option> commandOptions()
{
    using enum OptionType;
    std::vector<Option> options = {
        {.name = "output",
         .help = "The folder for the settings, the report and the runs. It must be new or empty, or contain an "
                 "interrupted tuning, which is then resumed.",
         .letter = 'o',
         .placeholder = "FOLDER"},
        {.name = "sizes",
         .type = OptionType::Sizes,
         .help = "The sizes of one rank's block: A:B doubles from A to B, and A,B,C is a list. A rule spans two sizes "
                 "only if they are at most a factor of 2 apart. Default: 8:1MiB, or 8:128KiB where a rank holds a "
                 "block for every other."},
        {.name = "eager-limit",
         .type = Flag,
         .help = "Also tune the eager limit. If no collective is named, only the eager limit is tuned."},
        {.name = "safe",
         .type = Flag,
         .help = "Leave out the algorithms that are wrong for some programs, such as a ring for an operation that does "
                 "not commute. Otherwise those are chosen where they gain a further 25%, with a warning."},
        {.name = "skip",
         .help = "Leave out the algorithms of these names or numbers.",
         .arity = Arity::Sweep,
         .placeholder = "NAME"},
        {.name = "margin",
         .defaultValue = "5%",
         .help = "The minimum gain that an algorithm needs to replace the default.",
         .placeholder = "PERCENT%"},
        families::oneNumber("budget", Seconds, "60", {0.01, 604800},
                            "The time limit of the search, for each collective and number of ranks."),
        {.name = "json", .type = Flag, .help = "Print JSON."}};
    for (Option option : placeOptions()) {
        if (option.name == "ranks")
            option.help = fmt::format("The numbers of ranks to tune for. Default: one on each node, or one for each "
                                      "core of this machine, up to {}.",
                                      mostLocalRanks);
        if (option.name == "launches")
            option = families::oneNumber("launches", Integer, std::to_string(usualPairs), {leastLaunches, 100},
                                         "The number of pairs of launches in each check.");
        options.push_back(option);
    }
    return options;
}

Settings optionsWithOperands(Settings options, std::span<const std::string> operands)
{
    if (options.text("output").empty())
        throw InputError("name a folder for the settings and the report, with -o FOLDER.");
    const std::string folder =
        (std::filesystem::absolute(options.text("output")) / "").lexically_normal().parent_path();
    // mpirun pastes the path between double quotes for ssh, and a file of parameters ends a line at #.
    if (folder.find_first_of("$`\"\\#\n") != std::string::npos || printable(folder) != folder)
        throw InputError("Open MPI could not be given the path {}. Choose one without $, `, \", \\ or #.", folder);
    options.set("output", folder);
    options.values["benchmarks"] = benchmarksNamedBy(operands, options.has("eager-limit"));
    options.values.erase("eager-limit");
    return options;
}

TuneRequest::TuneRequest(Settings options)
    : m_options(std::move(options)), m_place(restrictedTo(launchOptions(), m_options))
{
    const auto holdsHidden = [](const auto& entry) {
        return joined(entry.second, " ").find(hiddenValue) != std::string::npos;
    };
    if (m_options.list("benchmarks").empty())
        throw InputError("the stored tuning names no collective. Repeat its 'mpilens tune' command.");
    if (std::ranges::any_of(m_options.values, holdsHidden))
        throw InputError("a secret among the options of this tuning was not stored. Repeat its 'mpilens tune' command, "
                         "which resumes from the runs in {}.",
                         m_options.text("output"));
    Settings shown = withoutSecrets(m_options);
    std::erase_if(shown.values, [](const auto& entry) { return entry.first == "json" || entry.first == "install"; });
    for (const Option& option : commandOptions())
        if (shown.text(option.name) == option.defaultValue)
            shown.values.erase(option.name);
    auto words = m_options.list("benchmarks");
    std::ranges::copy(toArguments(commandOptions(), shown), std::back_inserter(words));
    m_options = withDefaults(commandOptions(), m_options);
    m_start = {.command = "mpilens tune " + shellCommand(words),
               .folder = m_options.text("output"),
               .margin = shareFrom("--margin", m_options.text("margin")),
               .pairs = m_options.integer("launches")};
    m_place.values.erase("launches");

    const std::string first = m_options.list("benchmarks").front();
    const PlacedPlan placed = place({first, m_place});
    if (placed.direct() && !placed.plan.userOptions.has("ranks") && localCores() > 2)
        m_place.set("ranks", std::to_string(std::min(localCores(), mostLocalRanks)));
    Settings single = m_place;
    single.values.erase("paired");
    std::set<int> counts;
    for (const PlannedLaunch& launch : launchesOf(place({first, single}).plan))
        counts.insert(launch.ranks);
    if (counts.size() > mostRankCounts)
        throw InputError("-n: at most {} numbers of ranks are tuned at once. Give fewer.", mostRankCounts);
    for (const std::string& benchmark : m_options.list("benchmarks"))
        addSubjects(benchmark, std::vector(counts.begin(), counts.end()));
    if (m_options.has("sizes") && std::ranges::all_of(m_start.subjects, [](const Subject& subject) {
            return subject.isEagerLimit || benchmarkNamed(subject.benchmark).sizes.empty();
        }))
        throw InputError("--sizes has no effect on the barrier or on the eager limit. Leave it out.");
}

void TuneRequest::addSubjects(const std::string& name, std::span<const int> rankCounts)
{
    const Benchmark& benchmark = benchmarkNamed(name);
    if (findTunable(name) == nullptr) {
        m_start.subjects.push_back({.benchmark = name, .ranks = rankCounts.back(), .isEagerLimit = true});
        return;
    }
    Settings sizes;
    if (m_options.has("sizes") && !benchmark.sizes.empty())
        sizes.values["sizes"] = m_options.list("sizes");
    else if (!benchmark.sizes.empty())
        sizes.set("sizes", benchmark.flow.hasBlockPerRank() ? "8:128KiB" : "8:1MiB");
    for (const int ranks : rankCounts) {
        const Workload workload = workloadOf(benchmark, sizes, ranks);
        Subject subject{.benchmark = name,
                        .ranks = ranks,
                        .askedSizes = workload.sizes.values,
                        .sizeMultiple = workload.sizeMultiple};
        // A call of 0 B returns at once, and calls in place show a rule that size whatever they move.
        if (!benchmark.sizes.empty())
            std::erase(subject.askedSizes, 0);
        if (subject.askedSizes.empty() || subject.askedSizes.size() > mostSizes)
            throw InputError("--sizes: give 1 to {} sizes above 0 B. The search adds more where the winner changes.",
                             mostSizes);
        m_start.subjects.push_back(std::move(subject));
    }
}

std::string TuneRequest::runPath(const std::string& stem, const Subject& subject, const std::string& suffix) const
{
    return fmt::format("{}/runs/{}{}-{}-ranks{}.mpilens", m_start.folder, stem, subject.benchmark, subject.ranks,
                       suffix);
}

Plan TuneRequest::planFor(const Subject& subject, const Benchmark& benchmark, std::span<const Bytes> sizes) const
{
    Plan plan{benchmark.name, m_place};
    Settings& options = plan.userOptions;
    options.set("ranks", std::to_string(subject.ranks));
    options.values["budget"] = m_options.list("budget");
    if (!sizes.empty() && !benchmarkNamed(subject.benchmark).sizes.empty())
        options.set("sizes", listOf(sizes));
    // A rule for the barrier would also change when the ranks enter the calls that are timed.
    if (benchmark.family != Family::PointToPoint && std::ranges::count(m_options.list("benchmarks"), "barrier") > 0)
        options.set("start", "ibarrier");
    // The eager limit that is tuned is that of the farthest route.
    const auto& ranks = subject.environment.ranks;
    const auto far =
        std::ranges::find_if(ranks, [&](const Placement& rank) { return rank.host != ranks.front().host; });
    if (benchmark.family == Family::PointToPoint && far != ranks.end())
        options.set("pair", fmt::format("0:{}", far - ranks.begin()));
    if (&benchmark == &eagerLimitGuard())
        options.set("window", "8");
    return plan;
}

Job TuneRequest::search(const Subject& subject) const
{
    Plan plan = planFor(subject, algorithmsTask(), subject.askedSizes);
    Settings& options = plan.userOptions;
    options.values.erase("paired");
    options.set("benchmark", subject.benchmark);
    options.set("margin", fmt::format("{}", m_start.margin));
    for (const char* name : {"safe", "skip"})
        if (m_options.has(name))
            options.values[name] = m_options.list(name);
    return {plan, runPath("search-", subject)};
}

std::vector<Job> TuneRequest::sweeps(const Subject& subject) const
{
    constexpr int rounds = 15;
    const Control& control = subject.control;
    std::vector<Job> jobs;
    for (std::size_t first = 1; first < control.byLaunch.size(); first += maxMembers - 1) {
        const auto group = std::span(control.byLaunch)
                               .subspan(first, std::min<std::size_t>(maxMembers - 1, control.byLaunch.size() - first));
        Plan plan = planFor(subject, benchmarkNamed(subject.benchmark), subject.askedSizes);
        plan.userOptions.set("rounds", std::to_string(rounds));
        plan.userOptions.set("budget", fmt::format("{:.3g}", std::max(m_options.seconds("budget") /
                                                                          static_cast<double>(control.byLaunch.size()),
                                                                      0.01)));
        plan.userOptions.set("sweep-env", fmt::format("{}={},{}", control.variable, control.byLaunch.front().value,
                                                      joined(group, ",", std::mem_fn(&Candidate::value))));
        jobs.push_back({plan, runPath("sweep-", subject, fmt::format("-{}", jobs.size() + 1))});
    }
    return jobs;
}

Job TuneRequest::checkSide(const Subject& subject, const Benchmark& benchmark, std::span<const Bytes> sizes,
                           const std::vector<std::string>& variables, const std::string& folder) const
{
    double roundSeconds = 1e-6;
    for (const Bytes bytes : sizes)
        if (const auto near = subject.table.defaultSeconds.lower_bound(bytes);
            near != subject.table.defaultSeconds.end())
            roundSeconds += near->second;
    const int rounds = static_cast<int>(std::clamp(checkSeconds / roundSeconds, 5.0, 20.0));
    Plan plan = planFor(subject, benchmark, sizes);
    Settings& options = plan.userOptions;
    options.set("rounds", std::to_string(rounds));
    options.set("launches", std::to_string(m_start.pairs));
    // Slurm's time limit follows from the budgets, so this one is no longer than it need be.
    options.set("budget", fmt::format("{:.0f}", std::min(5 + 20 * rounds * roundSeconds, 604800.0)));
    if (!variables.empty())
        options = overlaid(options, {{{"env", variables}}});
    return {plan, fmt::format("{}/{}-{}-ranks.mpilens", folder, benchmark.name, subject.ranks)};
}

std::vector<Bytes> sizesAroundEagerLimits(const Control& control)
{
    std::set<Bytes> sizes;
    for (const Candidate& candidate : control.byLaunch)
        if (const auto limit = parseBytes(candidate.value))
            sizes.insert({*limit * 3 / 4, *limit, *limit * 3 / 2});
    return {sizes.begin(), sizes.end()};
}

} // namespace mpilens::tuning
