#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/resulttext.h"
#include "core/view/text/fittext.h"
#include "core/view/text/html.h"
#include "ui/parts/richtext.h"

namespace mpilens
{
namespace
{

std::string fitTabHtml(const Presentation& presentation)
{
    std::string html;
    if (const auto& current = presentation.current) {
        for (const Fit& fit : current->fits)
            html += (html.empty() ? "" : "<hr>") + fitHtml(current->curve(), fit);
        if (presentation.pingpong)
            html += "<p class='muted'>" + htmlText(presentation.textbookNote) + "</p>" +
                    htmlTable(textbookTable(current->curve(), presentation.pingpong->fit,
                                            presentation.workspace.view.statistic));
        html += "<p class='muted'>Drag a break on the plot to move it. Right-click the plot to add or remove one, to "
                "limit the range, or to leave a point out.</p>";
    } else if (presentation.workspace.currentDataSet() != nullptr) {
        html = "<p class='muted'>This run has no curve to fit.</p>";
    }
    return html;
}

} // namespace

DetailTab fitTab()
{
    QTextBrowser* browser = newBrowser("Fit");
    browser->setOpenLinks(false);
    return {browser, [browser](const Presentation& presentation) { showHtml(*browser, fitTabHtml(presentation)); }};
}

} // namespace mpilens
