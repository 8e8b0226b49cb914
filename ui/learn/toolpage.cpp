#include "ui/learn/toolpage.h"

#include "core/analysis/textbook.h"
#include "core/lessons/lessontext.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/sourcetext.h"
#include "ui/parts/widgets.h"

#include <QComboBox>

#include <filesystem>

namespace mpilens::learn
{

ToolPage::ToolPage(const QString& title, QWidget* tool, Feed feed, OpenRuns openRuns)
    : m_tool(tool), m_feed(std::move(feed)), m_openRuns(std::move(openRuns)), m_choice(new QComboBox),
      m_provenance(wrappedLabel({}, "muted"))
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    named(m_choice, "pingpong", "Ping-pong", "A recording, or a ping-pong that is ticked on the Explore page");
    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_choice->setMinimumContentsLength(24);
    m_provenance->setContentsMargins(12, 0, 12, 0);
    auto* top =
        newRow(nullptr, {{plainLabel(title, "headline"), 1}, plainLabel("Ping-pong"), m_choice}, {12, 0, 12, 0});
    newColumn(this, {top, {tool, 1}, m_provenance}, {8, 14, 8, 8});
    tool->setEnabled(false);
    connect(m_choice, &QComboBox::activated, this, &ToolPage::choose);
}

void ToolPage::showEvent(QShowEvent* /*event*/)
{
    const auto open = m_openRuns();
    if (std::exchange(m_offeredRuns, open) == open)
        return;
    m_reading.ask([open] { return pingpongsOf(open); },
                  [this](std::vector<Pingpong> pingpongs) {
                      const QString chosen = m_choice->currentText();
                      m_pingpongs = std::move(pingpongs);
                      m_choice->clear();
                      for (const Pingpong& pingpong : m_pingpongs)
                          m_choice->addItem(qt(pingpong.label));
                      choose(std::max(m_choice->findText(chosen), 0));
                  },
                  [this](const std::string& problem) { m_provenance->setText(sentence(problem)); });
}

std::vector<ToolPage::Pingpong> ToolPage::pingpongsOf(const std::vector<std::shared_ptr<const Run>>& open)
{
    std::vector<Pingpong> pingpongs;
    const auto add = [&](const Run& run, const std::string& label, bool recorded) {
        for (const Curve& curve : summarise(run)) {
            const Fit fit = fitCurve(curve);
            if (whyNotMessageTime(curve, fit).empty())
                pingpongs.push_back({run.series.size() > 1 ? label + ": " + curve.series.name : label,
                                     recorded ? lessons::provenanceOf(run, true) : "From " + run.source, curve, fit});
        }
    };
    for (const auto& [name, label] : {std::pair{"shared-memory", "Recorded: shared memory"},
                                      {"tcp", "Recorded: TCP"},
                                      {"link", "Recorded: 100 Mbit/s link"}}) {
        const std::string path = fmt::format(":/recordings/{}.mpilens", name);
        add(readRun(sourceText(path), path), label, true);
    }
    for (const auto& run : open)
        add(*run, std::filesystem::path(run->source).stem(), false);
    return pingpongs;
}

void ToolPage::choose(int index)
{
    const Pingpong& pingpong = m_pingpongs[index];
    m_choice->setCurrentIndex(index);
    m_provenance->setText(qt(pingpong.provenance));
    m_feed(pingpong.curve, pingpong.fit);
    m_tool->setEnabled(true);
}

} // namespace mpilens::learn
