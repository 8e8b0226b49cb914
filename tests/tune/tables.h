// Searches and checks with given ratios.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

inline void PrintTo(const Rule& rule, std::ostream* out) // NOLINT(readability-identifier-naming): GoogleTest's name.
{
    *out << "candidate " << rule.candidate << " from " << rule.from << " to " << rule.to;
}

/// Sizes double from 1 KiB. A row has one candidate's ratios, each known to within `scatter`. Values count from 1.
inline SearchTable tableOf(const std::vector<std::vector<double>>& rows, double scatter = 0.01)
{
    SearchTable table;
    for (const auto& row : rows) {
        const std::string value = std::to_string(table.candidates.size() + 1);
        MeasuredCandidate& measured = table.candidates.emplace_back(Candidate{"algorithm" + value, value});
        Bytes bytes = 1024;
        for (const double ratio : row) {
            table.defaultSeconds[bytes] = 1e-9 * static_cast<double>(bytes);
            measured.ratios[bytes] = {ratio, {ratio / (1 + scatter), ratio * (1 + scatter)}, 20};
            bytes *= 2;
        }
    }
    return table;
}

/// Each ratio is known to within 2%.
inline CheckedSizes checkOf(const std::map<Bytes, double>& ratios)
{
    CheckedSizes checked;
    for (const auto& [bytes, ratio] : ratios)
        checked[bytes] = {bytes, 1e-5, 1e-5 * ratio, ratio, Interval{ratio / 1.02, ratio * 1.02}};
    return checked;
}

inline Subject subjectOf(const std::string& benchmark, int ranks, SearchTable table, Control control)
{
    Subject subject{.benchmark = benchmark,
                    .ranks = ranks,
                    .environment = {.mpi = "Open MPI v4.1.4"},
                    .control = std::move(control),
                    .table = std::move(table)};
    for (const auto& [bytes, seconds] : subject.table.defaultSeconds)
        subject.askedSizes.push_back(bytes);
    subject.winners = chooseRules(subject.table, 0.05);
    return subject;
}

} // namespace mpilens::tuning
