// Grid's summary of the current I/O run: rates against L with their deviation, and the two tables.
#pragma once

#include "core/view/explore/presentation.h"

#include <QSplitter>

class QTextBrowser;

namespace mpilens
{

class FigureView;

class IoTab : public QSplitter
{
    Q_OBJECT

public:
    explicit IoTab(QWidget* parent = nullptr);

    void display(const Presentation& presentation);

private:
    FigureView* m_plot;
    QTextBrowser* m_tables;
};

} // namespace mpilens
