// The window: menus round the pages. It holds no data.
#pragma once

#include <QMainWindow>

class QStackedWidget;
class QTabBar;

namespace mpilens
{

class ExplorePage;
namespace schedule
{
class SchedulePage;
}

class MainWindow : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();

    ExplorePage& explore() const { return *m_explore; }
    schedule::SchedulePage& schedulePage() const { return *m_schedule; }
    void showPage(QWidget* page);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// Gives it a tab beside the menus, and Ctrl with its number as a shortcut.
    void addPage(const QString& name, QWidget* page);
    void addOtherPages();
    void addEditMenu();
    void addRunMenu();
    void addViewMenu();
    void addHelpMenu();

    ExplorePage* m_explore;
    schedule::SchedulePage* m_schedule = nullptr;
    QStackedWidget* m_pages;
    QTabBar* m_pageTabs;
};

} // namespace mpilens
