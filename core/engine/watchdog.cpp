#include "core/engine/watchdog.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <tuple>

namespace mpilens
{
namespace
{

// A signal handler can be given nothing but globals.
std::string lastOutput;
std::string lastError;
int lastStatus = 1;
double deadlineSeconds = 0;
bool deadlineRenews = false;

void onDeadline(int /*signal*/)
{
    std::ignore = write(STDOUT_FILENO, lastOutput.data(), lastOutput.size());
    std::ignore = write(STDERR_FILENO, lastError.data(), lastError.size());
    _exit(lastStatus);
}

} // namespace

void dieWithLauncher()
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void setDeadline(double seconds, const std::string& output, const std::string& error, int status)
{
    alarm(0);
    lastStatus = status;
    lastOutput = output;
    lastError = error;
    deadlineSeconds = seconds;
    deadlineRenews = false;
    std::signal(SIGALRM, onDeadline);
    alarm(static_cast<unsigned>(std::ceil(seconds)));
}

void renewDeadlineOnProgress()
{
    deadlineRenews = true;
}

void noteProgress(double expectedSeconds)
{
    if (deadlineRenews)
        alarm(static_cast<unsigned>(std::ceil(std::min(deadlineSeconds + 4 * expectedSeconds, 1e8))));
}

DeadlinePause::DeadlinePause(int launches, double extraSeconds)
{
    // On Linux, alarm() sets this timer.
    const itimerval limit{.it_value = {static_cast<time_t>(std::ceil(launches * deadlineSeconds + extraSeconds))}};
    setitimer(ITIMER_REAL, &limit, &m_remaining);
}

DeadlinePause::~DeadlinePause()
{
    setitimer(ITIMER_REAL, &m_remaining, nullptr);
}

} // namespace mpilens
