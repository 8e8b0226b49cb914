// Turns a report into one self-contained HTML file, or a PDF.
#pragma once

#include "core/view/report/document.h"
#include "core/view/report/request.h"

#include <QObject>

namespace mpilens
{

/// Needs an application object, and its thread. Throws InputError or RunError.
ReportDocument writeReport(const ReportRequest& request, const std::string& path);

/// The same without holding up the UI thread, which only draws, one picture at a time. `done` gets what went wrong, or
/// empty text.
void writeReportLater(QObject* owner, const ReportRequest& request, const std::string& path,
                      const std::function<void(const std::string&)>& done);

/// The pictures must have been drawn.
QByteArray reportPdf(const ReportDocument& report);

} // namespace mpilens
