#include "ui/explore/tabs/tabs.h"

#include "core/view/explore/applicationfigures.h"
#include "ui/explore/tabs/ownership.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

namespace mpilens
{

DetailTab kernelsTab(const Store& store)
{
    QListWidget* list = newSizeList();
    list->setToolTip("One rank's share of the tensor");
    auto* boxes = named(new FigureView, "boxes", "Box plot of each kernel");
    auto* ownership = new Ownership;
    auto* tab = new QWidget;
    newRow(tab, {list, {boxes, 1}, ownership}, {}, 0);

    const auto chosen = std::make_shared<std::optional<Bytes>>(); // Until the user chooses, the largest.
    const auto currentSize = [list] { return list->currentItem()->data(Qt::UserRole).toLongLong(); };
    const auto draw = [=](const Entry& entry) {
        boxes->setFigure(list->currentRow() < 0 ? Figure()
                                                : boxFigure(kernelsAt(entry.analysed->curves, currentSize()), entry));
    };
    QObject::connect(list, &QListWidget::currentRowChanged, tab, [=, &store](int row) {
        *chosen = row >= 0 ? std::optional<Bytes>(currentSize()) : std::nullopt;
        if (const Entry* entry = store.presentation().workspace.currentEntry())
            draw(*entry);
    });
    const auto display = [=](const Presentation& presentation) {
        if (!presentation.current)
            return;
        const Entry& entry = *presentation.workspace.currentEntry();
        ownership->setPlan(planBehind(*presentation.current));
        const QSignalBlocker quiet(list);
        list->clear();
        for (const Bytes bytes : kernelSizes(entry.analysed->curves)) {
            auto* item = new QListWidgetItem(qt(formatRoughBytes(static_cast<double>(bytes))), list);
            item->setData(Qt::UserRole, qlonglong{bytes});
            if (!*chosen || bytes <= *chosen || list->count() == 1)
                list->setCurrentItem(item);
        }
        draw(entry);
    };
    return {tab, display};
}

} // namespace mpilens
