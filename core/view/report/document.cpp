#include "core/view/report/document.h"

#include "core/base/error.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

namespace mpilens
{

Medium mediumFor(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension != ".html" && extension != ".htm" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .html or .pdf.", path);
    return extension == ".pdf" ? Medium::Pdf : Medium::Html;
}

void ReportDocument::addHeading(int level, const std::string& text)
{
    html += fmt::format("\n<h{0}>{1}</h{0}>", level, htmlText(text));
}

void ReportDocument::addText(const std::string& text, const char* style)
{
    if (!text.empty())
        html += fmt::format("\n<p class='{}'>{}</p>", style, htmlText(text));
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
        addPicture({figure, std::clamp(static_cast<int>(110 + 200 * weight), 330, 640), caption});
}

void ReportDocument::addPicture(Picture picture)
{
    pictures.push_back(std::move(picture));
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

std::string ReportDocument::pictureTag(std::size_t index) const
{
    return fmt::format("<img src='{}' width='{}' height='{}'>", index, Picture::width, pictures[index].height);
}

} // namespace mpilens
