#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/applicationfigures.h"
#include "core/view/text/curvetables.h"
#include "core/view/text/html.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

namespace mpilens
{

DetailTab ioTab()
{
    auto* plot = named(new FigureView, "ioRates", "Mean rate against L");
    auto* tables = named(newBrowser("Rates and robustness"), "ioTables");
    const auto display = [=](const Presentation& presentation) {
        if (!presentation.current)
            return;
        const auto summaries = summariseIo(presentation.current->analysed->run);
        plot->setFigure(ioFigure(summaries, *presentation.workspace.find(presentation.current->key.entry)));
        showHtml(*tables,
                 htmlTable(ioRateTable(summaries)) + "<p></p>" + htmlTable(ioRobustnessTable(summaries)) +
                     "<p class='muted'>Robustness is 1 − standard deviation / mean, in percent. 1 MB is 10⁶ bytes; "
                     "Grid's own tables use 2²⁰.</p>");
    };
    return {addPanes(new QSplitter, {plot, tables}, {330, 670}), display};
}

} // namespace mpilens
