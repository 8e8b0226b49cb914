#include "tests/support/processes.h"

#include "core/base/cpus.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QThread>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace mpilens::test
{
namespace
{

std::string statusOf(long long pid, const char* field)
{
    return systemValue(fmt::format("/proc/{}/status", pid), field);
}

bool descends(long long pid, long long ancestor)
{
    while (pid > 1 && pid != ancestor)
        pid = static_cast<long long>(parseNumber(statusOf(pid, "PPid")).value_or(0));
    return pid == ancestor;
}

} // namespace

std::vector<int> ranksUnder(long long ancestor)
{
    std::vector<int> ranks;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto pid = static_cast<int>(parseNumber(entry.path().filename().string()).value_or(0));
        if (pid > 0 && statusOf(pid, "Name") == "mpilens-engine" && descends(pid, ancestor))
            ranks.push_back(pid);
    }
    std::ranges::sort(ranks);
    return ranks;
}

bool anyAlive(const std::vector<int>& pids)
{
    return std::ranges::any_of(pids, [](int pid) {
        const std::string state = statusOf(pid, "State");
        return !state.empty() && state.front() != 'Z';
    });
}

bool waitUntil(const std::function<bool()>& condition, double seconds)
{
    const QDeadlineTimer deadline(static_cast<qint64>(1000 * seconds));
    while (!condition()) {
        if (deadline.hasExpired())
            return false;
        if (QCoreApplication::instance() != nullptr) {
            QCoreApplication::processEvents();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        }
        QThread::msleep(5);
    }
    return true;
}

} // namespace mpilens::test
