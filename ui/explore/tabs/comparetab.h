// The verdicts against the baseline, with what differs in the environments beside them.
#pragma once

#include "ui/explore/store.h"

#include <QWidget>

class QComboBox;
class QDoubleSpinBox;
class QTextBrowser;

namespace mpilens
{

class CompareTab : public QWidget
{
    Q_OBJECT

public:
    explicit CompareTab(Store& store, QWidget* parent = nullptr);

    void display(const Presentation& presentation);

private:
    std::vector<std::optional<SeriesKey>> m_choices;
    QComboBox* m_baseline;
    QDoubleSpinBox* m_leastEffect;
    QTextBrowser* m_verdicts;
    QTextBrowser* m_differences;
};

} // namespace mpilens
