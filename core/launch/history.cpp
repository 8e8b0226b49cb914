#include "core/launch/history.h"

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

} // namespace mpilens
