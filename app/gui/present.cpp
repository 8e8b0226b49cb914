#include "app/commands/gui.h"

#include "ui/learn/library.h"
#include "ui/parts/sourcetext.h"
#include "ui/plot/figurefile.h"
#include "ui/report/publish.h"
#include "ui/window/application.h"
#include "ui/window/askpass.h"

namespace mpilens::gui
{

bool isBuilt()
{
    return true;
}

int openWindow(const std::vector<std::string>& files, const std::optional<Job>& job)
{
    return runWindow(files, job);
}

int askForSsh(const std::string& destination, const std::string& prompt)
{
    return mpilens::askForSsh(destination, prompt);
}

void saveFigure(const std::string& path, const Drawable& content, const std::string& title, const Page& page)
{
    const Application application(Application::OffScreen);
    saveDrawing(path, drawingOf(content, title), page);
}

ReportDocument saveReport(const std::string& path, const ReportRequest& request)
{
    const Application application(Application::OffScreen);
    return writeReport(request, path);
}

std::string sourceText(const std::string& path)
{
    return mpilens::sourceText(path);
}

lessons::Library lessonLibrary()
{
    return learn::lessonLibrary();
}

} // namespace mpilens::gui
