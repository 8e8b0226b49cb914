#include "core/launch/slurm/batch.h"

#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mcaparameters.h"
#include "core/launch/mpirun.h"

#include <QRegularExpression>

#include <cmath>

namespace mpilens
{
namespace
{

/// A time limit that lets each launch reach its deadline. Of a sequential run, only the minimum number of pairs counts,
/// on top of its budget.
int minutesFor(const LaunchQueue& queue, const std::optional<AbDesign>& ab)
{
    constexpr double siteProgramSeconds = 600;
    double seconds = 60 + (ab ? ab->budgetSeconds : 0);
    for (const LaunchGroup& group : queue.groups) {
        for (const QueuedLaunch& one : group.launches) {
            const Settings engine =
                withDefaults(engineOptions(benchmarkNamed(one.launch.benchmark)), one.launch.engine);
            if (one.launch.launcher.has("program"))
                seconds += siteProgramSeconds;
            else
                seconds +=
                    30 +
                    parseSeconds(engine.text("deadline")).value_or(2 * parseSeconds(engine.text("budget")).value_or(0));
        }
        if (group.completesPass > 0 && group.completesPass >= ab->leastPairs)
            break;
    }
    return static_cast<int>(std::ceil(seconds / 60));
}

/// sbatch splits a directive at blanks and cuts it at #, except between quotes or after a backslash.
std::string directiveWord(const std::string& word)
{
    return shellWord(word) == word ? word : '"' + replaced(replaced(word, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::vector<std::string> directives(const LaunchQueue& queue, int minutes, const SiteFacts& facts)
{
    std::vector<std::reference_wrapper<const PlannedLaunch>> launches;
    for (const LaunchGroup& group : queue.groups)
        for (const QueuedLaunch& queued : group.launches)
            launches.emplace_back(queued.launch);
    const Settings& first = launches.front().get().launcher;
    Nodes nodes;
    int ranks = 0;
    int threads = 1;
    bool wholeCores = !first.has("oversubscribe");
    bool withinNode = false;
    bool acrossSockets = false;
    for (const PlannedLaunch& launch : launches) {
        for (const char* name : {"ssh", "slurm", "partition", "account", "time", "exclusive", "nodes", "ranks-per-node",
                                 "oversubscribe", "sbatch-arg"})
            if (launch.launcher.list(name) != first.list(name))
                throw InputError(
                    "both configurations run in one Slurm job, so they cannot differ in --{}. Make two runs.", name);
        const std::string placement = launch.launcher.text("placement");
        ranks = std::max(ranks, launch.ranks);
        threads = std::max(threads, mostThreads(launch.engine));
        nodes = std::max(nodes, nodesUsedBy(launch), [](const Nodes& a, const Nodes& b) { return a.count < b.count; });
        wholeCores &= launch.launcher.text("bind-to") != "hwthread" && launch.launcher.text("map-by") != "hwthread";
        withinNode |= placement.ends_with("socket");
        acrossSockets |= placement == "other-socket";
    }
    int perNode = nodes.count > 0 ? (ranks + nodes.count - 1) / nodes.count : 0;
    if (withinNode)
        perNode = ranks;
    for (const Node& node : nodes.named)
        perNode = std::max(perNode, node.slotCount);
    if (first.has("ranks-per-node"))
        perNode = first.integer("ranks-per-node");

    std::vector<std::string> lines = {"--job-name=mpilens", "--output=mpilens-%j.out", "--no-requeue", "--export=ALL",
                                      fmt::format("--ntasks={}", std::max(ranks, nodes.count * perNode))};
    if (nodes.count > 0)
        lines.push_back(fmt::format("--nodes={}", nodes.count));
    if (!nodes.named.empty())
        lines.push_back("--nodelist=" + nodes.names());
    if (perNode > 0)
        lines.push_back(fmt::format("--ntasks-per-node={}", perNode));
    if (threads > 1 && !first.has("oversubscribe"))
        lines.push_back(fmt::format("--cpus-per-task={}", threads));
    // Slurm may count hardware threads as CPUs, and would then give two ranks one core.
    if (wholeCores)
        lines.emplace_back("--ntasks-per-core=1");
    if (acrossSockets)
        lines.emplace_back("--sockets-per-node=2");
    // With --overcommit, a job that shares its nodes gets one CPU on each, even for ranks that would fit.
    const bool overcommits = first.has("oversubscribe") && (perNode > 0 ? perNode : ranks) > facts.slurm.nodeCpus;
    // To choose a socket, the job must have all of a node's cores.
    if (first.has("exclusive") || withinNode || overcommits)
        lines.emplace_back("--exclusive");
    if (overcommits)
        lines.emplace_back("--overcommit");
    for (const char* name : {"partition", "account"})
        if (first.has(name))
            lines.push_back(fmt::format("--{}={}", name, first.text(name)));
    if (first.has("time") || minutes > 0)
        lines.push_back("--time=" + (first.has("time") ? first.text("time") : std::to_string(minutes)));
    std::ranges::transform(first.list("sbatch-arg"), std::back_inserter(lines), directiveWord);
    return lines;
}

std::string togetherFunction()
{
    return fmt::format(R"(# Starts launches that take turns. Once that has failed, they run one after the other.
turns=yes
together() {{
    local group=$1 member=0 launch started=()
    shift
    if [ -n "$turns" ]; then
        for launch; do
            (
                set -o pipefail
                export {}
                {{ "$launch" --{} "$group:$member:$#"; ended $?; }} 2>&1 |
                    grep --line-buffered --text --with-filename --label="{}$member" ''
            ) &
            started+=($!) member=$((member + 1))
            sleep {}
        done
        for launch in "${{started[@]}}"; do wait "$launch" || turns=; done
    fi
    [ -n "$turns" ] || for launch; do "$launch"; ended $?; done
}}

)",
                       overlapSetting, membershipOption().name, memberMarker, staggerMilliseconds * 1e-3);
}

std::string jobFlags(const BatchJob& job)
{
    return job.cluster.empty() ? "" : " --clusters=" + shellWord(job.cluster);
}

/// The script holds the `arguments` of --sbatch-arg too, but there an SBATCH_ variable would override them.
ScriptResult sbatch(const Site& site, const char* flag, const std::string& script,
                    const std::vector<std::string>& arguments)
{
    // Slurm's variables override a script's directives, so those that conflict with ours are unset.
    std::string overruled = "SBATCH_{JOB_NAME,OUTPUT,ERROR,REQUEUE,TIMELIMIT,WAIT,ARRAY_INX,EXPORT}";
    for (const auto& [option, variable] :
         {std::pair{"partition", "PARTITION"}, {"account", "ACCOUNT"}, {"exclusive", "EXCLUSIVE"}})
        if (script.find(fmt::format("\n#SBATCH --{}", option)) != std::string::npos)
            overruled += fmt::format(" SBATCH_{}", variable);
    // This must not be interrupted, since a job whose number is unknown cannot be cancelled.
    auto result =
        runScript(site, fmt::format("unset {}; sbatch {} {} <&3 && pwd", overruled, flag, shellCommand(arguments)),
                  QByteArray::fromStdString(script), Interruption::Deferred);
    if (result.status != 0)
        throw JobRefused("Slurm refused the job. Check --partition, --account, --nodes{} against sinfo.{}",
                         arguments.empty() ? " and --time" : ", --time and --sbatch-arg", quotedOutput(result.err));
    return result;
}

} // namespace

std::string batchScript(const LaunchQueue& queue, std::span<const PlacedPlan> placed, std::span<const SiteFacts> facts,
                        const std::optional<AbDesign>& ab)
{
    const bool logsIn = std::ranges::any_of(placed, [](const PlacedPlan& one) { return one.site.logsIn(); });
    std::string script = logsIn ? "#!/bin/bash -l\n" : "#!/bin/bash\n";
    for (const auto& directive : directives(queue, minutesFor(queue, ab), facts.front()))
        script += "#SBATCH " + directive + '\n';
    script += fmt::format(
        "\nexport {}\n\n# mpilens opens this job's output as it is. The line after each launch is for following it.\n"
        "ended() {{ printf '\\n{}%d\\n' \"$1\"; [ \"$1\" = 0 ] || exit \"$1\"; }}\n\n",
        exportSetting, exitMarker);
    if (std::ranges::any_of(queue.groups, &LaunchGroup::takesTurns))
        script += togetherFunction();
    const auto linesOf = [&](const QueuedLaunch& queued, const char* moreWords) {
        const Site& site = placed[queued.job].site;
        const std::string command = shellCommand(launchCommand(queued.launch, facts[queued.job])) + moreWords;
        return site.setup.empty() ? command : fmt::format("(\n{}{}\n)", setupLines(site), command);
    };
    std::map<std::string, std::string> functionNames;
    for (const LaunchGroup& group : queue.groups) {
        std::string call = "together " + group.name;
        for (const QueuedLaunch& queued : group.launches) {
            if (!group.takesTurns) {
                script += linesOf(queued, "") + "\nended $?\n";
                continue;
            }
            // A set-up line may change the positional parameters.
            const auto [function, isNew] = functionNames.try_emplace(linesOf(queued, R"( "${mpilens_turns[@]}")"),
                                                                     fmt::format("launch{}", functionNames.size() + 1));
            if (isNew)
                script +=
                    fmt::format("{}() {{\nlocal mpilens_turns=(\"$@\")\n{}\n}}\n", function->second, function->first);
            call += ' ' + function->second;
        }
        if (group.takesTurns)
            script += call + '\n';
        if (group.completesPass > 0 && group.completesPass >= ab->leastPairs)
            script += fmt::format("[ $SECONDS -lt {:.0f} ] || {{ echo {}; exit; }}\n", ab->budgetSeconds, budgetMarker);
    }
    return script;
}

std::string batchScript(const PlacedPlan& placed, const SiteFacts& facts)
{
    // The script may be submitted twice, and the two jobs may share a node.
    const LaunchQueue queue = queueLaunches({.jobs = {{placed.plan}}}, {&placed, 1}, "job$SLURM_JOB_ID");
    return batchScript(queue, {&placed, 1}, {&facts, 1}, std::nullopt);
}

std::string programBatchScript(const PlannedLaunch& launch, const Site& site, const SiteFacts& facts,
                               const std::string& lines)
{
    LaunchQueue queue;
    queue.groups.emplace_back().launches.push_back({.launch = launch});
    std::string script = site.logsIn() ? "#!/bin/bash -l\n" : "#!/bin/bash\n";
    for (const auto& directive : directives(queue, 0, facts))
        script += "#SBATCH " + directive + '\n';
    return fmt::format("{}\nexport {}\n{}{}", script, exportSetting, setupLines(site), lines);
}

std::string batchScriptOf(const Plan& plan, const InstallProgress& progress)
{
    const PlacedPlan placed = place(plan);
    if (!placed.plan.userOptions.has("slurm"))
        throw InputError("only a run under Slurm has a batch script. Add --slurm.");
    const auto launches = launchesOf(placed.plan); // An error in the plan is reported before any login is asked for.
    const Settings& options = placed.plan.userOptions;
    connectTo(placed.site);
    SiteFacts facts = inspectSite(placed.site, options);
    for (const PlannedLaunch& launch : launches)
        requireKnownParameters(launch.launcher, facts);
    if (options.has("install"))
        installEngine(placed.site, options, facts, false, progress);
    requireProgram(facts, placed.site, options);
    return batchScript(placed, facts);
}

BatchJob submitBatch(std::span<const PlacedPlan> placed, const std::string& script)
{
    // The job inherits the environment that sbatch runs in. One side's modules must not reach the other's launches.
    const Site& site = placed.front().site;
    const bool sidesDiffer = !site.setup.empty() && site.setup != placed.back().site.setup;
    const auto result =
        sbatch(site, sidesDiffer ? R"(--parsable --export-file=<(printf '%s\0' "${mpilens_before[@]}"))" : "--parsable",
               script, placed.front().plan.userOptions.list("sbatch-arg"));
    const auto match = QRegularExpression(R"((?:^|\n)(\d+)(?:;(\S+))?\n(.+)\n$)").match(result.out.c_str());
    if (!match.hasMatch())
        throw RunError("sbatch gave no job number. Look for the job with squeue.{}", quotedOutput(result.out));
    const std::string id = match.captured(1).toStdString();
    return {id, match.captured(2).toStdString(), fmt::format("{}/mpilens-{}.out", match.captured(3).toStdString(), id)};
}

std::string testSubmission(const Site& site, const std::string& script, const std::vector<std::string>& arguments)
{
    return "would accept a job: " + split(trimmed(sbatch(site, "--test-only", script, arguments).err), '\n').back();
}

void cancelBatch(const Site& site, const BatchJob& job, bool warnsRanks)
{
    // The SCANCEL_ variables are filters, which could exclude the job. scancel retries a signal to a job that is
    // pending.
    const std::string target = fmt::format("{} -- {}", jobFlags(job), shellWord(job.id));
    const std::string warning =
        warnsRanks ? fmt::format("timeout 5 scancel --state=RUNNING --signal=USR2{} && sleep 2; ", target) : "";
    const auto result =
        runScript(site, fmt::format("unset ${{!SCANCEL_@}}; {}scancel{}", warning, target), {}, Interruption::Deferred);
    if (result.status != 0 && result.err.find("Invalid job id") == std::string::npos)
        throw RunError("scancel failed.{}", quotedOutput(result.err));
}

void removeBatchOutput(const Site& site, const BatchJob& job)
{
    runScript(site, "rm -f -- " + shellWord(job.output), {}, Interruption::Deferred);
}

std::string followScript(const BatchJob& job)
{
    constexpr int hiddenFileSeconds = 65;
    // The file is reopened each time, which makes NFS show new data. squeue is called at growing intervals, and only
    // while the file does not grow. An error from the controller leaves the state as it was. The SQUEUE_ variables are
    // filters, which could hide the job. With --clusters, squeue may print a heading and no job.
    return fmt::format(R"sh(unset ${{!SQUEUE_@}}
file={0} sent=0 next=0 pause=2 over= ran=
copy() {{
    local size=$(wc -c 2>/dev/null <"$file")
    [ "${{size:-0}}" -gt $sent ] || return
    tail -c +$((sent + 1)) "$file" | head -c $((size - sent))
    sent=$size
}}
while :; do
    if copy; then
        pause=4 next=$((SECONDS + 4))
    elif [ -n "$over" ]; then
        [ $SECONDS -lt $over ] || exit 0
    elif [ $SECONDS -ge $next ]; then
        if state=$(squeue --noheader --states=all{1} --jobs={2} --format='%T %r' 2>&1); then
            state=${{state##*$'\n'}} state=${{state##CLUSTER:*}}
        else
            case $state in *'Invalid job id'*) state= ;; *) state=UNKNOWN ;; esac
        fi
        if [ "${{state%% *}}" = NODE_FAIL ]; then
            nodes=$(squeue --noheader --states=all{1} --jobs={2} --format=%N 2>/dev/null | tail -n 1)
            state="NODE_FAIL $(sinfo --noheader{1} --nodes="$nodes" --states=down --format=%N 2>/dev/null | tail -n 1)"
        fi
        echo "{3}$state" >&2
        case ${{state%% *}} in
        RUNNING) ran=yes ;;
        # The job has written its last lines, but NFS can hide them, or the whole file, for a minute.
        COMPLETED | FAILED) over=$((SECONDS + {4})) ;;
        TIMEOUT | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED) over=$((SECONDS + (sent > 0 ? 5 : {4}))) ;;
        '' | CANCELLED | BOOT_FAIL | DEADLINE)
            [[ $ran && $sent = 0 ]] && over=$((SECONDS + {4})) || over=$((SECONDS + 3)) ;;
        esac
        next=$((SECONDS + pause)) pause=$((pause < 16 ? 2 * pause : 30))
    fi
    read -r -t 0.4 -u 3 _
    [ $? != 1 ] || {{ copy; exit 0; }}
done
)sh",
                       shellWord(job.output), jobFlags(job), shellWord(job.id), stateMarker, hiddenFileSeconds);
}

} // namespace mpilens
