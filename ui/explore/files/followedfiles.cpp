#include "ui/explore/files/followedfiles.h"

#include "ui/parts/plaintext.h"

#include <QDateTime>
#include <QFileInfo>

#include <algorithm>

namespace mpilens
{

FollowedFiles::FollowedFiles(Store& store, QObject* parent) : QObject(parent), m_store(store)
{
    // Polled, because a cluster's file system sends no notice of what another node writes.
    m_timer.setInterval(1000);
    connect(&m_timer, &QTimer::timeout, this, &FollowedFiles::poll);
    connect(&store, &Store::changed, this, &FollowedFiles::listFiles);
}

void FollowedFiles::listFiles()
{
    auto earlier = std::exchange(m_files, {});
    for (const Entry& entry : m_store.workspace().entries) {
        if (!entry.follows)
            continue;
        m_files.insert(earlier.extract(entry.id));
        m_files[entry.id].name = qt(entry.analysed->run.source);
    }
    if (std::ranges::any_of(earlier, [](const auto& dropped) { return !dropped.second.message.isEmpty(); }))
        announce();
    if (m_files.empty())
        m_timer.stop();
    else if (!m_timer.isActive())
        m_timer.start();
}

void FollowedFiles::poll()
{
    for (auto& [entry, file] : m_files) {
        if (file.beingRead)
            continue;
        const QFileInfo info(file.name);
        if (!info.isFile()) {
            file.stamp = {-1};
            report(file, Condition::Missing,
                   file.name +
                       " was deleted or moved. The plot shows what was last read from it, which Export Data can "
                       "save and a workspace cannot. The file will be read again if it comes back.");
            continue;
        }
        const std::array stamp = {info.size(), info.lastModified().toMSecsSinceEpoch(),
                                  info.metadataChangeTime().toMSecsSinceEpoch()};
        if (std::exchange(file.stamp, stamp) != stamp) {
            file.beingRead = true;
            emit changed(entry);
        } else if (!file.doubt.isEmpty()) {
            report(file, Condition::Unreadable, file.doubt);
        }
    }
}

void FollowedFiles::finishReading(int entry, bool overwritten, const std::string& problem)
{
    const auto found = m_files.find(entry);
    if (found == m_files.end())
        return;
    File& file = found->second;
    file.beingRead = false;
    file.doubt.clear();
    if (!problem.empty())
        file.doubt = file.name + (overwritten ? " was emptied or overwritten, and" : "") +
                     " cannot be read now. The plot shows what was last read from it.\n" + sentence(problem);
    else if (overwritten)
        report(file, Condition::Current, file.name + " was overwritten. The plot now shows its new contents.");
    else if (file.condition != Condition::Current)
        report(file, Condition::Current, file.name + " can be read again, and the plot is up to date.");
}

void FollowedFiles::stopFollowingOutdated()
{
    m_store.edit([this](Workspace& workspace) {
        for (const auto& [entry, file] : m_files)
            workspace.find(entry)->follows = file.condition == Condition::Current;
    });
}

void FollowedFiles::report(File& file, Condition condition, const QString& message)
{
    file.condition = condition;
    if (std::exchange(file.message, message) != message)
        announce();
}

void FollowedFiles::announce()
{
    QStringList warnings;
    QStringList others;
    for (const auto& [entry, file] : m_files)
        if (!file.message.isEmpty())
            (file.condition == Condition::Current ? others : warnings) << file.message;
    emit messageChanged((warnings + others).join('\n'), !warnings.isEmpty());
}

} // namespace mpilens
