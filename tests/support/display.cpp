#include "tests/support/display.h"

#include "tests/support/needs.h"
#include "tests/support/program.h"

#include <sys/prctl.h>

#include <csignal>
#include <stdexcept>

namespace mpilens::test
{

Display::Display()
{
    const std::string shared = qgetenv("MPILENS_TEST_DISPLAY").toStdString();
    if (shared == "none")
        throw std::runtime_error("this test needs a display; add it to window_tests in tests/labels.cmake");
    needPrograms({"Xvfb"});
    if (shared.empty()) {
        m_server.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
        m_server.start("Xvfb", {"-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"});
        while (!m_server.canReadLine())
            if (!m_server.waitForReadyRead())
                throw std::runtime_error("Xvfb did not start");
    }
    const QByteArray number = shared.empty() ? m_server.readLine() : QByteArray::fromStdString(readFile(shared));
    qputenv("DISPLAY", ':' + number.trimmed());
    qputenv("QT_QPA_PLATFORM", "xcb");
}

Display::~Display()
{
    m_server.terminate();
    m_server.waitForFinished();
}

} // namespace mpilens::test
