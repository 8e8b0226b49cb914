#include "app/commands/gui.h"

#include "app/commands/command.h"
#include "core/launch/datapath.h"
#include "core/lessons/library.h"

namespace mpilens::gui
{

bool isBuilt()
{
    return false;
}

int openWindow(const std::vector<std::string>& /*files*/, const std::optional<Job>& /*job*/)
{
    throw needsFullBuild("the window");
}

int askForSsh(const std::string& /*destination*/, const std::string& /*prompt*/)
{
    throw needsFullBuild("a password dialog");
}

void saveFigure(const std::string& /*path*/, const Drawable& /*content*/, const std::string& /*title*/,
                const Page& /*page*/)
{
    throw needsFullBuild("drawing");
}

ReportDocument saveReport(const std::string& /*path*/, const ReportRequest& /*request*/)
{
    throw needsFullBuild("a report");
}

std::string sourceText(const std::string& /*path*/)
{
    throw needsFullBuild("a workspace");
}

lessons::Library lessonLibrary()
{
    return {.folder = dataPath("lessons")};
}

} // namespace mpilens::gui
