#include "ui/manual/manualview.h"

#include <QAbstractTextDocumentLayout>
#include <QDir>
#include <QFontDatabase>
#include <QResizeEvent>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

#include <algorithm>

namespace mpilens
{
namespace
{

constexpr int pageMargin = 22;

/// A cursor that selects each picture, or each piece of text that has a format of its own.
std::vector<QTextCursor> fragmentsOf(QTextDocument& document, bool pictures)
{
    std::vector<QTextCursor> fragments;
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            if (part.fragment().charFormat().isImageFormat() != pictures)
                continue;
            QTextCursor& cursor = fragments.emplace_back(&document);
            cursor.setPosition(part.fragment().position());
            cursor.setPosition(part.fragment().position() + part.fragment().length(), QTextCursor::KeepAnchor);
        }
    }
    return fragments;
}

bool isCodeBlock(const QTextBlock& block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

void styleBlocks(QTextDocument& document, const QPalette& palette)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (isCodeBlock(block)) {
            format.setBackground(palette.window());
            format.setNonBreakableLines(false);
            format.setTopMargin(isCodeBlock(block.previous()) ? 0 : 8);
            format.setBottomMargin(isCodeBlock(block.next()) ? 0 : 8);
        } else if (format.headingLevel() > 0) {
            format.setTopMargin(block == document.begin() ? 0 : 20);
            format.setBottomMargin(8);
        } else if (cursor.currentTable() == nullptr) {
            format.setTopMargin(block.textList() != nullptr ? 3 : 8);
            format.setBottomMargin(format.topMargin());
            format.setLineHeight(2, QTextBlockFormat::LineDistanceHeight);
        }
        cursor.setBlockFormat(format);
    }
}

/// In a table that follows a code block, Qt puts an empty line above the first heading, and does not make it bold.
void mendFirstHeading(const QTextTableCell& cell)
{
    QTextCursor cursor = cell.firstCursorPosition();
    if (cursor.block() == cell.lastCursorPosition().block())
        return;
    cursor.deleteChar();
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    QTextCharFormat bold;
    bold.setFontWeight(QFont::Bold);
    cursor.mergeCharFormat(bold);
}

void styleTables(QTextDocument& document, const QPalette& palette)
{
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        auto* table = qobject_cast<QTextTable*>(frame);
        if (table == nullptr)
            continue;
        QTextTableFormat format = table->format();
        format.setBorder(1);
        format.setBorderCollapse(true);
        format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
        format.setBorderBrush(palette.mid());
        format.setCellSpacing(0);
        format.setCellPadding(5);
        format.setTopMargin(6);
        format.setBottomMargin(6);
        table->setFormat(format);
        mendFirstHeading(table->cellAt(0, 0));
    }
}

void styleLinksAndCode(QTextDocument& document, const QPalette& palette)
{
    const QString fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont).family();
    for (QTextCursor& cursor : fragmentsOf(document, false)) {
        QTextCharFormat format = cursor.charFormat();
        if (format.isAnchor())
            format.setForeground(palette.link());
        if (format.fontFixedPitch() || format.fontFamilies().toStringList().contains(fixed))
            format.setFontPointSize(0.95 * document.defaultFont().pointSizeF());
        cursor.setCharFormat(format);
    }
}

} // namespace

ManualView::ManualView()
{
    setObjectName("manualText");
    setAccessibleName("Manual");
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    // If it came and went, the pictures would change their size with it.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
}

void ManualView::setPage(const ManualPage& page)
{
    m_page = page;
    render();
    moveCursor(QTextCursor::Start);
    verticalScrollBar()->setValue(0);
}

void ManualView::render()
{
    // A document that is being shown is laid out after every edit, which takes minutes for a long table.
    auto* text = new QTextDocument(this);
    text->setUndoRedoEnabled(false);
    text->setDefaultFont(font());
    text->setMarkdown(m_page.markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub) |
                                           QTextDocument::MarkdownNoHTML);
    text->setDocumentMargin(pageMargin);
    styleBlocks(*text, palette());
    styleTables(*text, palette());
    styleLinksAndCode(*text, palette());
    fitPictures(*text);
    setExtraSelections({});
    QTextDocument* earlier = document()->parent() == this ? document() : nullptr;
    setDocument(text);
    delete earlier;
    highlight(m_words);
    // Qt lays out a long page in steps, and cannot scroll to a part that it has not reached.
    document()->documentLayout()->blockBoundingRect(document()->lastBlock());
}

void ManualView::fitPictures(QTextDocument& text)
{
    for (QTextCursor& cursor : fragmentsOf(text, true)) {
        QTextImageFormat format = cursor.charFormat().toImageFormat();
        const QImage picture(QDir::cleanPath(QFileInfo(m_page.path).path() + '/' + format.name()));
        if (picture.isNull())
            continue;
        const int width = std::clamp(viewport()->width() - 2 * pageMargin - 2, 1, picture.width());
        // Qt's own scaling leaves the text in a screenshot unreadable.
        text.addResource(QTextDocument::ImageResource, format.name(),
                         picture.scaledToWidth(qRound(width * devicePixelRatioF()), Qt::SmoothTransformation));
        format.setWidth(width);
        format.setHeight(1.0 * width * picture.height() / picture.width());
        cursor.setCharFormat(format);
    }
}

bool ManualView::scrollToHeading(const QString& anchor)
{
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            setTextCursor(QTextCursor(block));
            verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()) - 8);
            return true;
        }
    }
    return false;
}

void ManualView::highlight(const QStringList& words)
{
    m_words = words;
    // A single letter would mark most of the page.
    m_words.removeIf([](const QString& word) { return word.size() < 2; });
    QTextCharFormat marked;
    marked.setBackground(QColor(0xffe08a));
    marked.setForeground(Qt::black);
    QList<ExtraSelection> matches;
    for (const QString& word : m_words)
        for (QTextCursor at = document()->find(word); !at.isNull(); at = document()->find(word, at))
            matches.append({at, marked});
    std::ranges::sort(matches, {}, [](const ExtraSelection& match) { return match.cursor.position(); });
    setExtraSelections(matches);
}

void ManualView::showNextMatch()
{
    const QList<ExtraSelection> matches = extraSelections();
    const auto next = std::ranges::find_if(
        matches, [this](const ExtraSelection& match) { return match.cursor.position() > textCursor().position(); });
    if (!matches.isEmpty())
        setTextCursor((next == matches.end() ? matches.front() : *next).cursor);
}

void ManualView::resizeEvent(QResizeEvent* event)
{
    QTextBrowser::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        fitPictures(*document());
}

void ManualView::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() != QEvent::PaletteChange || m_page.path.isEmpty())
        return;
    const int scrolled = verticalScrollBar()->value();
    render();
    verticalScrollBar()->setValue(scrolled);
}

} // namespace mpilens
