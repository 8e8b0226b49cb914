#include "ui/hosts/hostsdialog.h"

#include "core/base/error.h"
#include "core/launch/backgroundtask.h"
#include "ui/hosts/hostform.h"
#include "ui/hosts/hostwatch.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QTextBrowser>

namespace mpilens
{

HostsDialog::HostsDialog(const std::string& name, QWidget* parent)
    : QDialog(parent), m_list(new QListWidget), m_form(new HostForm), m_notice(new Notice), m_report(new QTextBrowser)
{
    setWindowTitle("Hosts");
    m_list->setAccessibleName("Saved hosts");
    m_list->setFixedWidth(170);
    named(m_report, "report", "Result of the check");
    m_idleOnly = {m_list, m_form};
    const auto button = [this](QBoxLayout* row, const char* objectName, const char* text, const auto& action) {
        auto* added = newButton(objectName, text);
        added->setAutoDefault(false);
        row->addWidget(m_idleOnly.emplace_back(added));
        connect(added, &QPushButton::clicked, this, action);
        return added;
    };
    auto* listButtons = newRow(nullptr, {}, styleMargins, 6);
    button(listButtons, "new", "Ne&w", [this] {
        if (save())
            choose({});
    });
    button(listButtons, "remove", "&Remove", [this] { remove(); });
    auto* actions = newRow(nullptr, {}, styleMargins, 6);
    button(actions, "check", "&Check", [this] { check(Install::No); });
    button(actions, "install", "&Install Engine", [this] { check(Install::IfMissing); })
        ->setToolTip(
            "Uses an engine that is already on the host. Otherwise it copies the local engine, or builds one there.");
    auto* closing = newButtonBox(this, QDialogButtonBox::Save | QDialogButtonBox::Close);
    actions->addWidget(closing, 1);

    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(14);
    grid->addWidget(m_list, 0, 0, 3, 1);
    grid->addLayout(listButtons, 3, 0);
    grid->addWidget(m_form, 0, 1);
    grid->addWidget(m_notice, 1, 1);
    grid->addWidget(m_report, 2, 1);
    grid->addLayout(actions, 3, 1);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(1, 1);
    resize(980, 620);

    connect(
        m_list, &QListWidget::currentTextChanged, this,
        [this](const QString& text) {
            if (save())
                choose(text.toStdString());
        },
        Qt::QueuedConnection);
    choose(name);
    refreshWhileVisible(this, [this] { refresh(); });
}

void HostsDialog::accept()
{
    if (save())
        QDialog::accept();
}

bool HostsDialog::save()
{
    const SavedHost host = m_form->host();
    if (sameHost(host, m_shown))
        return true;
    return m_notice->attempt([&] {
        if (host.name != m_shown.name && std::ranges::count(savedHosts(), host.name, &SavedHost::name) > 0)
            throw InputError("there is a host '{}' already. Choose another name.", host.name);
        saveHost(host);
        if (!m_shown.name.empty() && host.name != m_shown.name)
            removeHost(m_shown.name);
        choose(host.name);
    });
}

void HostsDialog::choose(const std::string& name)
{
    m_notice->hide();
    m_shown = {};
    m_notice->attempt([&] {
        const auto hosts = savedHosts();
        if (const auto found = std::ranges::find(hosts, name, &SavedHost::name); found != hosts.end())
            m_shown = *found;
        listHosts(hosts);
    });
    m_form->setHost(m_shown);
    if (m_shown.name.empty())
        m_form->setFocus();
    showHtml(*m_report, "<p class='muted'>Check saves the host, and tests the connection, MPI, the engine and a run of "
                        "two ranks. Your own SSH configuration applies; no password is stored.</p>");
}

void HostsDialog::listHosts(const std::vector<SavedHost>& hosts)
{
    const QSignalBlocker quiet(m_list);
    m_listed = hosts;
    m_list->clear();
    for (const SavedHost& host : hosts) {
        m_list->addItem(qt(host.name));
        if (host.name == m_shown.name)
            m_list->setCurrentRow(m_list->count() - 1);
    }
}

void HostsDialog::refresh()
{
    std::vector<SavedHost> hosts;
    if (!m_form->isEnabled() || !problemOf([&] { hosts = savedHosts(); }).empty() ||
        std::ranges::equal(hosts, m_listed, sameHost))
        return;
    listHosts(hosts);
    const std::string name = m_shown.name;
    const auto stored = std::ranges::find(hosts, name, &SavedHost::name);
    const bool removed = stored == hosts.end();
    if (name.empty() || (!removed && sameHost(*stored, m_shown)))
        return;
    const QString event = qt(name) + (removed ? " was removed" : " was changed") + " outside this dialog.";
    if (sameHost(m_form->host(), m_shown)) {
        choose(name);
        m_notice->inform(event);
        return;
    }
    m_shown = removed ? SavedHost() : *stored;
    m_notice->say(event + " Save stores the values in this form instead.", "Discard my edits",
                  [this, name] { choose(name); });
}

void HostsDialog::remove()
{
    QMessageBox question(QMessageBox::Question, "Remove Host",
                         QString("Remove the saved host %1?").arg(qt(m_shown.name)), QMessageBox::Yes | QMessageBox::No,
                         this);
    question.setTextFormat(Qt::PlainText);
    if (m_shown.name.empty() ||
        (question.exec() == QMessageBox::Yes && m_notice->attempt([this] { removeHost(m_shown.name); })))
        choose({});
}

void HostsDialog::check(Install install)
{
    if (!save())
        return;
    m_steps.clear();
    const auto setIdle = [this](bool idle) {
        for (QWidget* widget : m_idleOnly)
            widget->setEnabled(idle);
    };
    setIdle(false);
    inBackground(
        this,
        [this, host = m_shown, install] {
            checkHost(host, install, [this](const CheckStep& step) {
                QMetaObject::invokeMethod(this, [this, step] { showStep(step); }, Qt::QueuedConnection);
            });
        },
        [setIdle] { setIdle(true); },
        [this, setIdle](const std::string& problem) {
            setIdle(true);
            m_notice->say(sentence(problem));
        });
}

void HostsDialog::showStep(const CheckStep& step)
{
    if (m_steps.empty() || m_steps.back().name != step.name)
        m_steps.emplace_back();
    m_steps.back() = step;
    QString rows;
    for (const CheckStep& one : m_steps) {
        // In the order of CheckStep::State.
        constexpr std::array marks = {"…", "<b style='color: #009e73'>ok</b>", "<b style='color: #d55e00'>failed</b>",
                                      "–"};
        rows += QString("<tr><td>%1</td><td style='white-space: nowrap'><b>%2</b></td>"
                        "<td style='white-space: pre-wrap'>%3</td></tr>")
                    .arg(marks[static_cast<std::size_t>(one.state)], qt(one.name), qt(one.detail).toHtmlEscaped());
    }
    showHtml(*m_report, "<table cellpadding='4'>" + rows.toStdString() + "</table>");
}

} // namespace mpilens
