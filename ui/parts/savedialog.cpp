#include "ui/parts/savedialog.h"

#include <QFileDialog>
#include <QRegularExpression>

namespace mpilens
{

std::string askWhereToSave(QWidget* parent, const QString& title, const QString& filters, const QString& suggestion)
{
    QFileDialog dialog(parent, title, suggestion, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto useSuffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
    };
    useSuffix(filters);
    QObject::connect(&dialog, &QFileDialog::filterSelected, useSuffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().first().toStdString() : "";
}

} // namespace mpilens
