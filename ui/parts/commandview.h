// Shows the command that does in a terminal what a form does, with a button that copies it.
#pragma once

#include <QWidget>

class QLabel;

namespace mpilens
{

class CommandView : public QWidget
{
    Q_OBJECT

public:
    explicit CommandView(const QString& name);

    QString command() const { return m_command; }
    void setCommand(const QString& command);

private:
    QString m_command;
    QLabel* m_label;
};

} // namespace mpilens
