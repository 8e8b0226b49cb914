#include "ui/accept/acceptpage.h"

#include "core/base/error.h"
#include "core/formats/limitsfile.h"
#include "core/formats/writefile.h"
#include "core/launch/acceptancetest.h"
#include "core/plan/arguments.h"
#include "core/view/accept/acceptancetext.h"
#include "ui/accept/acceptform.h"
#include "ui/accept/answerview.h"
#include "ui/parts/commandview.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/savedialog.h"
#include "ui/parts/widgets.h"
#include "ui/report/publish.h"

#include <QMenu>
#include <QProgressBar>
#include <QStackedWidget>

namespace mpilens
{
namespace
{

/// The window has no standard error to warn on, so the readers' warnings become notes.
AcceptanceCase caseWithNotes(const AcceptRequest& request, std::span<const std::string> files)
{
    std::vector<std::string> warnings;
    AcceptanceCase judged =
        openAcceptanceCase(request, files, [&](const std::string& warning) { warnings.push_back(warning); });
    if (!warnings.empty())
        judged.notes.push_back(firstSentences(warnings));
    return judged;
}

} // namespace

AcceptPage::AcceptPage(RunController& queue)
    : m_queue(queue), m_form(new AcceptForm), m_notice(new Notice("acceptNotice")),
      m_start(newButton("startAccept", "Test", {}, "primary")), m_stop(newButton("stopAccept", "Stop")),
      m_bar(named(new QProgressBar, "acceptProgress", "Progress")), m_status(clippedLabel("muted")),
      m_right(new QStackedWidget), m_view(new AnswerView(buildButtons()))
{
    m_right->addWidget(newIntroduction(
        "Accept", "Check a machine against stored results or limits, or a new MPI library against the old one.\nThe "
                  "answer is PASS, FAIL or UNDECIDED, and any slow node or link is named."));
    m_right->addWidget(m_view);
    addPanes(this, {buildSide(), m_right}, {310, 970});
    setChildrenCollapsible(false);
    setStretchFactor(1, 1);
    connect(m_start, &QPushButton::clicked, this, &AcceptPage::start);
    connect(m_stop, &QPushButton::clicked, this, &AcceptPage::stop);
    connect(&queue, &RunController::changed, this, &AcceptPage::showProgress);
    connect(&queue, &RunController::loginInstructions, this, [this](const std::string& text) {
        if (m_measuring > 0)
            m_notice->say(qt(text));
    });
    showProgress();
}

QWidget* AcceptPage::buildSide()
{
    m_bar->setTextVisible(false);
    auto* command = new CommandView("acceptCommand");
    const auto showCommand = [this, command] {
        command->setCommand("mpilens accept " + qt(shellCommand(m_form->words())));
    };
    showCommand();
    connect(m_form, &AcceptForm::edited, command, showCommand);
    connect(m_form, &AcceptForm::edited, this, [this] {
        if (m_right->currentWidget() == m_view)
            m_notice->say("The form has changed since the result on the right. Press Test for a new one.");
    });
    auto* side = new QWidget;
    newColumn(side, {newRow(nullptr, {{m_start, 2}, {m_stop, 1}}), m_bar, m_status, m_form, command, m_notice},
              {10, 10, 10, 8})
        ->addStretch();
    return side;
}

QLayout* AcceptPage::buildButtons()
{
    auto* explore = newButton("exploreAccepted", "Explore", "Open the runs on the Explore page");
    auto* save = newButton("saveAccepted", "Save");
    auto* menu = new QMenu(this);
    save->setMenu(menu);
    const auto offer = [&](const QString& item, const QString& filters, void (AcceptPage::*write)(const std::string&)) {
        menu->addAction(item + "…", this, [=, this] {
            if (const std::string path = askWhereToSave(this, "Save " + QString(item).remove('&'), filters);
                !path.empty())
                (this->*write)(path);
        });
    };
    offer("Acceptance &Report", "Web page (*.html);;PDF document (*.pdf)", &AcceptPage::saveReport);
    offer("&JUnit XML", "JUnit XML (*.xml)", &AcceptPage::saveJunit);
    offer("&Limits from These Runs", "Limits (*.limits)", &AcceptPage::saveLimits);
    connect(explore, &QPushButton::clicked, this, [this] {
        QStringList paths;
        for (const auto* side : {&m_answer.judged->reference, &m_answer.judged->runs})
            for (const Run& run : *side)
                if (run.hasResults())
                    paths << qt(run.source);
        emit exploreWanted(paths);
    });
    return newRow(nullptr, {explore, save}, {}, 6);
}

std::vector<std::string> AcceptPage::openFiles() const
{
    if (!m_answer.judged)
        return {};
    auto files = transformed(m_answer.judged->runs, &Run::source);
    std::ranges::transform(m_answer.judged->reference, std::back_inserter(files), &Run::source);
    files.push_back(m_answer.judged->limits.source);
    return files;
}

AcceptPage::Answer AcceptPage::answerTo(AcceptanceCase judged, const Settings& options)
{
    auto acceptance = std::make_shared<const Acceptance>(judgeAcceptance(judged));
    return {std::move(acceptance), std::make_shared<const AcceptanceCase>(std::move(judged)), options};
}

void AcceptPage::start()
{
    if (!m_start->isEnabled())
        return;
    m_notice->say({});
    // An earlier PASS must not stand beside a test that could not start.
    m_right->setCurrentIndex(0);
    const auto prepare = [words = m_form->words(),
                          judgesFiles = m_form->judgesFiles()]() -> std::variant<Answer, Work> {
        const Arguments arguments = parseArguments({"mpilens accept", {}, acceptCommandOptions(), "FILE"}, words);
        const Settings& options = arguments.userOptions;
        if (judgesFiles == arguments.operands.empty())
            throw InputError(
                "{}", judgesFiles
                          ? "choose the files to judge."
                          : "the Options field contains a file name. To judge files, set Results to Existing files.");
        if (options.has("detach") || options.has("json"))
            throw InputError("--detach and --json are for the command line. Remove them. To detach from a job, use Run "
                             "▸ Leave Slurm Job Running.");
        if (!judgesFiles && !options.has("reference") && !options.has("limits") && !options.has("base") &&
            options.text("benchmarks") != PairMap::benchmark)
            throw InputError("choose a reference or a file of limits, since the test cannot pass without one.");
        if (options.has("output"))
            mediumFor(options.text("output"));
        const AcceptRequest request = acceptRequestFrom(options, arguments.operands);
        AcceptanceCase judged = caseWithNotes(request, arguments.operands);
        if (judgesFiles)
            return answerTo(std::move(judged), options);
        return acceptanceWork(request, judged);
    };
    const auto prepared = [this](const std::variant<Answer, Work>& next) {
        m_reading = nullptr;
        if (const Work* work = std::get_if<Work>(&next))
            m_notice->attempt([&] {
                // Stop acts on the whole queue.
                if (m_queue.running())
                    throw InputError("another page is running a measurement. Wait until it ends, or stop it.");
                m_queue.add(*work, observerFor(*work));
            });
        else
            showAnswer(std::get<Answer>(next));
        showProgress();
    };
    m_reading = inBackground(this, prepare, prepared, [this](const std::string& problem) {
        m_reading = nullptr;
        m_notice->say(sentence(problem));
        showProgress();
    });
    showProgress();
}

void AcceptPage::stop()
{
    if (m_reading != nullptr)
        std::exchange(m_reading, nullptr)->cancel();
    else
        m_queue.stop();
    showProgress();
}

RunObserver AcceptPage::observerFor(const Work& work)
{
    // It counts as being measured for as long as the queue holds its observer, even if that drops it unstarted.
    ++m_measuring;
    m_right->setCurrentIndex(0);
    const std::shared_ptr<void> counted(nullptr, [page = QPointer(this)](void*) {
        if (page != nullptr)
            --page->m_measuring;
    });
    const auto analyse = [this, work](WorkResult result, bool final) -> RunObserver::Update {
        if (!final)
            return {};
        if (result.detached)
            return [this] {
                m_notice->say("The Slurm job keeps running. To get the result, use Run ▸ Reattach to Slurm Jobs.");
            };
        Answer answer;
        const std::string problem = problemOf([&] {
            AcceptanceCase judged = caseWithNotes(*work.acceptance, {});
            addMeasured(judged, work, std::move(result));
            answer = answerTo(std::move(judged), work.acceptance->options);
        });
        return [=, this] {
            m_notice->say(sentence(problem));
            if (problem.empty())
                showAnswer(answer);
        };
    };
    return {analyse, [counted](const WorkResult&) {}};
}

void AcceptPage::showAnswer(const Answer& answer)
{
    m_answer = answer;
    m_view->setAcceptance(answer.acceptance);
    m_right->setCurrentWidget(m_view);
    if (answer.options.has("junit"))
        saveJunit(answer.options.text("junit"));
    if (answer.options.has("output"))
        saveReport(answer.options.text("output"));
}

void AcceptPage::showProgress()
{
    const bool working = m_reading != nullptr || m_measuring > 0;
    m_start->setEnabled(!working);
    m_stop->setEnabled(working);
    const Progress progress = m_measuring > 0 ? m_queue.progress() : Progress{.phase = working ? "reading" : "ready"};
    m_bar->setValue(static_cast<int>(100 * std::clamp(progress.fraction, 0.0, 1.0)));
    m_status->setText(sentence(progress.phase + " ").trimmed());
}

void AcceptPage::saveReport(const std::string& path)
{
    const auto ended = [this, path](const std::string& problem) {
        --m_writing;
        if (problem.empty())
            m_notice->tellOfFile(qt(path));
        else
            m_notice->say(sentence(problem));
    };
    ++m_writing;
    inBackground(
        this,
        [answer = m_answer, path] {
            mediumFor(path);
            return acceptanceReportRequest(answer.acceptance, answer.judged->runs, answer.options.text("title"));
        },
        [this, path, ended](const ReportRequest& request) { writeReportLater(this, request, path, ended); }, ended);
}

void AcceptPage::saveJunit(const std::string& path)
{
    if (m_notice->attempt([&] { writeFile(path, junitText(*m_answer.acceptance)); }))
        m_notice->tellOfFile(qt(path));
}

void AcceptPage::saveLimits(const std::string& path)
{
    std::string doubt;
    if (m_answer.acceptance->result == CheckResult::Fail)
        doubt = "these runs failed the test, so limits made from them may be too loose.";
    const auto write = [&] {
        writeFile(path, limitsTextFrom(m_answer.judged->runs, m_answer.judged->limits.tolerances.usual,
                                       [&](const std::string& warning) { doubt = warning; }));
    };
    if (!m_notice->attempt(write))
        return;
    m_notice->tellOfFile(qt(path));
    if (!doubt.empty())
        m_notice->add(sentence(doubt));
}

} // namespace mpilens
