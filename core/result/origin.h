// When, where and with which library a result was measured, whichever tool measured it.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace mpilens
{

struct Run;
struct Series;

enum class DateSource { Unknown, Run, Text, Path, ModificationTime };
/// As exports and JSON spell them.
inline const std::vector<std::string> dateSourceNames = {"", "run", "text", "path", "modification time"};

/// What is not known is empty.
struct Origin {
    std::string date; ///< As parseDate reads it.
    DateSource dateSource = DateSource::Unknown;
    std::string hosts;
    std::string mpi;
    std::string kernel;
    std::string file; ///< Of a series in an export, the file that it was exported from.

    /// Takes from `other` what it lacks itself.
    void fillFrom(const Origin& other);
    bool operator==(const Origin&) const = default;
};

/// From the run's first launch, and otherwise from what its file says.
Origin originOf(const Run& run);
/// The same for one series, since a log or an export can hold many nights.
Origin originOf(const Run& run, const Series& series);

/// "a,b", or for more than a few "cn[001-128],login".
std::string formatHostList(std::span<const std::string> names);
/// How many hosts such a list names; 0 if it is empty.
std::size_t hostCountOf(std::string_view list);

} // namespace mpilens
