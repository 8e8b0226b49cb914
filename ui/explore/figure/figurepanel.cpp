#include "ui/explore/figure/figurepanel.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/view/explore/drawncurves.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/palette.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace mpilens
{
namespace
{

QFormLayout* newSettingsForm(QWidget* parent)
{
    auto* form = newLayout<QFormLayout>(parent, {});
    form->setHorizontalSpacing(8);
    form->setVerticalSpacing(4);
    return form;
}

QComboBox* newWordList(const QString& name, const std::vector<std::string>& words)
{
    auto* box = named(new QComboBox, name);
    for (const std::string& word : words)
        box->addItem(qt(word == "auto" ? "automatic" : replaced(word, "-", " ")));
    return box;
}

/// What the user is typing stays.
void showUnlessEdited(QLineEdit& field, const std::string& text)
{
    if (!field.isModified() && field.text() != qt(text))
        field.setText(qt(text));
}

/// Calls `take` at each key, so that saving or quitting loses nothing, and again when the field is left. `finished`
/// says which.
void onTyped(QLineEdit* field, const std::function<void(const std::string& text, bool finished)>& take)
{
    QObject::connect(field, &QLineEdit::textEdited, field,
                     [take](const QString& text) { take(text.trimmed().toStdString(), false); });
    QObject::connect(field, &QLineEdit::editingFinished, field, [field, take] {
        if (!field->isModified())
            return;
        field->setModified(false);
        take(field->text().trimmed().toStdString(), true);
    });
}

AxisSettings settingsOfAxis(const FigureSettings& settings, AxisRole role)
{
    return settings.axes.contains(nameOf(role)) ? settings.axes.at(nameOf(role)) : AxisSettings();
}

/// Null if the figure has none.
const Axis* axisWithRole(const Figure& figure, AxisRole role)
{
    const auto axes = axesOf(figure);
    const auto found = std::ranges::find(axes, role, &Axis::role);
    return found == axes.end() ? nullptr : *found;
}

} // namespace

FigurePanel::FigurePanel(Store& store) : m_store(store)
{
    setObjectName("figurePanel");
    setAccessibleName("Figure settings");
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(19 * fontMetrics().height());
    auto* content = new QWidget;
    auto* top = new QWidget;
    addLayoutRows(*newSettingsForm(top));
    auto* column = newColumn(content, {top}, {10, 8, 10, 8}, 10);
    for (const std::string& name : axisNames)
        column->addWidget(newAxisRows(axisNamed(name)));
    column->addWidget(newCurveRows());
    QPushButton* reset = newButton("resetFigure", "Reset the layout and the axes");
    connect(reset, &QPushButton::clicked, this,
            [this] { editSettings([](FigureSettings& all) { all = {.title = all.title, .page = all.page}; }); });
    column->addWidget(reset);
    column->addStretch();
    setWidget(content);
    connect(&store, &Store::presented, this, &FigurePanel::refreshAll);
}

void FigurePanel::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    refreshAll();
}

void FigurePanel::keepUpToDate(std::function<void(const Presentation&)> refresh)
{
    m_refreshers.push_back(std::move(refresh));
}

void FigurePanel::refreshAll()
{
    if (isVisible())
        for (const auto& refresh : m_refreshers)
            refresh(m_store.presentation());
}

void FigurePanel::editSettings(const std::function<void(FigureSettings&)>& change)
{
    m_store.edit([&](Workspace& workspace) {
        change(workspace.view.figure);
        std::erase_if(workspace.view.figure.axes, [](const auto& axis) { return axis.second == AxisSettings(); });
    });
}

void FigurePanel::addLayoutRows(QFormLayout& form)
{
    auto* title = named(new QLineEdit, "figureTitle");
    title->setPlaceholderText("none");
    QComboBox* legend = newWordList("legendPlace", legendPlaceNames);
    legend->setToolTip("The corners are inside the first panel.");
    form.addRow("Title", title);
    form.addRow("Legend", legend);
    addToggle(form, "sideBySide", "Panels side by side", &FigureSettings::sideBySide);
    addToggle(form, "lettered", "Letter the panels: (a), (b)", &FigureSettings::lettered);
    addToggle(form, "breakLines", "Lines at breaks and crossings", &FigureSettings::breakLines);
    addToggle(form, "figureNotes", "Notes above the panels", &FigureSettings::notes);

    onTyped(title,
            [this](const std::string& text, bool) { editSettings([&](FigureSettings& all) { all.title = text; }); });
    connect(legend, &QComboBox::activated, this, [this](int index) {
        editSettings([&](FigureSettings& all) { all.legend = static_cast<LegendPlace>(index); });
    });
    keepUpToDate([this, title, legend](const Presentation&) {
        showUnlessEdited(*title, m_store.workspace().view.figure.title);
        legend->setCurrentIndex(static_cast<int>(m_store.workspace().view.figure.legend));
    });
}

void FigurePanel::addToggle(QFormLayout& form, const char* name, const QString& caption, bool FigureSettings::* setting)
{
    auto* box = named(new QCheckBox(caption), name);
    form.addRow(box);
    connect(box, &QCheckBox::clicked, this, [this, setting](bool on) {
        editSettings([&](FigureSettings& all) {
            all.*setting = on;
            all.lettered = setting == &FigureSettings::sideBySide ? on : all.lettered;
        });
    });
    keepUpToDate(
        [this, box, setting](const Presentation&) { box->setChecked(m_store.workspace().view.figure.*setting); });
}

QWidget* FigurePanel::newAxisRows(AxisRole role)
{
    const QString name = qt(nameOf(role));
    auto* title = named(new QLineEdit, name + "Title", "Title of the " + name + " axis");
    auto* unit = named(new QComboBox, name + "Unit", "Unit of the " + name + " axis");
    unit->addItem("at each tick", QString());
    for (const std::string& symbol : unitsOf(role))
        unit->addItem(qt(symbol), qt(symbol));
    auto* from = named(new QLineEdit, name + "From", "Start of the " + name + " axis");
    auto* to = named(new QLineEdit, name + "To", "End of the " + name + " axis");
    QLabel* problem = named(wrappedLabel({}, "heading"), name + "Problem");
    auto* rows = new QWidget;
    QFormLayout* form = newSettingsForm(rows);
    form->addRow(plainLabel(sentence(nameOf(role) + " axis"), "heading"));
    form->addRow("Title", title);
    form->addRow("Unit", unit);
    form->setRowVisible(unit, unit->count() > 1);
    form->addRow("Range", newRow(nullptr, {from, plainLabel("to"), to}, {}, 4));
    form->addRow(problem);

    const auto editAxis = [this, role](const std::function<void(AxisSettings&)>& change) {
        editSettings([&](FigureSettings& all) { change(all.axes[nameOf(role)]); });
    };
    const auto say = [form, problem](const std::string& message) {
        problem->setText(sentence(message));
        form->setRowVisible(problem, !message.empty());
    };
    onTyped(title, [=](const std::string& text, bool) { editAxis([&](AxisSettings& axis) { axis.title = text; }); });
    connect(unit, &QComboBox::activated, this,
            [=] { editAxis([&](AxisSettings& axis) { axis.unit = unit->currentData().toString().toStdString(); }); });
    for (const auto& [field, end] : {std::pair{from, &AxisSettings::from}, {to, &AxisSettings::to}}) {
        field->setPlaceholderText("automatic");
        onTyped(field, [=, this, typedIn = field, typedEnd = end](const std::string& text, bool finished) {
            const std::string refusal = problemOf([&] {
                const auto value = rangeEndFrom(role, text, settingsOfAxis(m_store.workspace().view.figure, role).unit);
                editAxis([&](AxisSettings& axis) { axis.*typedEnd = value; });
                emit rangeTyped();
            });
            typedIn->setModified(!finished || !refusal.empty());
            if (finished || refusal.empty())
                say(refusal);
        });
    }
    keepUpToDate([=, this](const Presentation& presentation) {
        const Axis* axis = axisWithRole(presentation.figure, role);
        rows->setVisible(axis != nullptr);
        if (axis == nullptr)
            return;
        const AxisSettings settings = settingsOfAxis(m_store.workspace().view.figure, role);
        title->setPlaceholderText(settings.title.empty() ? qt(axis->title) : "");
        showUnlessEdited(*title, settings.title);
        unit->setCurrentIndex(unit->findData(qt(settings.unit)));
        showUnlessEdited(*from, rangeEndText(role, settings.from, settings.unit));
        showUnlessEdited(*to, rangeEndText(role, settings.to, settings.unit));
        if (!from->isModified() && !to->isModified())
            say(whyNotRange(role, settings, axis->logarithmic));
    });
    return rows;
}

QWidget* FigurePanel::newCurveRows()
{
    auto* curve = named(new QComboBox, "figureCurve", "Curve");
    curve->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* name = named(new QLineEdit, "curveName");
    QComboBox* marker = newWordList("curveMarker", markerNames);
    QComboBox* line = newWordList("curveLine", lineStyleNames);
    QPushButton* colour = newButton("curveColour", "Choose…");
    QPushButton* usual = newButton("usualColour", "Automatic");
    auto* rows = new QWidget;
    QFormLayout* form = newSettingsForm(rows);
    form->addRow(plainLabel("Curve", "heading"));
    form->addRow(curve);
    form->addRow("Name", name);
    form->addRow("Marker", marker);
    form->addRow("Line", line);
    form->addRow("Colour", newRow(nullptr, {colour, usual}, {}, 4));

    // The list is that of the presentation, which may be a little older than the workspace.
    const auto curves = std::make_shared<std::vector<DrawnCurve>>();
    const auto editCurve = [=, this](const std::function<void(Workspace&, const DrawnCurve&)>& change) {
        if (curve->currentIndex() >= 0)
            m_store.edit(
                [&](Workspace& workspace) { change(workspace, DrawnCurve(curves->at(curve->currentIndex()))); });
    };
    const auto editStyle = [=](const std::function<void(SeriesStyle&)>& change) {
        editCurve([&](Workspace& workspace, const DrawnCurve& drawn) { restyle(workspace, drawn, change); });
    };
    connect(curve, &QComboBox::activated, this, [=] {
        editCurve([](Workspace& workspace, const DrawnCurve& drawn) { workspace.current = drawn.keys.front(); });
    });
    onTyped(name, [=](const std::string& text, bool) {
        if (!text.empty())
            editCurve([&](Workspace& workspace, const DrawnCurve& drawn) { rename(workspace, drawn, text); });
    });
    connect(marker, &QComboBox::activated, this,
            [=](int index) { editStyle([&](SeriesStyle& style) { style.marker = static_cast<Marker>(index); }); });
    connect(line, &QComboBox::activated, this,
            [=](int index) { editStyle([&](SeriesStyle& style) { style.line = static_cast<LineStyle>(index); }); });
    connect(usual, &QPushButton::clicked, this, [=] { editStyle([](SeriesStyle& style) { style.colour.clear(); }); });
    connect(colour, &QPushButton::clicked, this, [=, this] {
        const QColor first = Palette::of(palette()).colourOf(curves->at(curve->currentIndex()).style);
        if (const QColor chosen = QColorDialog::getColor(first, this); chosen.isValid())
            editStyle([&](SeriesStyle& style) { style.colour = chosen.name().toStdString(); });
    });
    keepUpToDate([=, this](const Presentation& presentation) {
        *curves = drawnCurves(presentation);
        rows->setVisible(!curves->empty());
        curve->clear();
        for (const DrawnCurve& drawn : *curves) {
            curve->addItem(iconOf(drawn.style, Palette::of(palette())), qt(drawn.name));
            if (presentation.workspace.current && std::ranges::count(drawn.keys, *presentation.workspace.current) > 0)
                curve->setCurrentIndex(curve->count() - 1);
        }
        if (curves->empty())
            return;
        const DrawnCurve& drawn = curves->at(curve->currentIndex());
        showUnlessEdited(*name, drawn.name);
        marker->setCurrentIndex(static_cast<int>(drawn.style.marker));
        line->setCurrentIndex(static_cast<int>(drawn.style.line));
        usual->setEnabled(!drawn.style.colour.empty());
    });
    return rows;
}

} // namespace mpilens
