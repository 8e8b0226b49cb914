// The window of the manual: a list of pages that can be searched, and the page that is being read.
#pragma once

#include "ui/manual/manualpages.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QListWidget;
class QPushButton;
class QUrl;

namespace mpilens
{

class ManualView;
class Notice;

class ManualWindow : public QWidget
{
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);

    /// Brings the window to the front, at the page with this file name. An unknown name gives the first page.
    void showPage(const QString& fileName);

private:
    struct Place {
        int page = 0;
        int scrolled = 0;
    };

    QWidget* buildSide();
    /// Adds the page to the history.
    void goTo(int page);
    void moveInHistory(int steps);
    void display();
    void follow(const QUrl& link);
    void search(const QString& text);

    std::vector<ManualPage> m_pages;
    std::vector<Place> m_history;
    int m_position = -1; ///< In the history.
    QLineEdit* m_search;
    QListWidget* m_list;
    QLabel* m_matches;
    QPushButton* m_back;
    QPushButton* m_forward;
    ManualView* m_view;
    Notice* m_notice;
};

} // namespace mpilens
