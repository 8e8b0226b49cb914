#include "ui/explore/welcome.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QGridLayout>
#include <QPushButton>

namespace mpilens
{

Welcome::Welcome(QWidget* parent) : QWidget(parent)
{
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    auto* grid = new QGridLayout(this);
    grid->setHorizontalSpacing(18);
    grid->setVerticalSpacing(14);
    grid->addWidget(plainLabel("mpilens", "title"), 1, 1, 1, 2);
    grid->addWidget(plainLabel("Measure MPI, see the curve, and understand it.", "muted"), 2, 1, 1, 2);
    grid->setRowMinimumHeight(3, 8);

    int row = 4;
    const auto offer = [&](const char* name, const QString& caption, const QString& explanation,
                           void (Welcome::*wanted)()) {
        auto* button = newButton(name, caption);
        button->setMinimumHeight(2 * fontMetrics().height() + 2);
        button->setProperty("role", row == 4 ? "primary" : "");
        connect(button, &QPushButton::clicked, this, wanted);
        grid->addWidget(button, row, 1);
        grid->addWidget(plainLabel(explanation, "muted"), row++, 2);
    };
    offer("measure", "Measure this machine", "A ping-pong between two cores, in a few seconds.",
          &Welcome::measureWanted);
    offer("open", "Open files…", "Or drop them here: mpilens, OSU, IMB, NetPIPE, tables and more.",
          &Welcome::openWanted);
    offer("example", "Open an example", "Shared memory against TCP, recorded. Needs no MPI.", &Welcome::exampleWanted);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(row, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(3, 1);
}

} // namespace mpilens
