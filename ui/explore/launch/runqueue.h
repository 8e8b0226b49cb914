// Runs the plans that the user has asked for, one after another, and streams their results into the store.
#pragma once

#include "core/launch/runner.h"
#include "ui/explore/store.h"

namespace mpilens
{

class RunQueue : public QObject
{
    Q_OBJECT

public:
    explicit RunQueue(Store& store, QObject* parent = nullptr);

    /// Gets a survey's runs, with all their series shown, however it ended.
    using Surveyed = std::function<void(const Workspace&)>;
    /// The first job of an A/B run becomes the baseline. Of a survey's jobs, only the first is plotted.
    /// Throws InputError or RunError.
    void add(const Work& work, Surveyed surveyed = nullptr);
    /// Of the comparisons in the window, which an A/B run is to settle.
    double leastEffect() const { return m_store.workspace().view.leastEffect; }
    /// Stops the run under way, and drops those waiting.
    void stop();
    /// The same, but a Slurm job goes on.
    void detach();
    /// Takes up each Slurm job that was left, and that nobody follows. Returns how many.
    int reattach();
    bool followsBatchJob() const { return running() && m_runners.front()->submitted(); }

    bool running() const { return !m_runners.empty(); }
    std::size_t waiting() const { return running() ? m_runners.size() - 1 : 0; }
    Progress progress() const { return running() ? m_runners.front()->progress() : Progress(); }

signals:
    void changed();
    void failed(const QString& message, mpilens::Failure::Remedy remedy = Failure::None);
    void saved(const QString& path);

private:
    void startNext();
    void publish(bool final);
    void take(const std::vector<std::shared_ptr<const AnalysedRun>>& all, bool final);

    Store& m_store;
    std::map<const Runner*, Surveyed> m_surveys;
    std::deque<std::unique_ptr<Runner>> m_runners;
    std::vector<int> m_entries; ///< Of the first runner's jobs.
    QTimer m_pause;
    bool m_hasPoints = false;
    LatestOnlyJob m_loading;
};

} // namespace mpilens
