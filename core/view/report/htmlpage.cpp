// A report as one HTML file that loads nothing and runs nothing.
#include "core/view/report/document.h"
#include "core/view/text/html.h"

#include <fmt/format.h>

namespace mpilens
{
namespace
{

constexpr const char* pageStyle = R"(
body { font: 15px/1.5 Inter, system-ui, sans-serif; color: #1f2430; background: #fff; max-width: 900px; margin: 40px auto; padding: 0 20px; overflow-wrap: anywhere; }
h1 { font-size: 30px; margin: 0; }
h2 { font-size: 21px; margin: 40px 0 8px; padding-bottom: 4px; border-bottom: 2px solid #0072b2; }
h3 { font-size: 16px; margin: 24px 0 4px; }
h2, h3 { break-after: avoid; }
p { margin: 6px 0; }
.muted, th, summary { color: #5f6877; font-weight: normal; }
.command { font: 13px/1.5 ui-monospace, monospace; background: #f3f5f8; padding: 6px 10px; border-radius: 4px; user-select: all; }
table { border-collapse: collapse; margin: 10px 0; font-size: 14px; font-variant-numeric: tabular-nums; }
td, th { padding: 2px 18px 2px 0; border-bottom: 1px solid #e7eaef; vertical-align: top; }
td:first-child, td[align=right] { overflow-wrap: normal; }
td[align=right] { white-space: nowrap; }
summary { cursor: pointer; }
details { margin: 4px 0; overflow-x: auto; }
svg { width: 100%; height: auto; }
svg text { font-family: Inter, system-ui, sans-serif; }
)";

std::string inlineSvg(const Picture& picture, std::size_t index)
{
    std::string svg = picture.svg.substr(picture.svg.find("<svg"));
    // The pictures share one document, in which each id must be unique.
    for (const char* reference : {" id=\"", "=\"url(#"})
        svg = replaced(svg, reference, fmt::format("{}picture{}-", reference, index));
    const std::size_t title = svg.find("<title>");
    svg.erase(title, svg.find("</desc>") + 7 - title);
    return svg.insert(4, " role=\"img\" aria-label=\"" + htmlText(picture.caption) + '"');
}

} // namespace

std::string reportHtml(const ReportDocument& report)
{
    std::string page = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>)",
                                   htmlText(report.title), pageStyle);
    std::size_t from = 0;
    for (std::size_t index = 0; index < report.pictures.size(); ++index) {
        const std::string tag = report.pictureTag(index);
        const std::size_t at = report.html.find(tag, from);
        page += report.html.substr(from, at - from) + inlineSvg(report.pictures[index], index);
        from = at + tag.size();
    }
    return page + report.html.substr(from) + "\n</body>\n</html>\n";
}

} // namespace mpilens
