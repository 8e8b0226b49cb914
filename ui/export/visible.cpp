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

void appendTables(const QTextDocument& document, std::vector<TextTable>& tables)
{
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        const auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr)
            continue;
        TextTable& rows = tables.emplace_back(table->rows());
        for (int row = 0; row < table->rows(); ++row)
            for (int column = 0; column < table->columns(); ++column)
                rows[row].push_back(
                    table->cellAt(row, column).firstCursorPosition().block().text().simplified().toStdString());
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
    if (plot == nullptr || plot != page.focusWidget())
        for (const QWidget* widget : inSight<QWidget>(page))
            if (const auto* picture = dynamic_cast<const ExportablePicture*>(widget))
                return picture->drawing();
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
            copyTables({view->table()});
            return true;
        }
    }
    std::vector<TextTable> tables;
    for (const QTextBrowser* browser : inSight<QTextBrowser>(page))
        appendTables(*browser->document(), tables);
    if (!tables.empty())
        copyTables(tables);
    return !tables.empty();
}

} // namespace mpilens
