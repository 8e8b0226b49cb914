#include "ui/explore/tabs/fittab.h"

#include "ui/parts/html.h"
#include "ui/parts/plaintext.h"

namespace mpilens
{
namespace
{

QString fitHtml(const Curve& curve, const Fit& fit)
{
    QString html = "<p class='muted'>" + sentence(describe(fit)).toHtmlEscaped() + "</p>";
    if (!fit.ok())
        return html;
    std::vector<std::string> lines;
    lines.reserve(fit.warnings.size());
    for (const auto& warning : fit.warnings)
        lines.push_back("Warning: " + warning);
    html += htmlLines(lines);

    TextTable figures = {{"parameter", "value", "95% interval"}};
    for (const FigureRow& row : fitRows(fit))
        figures.push_back({row.label, row.value, row.interval});
    const auto logGp = deriveLogGp(curve, fit);
    html += htmlTable(logGpTable(logGp)) + htmlLines(logGp.empty() ? std::vector<std::string>() : logGpNotes(logGp));
    html += fit.pieces.size() > 1 ? htmlTable(pieceTable(fit)) + "<p></p>" : QString();
    lines.clear();
    for (const Break& gap : fit.breaks)
        lines.push_back("Break " + describe(gap));
    return html + htmlTable(figures, 3) + htmlLines(lines);
}

} // namespace

FitTab::FitTab(QWidget* parent) : QTextBrowser(parent)
{
    setFrameShape(NoFrame);
    setOpenLinks(false);
    setAccessibleName("Fit");
}

void FitTab::display(const Presentation& presentation)
{
    QString html;
    if (const auto& current = presentation.current) {
        for (const Fit& fit : current->fits)
            html += (html.isEmpty() ? "" : "<hr>") + fitHtml(current->curve(), fit);
        if (presentation.pingpong)
            html += htmlTable(
                textbookTable(current->curve(), *presentation.pingpong, presentation.workspace.view.statistic));
        html += "<p class='muted'>Drag a break on the plot to move it. Right-click the plot to add or remove one, to "
                "limit the range, or to leave a point out.</p>";
    }
    showHtml(*this, html);
}

} // namespace mpilens
