// Turns a draft into one self-contained HTML file, or a PDF.
#pragma once

#include "ui/report/draft.h"
#include "ui/report/subject.h"

class QObject;

namespace mpilens
{

/// By the extension. Throws InputError.
Medium mediumFor(const std::string& path);

/// Needs an application object, and its thread. Throws InputError or RunError.
Draft writeReport(const Subject& subject, const std::string& path);

/// The same without holding up the UI thread, which only draws, one picture at a time. `done` gets what went wrong, or
/// empty text.
void writeReportLater(QObject* owner, const Subject& subject, const std::string& path,
                      const std::function<void(const std::string&)>& done);

/// The draft's pictures must have been drawn.
QByteArray reportHtml(const Draft& draft);
QByteArray reportPdf(const Draft& draft);

} // namespace mpilens
