#include "core/formats/fileranksoption.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/collector.h"
#include "core/formats/fileranks.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

namespace mpilens
{
namespace
{

std::vector<int> rankCountsIn(const std::string& text)
{
    return transformed(split(text, ','), [](const std::string& word) {
        const int ranks = formats::rankCount(word);
        if (ranks < 1 || ranks > maxGivenRanks)
            throw InputError("--file-ranks: '{}' is not a number of ranks. Give whole numbers from 1 to {}, as in "
                             "--file-ranks 4,8,16.",
                             word, maxGivenRanks);
        return ranks;
    });
}

/// Empty unless the run states all its rank counts, and this is not the count of every series.
std::string contradictionWith(const Run& run, int ranks)
{
    const auto other = std::ranges::find_if(run.series, [&](const Series& series) { return series.ranks != ranks; });
    if (other == run.series.end() || !seriesWithoutRanks(run).empty())
        return {};
    return fmt::format("{} states that '{}' ran on {}, not on {}", run.source, other->name,
                       counted(other->ranks, "rank", "ranks"), ranks);
}

/// For each series whose count is unknown, in order, the number that is meant for it.
std::vector<int> countForEachSeries(std::span<Run* const> runs, const std::vector<int>& counts)
{
    std::vector<Run*> lacking;
    std::ranges::copy_if(runs, std::back_inserter(lacking),
                         [](const Run* run) { return !seriesWithoutRanks(*run).empty(); });
    const auto spreadOver = [&](std::span<Run* const> files) {
        std::vector<int> spread;
        for (std::size_t file = 0; file < files.size(); ++file)
            spread.insert(spread.end(), seriesWithoutRanks(*files[file]).size(), counts[file % counts.size()]);
        return spread;
    };
    if (!lacking.empty() && (counts.size() == 1 || counts.size() == lacking.size()))
        return spreadOver(lacking);

    // A number for a file that states its count does no harm if the two agree.
    const bool coversAllFiles = counts.size() == 1 || counts.size() == runs.size();
    std::string contradiction;
    for (std::size_t file = 0; coversAllFiles && contradiction.empty() && file < runs.size(); ++file)
        contradiction = contradictionWith(*runs[file], counts[file % counts.size()]);
    if (coversAllFiles && contradiction.empty())
        return spreadOver(runs);
    const std::size_t series = spreadOver(lacking).size();
    if (counts.size() == series)
        return counts;
    if (coversAllFiles)
        throw InputError("--file-ranks: {}. Give numbers only for files that do not state their rank count.",
                         contradiction);
    if (lacking.empty())
        throw InputError("--file-ranks: every file states its rank count. Leave the option out.");
    constexpr std::size_t mostListed = 10;
    throw InputError("--file-ranks has {} numbers, but {} not state the rank count: {}{}. Give one number for all, or "
                     "one for each of these files in this order{}.",
                     counts.size(), counted(lacking.size(), "file does", "files do"),
                     joined(std::span(lacking).first(std::min(lacking.size(), mostListed)), ", ", &Run::source),
                     lacking.size() > mostListed ? fmt::format(" and {} more", lacking.size() - mostListed) : "",
                     series > lacking.size() ? fmt::format(", or one for each of their {} series", series) : "");
}

/// Warns if the files' names hold the given counts in another order, as where a folder puts np16 before np2.
void warnOfOtherOrder(std::span<Run* const> runs, const std::vector<int>& counts)
{
    if (runs.size() != counts.size())
        return;
    std::vector<int> named;
    for (const Run* run : runs) {
        std::string name = std::filesystem::path(run->source).filename();
        std::ranges::replace_if(name, [](char letter) { return letter < '0' || letter > '9'; }, ' ');
        const auto numbers = split(name, ' ');
        const auto count =
            std::ranges::find_if(counts, [&](int one) { return std::ranges::count(numbers, std::to_string(one)) > 0; });
        named.push_back(count == counts.end() ? 0 : *count);
    }
    if (named != counts && std::ranges::is_permutation(named, counts))
        fmt::print(stderr, "mpilens: warning: the names of the files suggest --file-ranks {}, in that order.\n",
                   joined(named, ",", [](int count) { return std::to_string(count); }));
}

} // namespace

Option fileRanksOption()
{
    return {.name = "file-ranks",
            .help = "The rank counts of files that do not state them, such as those of OSU's collectives: one number "
                    "for all, one for each such file, or one for each such series. Base files come first, and a "
                    "folder's files are in the order of their names.",
            .placeholder = "N,..."};
}

void applyFileRanks(std::span<Run* const> runs, const Settings& settings)
{
    if (!settings.has("file-ranks"))
        return;
    const auto typed = rankCountsIn(settings.text("file-ranks"));
    std::vector<Run*> withSeries;
    std::ranges::copy_if(runs, std::back_inserter(withSeries), [](const Run* run) { return !run->series.empty(); });
    const auto counts = countForEachSeries(withSeries, typed);
    auto next = counts.begin();
    for (Run* run : withSeries) {
        std::vector<GivenRanks> given;
        for (const std::size_t index : seriesWithoutRanks(*run))
            given.push_back({index, pooledName(run->series[index]), *next++});
        applyGivenRanks(*run, given);
        // A folder puts np16 before np2, so the user must be able to see which file got which number.
        if (typed.size() > 1 && !given.empty())
            fmt::print(
                stderr, "mpilens: {}: --file-ranks gives {}\n", printable(run->source),
                printable(joined(given, "; ", [&](const GivenRanks& one) { return run->series[one.index].name; })));
    }
    warnOfOtherOrder(withSeries, typed);
}

} // namespace mpilens
