#include "ui/hosts/scriptdialog.h"

#include "core/formats/writefile.h"
#include "core/launch/backgroundtask.h"
#include "core/launch/slurm/batch.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>

namespace mpilens
{

void showBatchScript(const Plan& plan, QWidget* parent)
{
    std::string script;
    QDialog dialog(parent);
    dialog.setWindowTitle("Batch Script");
    auto* notice = new Notice;
    auto* text = new QPlainTextEdit;
    text->setReadOnly(true);
    text->setAccessibleName("Batch script");
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setPlaceholderText("Looking for the launcher and the engine…");
    auto* buttons = newButtonBox(&dialog, QDialogButtonBox::Close);
    QPushButton* save = buttons->addButton("&Save As…", QDialogButtonBox::ActionRole);
    save->setEnabled(false);
    newColumn(&dialog, {notice, {text, 1}, buttons});
    dialog.resize(800, 460);

    QObject::connect(save, &QPushButton::clicked, [&] {
        const std::string path = askWhereToSave(&dialog, "Save Batch Script", "All files (*)", "mpilens.sbatch");
        if (!path.empty())
            notice->attempt([&] { writeFile(path, script); });
    });
    const auto show = [&](const std::string& found) {
        script = found;
        text->setPlainText(qt(script));
        save->setEnabled(true);
    };
    inBackground(
        &dialog, [plan] { return batchScriptOf(plan, [](const std::string&, double) {}); }, show,
        [&](const std::string& problem) {
            text->setPlaceholderText({});
            notice->say(sentence(problem));
        });
    dialog.exec();
}

} // namespace mpilens
