#include "core/launch/hosts/hosts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/launch/hosts/placement.h"
#include "core/launch/storedjson.h"

#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QThread>

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

std::string hostsFile()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString() +
           "/mpilens/hosts.json";
}

/// Without a replacement, the host is removed. A lock is held, so that two programs can change the list at once.
void replaceHost(const std::string& name, const std::optional<SavedHost>& replacement)
{
    const QString path = QString::fromStdString(hostsFile());
    QDir().mkpath(QFileInfo(path).path());
    QLockFile lock(path + ".lock");
    // A lock whose holder has died is taken over. Where none can be made, the write fails too, and says why.
    while (!lock.tryLock() && lock.error() == QLockFile::LockFailedError)
        QThread::msleep(10);
    auto hosts = savedHosts();
    std::erase_if(hosts, [&](const SavedHost& host) { return host.name == name; });
    if (replacement)
        hosts.insert(std::ranges::upper_bound(hosts, name, {}, &SavedHost::name), *replacement);
    CheckedJson list = CheckedJson::array();
    for (const SavedHost& host : hosts)
        list.push_back({{"name", host.name},
                        {"setup", host.setup},
                        {"directory", host.directory},
                        {"options", host.options.values}});
    writeStored(hostsFile(), {{"hosts", list}});
}

} // namespace

std::vector<Option> hostOptions()
{
    static const std::set<std::string> names = {
        "ssh",   "slurm", "partition", "account",    "exclusive",    "time",    "mpirun", "engine",
        "nodes", "mca",   "env",       "sbatch-arg", "launcher-arg", "wrapper", "pmi",    "mpicxx"};
    auto options = launchOptions();
    std::erase_if(options, [](const Option& option) { return !names.contains(option.name); });
    return options;
}

std::vector<SavedHost> savedHosts()
{
    std::vector<SavedHost> hosts;
    readStored(hostsFile(), [&](const CheckedJson& file) {
        for (const CheckedJson& host : storedMember(file, "hosts"))
            hosts.push_back({storedText(host, "name"), storedText(host, "setup"), storedText(host, "directory"),
                             storedSettings(host, "options")});
    });
    return hosts;
}

SavedHost savedHost(const std::string& name)
{
    for (const SavedHost& host : savedHosts())
        if (host.name == name)
            return host;
    throw InputError("there is no saved host '{}'. 'mpilens host list' shows them; --ssh takes any destination, and "
                     "--nodes the nodes for mpirun.",
                     name);
}

void saveHost(const SavedHost& host)
{
    if (host.name.empty() || host.name.front() == '-' || printable(host.name) != host.name ||
        host.name.find('\n') != std::string::npos)
        throw InputError("'{}' is not a valid host name. Give one line of text that does not begin with a dash.",
                         host.name);
    requireValidPlace(checked(hostOptions(), host.options));
    launchesOf({defaultBenchmark().name, host.options});
    replaceHost(host.name, host);
}

void removeHost(const std::string& name)
{
    savedHost(name);
    replaceHost(name, std::nullopt);
}

} // namespace mpilens
