// A message shown beside its cause, with an optional button for the next step.
#pragma once

#include <QFrame>

#include <functional>

class QLabel;
class QPushButton;

namespace mpilens
{

class Notice : public QFrame
{
    Q_OBJECT

public:
    explicit Notice(QWidget* parent = nullptr);

    void say(const QString& message, const QString& remedy = {}, std::function<void()> action = {});
    /// Empty while hidden.
    QString message() const;

private:
    QLabel* m_label;
    QPushButton* m_remedy;
    std::function<void()> m_action;
};

} // namespace mpilens
