#include "ui/parts/html.h"

#include "ui/parts/glossary.h"
#include "ui/parts/plaintext.h"

#include <QScrollBar>
#include <QTextBrowser>

namespace mpilens
{

QString htmlText(const std::string& text)
{
    return qt(text).toHtmlEscaped();
}

QString htmlTable(const TextTable& table, std::size_t leftColumns)
{
    if (table.empty())
        return {};
    QString html = "<table cellspacing='0'>";
    for (const auto& row : table) {
        const QString tag = &row == table.data() ? "th" : "td";
        html += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column) {
            // Terms stand in the headings, and in the rows of a list of parameters. Grid's L is not LogGP's.
            const bool isTerm = (&row == table.data() && (column > 0 || row[column] != "L")) ||
                                (column < table[0].size() && table[0][column] == "parameter");
            const QString tip = isTerm ? definitionOf(row[column]).toHtmlEscaped() : QString();
            const QString indent(
                static_cast<qsizetype>(std::min(row[column].find_first_not_of(' '), row[column].size())) * 2,
                QChar::Nbsp);
            html += QString("<%1 align='%2'%3>%4</%1>")
                        .arg(tag, column < leftColumns ? "left" : "right",
                             tip.isEmpty() ? tip : " title=\"" + tip + '"', indent + htmlText(row[column]).trimmed());
        }
        html += "</tr>";
    }
    return html + "</table>";
}

QString htmlLines(const std::vector<std::string>& lines)
{
    QString html;
    for (const auto& line : lines)
        html += "<p>" + sentence(line).toHtmlEscaped() + "</p>";
    return html;
}

void showHtml(QTextBrowser& browser, const QString& html, bool wrapsCells)
{
    const int scrolled = browser.verticalScrollBar()->value();
    browser.document()->setDefaultStyleSheet(
        QString("th, .muted { color: %1; font-weight: normal; } td, th { padding: 1px 14px 1px 0; white-space: %2; }"
                "p { margin: 3px 0; }")
            .arg(browser.palette().color(QPalette::PlaceholderText).name(), wrapsCells ? "normal" : "nowrap"));
    browser.document()->setDocumentMargin(8);
    browser.setHtml(html);
    browser.verticalScrollBar()->setValue(scrolled);
}

} // namespace mpilens
