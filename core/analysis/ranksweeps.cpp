#include "core/analysis/ranksweeps.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace mpilens
{
namespace
{

using Members = std::vector<std::size_t>;

/// Its numbers, and each other character by itself.
std::vector<std::string> piecesOf(const std::string& text)
{
    std::vector<std::string> pieces;
    for (auto start = text.begin(); start != text.end();) {
        const auto end = std::max(std::find_if_not(start, text.end(), isDigit), start + 1);
        pieces.emplace_back(start, end);
        start = end;
    }
    return pieces;
}

std::string withNumbersStarred(const std::string& text)
{
    return joined(piecesOf(text), "", [](const std::string& piece) { return isDigit(piece.front()) ? "*" : piece; });
}

std::string nameWithoutRanks(std::string name, int ranks)
{
    for (const char* noun : {"ranks", "rank", "processes"}) {
        const std::string count = fmt::format(", {} {}", ranks, noun);
        if (const auto place = name.find(count); place != std::string::npos)
            name.erase(place, count.size());
    }
    return name;
}

/// What was measured. An export of several files puts the file's name before that.
std::string measurementName(const Series& series)
{
    std::string name = nameWithoutRanks(pooledName(series), series.ranks);
    if (const std::string prefix = series.origin.file + ": "; name.starts_with(prefix))
        name.erase(0, prefix.size());
    return name;
}

class SweepFinder
{
public:
    SweepFinder(std::span<const Curve> curves, std::span<const CurveSource> sources)
        : m_curves(curves), m_sources(sources.begin(), sources.end())
    {
        m_sources.resize(curves.size());
    }

    std::vector<RankSweep> find() const
    {
        std::vector<Members> sweeps;
        for (const Members& kind : kinds())
            std::ranges::move(machinesOf(kind), std::back_inserter(sweeps));
        std::ranges::sort(sweeps, {},
                          [](const Members& members) { return std::pair(members.size() == 1, members.front()); });
        for (Members& members : sweeps)
            std::ranges::stable_sort(members, {}, [&](std::size_t member) { return seriesOf(member).ranks; });
        return named(sweeps);
    }

private:
    const Series& seriesOf(std::size_t member) const { return m_curves[member].series; }

    /// Each holds one benchmark with one choice of settings.
    std::vector<Members> kinds() const
    {
        std::vector<Members> found;
        std::map<std::string, std::vector<std::size_t>> byBenchmark;
        for (std::size_t index = 0; index < m_curves.size(); ++index) {
            const Series& series = seriesOf(index);
            if (series.ranks <= 0) {
                found.push_back({index});
                continue;
            }
            // A table's columns have no benchmark, and only their names tell them apart.
            auto& places = byBenchmark[series.benchmark.empty() ? measurementName(series) : series.benchmark];
            const auto place = std::ranges::find_if(places, [&](std::size_t kind) {
                const Series& first = seriesOf(found[kind].front());
                return first.settings == series.settings && first.traits == series.traits;
            });
            if (place != places.end()) {
                found[*place].push_back(index);
            } else {
                places.push_back(found.size());
                found.push_back({index});
            }
        }
        return found;
    }

    std::size_t rankCountsIn(const Members& members) const
    {
        std::set<int> counts;
        for (const std::size_t member : members)
            counts.insert(seriesOf(member).ranks);
        return counts.size();
    }

    /// Each member's text with * for its rank count. A number counts as that only if it is the rank count in all texts
    /// of that form, since a date or a machine's number may equal it by chance.
    std::map<std::size_t, std::string> withRanksStarred(const Members& members, std::string CurveSource::* text) const
    {
        std::map<std::size_t, std::string> starred;
        for (const Members& alike :
             splitBy(members, [&](std::size_t one) { return withNumbersStarred(m_sources[one].*text); })) {
            const auto pieces = transformed(alike, [&](std::size_t one) { return piecesOf(m_sources[one].*text); });
            for (std::size_t place = 0; place < pieces.front().size(); ++place) {
                bool isRanks = alike.size() > 1;
                for (std::size_t index = 0; index < alike.size(); ++index)
                    isRanks = isRanks && parseNumber(pieces[index][place]) == seriesOf(alike[index]).ranks;
                for (std::size_t index = 0; index < alike.size(); ++index)
                    starred[alike[index]] += isRanks ? "*" : pieces[index][place];
            }
        }
        return starred;
    }

    std::size_t filesIn(const Members& members) const
    {
        return splitBy(members, [&](std::size_t one) { return m_sources[one].file; }).size();
    }

    std::vector<Members> machinesOf(const Members& kind) const
    {
        const auto statedMachine = [&](std::size_t member) {
            const CurveSource& source = m_sources[member];
            if (!source.group.empty())
                return "group " + source.group;
            return source.isTitled ? "title " + source.title : "file " + source.file;
        };
        std::vector<Members> machines;
        Members loose;
        for (Members& stated : splitBy(kind, statedMachine)) {
            if (rankCountsIn(stated) > 1 || filesIn(stated) > 1 || !m_sources[stated.front()].group.empty())
                std::ranges::move(byMeasurement(stated), std::back_inserter(machines));
            else
                loose.insert(loose.end(), stated.begin(), stated.end());
        }
        // Titles such as "2 ranks" and "4 ranks" name no machine, but "Alpha" and "Beta" do.
        Members titled;
        std::ranges::copy_if(loose, std::back_inserter(titled), [&](auto one) { return m_sources[one].isTitled; });
        auto titles = withRanksStarred(titled, &CurveSource::title);
        if (splitBy(titled, [&](std::size_t one) { return titles[one]; }).size() < 2)
            titles.clear();
        for (const Members& part :
             splitBy(loose, [&](std::size_t one) { return m_sources[one].setup + '\n' + titles[one]; }))
            for (const Members& files : joinedByPath(part))
                std::ranges::move(byMeasurement(files), std::back_inserter(machines));
        return machines;
    }

    /// Where a rank count repeats, names that differ show that the curves are no repeats of each other.
    std::vector<Members> byMeasurement(const Members& members) const
    {
        if (rankCountsIn(members) == members.size())
            return {members};
        return splitBy(members, [&](std::size_t member) { return measurementName(seriesOf(member)); });
    }

    /// Of files with one rank count each. Takes the first way that joins some, and repeats no count.
    std::vector<Members> joinedByPath(const Members& loose) const
    {
        using Key = std::function<std::string(std::size_t)>;
        auto ranksStarred = withRanksStarred(loose, &CurveSource::file);
        const auto pathOf = [&](std::size_t one) { return std::filesystem::path(m_sources[one].file); };
        const Key folder = [&](std::size_t one) { return pathOf(one).parent_path().string(); };
        const Key numberedInFolder = [&](std::size_t one) {
            return folder(one) + '/' + withNumbersStarred(pathOf(one).filename());
        };
        const Key keys[] = {[&](std::size_t one) { return ranksStarred[one]; }, numberedInFolder, folder,
                            [&](std::size_t one) { return withNumbersStarred(m_sources[one].file); },
                            [](std::size_t) { return std::string(); }};
        const auto repeatsACount = [&](const Members& part) { return rankCountsIn(part) < filesIn(part); };
        for (const Key& key : keys)
            if (auto tried = splitBy(loose, key);
                tried.size() < filesIn(loose) && std::ranges::none_of(tried, repeatsACount))
                return tried;
        // Numbered files of one folder, such as Slurm's, may hold a job that was run again.
        std::vector<Members> parts;
        for (const Members& part : splitBy(loose, numberedInFolder)) {
            if (rankCountsIn(part) > 1)
                parts.push_back(part);
            else
                std::ranges::move(splitBy(part, [&](std::size_t one) { return m_sources[one].file; }),
                                  std::back_inserter(parts));
        }
        return parts;
    }

    /// The text that all members share, with * for the numbers that differ: "np*.out". Empty if there is none.
    std::string sharedText(const Members& members, std::string CurveSource::* text) const
    {
        auto shared = piecesOf(m_sources[members.front()].*text);
        const std::string form = withNumbersStarred(m_sources[members.front()].*text);
        for (const std::size_t member : members) {
            if (withNumbersStarred(m_sources[member].*text) != form)
                return {};
            std::ranges::transform(
                shared, piecesOf(m_sources[member].*text), shared.begin(),
                [](const std::string& one, const std::string& other) { return one == other ? one : "*"; });
        }
        return joined(shared, "");
    }

    /// Empty if the user gave none.
    std::string givenMachineName(const Members& members) const
    {
        Members titled;
        std::ranges::copy_if(members, std::back_inserter(titled), [&](auto one) { return m_sources[one].isTitled; });
        const std::string shared = titled.empty() ? "" : sharedText(titled, &CurveSource::title);
        if (const std::string& group = m_sources[members.front()].group; !group.empty() && shared.empty())
            return group;
        return shared.empty() && !titled.empty() ? m_sources[titled.front()].title : shared;
    }

    std::string machineName(const Members& members) const
    {
        const std::filesystem::path path = sharedText(members, &CurveSource::file);
        for (const std::string& name : {givenMachineName(members), sharedText(members, &CurveSource::title),
                                        (path.parent_path().filename() / path.filename()).string()})
            if (!name.empty())
                return name;
        const std::string& first = m_sources[members.front()].title;
        return first.empty() ? "" : fmt::format("{} and {} more", first, members.size() - 1);
    }

    /// Where the files lie in several folders, those may be all that names the machines.
    std::vector<std::string> machineNames(const std::vector<Members>& sweeps) const
    {
        const auto folderOf = [&](const Members& members) {
            return std::filesystem::path(sharedText(members, &CurveSource::file)).parent_path().filename().string();
        };
        auto names = transformed(sweeps, [&](const Members& members) { return machineName(members); });
        std::set<std::string> folders;
        for (const Members& members : sweeps)
            folders.insert(folderOf(members));
        for (std::size_t index = 0; index < sweeps.size(); ++index)
            if (folders.size() > 1 && names[index].find('/') == std::string::npos &&
                givenMachineName(sweeps[index]).empty())
                names[index] = (std::filesystem::path(folderOf(sweeps[index])) / names[index]).string();
        return names;
    }

    std::vector<RankSweep> named(const std::vector<Members>& sweeps) const
    {
        const auto measured = [&](const Members& members) { return measurementName(seriesOf(members.front())); };
        const auto machines = machineNames(sweeps);
        std::map<std::string, std::set<std::string>> measurements; // With the machines of each.
        for (std::size_t index = 0; index < sweeps.size(); ++index)
            measurements[measured(sweeps[index])].insert(machines[index]);
        const bool severalMachines =
            std::ranges::any_of(measurements, [](const auto& measurement) { return measurement.second.size() > 1; });
        std::map<std::string, int> uses;
        std::vector<RankSweep> result;
        for (const Members& members : sweeps) {
            const std::string& machine = machines[result.size()];
            // The user's name for a machine's only curve is its whole name.
            const bool saysWhat = measurements.size() > 1 &&
                                  (givenMachineName(members).empty() || std::ranges::count(machines, machine) > 1);
            std::string name = measured(members);
            if (severalMachines || !givenMachineName(members).empty())
                name = saysWhat ? fmt::format("{}: {}", machine, name) : machine;
            const auto renamed =
                std::ranges::find_if(members, [&](std::size_t one) { return !m_sources[one].seriesName.empty(); });
            if (renamed != members.end())
                name = nameWithoutRanks(m_sources[*renamed].seriesName, seriesOf(*renamed).ranks);
            const int use = ++uses[name];
            result.push_back({use > 1 ? fmt::format("{} ({})", name, use) : name, members});
        }
        return result;
    }

    std::span<const Curve> m_curves;
    std::vector<CurveSource> m_sources;
};

} // namespace

CurveSource curveSourceOf(const Run& run, const Series& series)
{
    const Origin origin = originOf(run, series);
    const std::string& file = origin.file.empty() ? run.source : origin.file;
    std::string setup = origin.mpi;
    if (!run.launches.empty())
        setup += ' ' + run.launches.front().launcher.text("mca") + ' ' + run.launches.front().launcher.text("env");
    return {file, setup, std::filesystem::path(file).filename()};
}

std::vector<RankSweep> rankSweepsOf(std::span<const Curve> curves, std::span<const CurveSource> sources)
{
    return SweepFinder(curves, sources).find();
}

} // namespace mpilens
