// A real X server of the test's own, which becomes this process's DISPLAY.
#pragma once

#include <QProcess>

namespace mpilens::test
{

class Display
{
public:
    /// Throws if Xvfb cannot be started.
    Display();
    ~Display();

private:
    QProcess m_server;
};

} // namespace mpilens::test
