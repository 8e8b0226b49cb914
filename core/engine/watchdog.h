// Makes sure that no rank outlives its launcher or its deadline.
#pragma once

#include <sys/time.h>

#include <string>

namespace mpilens
{

/// From now on, the kernel kills this process when its parent ends, however that ends.
void dieWithLauncher();

/// Ends the process after this long, even from inside a hung MPI call, having written the two texts to standard
/// output and standard error. Replaces any earlier deadline.
void setDeadline(double seconds, const std::string& output, const std::string& error, int status = 1);

/// From now on the deadline is a limit on the time without progress: noteProgress() restarts it.
void renewDeadlineOnProgress();
/// The next step is expected to take about this long, which is allowed for several times over.
void noteProgress(double expectedSeconds = 0);

/// The time during which this exists does not count towards the deadline. The pause has a deadline of its own: that
/// deadline times the number of launches that take turns, and `extraSeconds`.
class DeadlinePause
{
public:
    DeadlinePause(int launches, double extraSeconds);
    DeadlinePause(const DeadlinePause&) = delete;
    DeadlinePause& operator=(const DeadlinePause&) = delete;
    ~DeadlinePause();

private:
    itimerval m_remaining{};
};

} // namespace mpilens
