#include "ui/hosts/hostcombobox.h"

#include "ui/hosts/hostsdialog.h"
#include "ui/parts/plaintext.h"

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
            setHost(index == 0 ? "" : currentText().toStdString());
    });
    setHost({});
}

void HostComboBox::setHost(std::string name)
{
    m_host = std::move(name);
    QStringList names;
    try {
        for (const SavedHost& host : savedHosts())
            names << qt(host.name);
    } catch (const InputError& error) {
        setToolTip(plainTip(sentence(error.what())));
    }
    // A host that is not saved stays chosen, so that the run says so and does not measure this machine instead.
    if (!m_host.empty() && !names.contains(qt(m_host)))
        names << qt(m_host);
    clear();
    addItem("This machine");
    addItems(names);
    insertSeparator(count());
    addItem("Hosts…");
    setCurrentIndex(static_cast<int>(names.indexOf(qt(m_host))) + 1);
    emit edited();
}

void HostComboBox::editHosts()
{
    setHost(m_host);
    HostsDialog dialog(m_host, window());
    dialog.exec();
    setHost(dialog.chosen().empty() ? m_host : dialog.chosen());
}

} // namespace mpilens
