// What a search needs to know of each past run. It is kept in a file, so that no search reads a run twice.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mpilens
{

struct PastRun {
    std::string path;
    std::vector<std::string> cells; ///< One for each of pastRunHeadings. Empty if the file no longer holds a run.
    std::string searched;           ///< The cells, the path and the environment, in lower case.

    /// Whether every word occurs, in any order and any case.
    bool matches(std::string_view words) const;
};

inline const std::vector<std::string> pastRunHeadings = {"started", "run", "on", "MPI", "state", "latency", "peak"};
/// This many columns hold text, and the rest hold numbers.
constexpr int pastRunTextColumns = 5;

class HistoryIndex
{
public:
    /// An index that is damaged, or from another version or time zone, counts as empty.
    HistoryIndex();

    /// The files of the history, newest first.
    const std::vector<std::string>& files() const { return m_files; }
    /// Reads and fits a run that is new or has changed, which takes a few milliseconds.
    const PastRun& at(const std::string& path);
    /// Of such a run, it reads only the beginning if that decides.
    bool matches(const std::string& path, std::string_view words);
    /// An index that cannot be written is ignored.
    void save();

private:
    struct Entry {
        std::string stamp;    ///< The file's size and modification time.
        bool isWhole = false; ///< Otherwise its state, latency and peak are not known.
        PastRun run;
    };

    const Entry& entryOf(const std::string& path, bool needsWhole);

    std::vector<std::string> m_files;
    std::map<std::string, Entry> m_entries;
    bool m_changed = false;
};

/// Those of the history that hold a run and match all the words, newest first. Throws InputError if there are none.
std::vector<std::string> pastRunFilesMatching(std::string_view words);

} // namespace mpilens
