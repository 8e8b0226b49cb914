#include "ui/explore/launch/abdialog.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

#include <fmt/format.h>

namespace mpilens
{

std::optional<AbRequest> askForAbRun(const Plan& common, double leastEffect, QWidget* parent)
{
    QDialog dialog(parent);
    auto* base = new QLineEdit;
    auto* other = named(new QLineEdit, "new");
    auto* budget = named(new QSpinBox, "totalBudget");
    dialog.setWindowTitle("A/B Run");
    const bool fixedCount = common.userOptions.has("launches");
    const std::string until = fixedCount
                                  ? fmt::format("The form asks for {} pairs.", common.userOptions.text("launches"))
                                  : fmt::format("Pairs are added until a difference of {:g}% is shown or ruled "
                                                "out, or the time limit is reached.",
                                                100 * leastEffect);
    base->setPlaceholderText("no further options");
    other->setPlaceholderText("for example: --mca btl=self,tcp");
    other->setMinimumWidth(320);
    budget->setRange(0, 604800);
    budget->setSingleStep(30);
    budget->setSuffix(" s");
    budget->setSpecialValueText(qt(fmt::format("Automatic (about {:g} s)", abBudgetSeconds)));

    auto* form = new QFormLayout(&dialog);
    form->addRow(wrappedLabel(qt("The two configurations are launched in pairs, and take turns. " + until)));
    form->addRow("Common options", wrappedLabel(qt(commandOf(common)), "muted"));
    form->addRow("&Baseline options", base);
    form->addRow("&New options", other);
    form->addRow("&Time limit", budget);
    form->setRowVisible(budget, !fixedCount);
    auto* buttons = newButtonBox(&dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Run");
    form->addRow(buttons);
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    return AbRequest{.common = common,
                     .baseFlags = base->text().toStdString(),
                     .newFlags = other->text().toStdString(),
                     .compare = {leastEffect},
                     .budgetSeconds = budget->value() > 0 ? std::optional<double>(budget->value()) : std::nullopt};
}

} // namespace mpilens
