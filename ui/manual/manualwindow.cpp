#include "ui/manual/manualwindow.h"

#include "core/base/text.h"
#include "ui/manual/manualview.h"
#include "ui/parts/notice.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/widgets.h"

#include <QDesktopServices>
#include <QDir>
#include <QLineEdit>
#include <QScrollBar>

#include <algorithm>

namespace mpilens
{

ManualWindow::ManualWindow(QWidget* parent)
    : QWidget(parent, Qt::Window), m_pages(readManual()),
      m_search(
          named(new QLineEdit, "manualSearch", "Search the manual",
                "Lists the pages that contain this phrase, or else all its words. Return goes to the next match.")),
      m_list(named(new QListWidget, "manualPages", "Pages")), m_matches(wrappedLabel({}, "muted")),
      m_back(newButton("manualBack", "Back")), m_forward(newButton("manualForward", "Forward")), m_view(new ManualView),
      m_notice(new Notice("manualNotice"))
{
    setWindowTitle("mpilens Manual");
    auto* text = new QWidget;
    newColumn(text, {m_view}, {});
    m_notice->floatOver(text);
    QSplitter* panes = addPanes(new QSplitter, {buildSide(), text}, {250, 830});
    panes->setChildrenCollapsible(false);
    panes->setStretchFactor(1, 1);
    newColumn(this, {panes}, {});
    resize(1080, 800);

    addAction("Search", QKeySequence::Find, m_search, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    addAction("Close", QKeySequence::Close, this, &QWidget::close);
    connect(m_view, &QTextBrowser::anchorClicked, this, &ManualWindow::follow);
}

QWidget* ManualWindow::buildSide()
{
    m_search->setPlaceholderText("Search the manual");
    m_search->setClearButtonEnabled(true);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_list->setWordWrap(true);
    m_list->setSpacing(1);
    for (const ManualPage& page : m_pages)
        m_list->addItem(page.title);
    m_back->setShortcut(QKeySequence::Back);
    m_forward->setShortcut(QKeySequence::Forward);
    auto* side = new QWidget;
    newColumn(side, {newRow(nullptr, {m_back, m_forward}), m_search, {m_list, 1}, m_matches}, {10, 10, 10, 10});
    m_matches->hide();

    connect(m_back, &QPushButton::clicked, this, [this] { moveInHistory(-1); });
    connect(m_forward, &QPushButton::clicked, this, [this] { moveInHistory(1); });
    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::search);
    connect(m_search, &QLineEdit::returnPressed, m_view, &ManualView::showNextMatch);
    connect(m_list, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row < 0)
            return;
        goTo(row);
        m_view->showNextMatch();
    });
    return side;
}

void ManualWindow::showPage(const QString& fileName)
{
    const auto found =
        std::ranges::find_if(m_pages, [&](const ManualPage& page) { return page.path.endsWith('/' + fileName); });
    m_search->clear();
    setWindowState(windowState() & ~Qt::WindowMinimized);
    show();
    goTo(found == m_pages.end() ? 0 : static_cast<int>(found - m_pages.begin()));
    m_view->setFocus();
    raise();
    activateWindow();
}

void ManualWindow::goTo(int page)
{
    m_history.resize(m_position + 1);
    m_history.push_back({page});
    moveInHistory(1);
}

void ManualWindow::moveInHistory(int steps)
{
    if (m_position >= 0)
        m_history[m_position].scrolled = m_view->verticalScrollBar()->value();
    m_position += steps;
    display();
}

void ManualWindow::display()
{
    const Place& place = m_history[m_position];
    m_view->setPage(m_pages[place.page]);
    m_view->verticalScrollBar()->setValue(place.scrolled);
    m_notice->hide();
    m_back->setEnabled(m_position > 0);
    m_forward->setEnabled(m_position + 1 < std::ssize(m_history));
    const QSignalBlocker quiet(m_list);
    m_list->setCurrentRow(place.page);
}

void ManualWindow::follow(const QUrl& link)
{
    if (link.scheme() == "https" || link.scheme() == "http") {
        if (!QDesktopServices::openUrl(link))
            m_notice->say("No web browser could be started. The address is " + link.toString());
        return;
    }
    const QString here = m_view->page().path;
    const QString path = link.path().isEmpty() ? here : QDir::cleanPath(QFileInfo(here).path() + '/' + link.path());
    const auto found = std::ranges::find(m_pages, path, &ManualPage::path);
    if (found == m_pages.end()) {
        m_notice->inform(QString(path).remove(":/manual/") +
                         " is not a page of the manual. It is in mpilens's source code.");
        return;
    }
    goTo(static_cast<int>(found - m_pages.begin()));
    m_view->scrollToHeading(link.fragment());
}

void ManualWindow::search(const QString& text)
{
    const QString phrase = text.simplified();
    const bool isPhrase = !phrase.isEmpty() && std::ranges::any_of(m_pages, [&](const ManualPage& page) {
        return page.markdown.simplified().contains(phrase, Qt::CaseInsensitive);
    });
    const QStringList words = isPhrase ? QStringList(phrase) : phrase.split(' ', Qt::SkipEmptyParts);
    std::vector<int> rows;
    for (int row = 0; row < std::ssize(m_pages); ++row) {
        const QString contents = m_pages[row].markdown.simplified();
        const bool matches = std::ranges::all_of(
            words, [&](const QString& word) { return contents.contains(word, Qt::CaseInsensitive); });
        m_list->setRowHidden(row, !matches);
        if (matches)
            rows.push_back(row);
    }
    m_matches->setText(rows.empty() ? "No page contains all these words."
                                    : qt(counted(rows.size(), "page matches.", "pages match.")));
    m_matches->setVisible(!words.isEmpty());
    if (!rows.empty() && m_list->isRowHidden(m_list->currentRow()))
        goTo(rows.front());
    m_view->highlight(words);
    if (m_view->extraSelections().isEmpty())
        return;
    m_view->moveCursor(QTextCursor::Start);
    m_view->showNextMatch();
}

} // namespace mpilens
