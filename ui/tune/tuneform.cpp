#include "ui/tune/tuneform.h"

#include "core/base/text.h"
#include "core/launch/datapath.h"
#include "core/plan/tunables.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/parts/pathfield.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QCheckBox>
#include <QDateTime>
#include <QFormLayout>
#include <QLineEdit>

namespace mpilens
{
namespace
{

QLineEdit* newLine(const char* name, const QString& caption, const QString& placeholder, const QString& tip)
{
    auto* line = named(new QLineEdit, name, caption, tip);
    line->setPlaceholderText(placeholder);
    return line;
}

} // namespace

TuneForm::TuneForm()
    : m_collectives(
          newLine("tuneCollectives", "Collectives", "all",
                  plainTip(qt("Any of " + joined(tunables(), ", ", std::mem_fn(&Tunable::benchmark)) + '.')))),
      m_where(named(new HostComboBox, "tuneWhere")),
      m_ranks(newLine("tuneRanks", "Ranks", "one for each core or node",
                      "One rank count, or several separated by commas.")),
      m_sizes(newLine("tuneSizes", "Sizes", "8:1MiB", "A:B doubles from A to B.")),
      m_eagerLimit(named(new QCheckBox("Tune the eager limit"), "tuneEagerLimit", {},
                         "Without a collective, only the eager limit is tuned.")),
      m_safe(named(new QCheckBox("Safe for every program"), "tuneSafe", {},
                   "Leaves out algorithms such as the ring, which is wrong for an operation that does not commute.")),
      m_folder(new PathField("tuneFolder", "The folder for the settings", "a new folder", PathField::OneFolder)),
      m_further(newLine("tuneOptions", "Options", "such as --slurm --nodes 4",
                        "Any further options of 'mpilens tune', as on the command line."))
{
    m_collectives->setText("allreduce");
    proposeFolder();
    auto* form = newLayout<QFormLayout>(this, {});
    form->addRow("Collectives", m_collectives);
    form->addRow("Where", m_where);
    form->addRow("Ranks", m_ranks);
    form->addRow("Sizes", m_sizes);
    form->addRow("", m_eagerLimit);
    form->addRow("", m_safe);
    form->addRow("Folder", m_folder);
    form->addRow("Options", m_further);
    for (const QLineEdit* line : {m_collectives, m_ranks, m_sizes, m_further})
        connect(line, &QLineEdit::textChanged, this, &TuneForm::edited);
    for (const QCheckBox* box : {m_eagerLimit, m_safe})
        connect(box, &QCheckBox::toggled, this, &TuneForm::edited);
    connect(m_where, &HostComboBox::edited, this, &TuneForm::edited);
    connect(m_folder, &PathField::edited, this, &TuneForm::edited);
}

void TuneForm::proposeFolder()
{
    if (m_folder->paths() != m_proposed)
        return;
    m_proposed = {dataPath("tunings/" + QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss").toStdString())};
    m_folder->setPaths(m_proposed);
}

std::vector<std::string> TuneForm::words() const
{
    auto words = shellWords(m_collectives->text().replace(',', ' ').toStdString());
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty())
            words.insert(words.end(), {flag, value});
    };
    add("--host", m_where->host());
    add("-n", m_ranks->text().trimmed().toStdString());
    add("--sizes", m_sizes->text().trimmed().toStdString());
    if (m_eagerLimit->isChecked())
        words.emplace_back("--eager-limit");
    if (m_safe->isChecked())
        words.emplace_back("--safe");
    add("-o", joined(m_folder->paths(), " "));
    std::ranges::copy(shellWords(m_further->text().toStdString()), std::back_inserter(words));
    return words;
}

} // namespace mpilens
