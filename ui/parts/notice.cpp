#include "ui/parts/notice.h"

#include "core/base/error.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QDesktopServices>
#include <QEvent>
#include <QGridLayout>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>
#include <QUrl>

namespace mpilens
{

Notice::Notice(const QString& name) : m_label(wrappedLabel()), m_remedy(newButton("remedy", {}))
{
    setObjectName(name);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_label->setMinimumWidth(100);
    m_remedy->setAutoDefault(false); // Hidden, it would take Return from a dialog's own button.
    auto* dismiss = new QToolButton;
    dismiss->setText("×");
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName("Dismiss");
    auto* grid = newLayout<QGridLayout>(this, {8, 5, 2, 5});
    grid->addWidget(m_label, 0, 0);
    grid->addWidget(dismiss, 0, 1, Qt::AlignTop);
    grid->addWidget(m_remedy, 1, 0, Qt::AlignLeft);
    grid->setColumnStretch(0, 1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(m_remedy, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(m_action, nullptr)();
    });
    hide();
}

void Notice::floatOver(QWidget* page)
{
    m_floats = true;
    setParent(page);
    page->installEventFilter(this);
    installEventFilter(this);
    auto* grid = static_cast<QGridLayout*>(layout());
    QLayoutItem* dismiss = grid->itemAtPosition(0, 1);
    grid->addWidget(dismiss->widget(), 0, 2, Qt::AlignTop);
    grid->addWidget(m_remedy, 0, 1, Qt::AlignVCenter);
    grid->setContentsMargins(12, 8, 4, 8);
}

bool Notice::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide || event->type() == QEvent::Resize)
        QMetaObject::invokeMethod(this, &Notice::arrangeFloating, Qt::QueuedConnection);
    return false;
}

void Notice::arrangeFloating()
{
    constexpr int gap = 10;
    constexpr int widest = 760;
    int taken = 0;
    for (Notice* notice : window()->findChildren<Notice*>()) {
        if (!notice->m_floats || !notice->isVisible())
            continue;
        const QWidget* page = notice->parentWidget();
        const int besideText = notice->sizeHint().width() - notice->m_label->sizeHint().width();
        const int textWidth = notice->m_label->fontMetrics().size(0, notice->m_label->text()).width();
        const int width = std::min({textWidth + besideText + gap, widest, page->width() - 2 * gap});
        const int height = notice->heightForWidth(width);
        const int roomBelow = window()->height() - page->mapTo(window(), page->rect().bottomLeft()).y();
        taken = std::max(taken, roomBelow) + gap + height;
        notice->setGeometry((page->width() - width) / 2, page->height() + roomBelow - taken, width, height);
        notice->raise();
    }
}

void Notice::say(const QString& message, const QString& remedy, std::function<void()> action)
{
    constexpr int longest = 700;
    setRole("");
    m_label->setText(message.size() > longest ? message.left(longest) + "…" : message);
    m_remedy->setText(remedy);
    m_remedy->setVisible(!remedy.isEmpty());
    m_action = std::move(action);
    setVisible(!message.isEmpty());
    if (m_floats)
        arrangeFloating();
}

void Notice::add(const QString& message)
{
    say(m_label->text() + '\n' + message, m_remedy->text(), m_action);
}

bool Notice::attempt(const std::function<void()>& action)
{
    const std::string problem = problemOf(action);
    if (!problem.empty())
        say(sentence(problem));
    return problem.empty();
}

void Notice::tellOfFile(const QString& path)
{
    inform("Wrote " + path, "Open it", [path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); });
}

void Notice::inform(const QString& message, const QString& remedy, std::function<void()> action)
{
    say(message, remedy, std::move(action));
    setRole("news");
}

void Notice::setRole(const char* role)
{
    setProperty("role", role);
    style()->polish(this);
}

QString Notice::message() const
{
    return isHidden() ? QString() : m_label->text();
}

} // namespace mpilens
