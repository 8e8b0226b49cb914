// Saves what the pages show to a workspace file, and restores it from one.
#pragma once

#include "ui/window/recoveryfile.h"

#include <QObject>
#include <QTimer>

namespace mpilens
{

class MainWindow;

class WorkspaceDocument : public QObject
{
    Q_OBJECT

public:
    explicit WorkspaceDocument(MainWindow& window);

    /// Asks about unsaved changes first. The runs that were open are closed, which Undo Removal takes back.
    void open(const QString& path);
    /// Asks for a name if there is none yet.
    void save() { saveThen(m_path, {}); }
    void saveAs() { saveThen({}, {}); }
    /// Empty until the workspace is saved or opened.
    const QString& path() const { return m_path; }
    bool busy() const { return m_working > 0; }

    /// A workspace without a name has them only if it holds more than a list of files, such as a note.
    bool hasUnsavedChanges() const;
    /// Asks whether to save the changes, and returns at once. `proceed` is called when they are saved or discarded.
    void askAboutChanges(const QString& beforeWhat, const std::function<void()>& proceed);

    /// Where saveAsLastWorkspace() saves.
    static QString lastPath();
    void saveAsLastWorkspace() const;

signals:
    /// A file that the user named was opened or saved.
    void used(const QString& path);

private:
    Snapshot snapshot() const;
    void read(const QString& path);
    void restore(const Snapshot& snapshot, bool isOwn);
    /// An empty path is asked for. `then` is called only if all was saved.
    void saveThen(QString path, const std::function<void()>& then);
    void finishWork(const std::string& problem);
    void setSaved(const QString& path, Snapshot saved);
    void showChanges();

    MainWindow& m_window;
    QString m_abandoned; ///< The unsaved changes that an earlier start left behind, if any.
    QString m_path;
    Snapshot m_saved; ///< What the window showed when the workspace was last opened or saved.
    Unopened m_unopened;
    RecoveryFile m_recovery;
    QTimer m_changeTimer;
    int m_working = 0;
};

} // namespace mpilens
