#include "core/launch/historyindex.h"

#include "core/analysis/fit.h"
#include "core/base/cancellation.h"
#include "core/base/dates.h"
#include "core/base/error.h"
#include "core/formats/open.h"
#include "core/launch/history.h"
#include "core/launch/storedjson.h"
#include "core/plan/plan.h"

#include <QDateTime>
#include <QFileInfo>

#include <algorithm>
#include <utility>

namespace mpilens
{
namespace
{

std::string historyIndexFile()
{
    return dataPath("history-index.json");
}

/// What the cells depend on beside the runs.
std::string indexConditions()
{
    constexpr std::time_t summer = 1'783'000'000;
    return fmt::format("{} {} {}", MPILENS_VERSION, localTime(0).tm_gmtoff, localTime(summer).tm_gmtoff);
}

std::string hostsText(const Environment& environment)
{
    const auto& hosts = environment.hosts;
    if (hosts.size() > 1)
        return fmt::format("{} and {} more", hosts.front().name, hosts.size() - 1);
    return hosts.empty() ? "" : hosts.front().name;
}

/// No launches if the text holds none.
Run runIn(const std::function<Run()>& read)
{
    try {
        return read();
    } catch (const InputError&) {
        return {};
    }
}

/// The whole lines at the beginning, which say what ran and where, unless the job was large.
Run beginningOf(const std::string& path)
{
    constexpr int beginningBytes = 6000;
    QFile file(QString::fromStdString(path));
    const QByteArray text = file.open(QIODevice::ReadOnly) ? file.read(beginningBytes) : QByteArray();
    return runIn(
        [&] { return readRun({text.constData(), static_cast<std::size_t>(text.lastIndexOf('\n') + 1)}, path); });
}

PastRun pastRunOf(const Run& run, const std::string& path, bool isWhole)
{
    if (run.launches.empty())
        return {path};
    const Environment& environment = run.launches.front().environment;
    // With several curves, a single latency or bandwidth would be misleading.
    const Fit fit = isWhole && run.series.size() == 1 ? fitCurve(summarise(run).front()) : Fit();
    const std::string asked = benchmarkPartOf(run.command);
    const auto started = parseDate(environment.started);
    PastRun past{path,
                 {started ? fmt::format("{} {}", isoDay(*started), formatTimeOfDay(*started)) : "",
                  asked.empty() ? run.launches.front().benchmark : asked, hostsText(environment), environment.mpiName(),
                  isWhole ? describe(run.ending()) : "", fit.hasLatency() ? formatSeconds(fit.latency.value) : "",
                  fit.peakBandwidth ? formatBandwidth(fit.peakBandwidth->value) : ""}};
    std::vector<std::string> searched = past.cells;
    searched.insert(searched.end(), {path, environment.processor, environment.kernel});
    std::ranges::transform(environment.hosts, std::back_inserter(searched), &Host::name);
    past.searched = lowerCase(joined(searched, " "));
    return past;
}

/// Whether the word could be part of a state, a latency or a peak, which only the whole run gives.
bool mayNeedWholeRun(const std::string& word)
{
    std::string texts = "ns µs ms kb/s mb/s gb/s tb/s";
    for (const Ending ending : {Ending::Stopped, Ending::Failed, Ending::Corrupt})
        texts += ' ' + describe(ending);
    return word.find_first_not_of("0123456789.") == std::string::npos || texts.find(word) != std::string::npos;
}

} // namespace

bool PastRun::matches(std::string_view words) const
{
    return std::ranges::all_of(split(lowerCase(words), ' '),
                               [&](const std::string& word) { return searched.find(word) != std::string::npos; });
}

HistoryIndex::HistoryIndex() : m_files(pastRunFiles())
{
    const auto read = [&](const CheckedJson& object) {
        if (storedText(object, "conditions") != indexConditions())
            return;
        for (const CheckedJson& stored : object.at("runs")) {
            Entry entry{
                stored.at("stamp"), stored.at("whole"), {stored.at("file"), stored.at("cells"), stored.at("searched")}};
            if (entry.run.cells.empty() || entry.run.cells.size() == pastRunHeadings.size())
                m_entries.emplace(stored.at("file"), std::move(entry));
        }
    };
    if (!problemOf([&] { readStored(historyIndexFile(), read); }).empty())
        m_entries.clear();
}

const HistoryIndex::Entry& HistoryIndex::entryOf(const std::string& path, bool needsWhole)
{
    const QFileInfo file(QString::fromStdString(path));
    const std::string stamp = fmt::format("{} {}", file.size(), file.lastModified().toMSecsSinceEpoch());
    Entry& entry = m_entries[path];
    if (entry.stamp == stamp && (entry.isWhole || !needsWhole))
        return entry;
    Run run = needsWhole ? Run() : beginningOf(path);
    const bool isWhole = run.launches.empty() || run.launches.front().environment.hosts.empty();
    if (isWhole)
        run = runIn([&] { return openRun(path); });
    entry = {stamp, isWhole, pastRunOf(run, path, isWhole)};
    m_changed = true;
    return entry;
}

const PastRun& HistoryIndex::at(const std::string& path)
{
    return entryOf(path, true).run;
}

bool HistoryIndex::matches(const std::string& path, std::string_view words)
{
    const PastRun& known = entryOf(path, false).run;
    const auto isRuledOut = [&](const std::string& word) { return !known.matches(word) && !mayNeedWholeRun(word); };
    if (known.cells.empty() || std::ranges::any_of(split(lowerCase(words), ' '), isRuledOut))
        return false;
    return known.matches(words) || at(path).matches(words);
}

void HistoryIndex::save()
{
    if (!std::exchange(m_changed, false))
        return;
    CheckedJson runs = CheckedJson::array();
    for (const std::string& path : m_files)
        if (const auto found = m_entries.find(path); found != m_entries.end())
            runs.push_back({{"file", path},
                            {"stamp", found->second.stamp},
                            {"whole", found->second.isWhole},
                            {"cells", found->second.run.cells},
                            {"searched", found->second.run.searched}});
    problemOf([&] { writeStored(historyIndexFile(), {{"conditions", indexConditions()}, {"runs", std::move(runs)}}); });
}

std::vector<std::string> pastRunFilesMatching(std::string_view words)
{
    HistoryIndex index;
    std::vector<std::string> matching;
    for (const std::string& path : index.files()) {
        throwIfCancelled();
        if (index.matches(path, words))
            matching.push_back(path);
    }
    index.save();
    if (matching.empty())
        throw InputError("no past run matches. 'mpilens history' lists them.");
    return matching;
}

} // namespace mpilens
