#include "ui/hosts/hostwatch.h"

#include "core/launch/hosts/hosts.h"

#include <QEvent>
#include <QTimer>

namespace mpilens
{
namespace
{

/// It polls, because the file may not exist yet, and a home folder on NFS sends no notice of changes.
class HostPoll : public QTimer
{
public:
    HostPoll(QWidget* widget, std::function<void()> refresh) : QTimer(widget), m_refresh(std::move(refresh))
    {
        connect(this, &QTimer::timeout, widget, m_refresh);
        widget->installEventFilter(this);
    }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Show) {
            m_refresh();
            start(1000);
        } else if (event->type() == QEvent::Hide) {
            stop();
        }
        return false;
    }

private:
    std::function<void()> m_refresh;
};

} // namespace

bool sameHost(const SavedHost& one, const SavedHost& other)
{
    return one.name == other.name && one.site() == other.site() && one.options == other.options;
}

void refreshWhileVisible(QWidget* widget, std::function<void()> refresh)
{
    new HostPoll(widget, std::move(refresh));
}

} // namespace mpilens
