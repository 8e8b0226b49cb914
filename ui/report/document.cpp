#include "ui/report/document.h"

#include "ui/parts/html.h"
#include "ui/parts/plaintext.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

constexpr int pictureWidth = 900;

} // namespace

void ReportDocument::addHeading(int level, const std::string& text)
{
    html += QString("\n<h%1>%2</h%1>").arg(QString::number(level), htmlText(text));
}

void ReportDocument::addText(const std::string& text, const char* style)
{
    if (!text.empty())
        html += QString("\n<p class='%1'>%2</p>").arg(style, htmlText(text));
}

void ReportDocument::addTable(const TextTable& table, std::size_t leftColumns)
{
    constexpr std::ptrdiff_t mostRows = 200;
    const std::ptrdiff_t rows = std::min(std::ssize(table), mostRows + 1);
    html += '\n' + htmlTable({table.begin(), table.begin() + rows}, leftColumns);
    if (rows < std::ssize(table))
        addText(fmt::format("… and {} more rows.", std::ssize(table) - rows), "muted");
}

void ReportDocument::addFigure(const Figure& figure, const std::string& caption)
{
    double weight = 0;
    for (const Panel& panel : figure.panels)
        weight += panel.weight;
    if (!figure.panels.empty())
        addPicture(drawingOf(figure), std::clamp(static_cast<int>(110 + 200 * weight), 330, 640), caption);
}

void ReportDocument::addPicture(Drawing drawing, int height, const std::string& caption)
{
    pictures.push_back({std::move(drawing), {{pictureWidth, height}, 13}, caption});
    html += "\n<p>" + pictureTag(pictures.size() - 1) + "</p>";
}

void ReportDocument::addFolded(const std::string& caption, const std::function<void()>& add)
{
    if (medium == Medium::Pdf)
        return;
    html += "\n<details><summary>" + htmlText(caption) + "</summary>";
    add();
    html += "</details>";
}

QString ReportDocument::pictureTag(std::size_t index) const
{
    const QSize size = pictures[index].page.size;
    return QString("<img src='%1' width='%2' height='%3'>").arg(index).arg(size.width()).arg(size.height());
}

} // namespace mpilens
