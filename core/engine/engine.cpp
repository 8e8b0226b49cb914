#include "core/engine/engine.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/engine/machine.h"
#include "core/engine/mpibackend.h"
#include "core/engine/selfpaced.h"
#include "core/engine/survey/hardware.h"
#include "core/engine/survey/library.h"
#include "core/engine/tuning/algorithmsearch.h"
#include "core/engine/tuning/rulescopy.h"
#include "core/engine/watchdog.h"
#include "core/plan/arguments.h"
#include "core/plan/tunables.h"

namespace mpilens
{
namespace
{

/// Another benchmark's command line and output, in front of this engine.
struct CompatMode {
    std::string summary;
    std::string (*help)();
    void (*run)(const World&, std::span<const std::string>);
};

const std::map<std::string, CompatMode>& compatModes()
{
    static const std::map<std::string, CompatMode> all = {
        {"mpptest", {"Takes mpptest's flags and writes its columns", mpptestHelp, runMpptest}},
        {"bench_redistribution", {"Takes CTF's flags and writes its .dat file", ctfHelp, runCtf}}};
    return all;
}

double deadlineOf(const Workload& workload, int ranks)
{
    if (workload.settings.text("deadline") != "auto")
        return workload.settings.seconds("deadline");
    constexpr double slowestBytesPerSecond = 5e6;
    int messages = ranks;
    for (const Variant& variant : workload.variants)
        for (const char* option : {"window", "burst"})
            if (variant.settings.has(option))
                messages = std::max(messages, 2 * variant.settings.integer(option));
    const double bytes = static_cast<double>(workload.sizes.values.back()) * messages;
    return std::min(
        2 * parseSeconds(workload.settings.text("budget")).value_or(20) + 10 + bytes / slowestBytesPerSecond, 2e6);
}

/// An end record for standard output, where the job streams its records there.
std::string failureRecord(const EngineJob& job, const std::string& message)
{
    return job.streamsRecords
               ? record::ofMember(record::end(Ending::Failed, message), job.membership ? job.membership->member : 0)
               : "";
}

void armDeadline(const World& world, const EngineJob& job, const Workload& workload)
{
    const double seconds = deadlineOf(workload, world.size());
    const bool automatic = workload.settings.text("deadline") == "auto";
    const char* orWaited = job.membership ? ", or never got its turn" : "";
    const auto message =
        automatic ? fmt::format("the run finished no operation for {:.0f} s{}, and was ended as hung. If one operation "
                                "can take that long, give a longer --deadline.",
                                seconds, orWaited)
                  : fmt::format("the run was still going at its deadline of {:.0f} s{}, and was ended. If it is only "
                                "slow, raise --deadline.",
                                seconds, orWaited);
    // The other ranks wait a little, so that rank 0 gets to say why.
    if (world.rank() != 0)
        setDeadline(seconds + 2, "", "mpilens-engine: " + message + '\n');
    else
        setDeadline(seconds, job.streamsRecords ? '\n' + failureRecord(job, message) : "",
                    "mpilens-engine: " + message + '\n');
    if (automatic)
        renewDeadlineOnProgress();
}

/// The transport is found with two-sided messages. Open MPI keeps an allocated window in shared memory even if those
/// are made to use TCP, so the run would name a transport that it never used.
std::string windowBypassError(const Workload& workload, const Environment& environment)
{
    const auto allocates = [](const Variant& variant) { return variant.settings.text("creation") == "allocate"; };
    const std::string components = variableOrEmpty("OMPI_MCA_osc");
    if (std::ranges::none_of(workload.variants, allocates) || environment.hosts.size() != 1 ||
        !environment.withinNode.usesTcp() || !environment.mpi.starts_with("Open MPI") || components == "pt2pt")
        return {};
    return "messages go over TCP here, but Open MPI keeps an allocated window within one node in shared memory. To "
           "measure TCP, use two nodes, or with Open MPI 4 add --mca osc=pt2pt.";
}

/// Collective: a record, if any rank could not read the rules that are being checked.
std::string copiedRulesWarning(const World& world, bool usesCopy)
{
    if (world.maxima({usesCopy ? 1.0 : 0.0}).front() == 0)
        return {};
    return record::warning("not every node can read the folder of the rules, so the check gave the ranks a copy. "
                           "Before you use the rules, copy the folder to a place that all nodes share.");
}

void printRecords(const std::string& lines)
{
    if (std::fwrite(lines.data(), 1, lines.size(), stdout) != lines.size() || std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the results");
}

/// For an error that only this rank knows of, while the others wait for it.
[[noreturn]] void abortAllRanks(const World& world, const std::string& lastRecord, const std::exception& error)
{
    fmt::print(stderr, "mpilens-engine: rank {}: {}\n", world.rank(), error.what());
    if (world.rank() == 0) {
        // Unchecked, since the error may be that nothing can be written.
        std::fputs(lastRecord.c_str(), stdout);
        std::fflush(stdout);
    }
    world.abort(1);
}

Usage usageOf(const Benchmark& benchmark)
{
    Usage usage{"mpilens-engine " + benchmark.name, benchmark.summary + ".", engineOptions(benchmark)};
    if (benchmark.family != Family::Application)
        usage.options.push_back(membershipOption());
    return usage;
}

void printEngineHelp(const std::string& topic)
{
    TextTable rows;
    for (const Benchmark& benchmark : benchmarks()) {
        if (benchmark.name == topic) {
            fmt::print("{}", helpText(usageOf(benchmark)));
            return;
        }
        rows.push_back({benchmark.name, benchmark.summary});
    }
    for (const auto& [name, front] : compatModes()) {
        if (name == topic) {
            fmt::print("{}", front.help());
            return;
        }
        rows.push_back({name, front.summary});
    }
    fmt::print("usage: mpirun -np N mpilens-engine BENCHMARK [OPTION...] > FILE\n\n"
               "Measures, and writes records that mpilens opens. 'mpilens-engine BENCHMARK --help' lists options.\n"
               "'mpilens-engine --version --verbose' names the MPI library that it loads.\n\n{}",
               alignedTable(rows, 2));
}

/// MPI must know this before the options can be checked. Support for threads slows the calls of a single one.
bool asksForThreads(const std::vector<std::string>& commandLine)
{
    for (auto word = commandLine.begin(); word != commandLine.end(); ++word) {
        if (nameOfSetting(*word) != "--threads")
            continue;
        const bool valueFollows = *word == "--threads" && word + 1 != commandLine.end();
        if (mostThreads({{{"threads", split(valueFollows ? word[1] : valueOfSetting(*word), ',')}}}) > 1)
            return true;
    }
    return false;
}

int runUnderMpi(const World& world, const std::vector<std::string>& commandLine, std::optional<bool> usesCopyOfRules)
{
    const std::string& name = commandLine[1];
    const auto words = std::span(commandLine).subspan(2);
    const bool streamsRecords = !compatModes().contains(name);
    if (world.size() > 1)
        dieWithLauncher();
    bool started = false;
    std::optional<Membership> membership;
    const auto fail = [&](const std::exception& error, int status) {
        // A launch that cannot take turns is started again alone, so its refusal is no part of the run.
        if (world.rank() == 0 && streamsRecords && !started && !membership)
            printRecords(record::end(Ending::Failed, error.what()));
        if (world.rank() == 0)
            fmt::print(stderr, "mpilens-engine: {}\n", error.what());
        return status;
    };
    try {
        refuseSingleton(world);
        if (!streamsRecords) {
            compatModes().at(name).run(world, words);
            return 0;
        }
        const Benchmark& benchmark = benchmarkNamed(name);
        Settings userOptions = parseArguments(usageOf(benchmark), words).userOptions;
        if (const auto typed = userOptions.values.extract(membershipOption().name))
            membership = parseMembership(typed.mapped().front());
        runEngine(world, {benchmark, userOptions, shellCommand(commandLine), true, membership, usesCopyOfRules},
                  [&](const std::string& lines) {
                      started = true;
                      printRecords(record::ofMember(lines, membership ? membership->member : 0));
                  });
        return 0;
    } catch (const InputError& error) {
        return fail(error, 2);
    } catch (const RunError& error) {
        return fail(error, 1);
    } catch (const std::exception& error) {
        abortAllRanks(world, streamsRecords && !membership ? record::end(Ending::Failed, error.what()) : "", error);
    }
}

} // namespace

void runEngine(const World& world, const EngineJob& job, const RecordSink& sink)
{
    const Workload workload = workloadOf(job.benchmark, job.userOptions, world.size());
    armDeadline(world, job, workload);
    const Clock clock = Clock::measure();
    const Environment environment = surveyEnvironment(world, clock);
    Launch launch{.benchmark = job.benchmark.name,
                  .options = asRecorded(job.benchmark.options, workload.settings),
                  .command = job.command,
                  .environment = environment,
                  .pairing = job.membership ? Pairing{job.membership->group, true} : Pairing()};
    const bool searches = &job.benchmark == &algorithmsTask();
    if (job.benchmark.family == Family::Application && !searches) {
        SelfPaced(world, clock, job.benchmark, launch, sink).run();
        return;
    }
    world.refuseIfAny(windowBypassError(workload, environment));
    const Bytes ownCache = lastCacheBytesOf(environment.caches);
    const auto lastCacheBytes = static_cast<Bytes>(world.maxima({static_cast<double>(ownCache)}).front());

    const SamplingPlan plan = searches ? tuning::planSearch(world, launch) : SamplingPlan{job.benchmark, workload};
    const std::string rulesWarning = job.usesCopyOfRules ? copiedRulesWarning(world, *job.usesCopyOfRules) : "";

    std::optional<MpiBackend> backend;
    bool started = false;
    try {
        backend.emplace(world, clock, plan, lastCacheBytes, job.membership);
        if (world.rank() != 0) {
            backend->follow();
            return;
        }
        if (job.membership)
            backend->meet();
        started = true;
        sink(record::start(launch) + rulesWarning);
        plan.sample(*backend, plan.workload, sink);
        sink(backend->closingRecords() + record::end(Ending::Complete));
        backend->dismiss(true);
    } catch (const InputError&) {
        throw;
    } catch (const CorruptData& corrupt) {
        sink(record::end(Ending::Corrupt, corrupt.what()));
        backend->dismiss(false);
        throw RunError("{}", corrupt.what());
    } catch (const NothingMeasured& nothing) {
        sink(record::end(Ending::Failed, nothing.what()));
        backend->dismiss(false);
        throw RunError("{}", nothing.what());
    } catch (const PartnerLost& lost) {
        if (started)
            sink(record::end(Ending::Stopped, lost.what()));
        backend->dismiss(false);
        throw RunError("{}", lost.what());
    } catch (const std::exception& error) {
        abortAllRanks(world, started || !job.membership ? failureRecord(job, error.what()) : "", error);
    }
}

int engineMain(const std::vector<std::string>& commandLine)
{
    const auto has = [&](const char* word) { return std::ranges::count(commandLine, word) > 0; };
    if (has("--version")) {
        fmt::print("mpilens-engine {}\n", MPILENS_VERSION);
        if (has("--verbose"))
            fmt::print("MPI library: {}\nMPI library file: {}\nControl plane: {}\n", libraryVersion(), libraryPath(),
                       World::controlPlane());
        return 0;
    }
    if (commandLine.size() < 2 || has("--help") || has("-h") || has("-help")) {
        printEngineHelp(commandLine.size() < 2 ? "" : commandLine[1]);
        return commandLine.size() < 2 ? 2 : 0;
    }
    constexpr double startUpSeconds = 600;
    setDeadline(startUpSeconds, "", "mpilens-engine: MPI did not start within ten minutes.\n");
    tuningVariables();
    const auto usesCopyOfRules = tuning::provideRulesFiles();
    if (commandLine[1] == algorithmsTask().name)
        tuning::allowChoosingAlgorithms();
    const World world(asksForThreads(commandLine));
    const int status = runUnderMpi(world, commandLine, usesCopyOfRules);
    // MPICH over UCX's TCP transport sometimes hangs in MPI_Finalize. All results are out by then, but a profiler that
    // is preloaded writes its own there.
    const bool mayHang = messagingLayer().starts_with("ch4:ucx") && variableOrEmpty("LD_PRELOAD").empty();
    std::fflush(stdout);
    world.barrier();
    setDeadline(mayHang ? 5 + 0.02 * world.size() : startUpSeconds, "",
                world.rank() == 0 ? "mpilens-engine: MPI_Finalize did not return, so the engine exits without it.\n"
                                  : "",
                status);
    return status;
}

} // namespace mpilens
