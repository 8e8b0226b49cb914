// Shows one page of the manual, in the window's colours and with its pictures fitted to the width.
#pragma once

#include "ui/manual/manualpages.h"

#include <QTextBrowser>

namespace mpilens
{

class ManualView : public QTextBrowser
{
    Q_OBJECT

public:
    ManualView();

    void setPage(const ManualPage& page);
    const ManualPage& page() const { return m_page; }
    /// Returns false if the page has no such heading.
    bool scrollToHeading(const QString& anchor);
    /// Marks every occurrence of these words.
    void highlight(const QStringList& words);
    /// Goes to the next marked word, and from the last to the first.
    void showNextMatch();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void render();
    void fitPictures(QTextDocument& text);

    ManualPage m_page;
    QStringList m_words;
};

} // namespace mpilens
