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

namespace mpilens
{
namespace
{

void paintOn(QPaintDevice& device, const Figure& figure, const Page& page, const Zoom& zoom)
{
    QPainter painter(&device);
    QFont font = QGuiApplication::font();
    font.setPixelSize(page.fontPixels);
    font.setHintingPreference(QFont::PreferNoHinting);
    painter.setFont(font);
    FigurePainter().paint(painter, page.size, figure, zoom, Ink::onWhite());
}

QByteArray figurePdf(const Figure& figure, const Page& page, const Zoom& zoom)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter writer(&buffer);
    writer.setCreator("mpilens");
    writer.setResolution(72);
    writer.setPageLayout({QPageSize(page.size, {}, QPageSize::ExactMatch), QPageLayout::Portrait, QMarginsF()});
    paintOn(writer, figure, page, zoom);
    return buffer.data();
}

QByteArray figurePng(const Figure& figure, const Page& page, const Zoom& zoom)
{
    QBuffer buffer;
    figureImage(figure, page, zoom).save(&buffer, "PNG");
    return buffer.data();
}

std::string figureExtension(const std::string& path)
{
    return lowerCase(std::filesystem::path(path).extension().string());
}

} // namespace

QImage figureImage(const Figure& figure, const Page& page, const Zoom& zoom)
{
    QImage image(page.size * page.scale, QImage::Format_RGB32);
    image.setDevicePixelRatio(page.scale);
    paintOn(image, figure, page, zoom);
    return image;
}

QByteArray figureSvg(const Figure& figure, const Page& page, const Zoom& zoom)
{
    QBuffer buffer;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setSize(page.size);
    generator.setViewBox(QRect(QPoint(), page.size));
    generator.setTitle("mpilens figure");
    generator.setDescription("Made by mpilens");
    paintOn(generator, figure, page, zoom);
    return buffer.data();
}

void requireFigureName(const std::string& path)
{
    const std::string extension = figureExtension(path);
    if (extension != ".png" && extension != ".svg" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .png, .svg or .pdf.", path);
}

void saveFigure(const std::string& path, const Figure& figure, const Page& page, const Zoom& zoom)
{
    requireFigureName(path);
    const std::string extension = figureExtension(path);
    const QByteArray bytes = (extension == ".png"   ? figurePng
                              : extension == ".svg" ? figureSvg
                                                    : figurePdf)(figure, page, zoom);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

} // namespace mpilens
