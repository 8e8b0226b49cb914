#include "ui/report/publish.h"

#include "core/formats/writefile.h"
#include "core/launch/backgroundtask.h"
#include "core/view/report/compose.h"
#include "ui/plot/figurefile.h"

#include <QTimer>

namespace mpilens
{
namespace
{

using Done = std::function<void(const std::string&)>;

void drawPicture(Picture& picture)
{
    picture.svg = svgOf(drawingOf(picture.content, ""), {Picture::width, picture.height, 13}).toStdString();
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
        inBackground(owner, [report, path] { writeDocument(*report, path); }, [done] { done({}); }, done);
        return;
    }
    drawPicture(report->pictures[next]);
    QTimer::singleShot(1, owner, [=] { drawFrom(owner, report, next + 1, path, done); });
}

} // namespace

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
    inBackground(
        owner, [=] { return std::make_shared<ReportDocument>(composeReport(request, mediumFor(path))); },
        [=](const std::shared_ptr<ReportDocument>& report) { drawFrom(owner, report, 0, path, done); }, done);
}

} // namespace mpilens
