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
    explicit Notice(const QString& name = {});

    /// Shows it over the bottom of `page`, so that nothing moves when it appears. `page` must not be a splitter or a
    /// stack, which manage their children.
    void floatOver(QWidget* page);

    /// An empty message hides the notice.
    void say(const QString& message, const QString& remedy = {}, std::function<void()> action = {});
    /// Adds a line to the message that is shown, and keeps its button.
    void add(const QString& message);
    /// Calls `action`, and says what it throws. Returns whether it succeeded.
    bool attempt(const std::function<void()>& action);
    /// Instead of a warning, says that the file was written, and offers to open it.
    void tellOfFile(const QString& path);
    /// Like say(), for a message that is not a warning.
    void inform(const QString& message, const QString& remedy = {}, std::function<void()> action = {});
    /// Empty while hidden.
    QString message() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void setRole(const char* role);
    /// Places all the floating notices of the window, so that none covers another.
    void arrangeFloating();

    QLabel* m_label;
    QPushButton* m_remedy;
    std::function<void()> m_action;
    bool m_floats = false;
};

} // namespace mpilens
