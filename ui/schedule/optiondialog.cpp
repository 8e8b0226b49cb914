#include "ui/schedule/optiondialog.h"

#include "core/result/catalogue.h"
#include "ui/parts/notice.h"
#include "ui/parts/optionfield.h"
#include "ui/parts/plaintext.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPushButton>

namespace mpilens::schedule
{

OptionDialog::OptionDialog(QWidget* parent, const QString& verb, const std::vector<Option>& options, Settings& values,
                           Consider consider)
    : QDialog(parent), m_values(values), m_consider(std::move(consider)), m_text(plainLabel()), m_notice(new Notice)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(verb);
    auto* usual = new QGridLayout;
    auto* rest = new QWidget;
    auto* others = new QGridLayout(rest);
    others->setContentsMargins({});
    bool restIsSet = false;
    for (const Option& option : options) {
        const bool isUsual = option.name == "ranks" || option.name == "host" ||
                             std::ranges::count(launchOptions(), option.name, &Option::name) == 0;
        restIsSet |= !isUsual && values.has(option.name);
        QGridLayout* grid = isUsual ? usual : others;
        const int place = grid->count() / 2;
        OptionField* field = m_fields.emplace_back(new OptionField(option));
        field->setValues(values.list(option.name));
        grid->addWidget(plainLabel(field->caption()), place / 2, place % 2 * 2);
        grid->addWidget(field->widget(), place / 2, place % 2 * 2 + 1);
        connect(field, &OptionField::edited, this, &OptionDialog::reconsider);
        grid->setColumnStretch(place % 2 * 2 + 1, 1);
    }
    auto* more = new QCheckBox("More about where and how to launch");
    more->setChecked(restIsSet);
    connect(more, &QCheckBox::toggled, this, [this, rest](bool shown) {
        rest->setVisible(shown);
        layout()->activate();
        resize(width(), sizeHint().height());
    });
    m_text->setObjectName("offer");
    m_text->setWordWrap(true);
    m_text->setAlignment(Qt::AlignTop);
    m_text->setMinimumHeight(4 * fontMetrics().lineSpacing());
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_accept = buttons->addButton(verb, QDialogButtonBox::AcceptRole);
    m_accept->setObjectName("accept");
    m_accept->setProperty("role", "primary");
    m_accept->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &OptionDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* column = new QVBoxLayout(this);
    column->addLayout(usual);
    column->addWidget(more);
    column->addWidget(rest);
    more->setHidden(others->isEmpty());
    rest->setVisible(restIsSet);
    column->addSpacing(6);
    column->addWidget(m_text, 1);
    column->addWidget(m_notice);
    column->addWidget(buttons);
    setMinimumWidth(620);
    reconsider();
    open();
}

Settings OptionDialog::typed() const
{
    Settings settings;
    for (const OptionField* field : m_fields)
        if (auto values = field->values(); !values.empty())
            settings.values[field->option().name] = std::move(values);
    return settings;
}

void OptionDialog::reconsider()
{
    m_accept->setEnabled(false);
    const auto consider = [ask = m_consider, settings = typed()]() -> Offer {
        try {
            return ask(settings);
        } catch (const std::exception& error) {
            return {error.what()};
        }
    };
    m_considering.ask(consider, [this, edit = ++m_edits](Offer offer) {
        if (edit != m_edits)
            return;
        m_offer = std::move(offer);
        m_text->setText(m_offer.accept ? qt(m_offer.text) : QString());
        m_notice->say(sentence(m_offer.text));
        m_notice->setVisible(!m_offer.accept);
        m_accept->setEnabled(m_offer.accept != nullptr);
    });
}

void OptionDialog::accept()
{
    if (!m_accept->isEnabled())
        return;
    try {
        m_offer.accept();
        m_values = typed();
        QDialog::accept();
    } catch (const std::runtime_error& error) {
        m_notice->say(sentence(error.what()));
    }
}

} // namespace mpilens::schedule
