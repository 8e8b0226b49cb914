#include "ui/parts/richtext.h"

#include <QEvent>
#include <QScrollBar>

namespace mpilens
{
namespace
{

/// A document's colours are fixed when it is parsed, so a change of theme must parse it again.
class ThemedBrowser : public QTextBrowser
{
protected:
    void changeEvent(QEvent* event) override
    {
        QTextBrowser::changeEvent(event);
        if (const QVariant html = property("shownHtml"); event->type() == QEvent::PaletteChange && html.isValid())
            showHtml(*this, html.toByteArray().toStdString(), property("wrapsCells").toBool());
    }
};

} // namespace

QTextBrowser* newBrowser(const QString& accessibleName)
{
    auto* browser = new ThemedBrowser;
    browser->setAccessibleName(accessibleName);
    browser->setFrameShape(QFrame::NoFrame);
    return browser;
}

void showHtml(QTextBrowser& browser, const std::string& html, bool wrapsCells)
{
    const int scrolled = browser.verticalScrollBar()->value();
    browser.document()->setDefaultStyleSheet(
        QString("th, .muted { color: %1; font-weight: normal; } td, th { padding: 1px 14px 1px 0; white-space: %2; }"
                "p { margin: 3px 0; } .command { font-family: monospace; margin-left: 16px; }")
            .arg(browser.palette().color(QPalette::PlaceholderText).name(), wrapsCells ? "normal" : "nowrap"));
    browser.document()->setDocumentMargin(8);
    browser.setProperty("shownHtml", QByteArray::fromStdString(html));
    browser.setProperty("wrapsCells", wrapsCells);
    browser.setHtml(QString::fromStdString(html));
    browser.verticalScrollBar()->setValue(scrolled);
}

} // namespace mpilens
