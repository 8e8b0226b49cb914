#include "ui/hosts/scriptdialog.h"

#include "core/formats/writefile.h"
#include "core/launch/backgroundtask.h"
#include "core/launch/slurm/batch.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"

#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QVBoxLayout>

namespace mpilens
{

ScriptDialog::ScriptDialog(const Plan& plan, QWidget* parent) : QDialog(parent)
{
    setWindowTitle("Batch Script");
    auto* notice = new Notice;
    auto* text = new QPlainTextEdit;
    text->setReadOnly(true);
    text->setAccessibleName("Batch script");
    text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    text->setPlaceholderText("Looking for the launcher and the engine…");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* save = buttons->addButton("&Save As…", QDialogButtonBox::ActionRole);
    save->setEnabled(false);
    auto* column = new QVBoxLayout(this);
    column->addWidget(notice);
    column->addWidget(text, 1);
    column->addWidget(buttons);
    resize(800, 460);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, [this, notice] {
        const std::string path = askWhereToSave(this, "Save Batch Script", "All files (*)", "mpilens.sbatch");
        try {
            if (!path.empty())
                writeFile(path, m_script);
        } catch (const std::runtime_error& error) {
            notice->say(sentence(error.what()));
        }
    });
    inBackground(
        this, [plan] { return batchScriptOf(plan); },
        [this, text, save](const std::string& script) {
            m_script = script;
            text->setPlainText(qt(script));
            save->setEnabled(true);
        },
        [notice, text](const std::string& problem) {
            text->setPlaceholderText({});
            notice->say(sentence(problem));
        });
}

} // namespace mpilens
