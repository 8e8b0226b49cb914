#include "ui/plot/figurefile.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "ui/plot/figurepainter.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <filesystem>

namespace mpilens
{
namespace
{

/// Every page is drawn with type of this size, and scaled.
constexpr int drawnType = 14;

void paintOn(QPaintDevice& device, const Drawing& drawing, const Page& page, double unitsPerPoint = 1)
{
    QPainter painter(&device);
    QFont font = QGuiApplication::font();
    font.setPixelSize(drawnType);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::PreferNoShaping); // A substituted glyph cannot be found or copied in a PDF.
    painter.setFont(font);
    const double scale = static_cast<double>(page.typePoints) / drawnType;
    painter.scale(scale * unitsPerPoint, scale * unitsPerPoint);
    drawing(painter, QSizeF(page.size) / scale);
}

QByteArray pdfOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("mpilens");
    writer.setResolution(72);
    writer.setPageLayout({QPageSize(page.size, {}, QPageSize::ExactMatch), QPageLayout::Portrait, QMarginsF()});
    paintOn(writer, drawing, page);
    return buffer.data();
}

QByteArray pngOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    QImage image = imageOf(drawing, page);
    constexpr double pointsPerMetre = 72 / 0.0254;
    const int dotsPerMetre = qRound(pointsPerMetre * image.width() / page.size.width());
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

std::string figureExtension(const std::string& path)
{
    return lowerCase(std::filesystem::path(path).extension().string());
}

} // namespace

QSize Page::pixels() const
{
    constexpr int mostPixels = 8000;
    const int wanted = typePoints < 12 ? 5 : 2;
    return size * std::min(wanted, mostPixels / std::max(size.width(), size.height()));
}

Drawing drawingOf(Figure figure, Zoom zoom)
{
    return [figure = std::move(figure), zoom = std::move(zoom)](QPainter& painter, QSizeF size) {
        FigurePainter().paint(painter, size, figure, zoom, Palette::onWhite());
    };
}

QImage imageOf(const Drawing& drawing, const Page& page, QSize pixels)
{
    QImage image(pixels.isValid() ? pixels : page.pixels(), QImage::Format_RGB32);
    image.fill(Qt::white);
    paintOn(image, drawing, page, static_cast<double>(image.width()) / page.size.width());
    return image;
}

QByteArray svgOf(const Drawing& drawing, const Page& page)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(page.size);
    generator.setViewBox(QRect(QPoint(), page.size));
    generator.setTitle("mpilens figure");
    generator.setDescription("Made by mpilens");
    paintOn(generator, drawing, page);
    return buffer.data();
}

void requireFigureName(const std::string& path)
{
    const std::string extension = figureExtension(path);
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .png, .svg or .pdf.", path);
}

void saveDrawing(const std::string& path, const Drawing& drawing, const Page& page)
{
    requireFigureName(path);
    const std::string extension = figureExtension(path);
    const QByteArray bytes = (extension == ".png" ? pngOf : extension == ".svg" ? portableSvgOf : pdfOf)(drawing, page);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

} // namespace mpilens
