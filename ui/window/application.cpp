#include "ui/window/application.h"

#include "core/base/error.h"
#include "ui/explore/explorepage.h"
#include "ui/explore/launch/runform.h"
#include "ui/explore/launch/runpanel.h"
#include "ui/parts/plaintext.h"
#include "ui/parts/screenfit.h"
#include "ui/parts/theme.h"
#include "ui/window/mainwindow.h"

#include <QApplication>

namespace mpilens
{

Application::Application(Kind kind) : m_argumentCount(kind == OnScreen ? 1 : 3)
{
    static std::array<std::string, 3> words = {"mpilens", "-platform", "offscreen"};
    for (int i = 0; i < m_argumentCount; ++i)
        m_arguments.push_back(words[i].data());
    m_arguments.push_back(nullptr);
    if (kind == OnScreen &&
        std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        throw InputError("there is no display for the window. Use 'mpilens show FILE' or 'mpilens plot FILE -o "
                         "OUT.png' here, or log in with ssh -X.");
    // Qt asks for a runtime folder that drawing into a file never uses, and warns if there is none.
    if (kind == OffScreen)
        qInstallMessageHandler([](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
            if (!message.startsWith("QStandardPaths:"))
                fmt::print(stderr, "{}\n", message.toStdString());
        });
    m_application = std::make_unique<QApplication>(m_argumentCount, m_arguments.data());
    QApplication::setOrganizationName("mpilens");
    QApplication::setApplicationName("mpilens");
    applyTheme(kind == OnScreen ? chosenTheme() : Theme::Light);
    if (kind == OnScreen)
        keepWindowsOnScreen();
}

Application::~Application() = default;

int runWindow(const std::vector<std::string>& files, const std::optional<Job>& job)
{
    const Application application(Application::OnScreen);
    MainWindow window;
    window.show();
    QStringList paths;
    for (const auto& file : files)
        paths << qt(file);
    window.explore().opener().open(paths);
    if (job) {
        window.explore().runPanel().form().setPlan(job->plan);
        window.explore().runPanel().run(job->path);
    }
    window.explore().runPanel().reattach();
    return QApplication::exec();
}

} // namespace mpilens
