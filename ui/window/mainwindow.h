// The window: menus round the pages. It holds no data.
#pragma once

#include "ui/parts/savedialog.h"

#include <QMainWindow>

#include <functional>

class QStackedWidget;
class QTabBar;

namespace mpilens
{

class AcceptPage;
class TunePage;
class ExplorePage;
class ManualWindow;
class Notice;
class QuitQuestions;
class TrendPage;
class WorkspaceDocument;
namespace learn
{
class LearnPage;
}
namespace schedule
{
class SchedulePage;
}

class MainWindow : public QMainWindow, public OpenFiles
{
    Q_OBJECT

public:
    MainWindow();

    ExplorePage& explore() const { return *m_explore; }
    schedule::SchedulePage& schedulePage() const { return *m_schedule; }
    learn::LearnPage& learnPage() const { return *m_learn; }
    AcceptPage& acceptPage() const { return *m_accept; }
    TunePage& tunePage() const { return *m_tune; }
    TrendPage& trendPage() const { return *m_trend; }
    WorkspaceDocument& document() const { return *m_document; }

    /// The runs of every page, the schedule and the workspace.
    std::vector<std::string> openFiles() const override;

    /// The one in front.
    QWidget& page() const;
    QString pageName() const;
    /// Does nothing for an unknown name.
    void showPage(const QString& name);

    /// For messages from the menus. It floats over the page in front, and goes when another page is shown.
    Notice& notice() const { return *m_notice; }
    /// Calls `update` now, and whenever the page or what is open has changed.
    void keepUpToDate(const std::function<void()>& update);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// Gives it a tab beside the menus, and Ctrl with its number as a shortcut.
    void addPage(const QString& name, QWidget* page);
    void addOtherPages();
    void addSitePages();
    void addEditMenu();
    void paste();
    /// Starts the form of the page in front, or else that of Explore.
    void runPage();
    void addRunMenu();
    void addSurvey(QMenu& menu);
    void addViewMenu();
    void addHelpMenu();
    void showManual(const QString& page);

    ExplorePage* m_explore;
    schedule::SchedulePage* m_schedule = nullptr;
    learn::LearnPage* m_learn = nullptr;
    AcceptPage* m_accept = nullptr;
    TunePage* m_tune = nullptr;
    TrendPage* m_trend = nullptr;
    QStackedWidget* m_pages;
    QTabBar* m_pageTabs;
    Notice* m_notice;
    WorkspaceDocument* m_document = nullptr;
    ManualWindow* m_manual = nullptr;
    QuitQuestions* m_quitQuestions = nullptr;
};

} // namespace mpilens
