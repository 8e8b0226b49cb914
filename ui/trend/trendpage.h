// The Trend page: the changes in a folder of nights or in the history on the left, and their figure on the right.
#pragma once

#include "core/analysis/trend/trend.h"
#include "core/launch/backgroundtask.h"

#include <QPointer>
#include <QSplitter>
#include <QTimer>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace mpilens
{

class ChangeList;
class FigureView;
class Notice;
class PathField;
class Store;

class TrendPage : public QSplitter
{
    Q_OBJECT

public:
    /// Comparisons are opened in `explored`.
    explicit TrendPage(Store& explored);

    void open(const std::vector<std::string>& paths);
    bool busy() const { return m_reading != nullptr || m_drawing.busy(); }
    /// Those that the trend was made from.
    std::vector<std::string> openFiles() const;

signals:
    /// The store shows a comparison now.
    void compared();
    void exploreWanted(const QStringList& paths);

private:
    QWidget* buildSide();
    void read();
    void endReading();
    void showSeries();
    void draw();
    void compare(std::size_t change);
    const SeriesTrend& series() const;

    Store& m_explored;
    QComboBox* m_source;
    PathField* m_paths;
    QLineEdit* m_words;
    QLineEdit* m_leastEffect;
    QLineEdit* m_sizes;
    QPushButton* m_read;
    QLabel* m_status;
    Notice* m_notice;
    QComboBox* m_series;
    ChangeList* m_changes;
    QStackedWidget* m_right;
    FigureView* m_figure;
    std::shared_ptr<const Trend> m_trend;
    QPointer<BackgroundTask> m_reading;
    QTimer m_progressTimer;
    LatestOnlyJob m_drawing;
};

} // namespace mpilens
