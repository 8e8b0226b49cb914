#include "ui/explore/launch/abdialog.h"

#include "ui/parts/plaintext.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace mpilens
{

AbDialog::AbDialog(Plan common, double leastEffect, QWidget* parent)
    : QDialog(parent), m_common(std::move(common)), m_leastEffect(leastEffect), m_base(new QLineEdit),
      m_new(new QLineEdit), m_budget(new QSpinBox)
{
    setWindowTitle("A/B Run");
    const bool fixedCount = m_common.userOptions.has("launches");
    const std::string until = fixedCount
                                  ? fmt::format("The form asks for {} pairs.", m_common.userOptions.text("launches"))
                                  : fmt::format("Pairs are added until a difference of {:g}% is shown or ruled "
                                                "out, or the time limit is reached.",
                                                100 * leastEffect);
    auto* explanation = plainLabel(qt("The two configurations are launched in pairs, and take turns. " + until));
    auto* command = plainLabel(qt(commandOf(m_common)), "muted");
    for (QLabel* label : {explanation, command})
        label->setWordWrap(true);
    m_base->setPlaceholderText("no further options");
    m_new->setObjectName("new");
    m_new->setPlaceholderText("for example: --mca btl=self,tcp");
    m_new->setMinimumWidth(320);
    m_budget->setObjectName("totalBudget");
    m_budget->setRange(0, 604800);
    m_budget->setSingleStep(30);
    m_budget->setSuffix(" s");
    m_budget->setSpecialValueText(qt(fmt::format("Automatic (about {:g} s)", abBudgetSeconds)));

    auto* form = new QFormLayout(this);
    form->addRow(explanation);
    form->addRow("Both start from", command);
    form->addRow("&Baseline adds", m_base);
    form->addRow("&Other adds", m_new);
    form->addRow("&Time limit", m_budget);
    form->setRowVisible(m_budget, !fixedCount);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Run");
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

AbRequest AbDialog::request() const
{
    return {.common = m_common,
            .baseFlags = m_base->text().toStdString(),
            .newFlags = m_new->text().toStdString(),
            .compare = {m_leastEffect},
            .budgetSeconds = m_budget->value() > 0 ? std::optional<double>(m_budget->value()) : std::nullopt};
}

} // namespace mpilens
