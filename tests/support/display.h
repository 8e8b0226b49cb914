// Makes a real X server this process's DISPLAY: the one that ctest has assigned to the test, or else a new one.
#pragma once

#include <QProcess>

namespace mpilens::test
{

class Display
{
public:
    /// Skips the test if Xvfb is not installed, and throws if it cannot be started.
    Display();
    ~Display();

private:
    QProcess m_server;
};

} // namespace mpilens::test
