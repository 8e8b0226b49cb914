#include "ui/export/visible.h"

#include "ui/parts/texttableview.h"
#include "ui/plot/figureview.h"
#include "ui/plot/heatmap/heatmapdrawing.h"
#include "ui/plot/heatmap/heatmapview.h"

#include <QTextBrowser>
#include <QTextTable>

namespace mpilens
{
namespace
{

template <typename Widget>
QList<Widget*> inSight(const QWidget& page)
{
    auto widgets = page.findChildren<Widget*>();
    widgets.removeIf([&](const Widget* widget) { return !widget->isVisibleTo(&page); });
    return widgets;
}

void appendTables(const QTextDocument& document, TextTable& rows)
{
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        const auto* table = qobject_cast<QTextTable*>(frame);
        if (table != nullptr && !rows.empty())
            rows.emplace_back();
        for (int row = 0; table != nullptr && row < table->rows(); ++row) {
            rows.emplace_back();
            for (int column = 0; column < table->columns(); ++column)
                rows.back().push_back(table->cellAt(row, column).firstCursorPosition().block().text().toStdString());
        }
    }
}

} // namespace

FigureView* visiblePlot(const QWidget& page)
{
    auto plots = inSight<FigureView>(page);
    plots.removeIf([](const FigureView* plot) { return plot->figure().panels.empty(); });
    return plots.isEmpty() ? nullptr : std::ranges::max(plots, {}, [&](const FigureView* plot) {
        return std::pair(plot == page.focusWidget(), plot->width() * plot->height());
    });
}

TitledDrawing visibleDrawing(const QWidget& page)
{
    if (const HeatMapView* view = inSight<HeatMapView>(page).value(0); view != nullptr && view->map())
        return [map = view->map(), cells = view->cellsShown()](const std::string& title) {
            return drawingOf(map, title, cells);
        };
    const FigureView* plot = visiblePlot(page);
    if (plot == nullptr)
        return nullptr;
    return [figure = plot->figure(), zoom = plot->zoom()](const std::string& title) {
        Figure titled = figure;
        titled.title = title.empty() ? figure.title : title;
        return drawingOf(std::move(titled), zoom);
    };
}

bool copyVisibleTable(const QWidget& page)
{
    for (const TextTableView* view : inSight<TextTableView>(page)) {
        if (!view->table().empty()) {
            view->copy();
            return true;
        }
    }
    TextTable rows;
    for (const QTextBrowser* browser : inSight<QTextBrowser>(page))
        appendTables(*browser->document(), rows);
    if (!rows.empty())
        copyCells(rows);
    return !rows.empty();
}

} // namespace mpilens
