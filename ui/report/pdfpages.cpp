#include "ui/report/pdfpages.h"

#include "core/base/cancellation.h"
#include "ui/parts/plaintext.h"
#include "ui/report/publish.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QGuiApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgRenderer>
#include <QTextBlock>

namespace mpilens
{
namespace
{

/// The text is laid out as wide as the pictures are, and scaled to the paper.
constexpr double textWidth = 900;
constexpr double footerHeight = 40;

constexpr const char* paperStyle = R"(
h2 { color: #0072b2; margin-top: 30px; margin-bottom: 6px; }
h3 { margin-top: 18px; margin-bottom: 4px; }
p { margin-top: 4px; margin-bottom: 4px; }
.muted, th { color: #5f6877; font-weight: normal; }
.command { font-family: monospace; background-color: #f3f5f8; }
table { margin-top: 8px; margin-bottom: 8px; }
td, th { padding: 2px 16px 2px 0; font-size: 14px; }
)";

/// Moves each heading that would end a page, or be parted from its picture, to the next.
void keepHeadingsWithTheirText(QTextDocument& document)
{
    constexpr int mostPagesMended = 40; // Each move lays the rest of the document out again.
    const double height = document.pageSize().height();
    const auto pageOfEnd = [&](const QTextBlock& block) {
        const QTextLine first = block.layout()->lineAt(0);
        const double top = document.documentLayout()->blockBoundingRect(block).top();
        return static_cast<int>((top + (first.isValid() ? first.rect().bottom() : 0) - 1) / height);
    };
    for (QTextBlock block = document.begin(); block.isValid() && document.pageCount() <= mostPagesMended;
         block = block.next()) {
        throwIfCancelled();
        if (block.blockFormat().headingLevel() < 2 || !block.next().next().isValid())
            continue;
        if (pageOfEnd(block) == pageOfEnd(block.next().next()))
            continue;
        QTextBlockFormat breaking;
        breaking.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
        QTextCursor(block).mergeBlockFormat(breaking);
        // Left to itself, Qt moves only part of what follows, and then fails to draw some of it.
        document.markContentsDirty(0, document.characterCount());
    }
}

} // namespace

QSizeF VectorPictures::intrinsicSize(QTextDocument* /*document*/, int /*position*/, const QTextFormat& format)
{
    return {format.toImageFormat().width(), format.toImageFormat().height()};
}

void VectorPictures::drawObject(QPainter* painter, const QRectF& area, QTextDocument* /*document*/, int /*position*/,
                                const QTextFormat& format)
{
    const Picture& picture = m_report.pictures.at(format.toImageFormat().name().toInt());
    QSvgRenderer(QByteArray::fromStdString(picture.svg)).render(painter, area);
}

QByteArray reportPdf(const ReportDocument& report)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("mpilens");
    writer.setTitle(qt(report.title));
    writer.setResolution(96);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {18, 16, 18, 10}, QPageLayout::Millimeter});
    const double scale = writer.width() / textWidth;
    const QSizeF page(textWidth, writer.height() / scale - footerHeight);

    QFont font = QGuiApplication::font();
    font.setPixelSize(16);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping); // A substituted glyph cannot be found or copied in a PDF.
    VectorPictures pictures(report);
    QTextDocument document;
    document.setDefaultFont(font);
    document.setDocumentMargin(0);
    document.setUndoRedoEnabled(false);
    document.setDefaultStyleSheet(paperStyle);
    document.documentLayout()->setPaintDevice(&writer);
    document.documentLayout()->registerHandler(QTextFormat::ImageObject, &pictures);
    document.setPageSize(page);
    document.setHtml(qt(report.html));
    keepHeadingsWithTheirText(document);

    QPainter painter(&writer);
    painter.scale(scale, scale);
    font.setPixelSize(13);
    for (int number = 0; number < document.pageCount(); ++number) {
        throwIfCancelled();
        if (number > 0)
            writer.newPage();
        QAbstractTextDocumentLayout::PaintContext context;
        context.clip = {QPointF(0, number * page.height()), page};
        context.palette.setColor(QPalette::Text, QColor(0x1f2430));
        painter.save();
        painter.translate(-context.clip.topLeft());
        painter.setClipRect(context.clip);
        document.documentLayout()->draw(&painter, context);
        painter.restore();
        painter.setFont(font);
        painter.setPen(QColor(0x5f6877));
        painter.drawText(QRectF(0, page.height(), textWidth, footerHeight), Qt::AlignRight | Qt::AlignBottom,
                         QString("%1 of %2").arg(number + 1).arg(document.pageCount()));
    }
    painter.end();
    return buffer.data();
}

} // namespace mpilens
