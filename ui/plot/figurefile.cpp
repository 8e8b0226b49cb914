#include "ui/plot/figurefile.h"

#include "core/formats/writefile.h"
#include "core/result/error.h"
#include "core/result/text.h"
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

Drawing drawingOf(const Figure& figure, const Page& page, const Zoom& zoom)
{
    return [&](QPainter& painter) { FigurePainter().paint(painter, page.size, figure, zoom, Ink::onWhite()); };
}

void paintOn(QPaintDevice& device, const Page& page, const Drawing& drawing)
{
    QPainter painter(&device);
    QFont font = QGuiApplication::font();
    font.setPixelSize(page.fontPixels);
    font.setHintingPreference(QFont::PreferNoHinting);
    painter.setFont(font);
    drawing(painter);
}

QByteArray drawnPdf(const Page& page, const Drawing& drawing)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("mpilens");
    writer.setResolution(72);
    writer.setPageLayout({QPageSize(page.size, {}, QPageSize::ExactMatch), QPageLayout::Portrait, QMarginsF()});
    paintOn(writer, page, drawing);
    return buffer.data();
}

QImage drawnImage(const Page& page, const Drawing& drawing)
{
    QImage image(page.size * page.scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(page.scale);
    paintOn(image, page, drawing);
    return image;
}

QByteArray drawnSvg(const Page& page, const Drawing& drawing)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(page.size);
    generator.setViewBox(QRect(QPoint(), page.size));
    generator.setTitle("mpilens figure");
    generator.setDescription("Made by mpilens");
    paintOn(generator, page, drawing);
    return buffer.data();
}

QByteArray drawnPng(const Page& page, const Drawing& drawing)
{
    QBuffer buffer;
    drawnImage(page, drawing).save(&buffer, "PNG");
    return buffer.data();
}

std::string figureExtension(const std::string& path)
{
    return lowerCase(std::filesystem::path(path).extension().string());
}

} // namespace

QImage figureImage(const Figure& figure, const Page& page, const Zoom& zoom)
{
    return drawnImage(page, drawingOf(figure, page, zoom));
}

QByteArray figureSvg(const Figure& figure, const Page& page, const Zoom& zoom)
{
    return drawnSvg(page, drawingOf(figure, page, zoom));
}

void requireFigureName(const std::string& path)
{
    const std::string extension = figureExtension(path);
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .png, .svg or .pdf.", path);
}

void saveFigure(const std::string& path, const Figure& figure, const Page& page, const Zoom& zoom)
{
    saveDrawing(path, page, drawingOf(figure, page, zoom));
}

void saveDrawing(const std::string& path, const Page& page, const Drawing& drawing)
{
    requireFigureName(path);
    const std::string extension = figureExtension(path);
    const QByteArray bytes = (extension == ".png"   ? drawnPng
                              : extension == ".svg" ? drawnSvg
                                                    : drawnPdf)(page, drawing);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

} // namespace mpilens
