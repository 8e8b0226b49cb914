#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/arrivalfigure.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

namespace mpilens
{

DetailTab arrivalsTab(const Store& store)
{
    QListWidget* list = newSizeList();
    auto* bars = named(new FigureView, "arrivals", "Each rank's arrival and exit");
    auto* tab = new QWidget;
    newRow(tab, {list, {bars, 1}}, {}, 0);

    const auto chosen = std::make_shared<Bytes>(0);
    const auto draw = [=, &store] {
        const auto& current = store.presentation().current;
        Figure figure;
        if (current && list->currentItem() != nullptr)
            figure = arrivalFigure({&*current, 1}, list->currentItem()->data(Qt::UserRole).toLongLong());
        figure.legend.clear();
        bars->setFigure(std::move(figure));
    };
    QObject::connect(list, &QListWidget::currentItemChanged, tab, [=](const QListWidgetItem* item) {
        *chosen = item != nullptr ? item->data(Qt::UserRole).toLongLong() : 0;
        bars->setZoom({});
        draw();
    });
    const auto display = [=](const Presentation& presentation) {
        if (!presentation.current)
            return;
        const QSignalBlocker quiet(list);
        list->clear();
        for (const Bytes bytes : sizesWithArrivals({&*presentation.current, 1})) {
            const bool sized = presentation.current->curve().series.hasSizes();
            auto* item = new QListWidgetItem(sized ? qt(formatBytes(bytes)) : "all", list);
            item->setData(Qt::UserRole, qlonglong{bytes});
            if (bytes <= *chosen || list->count() == 1)
                list->setCurrentItem(item);
        }
        draw();
    };
    return {tab, display};
}

} // namespace mpilens
