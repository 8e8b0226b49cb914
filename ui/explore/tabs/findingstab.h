// The current run's findings. Selecting one explains it, and highlights its sizes on the plot.
#pragma once

#include "ui/explore/store.h"

#include <QSplitter>

class QListWidget;
class QTextBrowser;

namespace mpilens
{

/// A live run is not reported as incomplete.
std::vector<Finding> findingsOf(const Presentation& presentation);

class FindingsTab : public QSplitter
{
    Q_OBJECT

public:
    explicit FindingsTab(Store& store, QWidget* parent = nullptr);

    void display(const Presentation& presentation);

private:
    void explain();
    void highlight();

    Store& m_store;
    QListWidget* m_list;
    QTextBrowser* m_text;
    std::vector<Finding> m_findings;
    int m_entry = 0;
};

} // namespace mpilens
