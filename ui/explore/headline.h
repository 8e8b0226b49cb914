// The current series' latency, peak bandwidth and half-bandwidth size, and a count of its warnings.
#pragma once

#include "core/view/explore/presentation.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace mpilens
{

class Headline : public QWidget
{
    Q_OBJECT

public:
    explicit Headline(QWidget* parent = nullptr);

    void display(const Presentation& presentation);

signals:
    void findingsWanted();

private:
    struct Cell {
        QLabel* caption;
        QLabel* value;
    };

    std::array<Cell, 3> m_cells{};
    QLabel* m_name;
    QLabel* m_meaning;
    QPushButton* m_warnings;
};

} // namespace mpilens
