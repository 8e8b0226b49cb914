// The current redistribution's kernels as box plots at one size, beside who owns what before and after.
#pragma once

#include "core/view/explore/presentation.h"

#include <QWidget>

class QListWidget;

namespace mpilens
{

class FigureView;
class Ownership;

class KernelsTab : public QWidget
{
    Q_OBJECT

public:
    explicit KernelsTab(QWidget* parent = nullptr);

    void display(const Presentation& presentation);

private:
    void draw();

    Entry m_entry;
    std::vector<Bytes> m_sizes;
    std::optional<Bytes> m_chosen; ///< Until the user chooses, the largest.
    QListWidget* m_list;
    FigureView* m_boxes;
    Ownership* m_ownership;
};

} // namespace mpilens
