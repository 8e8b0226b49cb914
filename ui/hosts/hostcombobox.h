// The choice of where to run: this machine or a saved host.
#pragma once

#include <QComboBox>

namespace mpilens
{

class HostComboBox : public QComboBox
{
    Q_OBJECT

public:
    HostComboBox();

    /// Empty for this machine.
    const std::string& host() const { return m_host; }
    void setHost(std::string name);
    /// False if the chosen host is not among the saved ones.
    bool isKnown() const { return m_host.empty() || m_saved.contains(QString::fromStdString(m_host)); }

    /// Opens the hosts dialog, and then chooses the host that it showed last.
    void editHosts();

    void showPopup() override;

signals:
    void edited();

private:
    /// Returns whether the list of saved hosts has changed.
    bool readHosts();
    void listHosts();
    void refresh();

    std::string m_host;
    QStringList m_saved;
};

} // namespace mpilens
