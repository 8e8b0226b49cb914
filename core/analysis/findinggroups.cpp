#include "core/analysis/findinggroups.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace mpilens
{
namespace
{

struct FindingKind {
    std::string_view id;
    std::string_view title;
};

/// The most important first.
constexpr FindingKind findingKinds[] = {
    {"data-corrupt", "Data was corrupted."},
    {"incomplete", "Results are missing."},
    {"impossible-value", "Some values are impossible."},
    {"one-rank", "Only one rank took part, so nothing was sent."},
    {"single-node", "Every rank ran on one node."},
    {"inert-setting", "Some settings had no effect."},
    {"placement-ignored", "The ranks were not placed or bound as was asked."},
    {"unequal-variables", "The ranks differed in variables that tune MPI."},
    {"shared-core", "Ranks shared a core."},
    {"oversubscribed", "There were more ranks than cores."},
    {"millisecond-latency", "Small messages take milliseconds."},
    {"collapse", "Performance collapses above a certain size."},
    {"slow-node", "Some nodes are slow with nearly every partner."},
    {"slow-link", "Some links are slower than a typical one."},
    {"tcp-like", "Small messages are as slow as over TCP."},
    {"unbound", "Ranks were not bound to one core each."},
    {"drift", "The machine's speed changed during the run."},
    {"noisy", "The times scatter widely."},
    {"coarse-timer", "The clock or the printed digits are too coarse."},
    {"more-ranks-faster", "A collective is slower on fewer ranks than on more."},
    {"guideline-broken", "A collective is slower than others that do at least as much."},
    {"textbook-beats-library", "A textbook algorithm beats the library's."},
    {"larger-is-faster", "A larger message takes less time than a smaller one."},
    {"short-range", "The measured sizes are not enough to determine every parameter of the fit."},
    {"protocol-step", "The time changes abruptly at some sizes."},
    {"cache-edge", "Bandwidth falls at the largest sizes."},
    {"outlier", "Single sizes lie far off their curve."}};

const FindingKind* kindOf(const Finding& finding)
{
    return std::ranges::find(findingKinds, finding.id, &FindingKind::id);
}

} // namespace

void sortByImportance(std::vector<Finding>& findings)
{
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::pair(finding.severity != Severity::Warning, kindOf(finding) - std::begin(findingKinds));
    });
}

std::vector<FindingGroup> groupedByKind(std::vector<Finding> findings)
{
    sortByImportance(findings);
    std::vector<FindingGroup> groups;
    for (Finding& finding : findings) {
        auto group = std::ranges::find(groups, finding.id, &FindingGroup::id);
        if (group == groups.end()) {
            const FindingKind* kind = kindOf(finding);
            group = groups.insert(
                group, {finding.id, finding.severity, std::string(kind == std::end(findingKinds) ? "" : kind->title)});
        }
        group->findings.push_back(std::move(finding));
    }
    return groups;
}

bool concerns(const Finding& finding, const std::string& series)
{
    return finding.series.empty() || finding.series == series || finding.id == "data-corrupt";
}

} // namespace mpilens
