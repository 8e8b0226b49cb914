#include "core/launch/history.h"

#include "core/analysis/fit.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/open.h"
#include "core/plan/plan.h"

#include <QDateTime>
#include <QDir>
#include <QUrl>

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

/// A percent-encoded path on each line. Lines are only appended, so two instances can write at once.
QString historyFile()
{
    return QString::fromStdString(dataPath("history"));
}

std::string hostsText(const Environment& environment)
{
    const auto& hosts = environment.hosts;
    if (hosts.size() > 1)
        return fmt::format("{} and {} more", hosts.front().name, hosts.size() - 1);
    return hosts.empty() ? "" : hosts.front().name;
}

} // namespace

void rememberRun(const std::string& path)
{
    const QFileInfo run(QString::fromStdString(path));
    if (!run.isFile() || run.absolutePath().toStdString() == runsFolder())
        return;
    QFile history(historyFile());
    if (QDir().mkpath(QFileInfo(history).path()) && history.open(QIODevice::Append))
        history.write(QUrl::toPercentEncoding(run.absoluteFilePath(), "/") + '\n');
}

std::vector<std::string> pastRunFiles()
{
    QFileInfoList files = QDir(QString::fromStdString(runsFolder())).entryInfoList({"*.mpilens"}, QDir::Files);
    if (QFile history(historyFile()); history.open(QIODevice::ReadOnly))
        for (const QByteArray& line : history.readAll().split('\n'))
            files << QFileInfo(QUrl::fromPercentEncoding(line));
    std::set<std::pair<qint64, std::string>, std::greater<>> byTime;
    for (const QFileInfo& file : files)
        if (file.isFile() && file.size() > 0)
            byTime.emplace(file.lastModified().toMSecsSinceEpoch(), file.absoluteFilePath().toStdString());
    std::vector<std::string> paths;
    std::ranges::transform(byTime, std::back_inserter(paths), [](const auto& file) { return file.second; });
    return paths;
}

bool isPastRun(const std::string& path)
{
    return std::ranges::count(pastRunFiles(), path) > 0;
}

bool PastRun::matches(std::string_view words) const
{
    return std::ranges::all_of(split(lowerCase(words), ' '),
                               [&](const std::string& word) { return searched.find(word) != std::string::npos; });
}

PastRun pastRunAt(const std::string& path)
{
    Run run;
    try {
        run = openRun(path);
    } catch (const InputError&) {
        return {path};
    }
    if (run.launches.empty())
        return {path};
    const Environment& environment = run.launches.front().environment;
    // With several curves, a single latency or bandwidth would be misleading.
    const Fit fit = run.series.size() == 1 ? fitCurve(summarise(run).front()) : Fit();
    const std::string asked = benchmarkPartOf(run.command);
    PastRun past{path,
                 {QDateTime::fromString(QString::fromStdString(environment.started), Qt::ISODate)
                      .toLocalTime()
                      .toString("yyyy-MM-dd HH:mm")
                      .toStdString(),
                  asked.empty() ? run.launches.front().benchmark : asked, hostsText(environment), environment.mpiName(),
                  describe(run.ending()), fit.hasLatency() ? formatSeconds(fit.latency.value) : "",
                  fit.peakBandwidth ? formatBandwidth(fit.peakBandwidth->value) : ""}};
    std::vector<std::string> searched = past.cells;
    searched.insert(searched.end(), {path, environment.processor, environment.kernel});
    std::ranges::transform(environment.hosts, std::back_inserter(searched), &Host::name);
    past.searched = lowerCase(joined(searched, " "));
    return past;
}

} // namespace mpilens
