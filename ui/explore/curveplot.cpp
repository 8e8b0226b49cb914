#include "ui/explore/curveplot.h"

#include "ui/parts/plaintext.h"

#include <QMenu>

namespace mpilens
{
namespace
{

std::vector<Bytes> breaksOf(const PlottedSeries& shown)
{
    return transformed(shown.fits.front().breaks, &Break::above);
}

Bytes sizeAtOrAbove(double x)
{
    return static_cast<Bytes>(std::ceil(std::clamp(x, 0.0, 0x1p53)));
}

} // namespace

CurvePlot::CurvePlot(Store& store) : m_store(store)
{
    setObjectName("plot");
    setAccessibleDescription(
        "Drag or scroll to zoom, and double-click to reset the zoom. Shift-click a point to read differences from it.");
    connect(&store, &Store::presented, this, [this] { setFigure(m_store.presentation().figure); });
    connect(this, &FigureView::pointClicked, this, [this](const Pick& pick) {
        if (pick.owner >= std::ssize(m_store.presentation().shown) || figure().x.quantity != Quantity::Size)
            return;
        const SeriesKey key = subjectOf(pick)->key;
        m_store.edit([&](Workspace& workspace) { workspace.current = key; });
        emit sizeChosen(sizeAtOrAbove(pick.point.x));
    });
    connect(this, &FigureView::guideMoved, this, [this](std::size_t guide, double x) {
        const auto& current = m_store.presentation().current;
        auto breaks = current ? breaksOf(*current) : std::vector<Bytes>();
        if (guide >= breaks.size())
            return;
        breaks[guide] = sizeAtOrAbove(x);
        std::ranges::sort(breaks);
        editFit(current->key, [&](FitOptions& fit) { fit.breaks = breaks; });
    });
    connect(this, &FigureView::menuWanted, this, [this](const Pick& pick, QPoint position) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        if (const PlottedSeries* subject = subjectOf(pick); subject != nullptr && figure().x.quantity == Quantity::Size)
            addFitActions(*menu, pick, *subject);
        menu->addSeparator();
        menu->addAction("Reset &Zoom", this, [this] { setZoom({}); })->setEnabled(zoom().x.has_value());
        menu->addActions(actions());
        menu->popup(position);
    });
}

const PlottedSeries* CurvePlot::subjectOf(const Pick& pick) const
{
    const Presentation& presentation = m_store.presentation();
    if (!pick.guide && pick.owner >= 0 && pick.owner < std::ssize(presentation.shown))
        return &presentation.shown[pick.owner];
    return presentation.current ? &*presentation.current : nullptr;
}

void CurvePlot::editFit(const SeriesKey& key, const std::function<void(FitOptions&)>& change)
{
    m_store.edit([&](Workspace& workspace) {
        if (SeriesState* state = workspace.stateOf(key)) {
            change(state->fit);
            workspace.current = key;
        }
    });
}

void CurvePlot::addFitActions(QMenu& menu, const Pick& pick, const PlottedSeries& subject)
{
    const auto add = [&](const QString& name, const std::function<void(FitOptions&)>& change) {
        return menu.addAction(name, this, [this, key = subject.key, change] { editFit(key, change); });
    };
    const FitOptions options = m_store.presentation().workspace.find(subject.key.entry)->series[subject.key.series].fit;
    auto breaks = breaksOf(subject);
    if (pick.guide)
        breaks.erase(breaks.begin() + std::ptrdiff_t(*pick.guide));
    else
        breaks.insert(std::ranges::upper_bound(breaks, sizeAtOrAbove(pick.x)), sizeAtOrAbove(pick.x));
    add(pick.guide ? "Remove This &Break" : "Add a &Break Here", [breaks](FitOptions& fit) {
        fit.breaks = breaks;
    })->setEnabled(subject.fits.front().model == Model::Piecewise);

    const bool onPoint = pick.owner >= 0 && !pick.guide;
    const Bytes size = sizeAtOrAbove(onPoint ? pick.point.x : pick.x);
    const QString where = onPoint ? qt(formatBytes(size)) : "Here";
    add("Fit &from " + where, [size](FitOptions& fit) { fit.from = size; })->setEnabled(size < options.to);
    add("Fit &up to " + where, [size](FitOptions& fit) { fit.to = size; })->setEnabled(size > options.from);
    if (onPoint && options.excluded.contains(size))
        add("&Include " + where, [size](FitOptions& fit) { fit.excluded.erase(size); });
    else if (onPoint)
        add("E&xclude " + where, [size](FitOptions& fit) { fit.excluded.insert(size); });
    add("&Reset the Fit", [](FitOptions& fit) { fit = {}; })->setEnabled(options != FitOptions());
}

} // namespace mpilens
