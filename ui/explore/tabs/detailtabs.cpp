#include "ui/explore/tabs/detailtabs.h"

#include "core/result/text.h"
#include "ui/explore/tabs/comparetab.h"
#include "ui/explore/tabs/findingstab.h"
#include "ui/explore/tabs/fittab.h"
#include "ui/explore/tabs/iotab.h"
#include "ui/explore/tabs/kernelstab.h"
#include "ui/explore/tabs/samplestab.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/texttableview.h"

#include <QEvent>
#include <QFontDatabase>
#include <QHeaderView>
#include <QPlainTextEdit>

namespace mpilens
{
namespace
{

TextTable environmentTable(const Entry& entry, const Presentation& presentation)
{
    const Run& run = entry.loaded->run;
    TextTable table = {
        {"", ""}, {"File", run.source}, {"Made by", run.tool}, {"Note", entry.note}, {"Repeat with", run.command}};
    int launch = 0;
    if (const auto& current = presentation.current) {
        table.push_back({"Time is", describe(current->curve().series.meaning)});
        for (const Summary& point : current->curve().points)
            if (!point.launchMedians.empty())
                launch = point.launchMedians.begin()->first;
    }
    if (launch < std::ssize(run.launches)) {
        table.push_back({"Launched as", run.launches[launch].command});
        table.push_back({"Launches", std::to_string(run.launches.size()) + ", " +
                                         (entry.live ? "running" : describe(run.ending()))});
        for (const auto& [label, value] : describe(run.launches[launch].environment))
            table.push_back({label, value});
    }
    table.erase(std::remove_if(table.begin() + 1, table.end(), [](const auto& row) { return row.back().empty(); }),
                table.end());
    return table;
}

QString logText(const Run& run)
{
    constexpr std::size_t mostLines = 5000;
    auto lines = run.warnings;
    for (const Launch& launch : run.launches)
        if (!launch.message.empty())
            lines.push_back(launch.message);
    lines.insert(lines.end(), run.log.begin(), run.log.begin() + std::ptrdiff_t(std::min(run.log.size(), mostLines)));
    if (run.log.size() > mostLines)
        lines.push_back(fmt::format("… and {} more lines, which are in the file.", run.log.size() - mostLines));
    return qt(joined(lines, "\n"));
}

} // namespace

DetailTabs::DetailTabs(Store& store, QWidget* parent)
    : QTabWidget(parent), m_store(store), m_fit(new FitTab), m_findings(new FindingsTab(store)),
      m_table(new TextTableView("Table")), m_samples(new SamplesTab), m_compare(new CompareTab(store)),
      m_environment(new TextTableView("Environment")), m_log(new QPlainTextEdit), m_kernels(new KernelsTab),
      m_io(new IoTab)
{
    m_environment->horizontalHeader()->hide();
    m_environment->horizontalHeader()->setStretchLastSection(true);
    m_log->setReadOnly(true);
    m_log->setFrameShape(QFrame::NoFrame);
    m_log->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_log->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_log->setAccessibleName("Log");
    m_log->setPlaceholderText("The launcher said nothing, and every line was understood.");
    addTab(m_fit, "Fit");
    addTab(m_findings, "Findings");
    addTab(m_table, "Table");
    addTab(m_samples, "Samples");
    addTab(m_compare, "Compare");
    addTab(m_environment, "Environment");
    addTab(m_log, "Log");
    setTabVisible(addTab(m_kernels, "Kernels"), false);
    setTabVisible(addTab(m_io, "I/O Summary"), false);
    connect(&store, &Store::presented, this, &DetailTabs::refresh);
    connect(this, &QTabWidget::currentChanged, this, &DetailTabs::refresh);
}

void DetailTabs::showSamples(Bytes bytes)
{
    setCurrentIndex(SamplesIndex);
    m_samples->choose(bytes);
}

void DetailTabs::copyTable()
{
    if (currentIndex() != EnvironmentIndex)
        setCurrentIndex(TableIndex);
    (currentIndex() == TableIndex ? m_table : m_environment)->copy();
}

void DetailTabs::changeEvent(QEvent* event)
{
    QTabWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        QMetaObject::invokeMethod(this, &DetailTabs::refresh, Qt::QueuedConnection);
}

void DetailTabs::refresh()
{
    const Presentation& presentation = m_store.presentation();
    const auto& key = presentation.workspace.current;
    const Entry* entry = key ? presentation.workspace.find(key->entry) : nullptr;
    const auto findings = findingsOf(presentation).size();
    setTabText(FindingsIndex, findings > 0 ? QString("Findings (%1)").arg(findings) : "Findings");
    const auto warnings = entry != nullptr ? entry->loaded->run.warnings.size() : 0;
    setTabText(LogIndex, warnings > 0 ? QString("Log (%1)").arg(warnings) : "Log");

    // A benchmark's own tab comes to the front when it appears.
    for (const auto& [index, benchmark] : {std::pair{KernelsIndex, "redistribute"}, {IoIndex, "io"}}) {
        const bool wanted = presentation.current && presentation.current->curve().series.benchmark == benchmark;
        if (wanted == isTabVisible(index))
            continue;
        setTabVisible(index, wanted);
        if (wanted && currentIndex() != CompareIndex)
            setCurrentIndex(index);
        if (wanted)
            emit roomWanted();
    }

    switch (currentIndex()) {
    case KernelsIndex:
        m_kernels->display(presentation);
        break;
    case IoIndex:
        m_io->display(presentation);
        break;
    case FitIndex:
        m_fit->display(presentation);
        break;
    case FindingsIndex:
        m_findings->display(presentation);
        break;
    case TableIndex:
        m_table->setTable(presentation.current ? pointTable(presentation.current->curve(), true) : TextTable());
        break;
    case SamplesIndex:
        m_samples->display(presentation);
        break;
    case CompareIndex:
        m_compare->display(presentation);
        break;
    case EnvironmentIndex:
        m_environment->setTable(entry != nullptr ? environmentTable(*entry, presentation) : TextTable(), 2);
        break;
    default:
        if (const QString text = entry != nullptr ? logText(entry->loaded->run) : QString();
            text != m_log->toPlainText())
            m_log->setPlainText(text);
    }
}

} // namespace mpilens
