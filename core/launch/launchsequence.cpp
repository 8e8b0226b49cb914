#include "core/launch/launchsequence.h"

#include "core/base/error.h"
#include "core/base/variables.h"
#include "core/launch/failure.h"
#include "core/launch/launchcheck.h"
#include "core/launch/stoppingrule.h"

namespace mpilens
{
namespace
{

/// The plan was checked for the ranks that were asked for, so an engine that refuses it in this way was started alone.
bool isRefusalOnOneRank(const PlannedLaunch& launch, const std::string& message)
{
    const std::string refusal = problemOf([&] { workloadOf(benchmarkNamed(launch.benchmark), launch.engine, 1); });
    return !refusal.empty() && message == refusal;
}

std::set<std::string> settingsThatDiffer(const LaunchQueue& queue)
{
    std::map<std::string, std::size_t> counts;
    for (const LaunchGroup& group : queue.groups)
        for (const QueuedLaunch& queued : group.launches)
            for (const char* option : {"mca", "env"})
                for (const std::string& setting : queued.launch.launcher.list(option))
                    ++counts[setting];
    std::set<std::string> differing;
    for (const auto& [setting, count] : counts)
        if (count < queue.launchCount)
            differing.insert(setting);
    return differing;
}

/// Only the first sentence of the engine's message is used, since the advice after it is for a launch alone.
std::string whyTurnsFailed(std::span<const std::string> log, int status)
{
    constexpr std::string_view prefix = "mpilens-engine: ";
    for (const std::string& line : log)
        if (line.starts_with(prefix))
            return line.substr(prefix.size(), std::min(line.find(". "), line.size() - 1) + 1 - prefix.size());
    return "one of them did not run beside the others: " + explainFailure(log, status);
}

} // namespace

LaunchSequence::LaunchSequence(const Work& work, LaunchQueue queue, std::function<void()> stopLaunches)
    : m_ab(work.ab), m_queue(std::move(queue)), m_stopLaunches(std::move(stopLaunches)), m_libraries(work.jobs.size()),
      m_comparedSettings(settingsThatDiffer(m_queue))
{
    for (const Job& job : work.jobs)
        m_recorders.emplace_back(job.path, job.plan.benchmark);
}

void LaunchSequence::beginStep(const CommandOf& commandOf)
{
    const auto& launches = group().launches;
    m_holding = group().takesTurns && !m_turnsFailed;
    m_step.clear();
    for (std::size_t i = m_withinGroup; i < (m_holding ? launches.size() : m_withinGroup + 1); ++i) {
        Member member{launches[i], m_launchesDone + m_step.size()};
        LaunchContext& context = member.queued.context;
        context.plannedLaunches -= m_launchesLeftOut[member.queued.job];
        if (m_holding) {
            member.membership = {group().name, static_cast<int>(i), static_cast<int>(launches.size())};
            context.pairing = {group().name, true, context.pairing.sequential};
            context.member = static_cast<int>(i);
            context.interleaved = !m_ab;
        }
        context.launchCommand = commandOf(member);
        withoutSecrets(member.queued.launch.launcher, &member.secrets);
        for (const std::string& name : member.queued.launch.launcher.list("env"))
            if (name == nameOfSetting(name))
                withoutSecrets({name + '=' + variableOrEmpty(name.c_str())}, &member.secrets);
        // A short value would be found in much other text.
        std::erase_if(member.secrets, [](const std::string& secret) { return secret.size() < 6; });
        m_recorders[member.queued.job].beginLaunch(context, m_libraries[member.queued.job]);
        m_step.push_back(std::move(member));
    }
}

void LaunchSequence::record(int member, std::string_view line)
{
    std::string hidden;
    if (recordKind(line).empty()) {
        // A secret that only the site knows, or that was given before reattaching, shows only by its name or form.
        const auto words = split(line, ' ');
        hidden = withoutSecrets(words) == words ? line : joined(withoutSecrets(words), " ");
        for (const std::string& secret : m_step[member].secrets)
            hidden = replaced(hidden, secret, hiddenValue);
        line = hidden;
    }
    if (!m_holding) {
        // What a launch measures after it has failed its check would be filed under a label that is untrue.
        if (!m_step[member].rejected)
            write(member, [&](Recorder& recorder) { recorder.add(member, line); });
        checkStart(member);
        return;
    }
    // An attempt that fails leaves nothing in the files, and a sweep's curves come in the order that was asked for.
    m_step[member].held.emplace_back(line);
    const auto kind = recordKind(line);
    m_step[member].reportedProgress |= kind == "progress";
    // Corrupt data is a result, which a second attempt might not repeat.
    const bool measuring = retriesAlone() ? kind == "samples" || record::endsAsCorrupt(line)
                                          : std::ranges::all_of(m_step, &Member::reportedProgress);
    if (measuring && !m_turnsFailed)
        recordHeldLines();
}

void LaunchSequence::recordHeldLines()
{
    m_holding = false;
    for (int member = 0; member < std::ssize(m_step); ++member)
        for (const std::string& line : std::exchange(m_step[member].held, {}))
            record(member, line);
}

void LaunchSequence::write(int member, const std::function<void(Recorder&)>& action)
{
    try {
        action(recorderOf(member));
        // The two files of an A/B run belong together, so neither is replaced until both can be.
        const bool waitsForOther =
            m_ab && !m_ab->tolerances && !std::ranges::all_of(m_recorders, &Recorder::hasResults);
        for (Recorder& recorder : m_recorders)
            if (recorder.hasResults() && !waitsForOther)
                recorder.replaceEarlierRun();
    } catch (const std::runtime_error& error) {
        fail({error.what()}, member);
    }
}

void LaunchSequence::checkStart(int member)
{
    const Recorder& recorder = recorderOf(member);
    Member& own = m_step[member];
    const int launch = recorder.launchIndex(member);
    if (recorder.startsSeen(member) > 1)
        fail({separateJobsError(own.queued.launch)}, member);
    if (launch < 0 || launch >= std::ssize(recorder.run().launches) || std::exchange(own.checked, true))
        return;
    const LaunchCheck check = checkLaunch(own.queued.launch, recorder.run().launches[launch],
                                          m_libraries[own.queued.job], m_comparedSettings);
    own.rejected = check.failure.has_value();
    if (check.failure)
        fail(*check.failure, member);
    else if (!check.warning.empty() && m_warned.emplace(own.queued.job, check.warning).second)
        write(member, [&](Recorder& target) { target.addRecord(member, record::warning(check.warning)); });
}

void LaunchSequence::endLaunch(int member, int status)
{
    const auto hasStarted = [](const Member& one) {
        return std::ranges::any_of(one.held, [](const std::string& line) { return recordKind(line) == "start"; });
    };
    // The engine writes its start record once all launches have connected to each other.
    if (m_holding && !m_turnsFailed && !retriesAlone() && std::ranges::any_of(m_step, hasStarted))
        recordHeldLines();
    if (m_holding)
        giveUpTurns(member, status);
    else
        recordEnding(member, status);
    m_step[member].ended = true;
}

void LaunchSequence::giveUpTurns(int member, int status)
{
    if (m_stopping || std::exchange(m_turnsFailed, true))
        return;
    const std::string reason = whyTurnsFailed(m_step[member].held, status);
    m_queue.notice = alternationNotice(reason);
    m_jobsWithNotice.clear();
    if (m_queue.mustTakeTurns)
        fail({"the launches cannot take turns, because " + reason +
              " With --paired auto they run one after the other."});
    m_stopLaunches();
}

void LaunchSequence::recordEnding(int member, int status)
{
    write(member, [&](Recorder& own) { own.releaseSiteOutput(member); });
    checkStart(member);
    const Recorder& recorder = recorderOf(member);
    const PlannedLaunch& launch = m_step[member].queued.launch;
    const auto ending = recorder.engineEnding(member);
    const bool siteProgramDone = launch.launcher.has("program") && status == 0 && !m_stopping;
    write(member, [&](Recorder& own) {
        if (siteProgramDone && !own.siteProgramMeasured(member))
            fail({fmt::format("{} printed no results that mpilens reads. Check --program-arg.{}",
                              launch.launcher.text("program"), quotedOutput(joined(own.launchLog(member), "\n")))},
                 member);
    });
    // Only rank 0 refuses a plan, so several refusals come from several jobs.
    if (recorder.startsSeen(member) == 0 &&
        (recorder.endsSeen(member) > 1 || (ending && isRefusalOnOneRank(launch, ending->second))))
        fail({separateJobsError(launch) + keptLogOf(member)}, member);
    // If a launch stopped because another one ended, that other launch reports the cause.
    else if (ending && ending->first != Ending::Complete && ending->first != Ending::Stopped)
        fail({ending->second, status == 2}, member);
    else if (!ending && !m_stopping && !siteProgramDone)
        fail(launcherFailure(member, status), member);
    const std::string message = m_step[member].failure;
    Ending how = siteProgramDone ? Ending::Complete : Ending::Stopped;
    if (!message.empty())
        how = Ending::Failed;
    write(member, [&](Recorder& own) { own.endLaunch(member, how, message); });
}

bool LaunchSequence::endStep(double elapsedSeconds)
{
    for (int member = 0; member < std::ssize(m_step) && !m_holding && !m_stopping; ++member)
        if (const auto ending = recorderOf(member).engineEnding(member); ending->first == Ending::Stopped)
            fail({ending->second}, member);
    if (m_stopping)
        return false;
    // The same group is run again, one launch at a time.
    if (m_holding)
        return true;
    for (int member = 0; member < std::ssize(m_step); ++member)
        carrySizesForward(member);
    m_launchesDone += m_step.size();
    m_withinGroup += m_step.size();
    if (m_withinGroup == group().launches.size())
        endGroup(elapsedSeconds);
    return !m_finished && !m_stopping;
}

void LaunchSequence::endGroup(double elapsedSeconds)
{
    // The notice is written only now, because a launch that also fails alone did not fail from taking turns.
    if (group().launches.size() > 1 && !m_queue.notice.empty())
        for (const QueuedLaunch& queued : group().launches)
            if (m_jobsWithNotice.insert(queued.job).second)
                write(0, [&](Recorder&) { m_recorders[queued.job].addRecord(0, record::warning(m_queue.notice)); });
    leaveGroup(elapsedSeconds);
    while (!m_finished && isLeftOut(group())) {
        for (const QueuedLaunch& queued : group().launches)
            ++m_launchesLeftOut[queued.job];
        leaveGroup(elapsedSeconds);
    }
}

void LaunchSequence::leaveGroup(double elapsedSeconds)
{
    const int passes = group().completesPass;
    ++m_group;
    m_withinGroup = 0;
    m_finished = queueIsEmpty();
    if (passes == 0)
        return;
    m_passesDone = passes;
    // The next pass may take longer than the last.
    const double nextPassSeconds = 1.5 * (elapsedSeconds - m_passStartSeconds);
    m_passStartSeconds = elapsedSeconds;
    m_settled = settledBenchmarks(*m_ab, transformed(m_recorders, [](const Recorder& one) { return &one.run(); }));
    m_finished |= (passes >= m_ab->leastPairs && elapsedSeconds + nextPassSeconds > m_ab->budgetSeconds) ||
                  std::ranges::count(m_settled, false) == 0;
}

bool LaunchSequence::isLeftOut(const LaunchGroup& group) const
{
    return !m_followsScript && !m_settled.empty() && m_settled[group.launches.front().job / 2];
}

void LaunchSequence::carrySizesForward(int member)
{
    const QueuedLaunch& done = m_step[member].queued;
    if (!done.launch.refines || done.launch.launcher.has("program"))
        return;
    const Recorder& recorder = recorderOf(member);
    std::set<Bytes> sizes;
    for (const Series& series : recorder.run().series)
        for (const Point& point : series.points)
            if (point.samples.back().launch == recorder.launchIndex(member) && sizes.size() < maxSizeCount)
                sizes.insert(point.bytes);
    for (LaunchGroup& later : std::span(m_queue.groups).subspan(m_group + 1)) {
        for (QueuedLaunch& queued : later.launches) {
            if (queued.job == done.job && queued.launch.label == done.launch.label && !sizes.empty()) {
                fixSizes(queued.launch, std::vector(sizes.begin(), sizes.end()));
                queued.launch.refines = false;
            }
        }
    }
}

void LaunchSequence::closeFiles(bool keepEmpty)
{
    for (Recorder& recorder : m_recorders) {
        if (keepEmpty)
            recorder.keepFile();
        try {
            recorder.close();
        } catch (const std::runtime_error& error) {
            fail({error.what()});
        }
    }
}

void LaunchSequence::fail(Failure failure, std::optional<int> member)
{
    for (int each = 0; each < std::ssize(m_step); ++each)
        if (each == member.value_or(each) && m_step[each].failure.empty())
            m_step[each].failure = failure.message;
    if (!m_failure)
        m_failure = std::move(failure);
    m_stopping = true;
    m_stopLaunches();
}

std::vector<std::string> LaunchSequence::launchLog(int member) const
{
    const auto log = recorderOf(member).launchLog(member);
    return m_holding ? m_step[member].held : std::vector(log.begin(), log.end());
}

std::optional<int> LaunchSequence::awaitsLauncherOfFailedEngine() const
{
    for (int member = 0; member < std::ssize(m_step) && !m_stopping; ++member)
        if (const auto ending = recorderOf(member).engineEnding(member);
            !m_step[member].ended && ending && ending->first == Ending::Failed)
            return member;
    return std::nullopt;
}

std::vector<std::string> LaunchSequence::nodesOfStep() const
{
    if (m_step.empty())
        return {};
    const Recorder& recorder = recorderOf(0);
    auto names = transformed(nodesUsedBy(m_step.front().queued.launch).named, &Node::name);
    if (const int launch = recorder.launchIndex(0);
        launch >= 0 && launch < std::ssize(recorder.run().launches) && names.empty())
        names = transformed(recorder.run().launches[launch].environment.hosts, &Host::name);
    std::erase_if(names, [](const std::string& name) { return !matchesWhole(R"(\w[\w.-]*)", name); });
    return names;
}

Failure LaunchSequence::launcherFailure(int member, int status) const
{
    const auto log = launchLog(member);
    const auto ending = recorderOf(member).engineEnding(member);
    const bool engineSaysWhy = ending && ending->first == Ending::Failed && deadNodesIn(log).empty();
    return {(engineSaysWhy ? ending->second : explainFailure(log, status)) + keptLogOf(member)};
}

std::string LaunchSequence::keptLogOf(int member) const
{
    return keepLauncherLog(m_step[member].queued.context.launchCommand, launchLog(member));
}

Progress LaunchSequence::progress(double elapsedSeconds) const
{
    if (m_finished)
        return {1, "done"};
    const bool started = !m_step.empty() && !m_step.front().ended && recorderOf(0).startsSeen(0) > 0;
    Progress progress = started ? recorderOf(0).progress() : Progress{0, "starting"};
    if (m_holding && std::ranges::all_of(m_step, &Member::reportedProgress))
        progress.phase = "trying the sizes";
    if (progress.phase.empty())
        progress.phase = "measuring";
    const std::size_t all = m_queue.launchCount;
    const std::size_t running = std::max<std::size_t>(m_step.size(), 1);
    if (m_ab && running == 1 && started)
        progress.phase = "one launch after the other";
    if (m_ab && m_ab->isSequential())
        return {
            std::min(elapsedSeconds / m_ab->budgetSeconds, static_cast<double>(m_passesDone + 1) / m_ab->leastPairs),
            fmt::format("pair {}{}: {}", m_passesDone + 1,
                        m_ab->benchmarks > 1 && !m_step.empty() ? " of " + m_step.front().queued.launch.benchmark : "",
                        progress.phase)};
    progress.fraction = (static_cast<double>(m_launchesDone) + progress.fraction * static_cast<double>(running)) /
                        static_cast<double>(all);
    if (running > 1)
        progress.phase = fmt::format("launches {} to {} of {}: {}", m_launchesDone + 1, m_launchesDone + running, all,
                                     progress.phase);
    else if (all > 1)
        progress.phase = fmt::format("launch {} of {}: {}", m_launchesDone + 1, all, progress.phase);
    return progress;
}

} // namespace mpilens
