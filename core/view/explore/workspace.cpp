#include "core/view/explore/workspace.h"

#include "core/analysis/ranksweeps.h"
#include "core/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

namespace mpilens
{
namespace
{

/// More curves than this are hard to tell apart.
constexpr std::size_t mostShownAtFirst = 8;
constexpr std::size_t mostShownLive = 24;
constexpr int noStyle = -1;

std::string titleOf(const Run& run)
{
    const std::filesystem::path path = run.source;
    // A file that mpilens named says less than the options that made it. It may be another user's, or another
    // machine's.
    const std::filesystem::path folder = path.parent_path();
    const bool namedByMpilens = folder.filename() == "runs" && folder.parent_path().filename() == "mpilens";
    if (auto asked = benchmarkPartOf(run.command); !asked.empty() && namedByMpilens)
        return asked;
    return path.extension() == ".mpilens" ? path.stem() : path.filename();
}

/// All series, if there are few. Otherwise the ping-pongs, or else the series of the first benchmark that has a curve.
std::vector<std::size_t> seriesShownAtFirst(const Run& run)
{
    auto lead =
        std::ranges::find(run.series, Pattern::PingPong, [](const Series& series) { return series.traits.pattern; });
    if (lead == run.series.end())
        lead = std::ranges::find_if(run.series, [](const Series& series) { return series.points.size() > 1; });
    const bool all = run.series.size() <= mostShownAtFirst || lead == run.series.end();
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < run.series.size(); ++index)
        if (all || run.series[index].benchmark == lead->benchmark)
            chosen.push_back(index);
    return chosen;
}

void showWithStyles(Workspace& workspace, const std::vector<SeriesKey>& keys)
{
    std::set<int> taken = {noStyle};
    for (const Entry& entry : workspace.entries)
        for (const SeriesState& state : entry.series)
            taken.insert(state.style.index);
    int next = noStyle;
    for (const SeriesKey& key : keys) {
        SeriesState* state = workspace.stateOf(key);
        if (state == nullptr)
            continue;
        state->shown = true;
        while (state->style.index == noStyle && taken.contains(next))
            ++next;
        if (state->style.index == noStyle)
            state->style.index = next++;
    }
    workspace.separateColours();
}

/// Files of one name are told apart by their folders.
void nameByFolder(std::vector<Entry>& entries, Entry& added)
{
    const auto withFolder = [](const Entry& entry) {
        return std::filesystem::path(entry.analysed->run.source).parent_path().filename().string() + '/' + entry.title;
    };
    const std::string title = added.title;
    const std::string ending = '/' + std::filesystem::path(added.analysed->run.source).filename().string();
    for (Entry& other : entries) {
        if (!other.analysed->run.source.ends_with(ending) || other.analysed->run.source == added.analysed->run.source)
            continue;
        for (Entry* entry : {&other, &added})
            if (entry->title == title)
                entry->title = withFolder(*entry);
    }
}

} // namespace

std::string kindOf(const Series& series)
{
    return series.benchmark.empty() ? series.name.substr(0, series.name.find(' ')) : series.benchmark;
}

std::shared_ptr<const AnalysedRun> analyseRun(Run run)
{
    auto analysed = std::make_shared<AnalysedRun>();
    analysed->run = std::move(run);
    analysed->curves = summarise(analysed->run);
    analysed->findings = diagnose(analysed->run, analysed->curves);
    analysed->checks = checksOf(analysed->run);
    return analysed;
}

bool hasOwnTitle(const Entry& entry)
{
    // Workspace::add may have put a folder before the usual title, and a number after it.
    const Run& run = entry.analysed->run;
    const std::filesystem::path path = run.source;
    std::string_view title = entry.title;
    if (const auto open = title.rfind(" ("); open != std::string::npos && title.ends_with(')') &&
                                             parseNumber(title.substr(open + 2, title.size() - open - 3)))
        title = title.substr(0, open);
    const std::string usual = titleOf(run);
    const std::set<std::string> plain = {usual, path.parent_path().filename().string() + '/' + usual, path.stem(),
                                         path.filename()};
    return entry.renamed ||
           (!title.starts_with(pastedTextName) && !plain.contains(entry.title) && !plain.contains(std::string(title)));
}

int Workspace::add(std::shared_ptr<const AnalysedRun> analysed, bool live, const std::string& ownTitle)
{
    Entry entry{.id = nextId++, .analysed = std::move(analysed), .live = live};
    entry.title = ownTitle.empty() ? titleOf(entry.analysed->run) : ownTitle;
    nameByFolder(entries, entry);
    const std::string title = entry.title;
    for (int copy = 2; std::ranges::count(entries, entry.title, &Entry::title) > 0; ++copy)
        entry.title = fmt::format("{} ({})", title, copy);
    entry.series.assign(entry.analysed->run.series.size(), {.style = {noStyle}});
    const Entry& added = entries.emplace_back(std::move(entry));

    bool first = true;
    for (const std::size_t index : seriesShownAtFirst(added.analysed->run)) {
        if (shownKeys().size() >= mostShownAtFirst)
            break;
        show({added.id, index}, true);
        if (std::exchange(first, false))
            current = {added.id, index};
    }
    if (live || !added.analysed->run.dataSets.empty())
        current = {added.id, 0};
    highlighted.clear();
    return added.id;
}

const DataSet* Workspace::currentDataSet() const
{
    const Entry* entry = current ? find(current->entry) : nullptr;
    return entry == nullptr || entry->analysed->run.dataSets.empty() ? nullptr : &entry->analysed->run.dataSets.back();
}

void Workspace::update(int id, std::shared_ptr<const AnalysedRun> analysed, bool showsNew)
{
    Entry* entry = find(id);
    if (entry == nullptr)
        return;
    const std::size_t known = entry->series.size();
    entry->series.resize(analysed->run.series.size(), {.style = {noStyle}});
    entry->analysed = std::move(analysed);
    for (std::size_t index = known; showsNew && index < std::min(entry->series.size(), mostShownLive); ++index)
        show({id, index}, true);
}

void Workspace::remove(int id)
{
    std::erase_if(entries, [&](const Entry& entry) { return entry.id == id; });
    for (auto* key : {&baseline, &pingpong})
        if (*key && (*key)->entry == id)
            key->reset();
    if (current && current->entry == id) {
        const auto shown = shownKeys();
        current = shown.empty() ? std::nullopt : std::optional(shown.back());
        highlighted.clear();
    }
}

void Workspace::adopt(Workspace other)
{
    for (Entry& entry : other.entries)
        entry.id += nextId;
    for (auto* key : {&other.current, &other.baseline, &other.pingpong})
        if (*key)
            (*key)->entry += nextId;
    other.nextId += nextId;
    other.entries.insert(other.entries.begin(), entries.begin(), entries.end());
    *this = std::move(other);
}

void Workspace::show(const SeriesKey& key, bool shown)
{
    if (shown)
        showWithStyles(*this, {key});
    else if (SeriesState* state = stateOf(key))
        state->shown = false;
}

void Workspace::show(const std::vector<SeriesKey>& keys)
{
    showWithStyles(*this, keys);
}

void Workspace::showOnly(const std::vector<SeriesKey>& keys)
{
    for (Entry& entry : entries)
        for (SeriesState& state : entry.series)
            state.shown = false;
    showWithStyles(*this, keys);
}

void Workspace::showAll()
{
    std::vector<SeriesKey> keys;
    for (const Entry& entry : entries)
        for (std::size_t index = 0; index < entry.series.size(); ++index)
            keys.push_back({entry.id, index});
    showWithStyles(*this, keys);
}

void Workspace::showAllRankCounts()
{
    std::vector<SeriesKey> keys;
    for (const Entry& entry : entries)
        for (const RankSweep& sweep : rankSweepsOf(entry.analysed->curves))
            if (std::ranges::any_of(sweep.members, [&](std::size_t member) { return entry.series[member].shown; }))
                for (const std::size_t member : sweep.members)
                    keys.push_back({entry.id, member});
    showWithStyles(*this, keys);
}

void Workspace::separateColours()
{
    const auto keys = shownKeys();
    if (std::ssize(keys) > paletteSize)
        return;
    // Those that can keep their colours are settled first.
    std::vector<SeriesStyle> taken;
    std::vector<SeriesStyle*> clashing;
    for (const SeriesKey& key : keys) {
        SeriesStyle& style = stateOf(key)->style;
        if (style.index >= 0 && unusedStyleIndex(taken, style.index) == style.index)
            taken.push_back(style);
        else
            clashing.push_back(&style);
    }
    for (SeriesStyle* style : clashing) {
        style->index = unusedStyleIndex(taken, std::max(style->index, 0));
        taken.push_back(*style);
    }
}

const Entry* Workspace::find(int id) const
{
    const auto found = std::ranges::find(entries, id, &Entry::id);
    return found == entries.end() ? nullptr : &*found;
}

Entry* Workspace::find(int id)
{
    return const_cast<Entry*>(std::as_const(*this).find(id));
}

SeriesState* Workspace::stateOf(const SeriesKey& key)
{
    Entry* entry = find(key.entry);
    return entry != nullptr && key.series < entry->series.size() ? &entry->series[key.series] : nullptr;
}

std::vector<SeriesKey> Workspace::shownKeys() const
{
    std::vector<SeriesKey> keys;
    for (const Entry& entry : entries)
        for (std::size_t index = 0; index < entry.series.size(); ++index)
            if (entry.series[index].shown)
                keys.push_back({entry.id, index});
    return keys;
}

std::string Workspace::labelOf(const SeriesKey& key) const
{
    const Entry& entry = *find(key.entry);
    if (entry.series.size() == 1) {
        // The files of one machine may have one title.
        const int ranks = entry.analysed->run.series.front().ranks;
        const bool shared = entry.renamed && ranks > 0 && std::ranges::count(entries, entry.title, &Entry::title) > 1;
        return shared ? entry.title + ", " + counted(ranks, "rank", "ranks") : entry.title;
    }
    if (!entry.series[key.series].name.empty())
        return entry.series[key.series].name;
    const std::string& name = entry.analysed->run.series[key.series].name;
    const auto alsoShown = [&](const Entry& other) {
        return &other != &entry && std::ranges::any_of(other.series, &SeriesState::shown);
    };
    return std::ranges::any_of(entries, alsoShown) &&
                   !entry.title.starts_with(entry.analysed->run.series[key.series].benchmark + " -")
               ? entry.title + ": " + name
               : name;
}

std::string Workspace::fullNameOf(const SeriesKey& key) const
{
    const Entry& entry = *find(key.entry);
    const std::string& own = entry.series[key.series].name;
    if (entry.series.size() == 1)
        return entry.title;
    return entry.title + ": " + (own.empty() ? entry.analysed->run.series[key.series].name : own);
}

} // namespace mpilens
