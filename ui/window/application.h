// The ways into the user interface from the command line.
#pragma once

#include "core/launch/runner.h"

#include <memory>

class QApplication;

namespace mpilens
{

/// Lives while anything is drawn.
class Application
{
public:
    enum Kind { OnScreen, OffScreen };

    /// Throws InputError for OnScreen without a display.
    explicit Application(Kind kind);
    ~Application();

private:
    int m_argumentCount;
    std::vector<char*> m_arguments;
    std::unique_ptr<QApplication> m_application;
};

/// Opens the window with these files, starts the job if there is one, and returns when the window closes.
int runWindow(const std::vector<std::string>& files, const std::optional<Job>& job = {});

} // namespace mpilens
