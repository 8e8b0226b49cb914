#include "core/view/figure/page.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace mpilens
{

FigureFormat figureFormatFor(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension == ".png")
        return FigureFormat::Png;
    if (extension != ".svg" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .png, .svg or .pdf.", path);
    return extension == ".svg" ? FigureFormat::Svg : FigureFormat::Pdf;
}

} // namespace mpilens
