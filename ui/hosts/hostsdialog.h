// Adds, edits, checks and removes saved hosts, and gets the engine onto them.
#pragma once

#include "core/launch/hosts/hostcheck.h"

#include <QDialog>

class QListWidget;
class QTextBrowser;

namespace mpilens
{

class HostForm;
class Notice;

class HostsDialog : public QDialog
{
    Q_OBJECT

public:
    /// Shows the saved host of this name, or else an empty form.
    HostsDialog(const std::string& name, QWidget* parent);

    /// The saved host in the form; empty if there is none.
    const std::string& chosen() const { return m_shown.name; }

    /// Saves first, and stays open if that fails.
    void accept() override;

private:
    /// If the form cannot be saved, it shows why and returns false.
    bool save();
    void choose(const std::string& name);
    void listHosts(const std::vector<SavedHost>& hosts);
    /// Shows what another program has changed, and keeps what the user has typed.
    void refresh();
    void remove();
    void check(Install install);
    void showStep(const CheckStep& step);

    QListWidget* m_list;
    HostForm* m_form;
    Notice* m_notice;
    QTextBrowser* m_report;
    std::vector<QWidget*> m_idleOnly;
    SavedHost m_shown; ///< The host in the form, as it was last saved.
    std::vector<SavedHost> m_listed;
    std::vector<CheckStep> m_steps;
};

} // namespace mpilens
