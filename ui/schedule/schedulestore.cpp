#include "ui/schedule/schedulestore.h"

#include "core/formats/filekind.h"
#include "core/schedule/read/reader.h"
#include "core/schedule/recording/open.h"
#include "core/view/schedule/opening.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/sourcetext.h"

namespace mpilens::schedule
{

void ScheduleStore::edit(const Change& change)
{
    const ScheduleViewState before = m_viewState;
    change(m_viewState);
    // A filter for the jobs of one schedule would hide those of the next.
    if (m_viewState.opened != before.opened && !m_viewState.filter.empty()) {
        m_viewState.filter.clear();
        emit replaced();
    }
    // It is queued so that it follows the signal that clears the problems of the earlier schedule.
    if (m_viewState.opened != before.opened && before.measured)
        QMetaObject::invokeMethod(this, [this, before] { emit measuredTimesClosed(before); }, Qt::QueuedConnection);
    if (!m_viewState.hasNodesOf(before))
        m_viewState.node = 0;
    m_viewJob.ask(
        [viewState = m_viewState, earlier = m_answer] {
            return std::make_shared<const ScheduleView>(schedule::answer(viewState, *earlier));
        },
        [this](std::shared_ptr<const ScheduleView> answer) {
            m_answer = std::move(answer);
            emit answered();
        },
        [this](const std::string& message) { emit problem(sentence(message)); });
    emit changed();
}

void ScheduleStore::replace(const ScheduleViewState& viewState)
{
    m_viewState = viewState;
    emit replaced();
    edit([](ScheduleViewState& /*viewState*/) {});
}

void ScheduleStore::openText(const std::string& source, const std::string& text)
{
    attempt([source, text]() -> Change {
        const auto read = std::make_shared<const Schedule>(readSchedule(text, source));
        return [read](ScheduleViewState& viewState) { viewState.setSchedule(read); };
    });
}

void ScheduleStore::compareWith(const std::string& path)
{
    attempt([path]() -> Change {
        return [second = std::make_shared<const recording::Recording>(recording::openRecording(path))](
                   ScheduleViewState& viewState) {
            auto& recordings = viewState.program.recordings;
            recordings.resize(std::min<std::size_t>(recordings.size(), 1));
            recordings.push_back(second);
            viewState.program.view = recording::View::Comparison;
        };
    });
}

void ScheduleStore::openExample(const std::string& name, const std::vector<std::string>& machines)
{
    attempt([source = ":/schedules/" + name, machines]() -> Change {
        ScheduleViewState example;
        if (const std::string text = sourceText(source); fileKindOf(text) == FileKind::Schedule)
            example.setSchedule(readSchedule(text, source));
        else
            example.setRecordings(
                {std::make_shared<const recording::Recording>(recording::readRecording(text, source))});
        for (std::size_t machine = 0; machine < machines.size(); ++machine)
            example.machines.at(machine) =
                std::make_shared<const Profile>(readProfile(sourceText(":/schedules/" + machines[machine]), source));
        return [example](ScheduleViewState& viewState) {
            viewState.setSchedule(example.opened);
            viewState.program.recordings = example.program.recordings;
            if (!viewState.machines.front())
                viewState.machines = example.machines;
        };
    });
}

void ScheduleStore::select(int node)
{
    if (m_viewState.hasNodesOf(m_answer->viewState) && node != m_viewState.node)
        edit([&](ScheduleViewState& viewState) { viewState.node = node; });
}

void ScheduleStore::attempt(std::function<Change()> work)
{
    ++m_working;
    inBackground(
        this, std::move(work),
        [this](const Change& change) {
            --m_working;
            if (change)
                edit(change);
        },
        [this](const std::string& message) {
            --m_working;
            emit problem(sentence(message));
        });
}

void ScheduleStore::setMachine(std::size_t machine, std::function<Profile()> make)
{
    attempt([machine, make = std::move(make)]() -> Change {
        return [machine, profile = std::make_shared<const Profile>(make())](ScheduleViewState& viewState) {
            (machine == recordedMachine ? viewState.program.recordedOn
                                        : viewState.machines[viewState.machines.front() ? machine : 0]) = profile;
        };
    });
}

void ScheduleStore::open(const std::string& path)
{
    // Files that arrive together are opened together, so that two recordings are set side by side.
    m_toOpen.push_back(path);
    ++m_working;
    QMetaObject::invokeMethod(
        this,
        [this] {
            --m_working;
            openNext();
        },
        Qt::QueuedConnection);
}

void ScheduleStore::openNext()
{
    if (m_toOpen.empty() || std::exchange(m_opening, true))
        return;
    ++m_working;
    const auto done = [this](const Opening& opening) {
        edit([&](ScheduleViewState& viewState) {
            if (!opening.recordings.empty())
                viewState.setRecordings(opening.recordings);
            if (opening.schedule || opening.measured) {
                viewState.setSchedule(opening.schedule ? opening.schedule : viewState.opened);
                viewState.measured = opening.measured;
            }
            for (const auto& profile : opening.profiles)
                viewState.machines[viewState.machines.front() ? 1 : 0] = profile;
        });
        m_waitingResults = opening.results;
        if (!opening.problems.empty())
            emit problem(qt(joined(opening.problems, "\n")));
        else if (!opening.results.empty())
            emit problem("Kronos's results need their schedule. Open the schedule to see them.");
        else if (opening.schedule || !opening.recordings.empty())
            emit problem({});
        --m_working;
        m_opening = false;
        openNext();
    };
    inBackground(
        this,
        [paths = std::exchange(m_toOpen, {}), results = m_waitingResults, viewState = m_viewState] {
            return openAll(paths, results, viewState);
        },
        done, [done](const std::string& message) { done({.problems = {message}}); });
}

} // namespace mpilens::schedule
