#include "ui/schedule/optiondialog.h"

#include "core/plan/catalogue.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/parts/notice.h"
#include "ui/parts/optionfield.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QGridLayout>

namespace mpilens::schedule
{
namespace
{

/// The other launch options are folded away.
bool isUsualOption(const Option& option)
{
    return option.name == "ranks" || option.name == "host" ||
           std::ranges::count(launchOptions(), option.name, &Option::name) == 0;
}

} // namespace

OptionDialog::OptionDialog(QWidget* parent, const QString& verb, const std::vector<Option>& options, Settings& values,
                           Consider consider)
    : QDialog(parent), m_values(values), m_consider(std::move(consider)), m_text(named(wrappedLabel(), "offer")),
      m_notice(new Notice)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(verb);
    // One grid holds both groups of fields, so that their columns line up.
    auto* grid = new QGridLayout;
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(3, 1);
    const auto addFields = [&](bool usual, int firstRow) {
        QWidgetList widgets;
        for (const Option& option : options) {
            if (isUsualOption(option) != usual)
                continue;
            const auto place = static_cast<int>(widgets.size());
            widgets << newField(option);
            for (const int cell : {place, place + 1})
                grid->addWidget(widgets[cell], firstRow + cell / 4, cell % 4);
        }
        return widgets;
    };
    addFields(true, 0);
    auto* more = new QCheckBox("More launch options");
    grid->addWidget(more, grid->rowCount(), 0, 1, 4);
    const QWidgetList rest = addFields(false, grid->rowCount());
    more->setChecked(std::ranges::any_of(
        options, [&](const Option& option) { return !isUsualOption(option) && values.has(option.name); }));
    const auto showRest = [rest](bool shown) {
        for (QWidget* widget : rest)
            widget->setVisible(shown);
    };
    connect(more, &QCheckBox::toggled, this, [this, showRest](bool shown) {
        showRest(shown);
        layout()->activate();
        resize(width(), sizeHint().height());
    });
    m_text->setAlignment(Qt::AlignTop);
    m_text->setMinimumHeight(4 * fontMetrics().lineSpacing());
    auto* buttons = newButtonBox(this, QDialogButtonBox::Cancel);
    m_accept = named(buttons->addButton(verb, QDialogButtonBox::AcceptRole), "accept");
    m_accept->setProperty("role", "primary");
    m_accept->setDefault(true);

    newColumn(this, {grid, {m_text, 1}, m_notice, buttons})->insertSpacing(1, 6);
    more->setHidden(rest.isEmpty());
    showRest(more->isChecked());
    setMinimumWidth(620);
    reconsider();
    open();
}

QWidgetList OptionDialog::newField(const Option& option)
{
    if (option.name == "host") {
        m_where = named(new HostComboBox, "host", "Where");
        m_where->setHost(m_values.text("host"));
        connect(m_where, &HostComboBox::edited, this, &OptionDialog::reconsider);
        return {plainLabel("Where"), m_where};
    }
    OptionField* field = m_fields.emplace_back(new OptionField(option));
    field->setValues(m_values.list(option.name));
    connect(field, &OptionField::edited, this, &OptionDialog::reconsider);
    return {plainLabel(field->caption()), field->widget()};
}

Settings OptionDialog::typed() const
{
    Settings settings;
    if (m_where != nullptr && !m_where->host().empty())
        settings.set("host", m_where->host());
    for (const OptionField* field : m_fields)
        if (auto values = field->values(); !values.empty())
            settings.values[field->option().name] = std::move(values);
    return settings;
}

void OptionDialog::reconsider()
{
    m_accept->setEnabled(false);
    const auto show = [this, edit = ++m_edits](Offer offer) {
        if (edit != m_edits)
            return;
        m_offer = std::move(offer);
        m_text->setText(m_offer.accept ? qt(m_offer.text) : QString());
        m_notice->say(m_offer.accept ? QString() : sentence(m_offer.text));
        m_accept->setEnabled(m_offer.accept != nullptr);
    };
    m_previewJob.ask([consider = m_consider, settings = typed()] { return consider(settings); }, show,
                     [show](const std::string& problem) { show({problem}); });
}

void OptionDialog::accept()
{
    if (!m_accept->isEnabled() || !m_notice->attempt(m_offer.accept))
        return;
    m_values = typed();
    QDialog::accept();
}

} // namespace mpilens::schedule
