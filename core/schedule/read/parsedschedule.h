// A schedule as it is written, before repeats are expanded and ids resolved, and the errors found in it.
#pragma once

#include "core/schedule/schedule.h"

#include <optional>

namespace mpilens::schedule
{

/// A JSON path that costs nothing until it is printed. It must not outlive its parent.
struct Path {
    const Path* parent = nullptr;
    std::string_view key;
    std::size_t index = 0; ///< It is used if there is no key.

    Path operator/(std::string_view member) const { return {this, member}; }
    Path operator[](std::size_t item) const { return {this, {}, item}; }
    /// "$.jobs[2].frames".
    std::string text() const;
};

/// Counts errors, and keeps the first few.
class ErrorList
{
public:
    void add(const Path& path, std::string_view what);
    void add(std::string_view path, std::string_view what);
    std::vector<std::string> lines() const;
    /// Throws InputError if there are any.
    void throwIfAny(const std::string& source) const;

private:
    std::vector<std::string> m_lines;
    std::size_t m_count = 0;
};

struct Dependency {
    std::string id;
    std::size_t position = 0; ///< In its job's `depends`.
};

struct ParsedJob {
    std::optional<std::size_t> body; ///< None for a composite with children.
    std::vector<ParsedJob> children;
    std::size_t repeat = 1;
    std::vector<Dependency> depends;
    double earliest = 0;
    bool unpredictable = false;
};

/// Fills in the schedule's jobs, gates and order. Throws InputError for too many jobs, unknown ids and cycles.
void expand(std::span<const ParsedJob> parsedJobs, Schedule& schedule);

} // namespace mpilens::schedule
