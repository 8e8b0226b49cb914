#include "ui/explore/launch/runform.h"

#include "core/base/text.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/parts/optionfield.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>
#include <QWheelEvent>

#include <set>

namespace mpilens
{
namespace
{

bool isBasicOption(const Option& option)
{
    static const std::set<std::string> names = {"nodes",     "ranks",  "sizes",    "mode",   "algorithm",
                                                "directory", "preset", "caching",  "counts", "start",
                                                "arrival",   "delay",  "operation"};
    return names.contains(option.name);
}

/// Scrolling the form must not change the combo boxes that pass under the pointer.
class WheelGuard : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() != QEvent::Wheel)
            return false;
        event->ignore();
        return true;
    }
};

} // namespace

RunForm::RunForm()
    : m_where(new HostComboBox), m_benchmark(named(new QComboBox, "benchmark")), m_more(named(new QToolButton, "more"))
{
    setWidget(new QWidget);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setMinimumWidth(fontMetrics().horizontalAdvance("Benchmark") * 3 + 20);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_form = newLayout<QFormLayout>(widget(), {0, 0, 2, 0});
    m_form->setVerticalSpacing(5);

    m_where->installEventFilter(new WheelGuard(this));
    m_form->addRow("Where", m_where);
    connect(m_where, &HostComboBox::edited, this, &RunForm::showRows);
    m_benchmark->setMaxVisibleItems(30);
    m_benchmark->installEventFilter(new WheelGuard(this));
    for (const Benchmark& benchmark : benchmarks()) {
        m_benchmark->addItem(qt(benchmark.name));
        m_benchmark->setItemData(m_benchmark->count() - 1, plainTip(qt(benchmark.summary)), Qt::ToolTipRole);
    }
    m_form->addRow("Benchmark", m_benchmark);
    m_more->setText("More options");
    m_more->setCheckable(true);
    m_more->setAutoRaise(true);
    m_more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_form->addRow(m_more);

    connect(m_more, &QToolButton::toggled, this, [this] {
        showRows();
        emit expanded();
    });
    connect(m_benchmark, &QComboBox::activated, this, [this] {
        // Where and how it is launched carries over to another benchmark; what is measured does not.
        rebuild(restrictedTo(launchOptions(), plan().userOptions));
    });
    rebuild({});
}

Plan RunForm::plan() const
{
    Plan plan{m_benchmark->currentText().toStdString()};
    for (const OptionField* field : m_fields)
        if (auto values = field->values(); !values.empty() && field->widget()->isEnabled())
            plan.userOptions.values[field->option().name] = std::move(values);
    if (!m_where->host().empty())
        plan.userOptions.set("host", m_where->host());
    return plan;
}

void RunForm::setPlan(const Plan& plan)
{
    m_benchmark->setCurrentText(qt(plan.benchmark));
    m_where->setHost(plan.userOptions.text("host"));
    rebuild(plan.userOptions);
}

bool RunForm::showsAllOptions() const
{
    return m_more->isChecked();
}

QSize RunForm::sizeHint() const
{
    return widget()->sizeHint();
}

void RunForm::rebuild(const Settings& values)
{
    for (const OptionField* field : std::exchange(m_fields, {}))
        m_form->removeRow(field->widget());
    for (QWidget* heading : std::exchange(m_headings, {}))
        m_form->removeRow(heading);

    const Benchmark& benchmark = benchmarks()[m_benchmark->currentIndex()];
    m_benchmark->setToolTip(plainTip(qt(benchmark.summary + ".\nTime: " + benchmark.time)));
    int basicRow = 2;
    for (const auto& [title, options] : {std::pair{"Launching", launchOptions()},
                                         {"What is measured", benchmark.options},
                                         {"Sampling", samplingOptions(benchmark)}}) {
        m_form->addRow(m_headings.emplace_back(plainLabel(title, "heading")));
        for (const Option& option : options) {
            if (option.name == "host")
                continue;
            OptionField* field = m_fields.emplace_back(new OptionField(option));
            field->setValues(values.list(option.name));
            field->widget()->installEventFilter(new WheelGuard(field));
            m_form->insertRow(isBasicOption(option) ? basicRow++ : -1, field->caption(), field->widget());
            connect(field, &OptionField::edited, this, &RunForm::showRows);
        }
    }
    widget()->findChild<QLineEdit*>("ranks")->setPlaceholderText(QString::number(benchmark.usualRanks()));
    QWidget* previous = m_where;
    for (int row = 1; row < m_form->rowCount(); ++row)
        if (QWidget* next = m_form->itemAt(row, QFormLayout::FieldRole)->widget(); next->focusPolicy() != Qt::NoFocus)
            setTabOrder(std::exchange(previous, next), next);
    showRows();
}

/// An option that is set stays visible, and one that currently has no effect is hidden.
void RunForm::showRows()
{
    Settings settings;
    for (const OptionField* field : m_fields) {
        const Option& option = field->option();
        const bool hasEffect = applies(option, settings);
        if (hasEffect)
            settings.values[option.name] = field->values().empty()
                                               ? std::vector{option.defaultValue}
                                               : split(lowerCase(joined(field->values(), ",")), ',');
        const bool basic = isBasicOption(option) && (option.name != "nodes" || !m_where->host().empty());
        field->widget()->setEnabled(hasEffect);
        m_form->setRowVisible(field->widget(), hasEffect && (m_more->isChecked() || basic || !field->values().empty() ||
                                                             field->widget()->hasFocus()));
    }
    for (QWidget* heading : m_headings)
        m_form->setRowVisible(heading, m_more->isChecked());
    m_more->setArrowType(m_more->isChecked() ? Qt::DownArrow : Qt::RightArrow);
    updateGeometry();
    emit edited();
}

} // namespace mpilens
