// The Learn page: a list of lessons and tools, beside the one that is chosen.
#pragma once

#include <QWidget>

#include <functional>
#include <memory>
#include <vector>

class QListWidget;
class QStackedWidget;

namespace mpilens
{
class Notice;
struct Run;
namespace lessons
{
struct Lesson;
}
} // namespace mpilens

namespace mpilens::learn
{

class HomeworkPage;

/// The runs that are ticked on the Explore page, whose ping-pongs the tools offer.
using OpenRuns = std::function<std::vector<std::shared_ptr<const Run>>()>;

class LearnPage : public QWidget
{
    Q_OBJECT

public:
    explicit LearnPage(OpenRuns openRuns);

    /// Adds a lesson to the list and shows it. A file that is there already is read again.
    void openLessonFile(const QString& path);
    /// Shows a file that a student handed in, with its marks.
    void openSubmission(const QString& path);
    /// Whether the experiment of any lesson is running.
    bool isMeasuring() const;

signals:
    void fileOpened();
    /// The files behind a lesson's plots, to be opened on the Explore page.
    void exploreWanted(const QStringList& paths);

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// Its widget is made when it is first chosen, and then keeps its state.
    struct Topic {
        std::string source; ///< A lesson's file.
        std::function<QWidget*()> make;
        QWidget* widget = nullptr;
    };

    QWidget* makeSidebar();
    void fill();
    void addTopic(const QString& title, const QString& tip, Topic topic);
    /// Returns its row.
    int addLesson(const lessons::Lesson& lesson);
    /// Whether a lesson that was opened from elsewhere is in the list, now and after a restart.
    void setListed(int row, bool listed);
    void showListMenu(QPoint position);
    void showTopic(int row);
    void restart(int row);
    void setTextSize(int step);

    OpenRuns m_openRuns;
    std::vector<Topic> m_topics; ///< By row of the list.
    QListWidget* m_list;
    QStackedWidget* m_stack;
    Notice* m_notice;
    HomeworkPage* m_homework = nullptr;
    int m_homeworkRow = 0;
    int m_textSize = 0;
};

} // namespace mpilens::learn
