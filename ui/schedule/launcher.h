// Runs the Schedule page's calibrations and replays, one at a time, and puts what they measure into the store.
#pragma once

#include "core/launch/runner.h"
#include "core/schedule/replay/replay.h"
#include "ui/schedule/schedulestore.h"

namespace mpilens::schedule
{

struct PreparedReplay {
    std::shared_ptr<const Schedule> opened;
    std::shared_ptr<const Schedule> scaled;
    std::string scaling; ///< Empty if it is not.
    Settings scale;
    Replay replay;
};

/// `given` holds scaleOptions() and replayOptions(). Slow for a large schedule; throws InputError.
PreparedReplay prepareReplay(const Answer& answer, const Settings& userOptions);

class Launcher : public QObject
{
    Q_OBJECT

public:
    explicit Launcher(ScheduleStore& store) : m_store(store) {}

    /// Both throw InputError or RunError for what cannot be launched.
    void calibrate(std::size_t machine, const Settings& userOptions);
    void replay(const std::shared_ptr<const PreparedReplay>& prepared);

    void stop();
    bool running() const { return m_runner != nullptr; }
    Progress progress() const { return m_runner ? m_runner->progress() : Progress(); }

signals:
    void changed();
    void failed(const QString& message);

private:
    /// `take` gets the runs so far now and then, and a last time with `final` set.
    void start(const std::vector<mpilens::Job>& jobs, const std::function<void(std::vector<Run>, bool final)>& take);

    ScheduleStore& m_store;
    std::unique_ptr<Runner> m_runner;
};

} // namespace mpilens::schedule
