#include "ui/parts/richtext.h"

#include <QScrollBar>

namespace mpilens
{

QTextBrowser* newBrowser(const QString& accessibleName)
{
    auto* browser = new QTextBrowser;
    browser->setAccessibleName(accessibleName);
    browser->setFrameShape(QFrame::NoFrame);
    return browser;
}

void showHtml(QTextBrowser& browser, const std::string& html, bool wrapsCells)
{
    const int scrolled = browser.verticalScrollBar()->value();
    browser.document()->setDefaultStyleSheet(
        QString("th, .muted { color: %1; font-weight: normal; } td, th { padding: 1px 14px 1px 0; white-space: %2; }"
                "p { margin: 3px 0; }")
            .arg(browser.palette().color(QPalette::PlaceholderText).name(), wrapsCells ? "normal" : "nowrap"));
    browser.document()->setDocumentMargin(8);
    browser.setHtml(QString::fromStdString(html));
    browser.verticalScrollBar()->setValue(scrolled);
}

} // namespace mpilens
