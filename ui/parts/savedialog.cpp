#include "ui/parts/savedialog.h"

#include "core/base/error.h"
#include "core/formats/outputcheck.h"
#include "ui/parts/plaintext.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>

namespace mpilens
{
namespace
{

std::vector<std::string> filesOpenBehind(const QWidget* widget)
{
    for (; widget != nullptr; widget = widget->parentWidget())
        if (const auto* window = dynamic_cast<const OpenFiles*>(widget))
            return window->openFiles();
    return {};
}

} // namespace

std::string askWhereToSave(QWidget* parent, const QString& title, const QString& filters, const QString& suggestion,
                           QString* chosenFilter)
{
    QFileDialog dialog(parent, title, suggestion, filters);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    const auto useSuffix = [&](const QString& filter) {
        dialog.setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(filter).captured(1));
    };
    useSuffix(filters);
    QObject::connect(&dialog, &QFileDialog::filterSelected, useSuffix);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    if (chosenFilter != nullptr)
        *chosenFilter = dialog.selectedNameFilter();
    std::string path = dialog.selectedFiles().first().toStdString();
    auto inputs = filesOpenBehind(parent);
    std::erase(inputs, suggestion.toStdString());
    try {
        requireOutputIsNoInput(path, inputs);
        return path;
    } catch (const InputError&) {
        auto* box = new QMessageBox(QMessageBox::Warning, title,
                                    qt(path) + " is open in this window, and saving would replace it.\n\nNothing was "
                                               "saved. Choose another name.",
                                    QMessageBox::Ok, parent);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
        return {};
    }
}

} // namespace mpilens
