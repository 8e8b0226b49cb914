// The run form's choice of where to run: this machine or a saved host.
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

    /// Opens the hosts dialog, and then chooses the host that it showed last.
    void editHosts();

signals:
    void edited();

private:
    std::string m_host;
};

} // namespace mpilens
