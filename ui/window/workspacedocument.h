// Saves what the pages show to a workspace file, and restores it from one.
#pragma once

#include "core/view/workspace/snapshot.h"

#include <QObject>

namespace mpilens
{

class MainWindow;

class WorkspaceDocument : public QObject
{
    Q_OBJECT

public:
    explicit WorkspaceDocument(MainWindow& window);

    /// The runs that were open are closed, which Undo Removal takes back.
    void open(const QString& path);
    /// Asks for a name if there is none yet.
    void save();
    void saveAs();
    /// Empty until the workspace is saved or opened.
    const QString& path() const { return m_path; }
    bool busy() const { return m_working > 0; }

    /// Where saveAsLastWorkspace() saves.
    static QString lastPath();
    void saveAsLastWorkspace() const;

signals:
    /// A file that the user named was opened or saved.
    void used(const QString& path);

private:
    Snapshot snapshot() const;
    void restore(const Snapshot& snapshot, bool isOwn);
    void saveTo(const QString& path);
    void finishWork(const std::string& problem);
    void setPath(const QString& path);

    MainWindow& m_window;
    QString m_path;
    Unopened m_unopened;
    int m_working = 0;
};

} // namespace mpilens
