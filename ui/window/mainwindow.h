// The window: menus round the pages. It holds no data.
#pragma once

#include <QMainWindow>

namespace mpilens
{

class ExplorePage;

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();

    ExplorePage& explore() const { return *m_explore; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addHelpMenu();

    ExplorePage* m_explore;
};

} // namespace mpilens
