// The current series' fit: its parameters, pieces, breaks and warnings.
#pragma once

#include "core/view/explore/presentation.h"

#include <QTextBrowser>

namespace mpilens
{

class FitTab : public QTextBrowser
{
    Q_OBJECT

public:
    explicit FitTab(QWidget* parent = nullptr);

    void display(const Presentation& presentation);
};

} // namespace mpilens
