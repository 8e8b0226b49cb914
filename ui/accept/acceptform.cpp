#include "ui/accept/acceptform.h"

#include "core/base/text.h"
#include "ui/hosts/hostcombobox.h"
#include "ui/parts/pathfield.h"
#include "ui/parts/widgets.h"

#include <QFormLayout>
#include <QLineEdit>

namespace mpilens
{
namespace
{

enum JudgedResults { MeasuredNow, FromFiles };
enum Standard { StoredResults, LimitsAlone, BaseConfiguration };

} // namespace

AcceptForm::AcceptForm()
    : m_form(newLayout<QFormLayout>(this, {})), m_results(named(new QComboBox, "acceptResults", "Results")),
      m_files(new PathField("acceptFiles", "The results to judge", "files or a folder", PathField::FilesOrFolder)),
      m_where(named(new HostComboBox, "acceptWhere")), m_against(named(new QComboBox, "acceptAgainst", "Compare with")),
      m_reference(new PathField("acceptReference", "The reference", "files or a folder", PathField::FilesOrFolder)),
      m_limits(new PathField("acceptLimits", "The file of limits", {}, PathField::OneFile))
{
    m_results->addItems({"Measure now", "Existing files"});
    m_against->addItems({"Stored results", "Limits only", "A base configuration"});
    m_form->addRow("Results", m_results);
    m_form->addRow("Files", m_files);
    m_form->addRow("Where", m_where);
    m_benchmarks = addLine("acceptBenchmarks", "Benchmarks", "the usual set",
                           "The benchmarks to measure and judge, separated by commas.");
    m_form->addRow("Compare with", m_against);
    m_form->addRow("Reference", m_reference);
    m_base = addLine("acceptBase", "Base options", "such as --host old-mpi",
                     "Launch options for the configuration that is known to be good.");
    m_new =
        addLine("acceptNew", "New options", "no further options", "Launch options for the configuration to accept.");
    m_form->addRow("Limits", m_limits);
    m_tolerance = addLine("acceptTolerance", "Tolerance", "10%",
                          "How much slower than the reference a benchmark may be and still pass.");
    m_further = addLine("acceptOptions", "Options", "such as --slurm --nodes 4",
                        "Any further options of 'mpilens accept', as on the command line.");
    for (const QComboBox* box : {m_results, m_against})
        connect(box, &QComboBox::currentIndexChanged, this, &AcceptForm::showRows);
    for (const PathField* field : {m_files, m_reference, m_limits})
        connect(field, &PathField::edited, this, &AcceptForm::edited);
    connect(m_where, &HostComboBox::edited, this, &AcceptForm::edited);
    showRows();
}

QLineEdit* AcceptForm::addLine(const char* name, const QString& caption, const QString& placeholder, const QString& tip)
{
    auto* line = named(new QLineEdit, name, caption, tip);
    line->setPlaceholderText(placeholder);
    m_form->addRow(caption, line);
    connect(line, &QLineEdit::textChanged, this, &AcceptForm::edited);
    return line;
}

void AcceptForm::showRows()
{
    // Only launches that are measured now can take turns.
    if (judgesFiles() && m_against->currentIndex() == BaseConfiguration && sender() == m_results)
        m_against->setCurrentIndex(StoredResults);
    else if (m_against->currentIndex() == BaseConfiguration)
        m_results->setCurrentIndex(MeasuredNow);
    const bool measures = !judgesFiles();
    const int against = m_against->currentIndex();
    m_form->setRowVisible(m_files, !measures);
    m_form->setRowVisible(m_where, measures);
    m_form->setRowVisible(m_reference, against == StoredResults);
    m_form->setRowVisible(m_base, against == BaseConfiguration);
    m_form->setRowVisible(m_new, against == BaseConfiguration);
    m_form->setRowVisible(m_tolerance, against != LimitsAlone);
    m_limits->setPlaceholder(against == LimitsAlone ? "a file" : "optional");
    emit edited();
}

bool AcceptForm::judgesFiles() const
{
    return m_results->currentIndex() == FromFiles;
}

std::vector<std::string> AcceptForm::words() const
{
    std::vector<std::string> words;
    const auto addPaths = [&](const char* flag, const PathField& field) {
        for (const std::string& path : field.isHidden() ? std::vector<std::string>() : field.paths()) {
            if (flag != nullptr)
                words.emplace_back(flag);
            words.push_back(path.starts_with('-') ? "./" + path : path);
        }
    };
    const auto addText = [&](const std::string& flag, const QLineEdit& line, bool evenEmpty) {
        if (const std::string text = line.text().trimmed().toStdString();
            !line.isHidden() && (evenEmpty || !text.empty()))
            words.push_back(flag + '=' + text);
    };
    addPaths(nullptr, *m_files);
    addPaths("--reference", *m_reference);
    addText("--base", *m_base, true);
    addText("--new", *m_new, false);
    addPaths("--limits", *m_limits);
    addText("--tolerance", *m_tolerance, false);
    addText("--benchmarks", *m_benchmarks, false);
    if (!m_where->isHidden() && !m_where->host().empty())
        words.insert(words.end(), {"--host", m_where->host()});
    std::ranges::copy(shellWords(m_further->text().toStdString()), std::back_inserter(words));
    return words;
}

} // namespace mpilens
