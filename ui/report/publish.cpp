#include "ui/report/publish.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/writefile.h"
#include "core/view/report/compose.h"
#include "ui/parts/background.h"
#include "ui/plot/heatmap/heatmapdrawing.h"

#include <QTimer>

#include <filesystem>

namespace mpilens
{
namespace
{

using Done = std::function<void(const std::string&)>;

void drawPicture(Picture& picture)
{
    const Drawing drawing = std::visit([](const auto& content) { return drawingOf(content); }, picture.content);
    picture.svg = svgOf(drawing, {{Picture::width, picture.height}, 13}).toStdString();
}

void writeDocument(const ReportDocument& report, const std::string& path)
{
    // The round trip through QString repairs text from a file that is not valid UTF-8.
    const QByteArray bytes =
        report.medium == Medium::Html ? QString::fromStdString(reportHtml(report)).toUtf8() : reportPdf(report);
    writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

void drawFrom(QObject* owner, const std::shared_ptr<ReportDocument>& report, std::size_t next, const std::string& path,
              const Done& done)
{
    if (next == report->pictures.size()) {
        inBackground(owner, [report, path] { return problemOf([&] { writeDocument(*report, path); }); }, done);
        return;
    }
    drawPicture(report->pictures[next]);
    QTimer::singleShot(1, owner, [=] { drawFrom(owner, report, next + 1, path, done); });
}

} // namespace

Medium mediumFor(const std::string& path)
{
    const std::string extension = lowerCase(std::filesystem::path(path).extension().string());
    if (extension != ".html" && extension != ".htm" && extension != ".pdf")
        throw InputError("{}: the name does not say which format to write. End it in .html or .pdf.", path);
    return extension == ".pdf" ? Medium::Pdf : Medium::Html;
}

ReportDocument writeReport(const ReportRequest& request, const std::string& path)
{
    ReportDocument report = composeReport(request, mediumFor(path));
    for (Picture& picture : report.pictures)
        drawPicture(picture);
    writeDocument(report, path);
    return report;
}

void writeReportLater(QObject* owner, const ReportRequest& request, const std::string& path, const Done& done)
{
    const auto report = std::make_shared<ReportDocument>();
    inBackground(
        owner, [=] { return problemOf([&] { *report = composeReport(request, mediumFor(path)); }); },
        [=](const std::string& problem) { problem.empty() ? drawFrom(owner, report, 0, path, done) : done(problem); });
}

} // namespace mpilens
