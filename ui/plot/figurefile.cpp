#include "ui/plot/figurefile.h"

#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "ui/plot/figurepainter.h"
#include "ui/plot/heatmap/heatmapdrawing.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <array>

namespace mpilens
{
namespace
{

/// Every page is drawn with a font of this size, and then scaled.
constexpr int drawnFontSize = 14;

void paintOn(QPaintDevice& device, const Drawing& drawing, const Page& page, double unitsPerPoint = 1)
{
    QPainter painter(&device);
    QFont font = QGuiApplication::font();
    font.setPixelSize(drawnFontSize);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping); // A substituted glyph cannot be found or copied in a PDF.
    painter.setFont(font);
    const double scale = static_cast<double>(page.fontSize) / drawnFontSize;
    painter.scale(scale * unitsPerPoint, scale * unitsPerPoint);
    drawing(painter, QSizeF(page.width, page.height) / scale);
}

QByteArray pdfOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("mpilens");
    writer.setResolution(72);
    writer.setPageLayout(
        {QPageSize(QSize(page.width, page.height), {}, QPageSize::ExactMatch), QPageLayout::Portrait, QMarginsF()});
    paintOn(writer, drawing, page);
    return buffer.data();
}

QByteArray pngOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    QImage image = imageOf(drawing, page);
    constexpr double pointsPerMetre = 72 / 0.0254;
    const int dotsPerMetre = qRound(pointsPerMetre * image.width() / page.width);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.save(&buffer, "PNG");
    return buffer.data();
}

QByteArray portableSvgOf(const Drawing& drawing, const Page& page)
{
    // A viewer that lacks our font would otherwise fall back on one with serifs.
    const QByteArray family = "font-family=\"" + QGuiApplication::font().family().toUtf8();
    return svgOf(drawing, page).replace(family + '"', family + ", Helvetica, Arial, sans-serif\"");
}

} // namespace

QSize pixelsOf(const Page& page)
{
    constexpr int mostPixels = 8000;
    const int wanted = page.fontSize < 12 ? 5 : 2;
    return QSize(page.width, page.height) * std::min(wanted, mostPixels / std::max(page.width, page.height));
}

Drawing drawingOf(Figure figure, Zoom zoom)
{
    return [figure = std::move(figure), zoom = std::move(zoom)](QPainter& painter, QSizeF size) {
        FigurePainter().paint(painter, size, figure, zoom, Palette::onWhite());
    };
}

Drawing drawingOf(const Drawable& content, const std::string& title)
{
    if (const auto* map = std::get_if<std::shared_ptr<const HeatMap>>(&content))
        return drawingOf(*map, title);
    Figure figure = std::get<Figure>(content);
    if (!title.empty())
        figure.title = title;
    return drawingOf(std::move(figure));
}

QImage imageOf(const Drawing& drawing, const Page& page, QSize pixels)
{
    QImage image(pixels.isValid() ? pixels : pixelsOf(page), QImage::Format_RGB32);
    image.fill(Qt::white);
    paintOn(image, drawing, page, static_cast<double>(image.width()) / page.width);
    return image;
}

QByteArray svgOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(QSize(page.width, page.height));
    generator.setViewBox(QRect(0, 0, page.width, page.height));
    generator.setTitle("mpilens figure");
    generator.setDescription("Made by mpilens");
    paintOn(generator, drawing, page);
    // Qt writes text as it is, and XML allows neither control characters nor these two.
    return QByteArray::fromStdString(printable(buffer.data().toStdString()))
        .replace("\ufffe", "?")
        .replace("\uffff", "?");
}

void saveDrawing(const std::string& path, const Drawing& drawing, const Page& page)
{
    constexpr std::array encoders = {pngOf, portableSvgOf, pdfOf}; // By FigureFormat.
    const QByteArray bytes = encoders[static_cast<int>(figureFormatFor(path))](drawing, page);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

} // namespace mpilens
