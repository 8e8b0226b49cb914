#include "core/launch/tuning/tuningsequence.h"

#include "core/analysis/diagnose.h"
#include "core/analysis/tuning/judging.h"
#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/formats/tunedsettings.h"
#include "core/formats/writefile.h"
#include "core/launch/hosts/nodelist.h"
#include "core/plan/tunables.h"

#include <filesystem>

namespace mpilens::tuning
{
namespace
{

namespace fs = std::filesystem;

void makeFolderFor(const std::string& file)
{
    std::error_code error;
    const fs::path folder = fs::path(file).parent_path();
    if (fs::create_directories(folder, error); error)
        throw InputError("cannot create {}: {}. Give -o a folder that you can write to.", folder.string(),
                         error.message());
}

/// Whether the folder holds only what a tuning writes before it is finished.
bool isInterrupted(const fs::path& folder)
{
    std::error_code error;
    const auto holdsOnly = [&](const fs::path& path, const char* pattern) {
        const fs::directory_iterator entries(path, error);
        return !error && std::all_of(entries, {}, [&](const fs::directory_entry& entry) {
            return matchesWhole(pattern, entry.path().filename());
        });
    };
    return holdsOnly(folder / "runs", "(search|sweep|check)-.*") &&
           holdsOnly(folder, R"(runs|(tuned|han)\.rules|mca-params\.conf|report\.txt)");
}

/// Null unless the file holds all that the job would measure.
std::shared_ptr<const Run> finishedRunOf(Job job)
{
    std::shared_ptr<const Run> run;
    if (!fs::exists(job.path) || !problemOf([&] { run = std::make_shared<const Run>(openRun(job.path)); }).empty())
        return nullptr;
    // One side of a pair is recorded without this.
    if (!job.plan.userOptions.has("sweep-env"))
        job.plan.userOptions.values.erase("paired");
    return run->ending() == Ending::Complete && run->command == recordedCommandOf(job.plan) ? run : nullptr;
}

/// The NAME=VALUE for the tuned side of a check, whose rules are in `folder`.
std::vector<std::string> variablesForCheck(const Tuning& tuning, const TunedSettings& settings,
                                           const std::string& folder)
{
    auto variables = settings.withFilesIn(folder);
    for (const RulesFile& file : settings.files)
        variables[std::string(fileCopyPrefix) + file.variable] = wordsOfRules(file.text);
    // A launch with rules would otherwise raise this, which the user's own launches will not.
    for (const Subject& subject : tuning.subjects)
        if (!settings.files.empty() && subject.control.kind == Control::RulesFile)
            variables["OMPI_MCA_coll_tuned_priority"] = subject.control.tunedPriority;
    return transformed(variables, [](const auto& entry) { return entry.first + '=' + entry.second; });
}

} // namespace

/// Goes through the stages from the start, as far as there are runs.
class TuningSequence::Stages
{
public:
    Stages(TuningSequence& sequence, bool usesFolder)
        : m_sequence(sequence), m_request(sequence.m_request), m_usesFolder(usesFolder), m_tuning(m_request.start())
    {
    }

    TuningStep run()
    {
        if (search() && sweep()) {
            m_tuning.stage = Tuning::Checking;
            if (checkCollectives() && checkEagerLimit())
                m_tuning.stage = Tuning::Done;
        }
        if (m_sequence.m_continues)
            warn("this tuning went on from runs that were in its folder already.");
        return {std::move(m_tuning), std::move(m_work)};
    }

private:
    struct CheckedBenchmark {
        Subject* subject;
        const Benchmark* benchmark;
        std::vector<Bytes> sizes;
        CheckedSizes checked;
    };

    void warn(const std::string& warning)
    {
        if (std::ranges::count(m_tuning.warnings, warning) == 0)
            m_tuning.warnings.push_back(warning);
    }

    /// Ranks that wait for the scheduler favour the algorithm with the fewest steps, and do so again in every check.
    void warnOfTimeSlices(const Run& run)
    {
        // Only the smallest size is needed, and it is quick to fit.
        std::vector<Curve> curves = summarise(run);
        for (Curve& curve : curves)
            curve.points.resize(std::min<std::size_t>(curve.points.size(), 1));
        std::erase_if(curves, [](const Curve& curve) { return curve.points.empty(); });
        std::vector<Finding> findings = diagnose(run, curves);
        std::erase_if(findings, [](const Finding& finding) { return finding.id != "millisecond-latency"; });
        if (!findings.empty() && findings.size() == curves.size())
            warn(findings.front().message + " If the cores were busy, tune again when they are idle.");
    }

    /// Null if nothing of it has been measured.
    const Run* runOf(const Job& job) const
    {
        const auto found = m_sequence.m_runs.find(job.path);
        return found == m_sequence.m_runs.end() || found->second->launches.empty() ? nullptr : found->second.get();
    }

    /// Whether all of the work has been measured. If not, the rest of it is the next step.
    bool has(Work work)
    {
        std::vector<Job> missing;
        for (const Job& job : work.jobs) {
            if (const auto kept = m_usesFolder && runOf(job) == nullptr ? finishedRunOf(job) : nullptr) {
                m_sequence.m_runs[job.path] = kept;
                m_sequence.m_continues = true;
            }
            if (runOf(job) == nullptr || runOf(job)->ending() != Ending::Complete)
                missing.push_back(job);
        }
        if (missing.empty()) {
            for (const Job& job : work.jobs) {
                if (runOf(job)->hasResults())
                    m_tuning.runFiles.push_back(job.path);
                std::ranges::for_each(runOf(job)->warnings, std::bind_front(&Stages::warn, this));
            }
            return true;
        }
        if (!work.ab)
            work.jobs = std::move(missing);
        for (const Job& job : work.jobs)
            if (m_usesFolder)
                makeFolderFor(job.path);
        work.tuning = m_request.options();
        m_work = std::move(work);
        return false;
    }

    bool search()
    {
        const auto jobs = transformed(m_tuning.subjects, [&](const Subject& one) { return m_request.search(one); });
        const bool complete = has({jobs});
        for (std::size_t index = 0; index < jobs.size(); ++index) {
            const Run* run = runOf(jobs[index]);
            if (run == nullptr)
                continue;
            Subject& subject = m_tuning.subjects[index];
            subject.environment = run->launches.front().environment;
            subject.control = Control::from(run->launches.front().options);
            subject.table = tableOfSearch(*run);
            subject.winners = chooseRules(subject.table, m_tuning.margin);
            if (subject.isEagerLimit)
                subject.askedSizes = sizesAroundEagerLimits(subject.control);
            // Without curves, the findings are those about where and how the ranks ran.
            for (const Finding& finding : complete ? diagnose(*run, {}) : std::vector<Finding>())
                if (finding.severity == Severity::Warning && finding.id != "incomplete")
                    warn(finding.message);
            if (complete)
                warnOfTimeSlices(*run);
        }
        for (const std::string& word : complete ? m_request.options().list("skip") : std::vector<std::string>())
            if (std::ranges::none_of(m_tuning.subjects, [&](const Subject& one) {
                    return std::ranges::count(one.control.skipped, word) > 0;
                }))
                throw InputError("--skip: no algorithm of these collectives has the name or number '{}'. 'mpilens show "
                                 "{}' lists those that were timed.",
                                 word, jobs.front().path);
        return complete;
    }

    bool sweep()
    {
        Work work;
        for (const Subject& subject : m_tuning.subjects)
            std::ranges::copy(m_request.sweeps(subject), std::back_inserter(work.jobs));
        const bool complete = has(work);
        for (Subject& subject : m_tuning.subjects) {
            for (const Job& job : m_request.sweeps(subject))
                if (const Run* run = runOf(job))
                    addSweep(subject.table, *run, subject.control);
            if (!subject.control.byLaunch.empty())
                subject.winners = chooseRules(subject.table, m_tuning.margin);
        }
        return complete;
    }

    std::string lastCheckFolder() const { return fmt::format("runs/check-{}", m_checks); }

    /// Measures the default against all that is chosen now, and returns whether that is done.
    bool check(std::vector<CheckedBenchmark>& checks)
    {
        ++m_checks;
        const std::string folder = m_tuning.folder + '/' + lastCheckFolder();
        const TunedSettings settings = tunedSettings(m_tuning);
        const auto variables = variablesForCheck(m_tuning, settings, folder);
        Work work{.ab = AbDesign{.compare = {m_tuning.margin}, .benchmarks = checks.size()}};
        for (const auto& [subject, benchmark, sizes, checked] : checks) {
            work.jobs.push_back(m_request.checkSide(*subject, *benchmark, sizes, {}, folder + "/default"));
            work.jobs.push_back(m_request.checkSide(*subject, *benchmark, sizes, variables, folder + "/tuned"));
        }
        if (!has(work)) {
            for (const RulesFile& file : m_usesFolder ? settings.files : std::vector<RulesFile>())
                writeFile(folder + '/' + file.name, file.text);
            return false;
        }
        for (std::size_t index = 0; index < checks.size(); ++index) {
            const Run& tuned = *runOf(work.jobs[2 * index + 1]);
            requireSameSetting(*checks[index].subject, tuned.launches.front().environment);
            warnOfTimeSlices(*runOf(work.jobs[2 * index]));
            checks[index].checked = checkedSizes(*runOf(work.jobs[2 * index]), tuned, m_tuning.margin);
        }
        return true;
    }

    void requireSameSetting(const Subject& subject, const Environment& checked) const
    {
        const Environment& searched = subject.environment;
        if (searched.mpi != checked.mpi || searched.hosts.size() != checked.hosts.size())
            throw RunError("the search ran with {} on {}, and the check with {} on {}. Remove {} and tune again; under "
                           "Slurm, give --nodes.",
                           searched.mpiName(), counted(searched.hosts.size(), "node", "nodes"), checked.mpiName(),
                           counted(checked.hosts.size(), "node", "nodes"), m_tuning.folder);
    }

    static CheckedBenchmark checkOf(Subject& subject, std::vector<Bytes> sizes)
    {
        return {&subject, &benchmarkNamed(subject.benchmark), std::move(sizes)};
    }

    /// Whenever a check changes the choice, another follows. So the last is of exactly what is written.
    bool checkCollectives()
    {
        propose(m_tuning, false);
        for (bool isFirst = true; m_tuning.changesAnything(); isFirst = false) {
            std::vector<CheckedBenchmark> checks;
            for (Subject& subject : m_tuning.subjects)
                if (isChanged(subject, m_tuning))
                    checks.push_back(checkOf(subject, sizesToCheck(subject)));
            if (!check(checks))
                return false;
            for (CheckedBenchmark& done : checks)
                done.subject->checked = std::move(done.checked);
            m_tuning.checkFolder = lastCheckFolder();
            if (!dropWhatFails(m_tuning, isFirst))
                break;
        }
        return true;
    }

    /// It comes last, so that the earlier checks show the effect of the rules alone.
    bool checkEagerLimit()
    {
        propose(m_tuning, true);
        const auto eager = std::ranges::find_if(m_tuning.subjects, &Subject::isEagerLimit);
        if (eager == m_tuning.subjects.end() || eager->rules.empty())
            return true;
        auto checks = transformed(
            m_tuning.subjects, [](Subject& subject) { return checkOf(subject, sizesToCheckWithEagerLimit(subject)); });
        checks.push_back({&*eager, &eagerLimitGuard(), eager->askedSizes});
        if (!check(checks))
            return false;
        for (const auto& [subject, benchmark, sizes, checked] : checks) {
            const bool isOwn = benchmark->name == subject->benchmark;
            if (eager->dropped.empty())
                eager->dropped =
                    whyEagerLimitFails(isOwn ? subject : nullptr, benchmark->name, sizes, checked, m_tuning.margin);
        }
        if (!eager->dropped.empty()) {
            eager->rules.clear();
            return true;
        }
        for (CheckedBenchmark& done : std::span(checks).first(m_tuning.subjects.size()))
            done.subject->checked = std::move(done.checked);
        m_tuning.checkFolder = lastCheckFolder();
        return true;
    }

    TuningSequence& m_sequence;
    const TuneRequest& m_request;
    bool m_usesFolder;
    Tuning m_tuning;
    std::optional<Work> m_work;
    int m_checks = 0;
};

TuningSequence::TuningSequence(Settings options) : m_request(std::move(options))
{
    const fs::path folder = m_request.start().folder;
    std::error_code error;
    if (fs::exists(folder / "env.sh", error))
        throw InputError("{} holds a finished tuning, which programs may be using. Give -o another folder, or remove "
                         "that one.",
                         folder.string());
    if (fs::exists(folder, error) &&
        !(fs::is_directory(folder, error) && (fs::is_empty(folder, error) || isInterrupted(folder))))
        throw InputError("{} contains other files. Give -o a new or empty folder.", folder.string());
}

TuningStep TuningSequence::next()
{
    return Stages(*this, true).run();
}

void TuningSequence::take(WorkResult result)
{
    result.requireComplete();
    for (Run& run : result.runs) {
        if (run.ending() != Ending::Complete)
            throw RunError("{} is {}. Repeat the command to resume.", run.source, describe(run.ending()));
        const std::string path = run.source;
        m_runs[path] = std::make_shared<const Run>(std::move(run));
    }
}

Tuning TuningSequence::preview(WorkResult partial) const
{
    TuningSequence copy = *this;
    for (Run& run : partial.runs) {
        // A stage's results count only once take() has had them.
        run.plannedLaunches = static_cast<int>(run.launches.size()) + 1;
        const std::string path = run.source;
        copy.m_runs[path] = std::make_shared<const Run>(std::move(run));
    }
    return Stages(copy, false).run().tuning;
}

} // namespace mpilens::tuning
