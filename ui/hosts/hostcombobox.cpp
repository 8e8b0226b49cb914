#include "ui/hosts/hostcombobox.h"

#include "core/base/error.h"
#include "ui/hosts/hostsdialog.h"
#include "ui/hosts/hostwatch.h"
#include "ui/parts/plaintext.h"

#include <QAbstractItemView>

namespace mpilens
{

HostComboBox::HostComboBox()
{
    setObjectName("where");
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (index + 1 == count())
            editHosts();
        else
            setHost(itemData(index).toString().toStdString());
    });
    setHost({});
    refreshWhileVisible(this, [this] { refresh(); });
}

void HostComboBox::setHost(std::string name)
{
    m_host = std::move(name);
    readHosts();
    listHosts();
    emit edited();
}

bool HostComboBox::readHosts()
{
    QStringList names;
    const std::string problem = problemOf([&] {
        for (const SavedHost& host : savedHosts())
            names << qt(host.name);
    });
    setToolTip(plainTip(problem.empty() ? "Where to run: on this machine, or on a saved host." : sentence(problem)));
    return std::exchange(m_saved, names) != names;
}

void HostComboBox::listHosts()
{
    clear();
    addItem("This machine", QString());
    for (const QString& name : m_saved)
        addItem(name, name);
    // A host that is not saved stays chosen, so that the run says so and does not measure this machine instead.
    if (!isKnown())
        addItem(qt(m_host) + " (not saved)", qt(m_host));
    insertSeparator(count());
    addItem("Hosts…");
    setCurrentIndex(m_host.empty() ? 0 : findData(qt(m_host)));
}

void HostComboBox::refresh()
{
    // The items of an open list must not move under the pointer.
    if (!view()->isVisible() && readHosts())
        listHosts();
}

void HostComboBox::showPopup()
{
    refresh();
    QComboBox::showPopup();
}

void HostComboBox::editHosts()
{
    setHost(m_host);
    HostsDialog dialog(m_host, window());
    dialog.exec();
    setHost(dialog.chosen().empty() ? m_host : dialog.chosen());
}

} // namespace mpilens
