#include "core/launch/recording/programlaunch.h"

#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mcaparameters.h"
#include "core/launch/mpirun.h"
#include "core/launch/recording/collect.h"
#include "core/launch/slurm/batch.h"

#include <QProcess>

#include <unistd.h>

#include <filesystem>

namespace mpilens
{
namespace
{

/// It comes last on each rank, so that the recorder enters neither the launcher nor a wrapper. The user's own preloaded
/// libraries stay.
constexpr const char* preloadScript =
    R"(export LD_PRELOAD="$1${LD_PRELOAD:+:$LD_PRELOAD}" MPILENS_RECORDING="$2"; shift 2; exec "$@")";
/// A batch job prints this last. It begins with a character that text does not hold, so no output is held back for it.
constexpr std::string_view jobEndMarker = "\x1empilens-job-ended";

struct ProgramLaunch {
    PlacedPlan placed;
    PlannedLaunch launch;
    SiteFacts facts;
    std::string folder; ///< At the site, where the ranks write.
};

/// A benchmark's ranks are spread over the nodes and bound to a core each. A program gets what it would expect.
ProgramLaunch plannedProgramLaunch(Settings options)
{
    options = checked(recordOptions(), options);
    options.values.erase("scratch");
    // Any task that runs on any number of ranks serves to place them.
    ProgramLaunch planned{place({calibrationTask().name, options})};
    Settings& launcher = planned.placed.plan.userOptions;
    if (!launcher.has("map-by"))
        launcher.set("map-by",
                     launcher.has("bind-to") && launcher.text("bind-to") != "none" ? launcher.text("bind-to") : "core");
    std::string threads = qgetenv("OMP_NUM_THREADS").toStdString();
    for (const std::string& setting : launcher.list("env"))
        threads = setting.starts_with("OMP_NUM_THREADS=") ? valueOfSetting(setting) : threads;
    if (!launcher.has("bind-to") && !threads.empty() && threads != "1")
        launcher.set("bind-to", "none");
    planned.launch = launchesOf(planned.placed.plan).front();
    return planned;
}

std::string findRecorder(ProgramLaunch& planned, const RecordingFront& front)
{
    const Site& site = planned.placed.site;
    const Settings& options = planned.placed.plan.userOptions;
    connectTo(site);
    planned.facts = inspectSite(site, options);
    requireKnownParameters(options, planned.facts);
    const auto progress = [&](const std::string& activity, double) { front.say(capitalised(activity)); };
    if (options.has("install"))
        installEngine(site, options, planned.facts, false, progress);
    requireProgram(planned.facts, site, options);
    std::string recorder = recorderBeside(site, planned.facts.program);
    if (recorder.empty() && options.has("install") && !options.has("engine")) {
        installEngine(site, options, planned.facts, true, progress);
        recorder = recorderBeside(site, planned.facts.program);
    }
    if (recorder.empty())
        throw RunError("the engine {} on {} has no recorder, {}, beside it. To build one, add --install{}.",
                       planned.facts.program, site.name(), recorderFileName,
                       options.has("engine") ? ", and leave out --engine" : "");
    if (recorder.find_first_of(" :") != std::string::npos)
        throw RunError("the recorder {} cannot be preloaded, since its path contains a space or a colon. Install "
                       "mpilens, or set XDG_DATA_HOME, somewhere else.",
                       recorder);
    return recorder;
}

/// mpirun finds a program in the working directory too. A wrapper, as into a container, or a PATH of the ranks' own may
/// lead to another program than the site's PATH does, so there the name stays as it is.
std::string locateProgram(const Site& site, const std::string& name, const Settings& launcher)
{
    const auto variables = transformed(launcher.list("env"), nameOfSetting);
    const bool hasOwnPath = launcher.has("wrapper") || std::ranges::count(variables, "PATH") > 0;
    const std::string found(
        trimmed(runScript(site, fmt::format("type -P -- {0} || type -P -- ./{0}", shellPath(name))).out));
    if (found.empty() && !hasOwnPath)
        throw InputError("the program {} was not found on {}, or may not be executed. Give its path there.", name,
                         site.name());
    return found.empty() || (hasOwnPath && !found.starts_with("./") && !name.starts_with('~')) ? name : found;
}

std::string makeRankFolder(const Site& site, const std::string& scratch, const std::string& launchText)
{
    const auto made = runScript(
        site,
        fmt::format(
            R"(CDPATH= cd -- {} && folder=$(mktemp -d "$PWD/mpilens-recording.XXXXXX") && cat <&3 >"$folder/{}" && echo "$folder")",
            shellPath(scratch.empty() ? "." : scratch), launchFileName),
        QByteArray::fromStdString(launchText));
    if (made.status != 0 || !made.out.starts_with('/'))
        throw InputError("cannot create a folder for the ranks' files in {} on {}. Name one that all nodes can write "
                         "to with --scratch.{}",
                         scratch.empty() ? "the working directory" : scratch, site.name(), quotedOutput(made.err));
    return made.out.substr(0, made.out.size() - 1);
}

/// The program's input takes the script's descriptor 3, so a second script signals the launcher. It reads the names of
/// signals, and stops the launcher if its input ends before "done": on a stop, and also if this process dies.
void runAttached(const ProgramLaunch& planned, const std::string& command, const RecordingFront& front,
                 RecordOutcome& outcome)
{
    const std::string folder = shellWord(planned.folder);
    QProcess signaller;
    startScript(signaller, {planned.placed.site.destination},
                fmt::format(R"sh(exec >/dev/null 2>&1
job=
while [ -z "$job" ]; do
    read -r -t 0.05 -u 3 word
    [ $? != 1 ] || {{ sleep 0.05; [ $((++tries)) -lt 200 ] || exit; }}
    [ "$word" != done ] || exit
    read -r job <{}/launcher
done
while read -r -u 3 word; do
    [ "$word" != done ] || exit
    kill -"$word" "$job"
done
kill -TERM "$job" && {{ {}; }})sh",
                            folder, killIfLingering()));
    const auto tell = [&](const std::string& word) {
        signaller.write((word + '\n').c_str());
        signaller.waitForBytesWritten(1000);
    };
    const auto passSignalsOn = [&] {
        if (outcome.stopped)
            return;
        if (const std::string signal = front.takeSignal ? front.takeSignal() : ""; !signal.empty())
            tell(signal);
        outcome.stopped = front.stopWanted() || currentStopToken.stop_requested();
        if (outcome.stopped)
            signaller.closeWriteChannel();
    };
    const auto endSignaller = qScopeGuard([&] {
        signaller.closeWriteChannel();
        signaller.waitForFinished(10'000);
    });
    // The status is in a file too, since ssh's own failure cannot be told from a program's 255.
    const int status = passThrough(planned.placed.site,
                                   fmt::format(R"sh({0} <&3 3<&- &
echo $! >{1}/launcher
wait $! 2>/dev/null
status=$?
echo $status 2>/dev/null >{1}/{2}
exit $status
)sh",
                                               command, folder, statusFileName),
                                   {front.input, front.write, passSignalsOn, [] { return true; }});
    if (status != sshFailed)
        outcome.status = status;
    if (status != sshFailed && !outcome.stopped)
        tell("done");
}

/// A batch job has no input, and Slurm joins its two outputs. It outlasts a window that is closed.
void runAsBatchJob(const ProgramLaunch& planned, const std::string& command, const RecordingFront& front,
                   RecordOutcome& outcome)
{
    const Site& site = planned.placed.site;
    const std::string script = programBatchScript(
        planned.launch, site, planned.facts,
        fmt::format("{}\nstatus=$?\necho $status >{}/{}\nprintf %s {}\nexit $status\n", command,
                    shellWord(planned.folder), statusFileName, "$'\\036'" + std::string(jobEndMarker.substr(1))));
    const BatchJob job = submitBatch({&planned.placed, 1}, script);
    front.say(fmt::format("Following Slurm job {}, whose ranks write to {}. If mpilens loses the connection, the job "
                          "keeps running, and 'mpilens record --collect' fetches that folder.",
                          job.id, planned.folder));
    bool ended = false;
    std::string heldBack;
    std::string lastState;
    const auto write = [&](std::string_view bytes, bool isError) {
        if (isError) {
            for (const std::string& line : split(bytes, '\n'))
                if (line.starts_with(stateMarker) && line != std::exchange(lastState, line) &&
                    line.find("RUNNING") == std::string::npos)
                    front.say(fmt::format("Slurm job {}: {}", job.id,
                                          replaced(line.substr(stateMarker.size()), " None", "")));
            return;
        }
        heldBack += bytes;
        const std::size_t last = heldBack.rfind(jobEndMarker.front());
        std::size_t passed = heldBack.find(jobEndMarker);
        ended |= passed != std::string::npos;
        if (ended && passed != std::string::npos)
            heldBack.erase(passed, jobEndMarker.size());
        passed = !ended && last != std::string::npos && jobEndMarker.starts_with(heldBack.substr(last))
                     ? last
                     : heldBack.size();
        front.write(std::string_view(heldBack).substr(0, passed), false);
        heldBack.erase(0, passed);
    };
    const auto cancelIfWanted = [&] {
        if (!outcome.stopped && front.stopWanted()) {
            outcome.stopped = true;
            cancelBatch(site, job, false);
        }
    };
    if (passThrough(site, followScript(job),
                    {-1, write, cancelIfWanted, [&] { return ended || currentStopToken.stop_requested(); }}) ==
            sshFailed ||
        (!ended && currentStopToken.stop_requested()))
        throw RunError("Slurm job {} on {} is no longer followed, and keeps running.", job.id, site.name());
    removeBatchOutput(site, job);
}

std::string whyNothingWasRecorded(const ProgramLaunch& planned, const std::string& program,
                                  const RecordOutcome& outcome)
{
    const auto lines = split(runScript(planned.placed.site,
                                       fmt::format(R"sh(program={}
[ "$(head -c 2 "$program" | tr -d '\0')" != '#!' ] || echo script
readelf --syms --wide "$program" 2>/dev/null | grep -E ' P?MPI_Init(_thread)?(@.*)?$' | grep -q -v ' UND ' && echo defines
ldd "$program" 2>/dev/null | grep -o -m 1 -E '/[^ ]*/libmpi(ch)?\.so[.0-9]*' | xargs -r readlink -f)sh",
                                                   shellPath(program)),
                                       {}, Interruption::Deferred)
                                 .out,
                             '\n');
    const auto library = std::ranges::find_if(lines, [](const std::string& line) { return line.starts_with('/'); });
    if (library != lines.end() && !planned.facts.mpi.name.empty() && !planned.facts.mpi.isFileOf(*library))
        return fmt::format(
            "the program uses {}, but it was launched with {}. Name its own launcher with --mpirun, and add --install.",
            *library, planned.facts.mpi.text());
    if (std::ranges::count(lines, "defines") > 0 && library == lines.end())
        return "MPI is linked statically into the program, so a preloaded library cannot see its calls. Link it with "
               "MPI's shared library.";
    if (outcome.stopped || outcome.status != 0)
        return "the program, or its launch, ended before MPI_Init had returned. Its own messages above may say why.";
    if (library == lines.end())
        return "the program never called MPI_Init of a shared MPI library. It may not use MPI, or a script may have "
               "cleared LD_PRELOAD before it started the program that does.";
    return fmt::format("the program ended without calling MPI_Init, or its ranks could not load the recorder or write "
                       "to {}. Both must be on a file system that all nodes share; see --scratch.",
                       std::filesystem::path(planned.folder).parent_path().string());
}

void requireWritable(const std::string& output)
{
    const auto folder = std::filesystem::absolute(output).parent_path();
    if (std::error_code absent;
        output.empty() || std::filesystem::is_directory(output, absent) || access(folder.c_str(), W_OK) != 0)
        throw InputError("cannot write the recording to '{}'. Name a file in a folder that you can write to.", output);
}

} // namespace

std::vector<Option> recordOptions()
{
    auto options = launchOptions();
    std::erase_if(options, [](const Option& option) {
        return option.name.starts_with("sweep-") || option.name.starts_with("program") || option.name == "launches" ||
               option.name == "paired" || option.name == "placement";
    });
    for (const auto& [name, help] :
         {std::pair{"ranks", "Number of ranks. Default: 2, or one for each slot of --nodes."},
          {"bind-to", "The hardware unit that each rank is bound to. Default: core, or none when oversubscribing or if "
                      "OMP_NUM_THREADS is above 1."},
          {"map-by", "The hardware unit over which consecutive ranks are distributed. Default: core, so that one node "
                     "is filled before the next."},
          {"time", "The Slurm time limit. Default: the partition's."},
          {"wrapper", "A command to put before the program on every rank. It is split into words as by a shell, but "
                      "nothing is expanded."},
          {"engine", "The engine that the recorder is installed with. Default: the first found that loads the site's "
                     "MPI library."},
          {"install", "First copy or build the engine and the recorder on the host, if they are missing."}})
        std::ranges::find(options, name, &Option::name)->help = help;
    std::ranges::find(options, "ranks", &Option::name)->arity = Arity::One;
    options.push_back({.name = "scratch",
                       .help = "Where the ranks keep their files during the run. All nodes must share it. Default: the "
                               "working directory.",
                       .placeholder = "FOLDER"});
    return options;
}

void checkRecordRequest(const Settings& options, const std::vector<std::string>& program, const std::string& output)
{
    if (program.empty() || program.front().empty() || program.front().starts_with('-'))
        throw InputError(
            "no program was named. Write it after two dashes: mpilens record -n 4 -o run.mpirec -- ./program input.");
    const std::string name = std::filesystem::path(program.front()).filename();
    if (name == "srun" || name.starts_with("mpirun") || name.starts_with("mpiexec"))
        throw InputError("mpilens starts {} itself. Name only the program, and give the ranks with -n, as in: mpilens "
                         "record -n 4 -o run.mpirec -- ./program.",
                         name);
    if (std::ranges::count(program, ":") > 0)
        throw InputError("a colon alone cannot be passed on, since launchers take it for the start of a second "
                         "program. Put the command in a script, and name that.");
    requireWritable(output);
    auto inputs = launchInputs(options);
    std::ranges::copy_if(program, std::back_inserter(inputs), [](const std::string& word) {
        std::error_code absent;
        return std::filesystem::is_regular_file(word, absent);
    });
    requireOutputIsNoInput(output, inputs);
    plannedProgramLaunch(options);
}

RecordOutcome recordProgram(const Settings& options, const std::vector<std::string>& program, const std::string& output,
                            const RecordingFront& front)
{
    checkRecordRequest(options, program, output);
    ProgramLaunch planned = plannedProgramLaunch(options);
    const Site& site = planned.placed.site;
    const std::string recorder = findRecorder(planned, front);
    const bool sharesCores = layoutOf(planned.launch, planned.facts).lacksCores;
    const std::string path = locateProgram(site, program.front(), planned.launch.launcher);
    const auto commandWith = [&](const std::string& folder) {
        std::vector<std::string> words = {"sh", "-c", preloadScript, "mpilens", recorder, folder, path};
        words.insert(words.end(), program.begin() + 1, program.end());
        return shellCommand(programCommand(planned.launch, planned.facts, words));
    };
    commandWith({}); // A launch that does not fit the launcher is refused before a folder is made.
    auto typed = toArguments(recordOptions(), withoutSecrets(options));
    typed.insert(typed.begin(), {"mpilens", "record"});
    typed.emplace_back("--");
    std::ranges::copy(withoutSecrets(program), std::back_inserter(typed));
    if (front.stopWanted())
        throw RunError("stopped before the program was started.");
    planned.folder = makeRankFolder(site, options.text("scratch"), launchLine(shellCommand(typed), sharesCores));

    RecordOutcome outcome;
    const auto removeFolder = [&] {
        runScript(site, "rm -rf -- " + shellWord(planned.folder), {}, Interruption::Deferred);
    };
    try {
        (planned.facts.submits ? runAsBatchJob : runAttached)(planned, commandWith(planned.folder), front, outcome);
        // What was recorded is saved even if the task has been cancelled.
        const auto restoreToken =
            qScopeGuard([token = std::exchange(currentStopToken, {})] { currentStopToken = token; });
        const CollectedRecording collected = collectRecording(site, planned.folder);
        outcome.status = outcome.status ? outcome.status : collected.status;
        if (!outcome.status && !outcome.stopped && !planned.facts.submits)
            throw RunError("the connection to {} was lost.", site.name());
        if (collected.text.empty())
            outcome.problem = "no MPI call was recorded: " + whyNothingWasRecorded(planned, path, outcome);
        else
            writeFile(output, collected.text);
    } catch (const JobRefused&) {
        removeFolder();
        throw;
    } catch (const std::runtime_error& error) {
        outcome.problem = fmt::format(
            "{}\nAny files that the ranks wrote stay in {} on {}, where 'mpilens record --collect' can fetch them.",
            error.what(), planned.folder, site.name());
        return outcome;
    }
    problemOf(removeFolder);
    return outcome;
}

std::string recorderPath(const Settings& options, const RecordingFront& front)
{
    ProgramLaunch planned = plannedProgramLaunch(options);
    return findRecorder(planned, front);
}

void collectFolder(const Settings& options, const std::string& folder, const std::string& output)
{
    requireWritable(output);
    const Site site = plannedProgramLaunch(options).placed.site;
    connectTo(site);
    const CollectedRecording collected = collectRecording(site, folder);
    if (collected.text.empty())
        throw InputError(
            "{} on {} holds no rank's file. Either MPILENS_RECORDING named another folder, or the recorder was not "
            "preloaded into the ranks, or the program never called MPI_Init of a shared MPI library.",
            folder, site.name());
    writeFile(output, collected.text);
}

} // namespace mpilens
