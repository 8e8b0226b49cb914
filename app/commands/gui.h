// Everything that the commands need from ui/. A program links either app/gui/present.cpp or app/gui/absent.cpp.
#pragma once

#include "core/launch/job.h"
#include "core/view/figure/page.h"
#include "core/view/report/document.h"
#include "core/view/report/request.h"

namespace mpilens::lessons
{
struct Library;
}

namespace mpilens::gui
{

/// False in a build with MPILENS_GUI=OFF, where the functions below throw InputError.
bool isBuilt();

/// Opens the window with these files, starts the job if there is one, and returns when the window closes.
int openWindow(const std::vector<std::string>& files, const std::optional<Job>& job = {});
/// Shows ssh's question in a dialog, prints the answer, and returns the exit status.
int askForSsh(const std::string& destination, const std::string& prompt);

void saveFigure(const std::string& path, const Drawable& content, const std::string& title, const Page& page);
ReportDocument saveReport(const std::string& path, const ReportRequest& request);

/// The text of a file, or of one of the window's built-in examples.
std::string sourceText(const std::string& path);
/// The user's lessons, and in the full build those that are built in.
lessons::Library lessonLibrary();

} // namespace mpilens::gui
