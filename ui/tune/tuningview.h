// Shows a tuning while it runs and afterwards: its answer, the map of each search, the curves behind it, and the
// report.
#pragma once

#include "core/analysis/tuning/tuning.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QTabWidget;
class QTextBrowser;

namespace mpilens
{

class FigureView;
class TextTableView;

class TuningView : public QWidget
{
    Q_OBJECT

public:
    /// The buttons go beside the headline.
    explicit TuningView(QLayout* buttons);

    void setTuning(std::shared_ptr<const tuning::Tuning> tuning);
    /// Says that the tuning that is shown has ended without an answer.
    void showInterrupted();

private:
    void showSubject();

    std::shared_ptr<const tuning::Tuning> m_tuning;
    QLabel* m_headline;
    QLabel* m_warning;
    QComboBox* m_subject;
    QLabel* m_conclusion;
    QTabWidget* m_tabs;
    FigureView* m_map;
    FigureView* m_curves;
    TextTableView* m_winners;
    QTextBrowser* m_report;
    std::size_t m_row = 0;       ///< Of the map, as last clicked.
    bool m_followsSearch = true; ///< Until the user chooses a subject, the one being measured is shown.
};

} // namespace mpilens
