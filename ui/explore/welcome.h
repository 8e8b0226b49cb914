// What an empty window offers: measure this machine, open files, or open an example.
#pragma once

#include <QWidget>

namespace mpilens
{

class Welcome : public QWidget
{
    Q_OBJECT

public:
    explicit Welcome(QWidget* parent = nullptr);

signals:
    void measureWanted();
    void openWanted();
    void exampleWanted();
};

} // namespace mpilens
