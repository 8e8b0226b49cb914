#include "ui/explore/welcome.h"

#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QGridLayout>
#include <QPushButton>

namespace mpilens
{

QWidget* newWelcome(const std::function<void()>& measure, const std::function<void()>& open,
                    const std::function<void()>& openExample)
{
    auto* welcome = new QWidget;
    welcome->setBackgroundRole(QPalette::Base);
    welcome->setAutoFillBackground(true);
    auto* grid = new QGridLayout(welcome);
    grid->setHorizontalSpacing(18);
    grid->setVerticalSpacing(14);
    grid->addWidget(plainLabel("mpilens", "title"), 1, 1, 1, 2);
    grid->addWidget(plainLabel("Measure MPI, see the curve, and understand it.", "muted"), 2, 1, 1, 2);
    grid->setRowMinimumHeight(3, 8);

    int row = 4;
    const auto offer = [&](const char* name, const QString& caption, const QString& explanation,
                           const std::function<void()>& action) {
        auto* button = newButton(name, caption, {}, row == 4 ? "primary" : "");
        button->setMinimumHeight(2 * welcome->fontMetrics().height() + 2);
        QObject::connect(button, &QPushButton::clicked, welcome, action);
        grid->addWidget(button, row, 1);
        grid->addWidget(plainLabel(explanation, "muted"), row++, 2);
    };
    offer("measure", "Measure this machine", "A ping-pong between two cores, in a few seconds.", measure);
    offer("open", "Open files…", "Or drop or paste them here: mpilens, OSU, IMB, NetPIPE, tables and more.", open);
    offer("example", "Open an example", "Recorded runs over shared memory and TCP. No MPI is needed.", openExample);
    grid->setRowStretch(0, 2);
    grid->setRowStretch(row, 3);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(3, 1);
    return welcome;
}

} // namespace mpilens
