#include "ui/trend/trendpage.h"

#include "core/base/error.h"
#include "core/formats/trendinput.h"
#include "core/launch/historyindex.h"
#include "core/view/explore/beforeandafter.h"
#include "core/view/trend/trendfigure.h"
#include "core/view/trend/trendtext.h"
#include "ui/explore/store.h"
#include "ui/parts/notice.h"
#include "ui/parts/pathfield.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"
#include "ui/trend/changelist.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QStackedWidget>

#include <atomic>

namespace mpilens
{
namespace
{

enum TrendSource { NightsInFiles, OwnHistory };

} // namespace

TrendPage::TrendPage(Store& explored)
    : m_explored(explored), m_source(named(new QComboBox, "trendSource", "Runs from")),
      m_paths(new PathField("trendFiles", "Results from different dates", "a folder of nightly results",
                            PathField::FilesOrFolder)),
      m_words(named(new QLineEdit, "trendWords", "Matching")),
      m_leastEffect(
          named(new QLineEdit, "trendLeastEffect", "Least effect", "The smallest change in time that is reported.")),
      m_sizes(named(new QLineEdit, "trendSizes", "Sizes", "The sizes that are drawn as lines.")),
      m_read(newButton("readTrend", {}, {}, "primary")), m_status(clippedLabel("muted")),
      m_notice(new Notice("trendNotice")), m_series(named(new QComboBox, "trendSeries", "Series")),
      m_changes(new ChangeList), m_right(new QStackedWidget), m_figure(named(new FigureView, "trendFigure"))
{
    m_right->addWidget(
        newIntroduction("Trend", "Find the date on which a machine became slower, and what changed then.\nChoose or "
                                 "drop a folder of results from any tool, or use your history."));
    m_right->addWidget(m_figure);
    addPanes(this, {buildSide(), m_right}, {350, 930});
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);

    connect(m_read, &QPushButton::clicked, this, [this] { m_reading != nullptr ? endReading() : read(); });
    connect(m_paths, &PathField::chosen, this, &TrendPage::read);
    for (const QLineEdit* line : {m_words, m_leastEffect})
        connect(line, &QLineEdit::returnPressed, this, &TrendPage::read);
    connect(m_sizes, &QLineEdit::editingFinished, this, &TrendPage::draw);
    connect(m_series, &QComboBox::activated, this, &TrendPage::showSeries);
    connect(m_changes, &ChangeList::comparisonWanted, this, &TrendPage::compare);
    connect(m_figure, &FigureView::pointClicked, this, [this](const Pick& pick) {
        if (m_trend)
            emit exploreWanted({qt(series().nights[nightAt(series(), pick.point.x)].runs.front().file)});
    });
    endReading();
}

QWidget* TrendPage::buildSide()
{
    m_source->addItems({"Files", "My history"});
    m_words->setPlaceholderText("all runs, or a benchmark, a host…");
    m_leastEffect->setPlaceholderText(QString("%1%").arg(100 * usualLeastChange));
    m_sizes->setPlaceholderText("8, 4KiB, 1MiB");
    m_series->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_series->hide();
    auto* form = newLayout<QFormLayout>(nullptr, {});
    form->addRow("Runs from", m_source);
    form->addRow("Files", m_paths);
    form->addRow("Matching", m_words);
    form->addRow("Least effect", m_leastEffect);
    form->addRow("Sizes", m_sizes);
    const auto showRows = [this, form] {
        form->setRowVisible(m_paths, m_source->currentIndex() == NightsInFiles);
        form->setRowVisible(m_words, m_source->currentIndex() == OwnHistory);
    };
    auto* side = new QWidget;
    newColumn(side, {form, newRow(nullptr, {m_read, {m_status, 1}}), m_notice, m_series, {m_changes, 1}},
              {10, 10, 10, 8});
    showRows();
    connect(m_source, &QComboBox::currentIndexChanged, this, showRows);
    return side;
}

void TrendPage::open(const std::vector<std::string>& paths)
{
    m_source->setCurrentIndex(NightsInFiles);
    m_paths->setPaths(paths);
    read();
}

std::vector<std::string> TrendPage::openFiles() const
{
    std::vector<std::string> files;
    for (const SeriesTrend& trend : m_trend ? std::span(m_trend->series) : std::span<const SeriesTrend>())
        for (const Night& night : trend.nights)
            std::ranges::transform(night.runs, std::back_inserter(files), &SeriesPlace::file);
    return files;
}

void TrendPage::read()
{
    endReading();
    m_notice->say({});
    m_trend.reset();
    m_right->setCurrentIndex(0);
    m_series->hide();
    delete m_changes->takeWidget();
    const auto count = std::make_shared<std::atomic<std::size_t>>();
    const auto work = [count, ofHistory = m_source->currentIndex() == OwnHistory, paths = m_paths->paths(),
                       words = m_words->text().toStdString(), effect = m_leastEffect->text().trimmed().toStdString()] {
        if (!ofHistory && paths.empty())
            throw InputError("choose a folder of results from different dates, or several files.");
        const double leastEffect = effect.empty() ? usualLeastChange : shareFrom("Least effect", effect);
        std::vector<std::string> warnings;
        Trend trend = openTrend(
            ofHistory ? pastRunFilesMatching(words) : paths, {}, leastEffect,
            [&](const std::string& warning) { warnings.push_back(warning); }, [&](std::size_t runs) { *count = runs; });
        if (!warnings.empty())
            trend.notes.push_back(fmt::format("{} while reading, such as: {}",
                                              counted(warnings.size(), "warning", "warnings"), warnings.front()));
        return std::make_shared<const Trend>(std::move(trend));
    };
    const auto done = [this](std::shared_ptr<const Trend> trend) {
        endReading();
        m_trend = std::move(trend);
        m_series->clear();
        for (const SeriesTrend& one : m_trend->series)
            m_series->addItem(qt(fmt::format("{}: {}", one.name, outcomeOf(one))));
        m_series->setVisible(m_series->count() > 1);
        const auto changed =
            std::ranges::count_if(m_trend->series, [](const auto& one) { return !one.found.changes.empty(); });
        const auto undecided = std::ranges::count(m_trend->series, "undecided", outcomeOf);
        m_status->setText(qt(fmt::format("{} of {} series changed{}", changed, m_series->count(),
                                         undecided > 0 ? fmt::format("; {} undecided", undecided) : "")));
        showSeries();
    };
    m_reading = inBackground(this, work, done, [this](const std::string& problem) {
        endReading();
        m_notice->say(sentence(problem));
    });
    m_read->setText("Cancel");
    connect(&m_progressTimer, &QTimer::timeout, this,
            [this, count] { m_status->setText(QString("Read %1 runs…").arg(count->load())); });
    m_progressTimer.start(200);
}

void TrendPage::endReading()
{
    if (m_reading != nullptr)
        std::exchange(m_reading, nullptr)->cancel();
    m_progressTimer.stop();
    m_progressTimer.disconnect(this);
    m_read->setText("Find changes");
    m_status->clear();
}

const SeriesTrend& TrendPage::series() const
{
    return m_trend->series[m_series->currentIndex()];
}

void TrendPage::showSeries()
{
    m_changes->setTrend(series(), m_trend->notes);
    m_figure->setZoom({});
    draw();
}

void TrendPage::draw()
{
    if (!m_trend)
        return;
    m_notice->say({});
    m_drawing.ask(
        [trend = m_trend, index = m_series->currentIndex(), sizes = m_sizes->text().trimmed().toStdString()] {
            return trendFigure(trend->series[index], sizes.empty() ? std::vector<Bytes>() : trendSizesFrom(sizes));
        },
        [this, trend = m_trend](Figure figure) {
            if (trend != m_trend)
                return;
            m_figure->setFigure(std::move(figure));
            m_right->setCurrentWidget(m_figure);
        },
        [this](const std::string& problem) {
            m_right->setCurrentIndex(0);
            m_notice->say(sentence(problem));
        });
}

void TrendPage::compare(std::size_t change)
{
    const auto work = [all = m_trend, index = m_series->currentIndex(), change] {
        constexpr std::size_t mostNights = 8;
        const SeriesTrend& trend = all->series[index];
        const LastingChange& chosen = trend.found.changes[change];
        const std::string night = nameOfNight(trend, chosen.step.night);
        return std::pair(openRunGroup("before " + night, trend.runsBeside(chosen, false, mostNights)),
                         openRunGroup("from " + night, trend.runsBeside(chosen, true, mostNights)));
    };
    m_drawing.ask(
        work,
        [this](const std::pair<RunGroup, RunGroup>& groups) {
            m_explored.edit([&](Workspace& workspace) { showBeforeAndAfter(workspace, groups.first, groups.second); });
            emit compared();
        },
        [this](const std::string& problem) { m_notice->say(sentence(problem)); });
}

} // namespace mpilens
