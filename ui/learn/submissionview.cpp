#include "ui/learn/submissionview.h"

#include "core/view/learn/markstext.h"
#include "ui/learn/lessonsession.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/richtext.h"
#include "ui/parts/widgets.h"
#include "ui/plot/figureview.h"

#include <QPainter>
#include <QScrollBar>
#include <QTabWidget>

namespace mpilens::learn
{
namespace
{

/// A figure that is drawn again from the student's runs, or else the picture that the student saved.
struct StudentPlot {
    QString title;
    Figure figure;
    QImage picture;
};

class PictureView : public QWidget
{
public:
    explicit PictureView(QImage picture) : m_picture(std::move(picture)) {}

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QRect area({}, m_picture.size().scaled(size(), Qt::KeepAspectRatio));
        area.moveCenter(rect().center());
        QPainter(this).drawImage(
            area, m_picture.scaled(area.size() * devicePixelRatioF(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    }

private:
    QImage m_picture;
};

std::vector<StudentPlot> plotsOfSubmission(const lessons::Marks& marks, const lessons::MarkedSubmission& marked)
{
    const lessons::Submission submission = lessons::readSubmission(loadText(marked.path), marked.path);
    std::vector<StudentPlot> plots;
    if (marked.hasPoints()) {
        const auto outcome = outcomeOf(*marks.lesson, submission.measurements);
        for (std::size_t index = 0; index < outcome->figures.size(); ++index)
            if (!outcome->figures[index].panels.empty())
                plots.push_back({qt(marks.lesson->plots[index].title), outcome->figures[index]});
    }
    for (const lessons::SavedPlot& saved : submission.plots) {
        if (std::ranges::count(plots, qt(saved.title), &StudentPlot::title) > 0)
            continue;
        if (const QImage picture = QImage::fromData(QByteArray::fromStdString(saved.png), "PNG"); !picture.isNull())
            plots.push_back({qt(saved.title).left(60) + " (student's picture)", {}, picture});
    }
    return plots;
}

} // namespace

SubmissionView::SubmissionView()
    : m_answers(named(newBrowser("Answers"), "submissionAnswers")),
      m_plots(named(new QTabWidget, "submissionPlots", "Plots"))
{
    addPanes(this, {m_answers, m_plots}, {4500, 5500});
    setChildrenCollapsible(false);
}

void SubmissionView::showSubmission(const std::shared_ptr<const lessons::Marks>& marks, std::size_t index)
{
    showHtml(*m_answers, submissionHtml(marks->submissions[index]), true);
    m_answers->verticalScrollBar()->setValue(0);
    while (m_plots->count() > 0)
        delete m_plots->widget(0);
    const int request = ++m_request;
    if (marks->submissions[index].status == lessons::MarkedSubmission::Status::Unreadable)
        return;
    m_reading.ask([marks, index] { return plotsOfSubmission(*marks, marks->submissions[index]); },
                  [this, request](const std::vector<StudentPlot>& plots) {
                      if (request != m_request)
                          return;
                      for (const StudentPlot& plot : plots) {
                          if (!plot.picture.isNull()) {
                              m_plots->addTab(new PictureView(plot.picture), plainCaption(plot.title));
                              continue;
                          }
                          auto* view = named(new FigureView, {}, "Plot: " + plot.title);
                          view->setFigure(plot.figure);
                          m_plots->addTab(view, plainCaption(plot.title));
                      }
                  },
                  [this, request](const std::string& problem) {
                      if (request == m_request)
                          m_plots->addTab(wrappedLabel(sentence(problem), "muted"), "Plots");
                  });
}

} // namespace mpilens::learn
