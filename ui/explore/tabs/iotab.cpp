#include "ui/explore/tabs/iotab.h"

#include "core/view/explore/applicationfigures.h"
#include "core/view/text/curvetables.h"
#include "core/view/text/html.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QTextBrowser>

namespace mpilens
{

IoTab::IoTab(QWidget* parent) : QSplitter(parent), m_plot(new FigureView), m_tables(new QTextBrowser)
{
    nameWidget(m_plot, "ioRates", "Mean rate against L");
    nameWidget(m_tables, "ioTables", "Rates and robustness");
    m_tables->setFrameShape(NoFrame);
    addWidget(m_plot);
    addWidget(m_tables);
    setHandleWidth(1);
    setSizes({330, 670});
}

void IoTab::display(const Presentation& presentation)
{
    if (!presentation.current)
        return;
    const auto summaries = summariseIo(presentation.current->analysed->run);
    m_plot->setFigure(ioFigure(summaries, *presentation.workspace.find(presentation.current->key.entry)));
    showHtml(*m_tables,
             htmlTable(ioRateTable(summaries)) + "<p></p>" + htmlTable(ioRobustnessTable(summaries)) +
                 "<p class='muted'>Robustness is 1 − standard deviation / mean, in percent. 1 MB is 10⁶ bytes; "
                 "Grid's own tables use 2²⁰.</p>");
}

} // namespace mpilens
