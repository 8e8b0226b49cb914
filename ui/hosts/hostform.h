// The fields of one saved host.
#pragma once

#include "core/launch/hosts/hosts.h"

#include <QWidget>

class QLineEdit;
class QPlainTextEdit;

namespace mpilens
{

class OptionField;

class HostForm : public QWidget
{
    Q_OBJECT

public:
    HostForm();

    /// The host as typed, not yet checked. Without a name, it is named after its destination.
    SavedHost host() const;
    void setHost(const SavedHost& host);

private:
    QLineEdit* m_name;
    QLineEdit* m_directory;
    QPlainTextEdit* m_setup;
    std::map<std::string, OptionField*> m_fields;
};

} // namespace mpilens
