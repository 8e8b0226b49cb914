// A report as one HTML file that loads nothing and runs nothing.
#include "ui/parts/html.h"
#include "ui/report/publish.h"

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

QString inlineSvg(const Picture& picture, std::size_t index)
{
    QString svg = QString::fromUtf8(picture.svg.mid(picture.svg.indexOf("<svg")));
    // The pictures share one document, in which each id must be unique.
    const QString prefix = QString("picture%1-").arg(index);
    svg.replace(" id=\"", " id=\"" + prefix).replace("=\"url(#", "=\"url(#" + prefix);
    const qsizetype title = svg.indexOf("<title>");
    svg.remove(title, svg.indexOf("</desc>") + 7 - title);
    return svg.insert(4, " role=\"img\" aria-label=\"" + htmlText(picture.caption) + '"');
}

} // namespace

QByteArray reportHtml(const ReportDocument& report)
{
    QString page = QString(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%1</title>
<style>%2</style>
</head>
<body>)")
                       .arg(htmlText(report.title), pageStyle);
    qsizetype from = 0;
    for (std::size_t index = 0; index < report.pictures.size(); ++index) {
        const QString tag = report.pictureTag(index);
        const qsizetype at = report.html.indexOf(tag, from);
        page += report.html.mid(from, at - from) + inlineSvg(report.pictures[index], index);
        from = at + tag.size();
    }
    return (page + report.html.mid(from) + "\n</body>\n</html>\n").toUtf8();
}

} // namespace mpilens
