#include "core/view/tune/tuningscope.h"

#include "core/formats/tunedsettings.h"

#include <fmt/format.h>

#include <array>
#include <set>

namespace mpilens::tuning
{

std::string caveatClause(Caveat caveat)
{
    switch (caveat) {
    case Caveat::Commutative:
        return "silently gives a wrong result if the operation does not commute, which only one made with "
               "MPI_Op_create can";
    case Caveat::SameDatatype:
        return "can fail or hang if the ranks describe the message with different counts and datatypes";
    case Caveat::SendArguments:
        return "can hang or crash if the ranks differ in their send datatypes, or if a call with MPI_IN_PLACE leaves "
               "its ignored send arguments invalid or unequal";
    default:
        return {};
    }
}

std::vector<std::string> caveatsOf(const Tuning& tuning)
{
    std::map<std::pair<std::string, Caveat>, std::set<std::string>> algorithms;
    for (const Subject& subject : tuning.subjects)
        for (const Rule& rule : subject.rules)
            if (const Candidate& candidate = subject.candidateOf(rule); candidate.caveat != Caveat::None)
                algorithms[{subject.benchmark, candidate.caveat}].insert(candidate.name);
    return transformed(algorithms, [](const auto& entry) {
        const auto& [benchmark, caveat] = entry.first;
        return fmt::format("The choice of {} for {} {}.{}",
                           joined(std::vector(entry.second.begin(), entry.second.end()), " or "), benchmark,
                           caveatClause(caveat),
                           benchmark == "reduce" ? " Allreduce and reduce-scatter share that fault, at other sizes "
                                                   "too, where the library builds them on reduce."
                                                 : "");
    });
}

std::vector<std::string> warningsOf(const Tuning& tuning)
{
    auto warnings = caveatsOf(tuning);
    if (std::ranges::any_of(tuning.subjects, [](const Subject& subject) {
            return !subject.rules.empty() && subject.control.kind == Control::Variable && !subject.isEagerLimit;
        }))
        warnings.emplace_back("This library's variables apply to every size and number of ranks, also those that were "
                              "not measured or tested. Use them only for jobs like the one that was tuned.");
    if (const auto components = choiceOfComponents(tuning); !components.empty())
        warnings.push_back(fmt::format(
            "The settings include {}, which the tuning ran with. That changes all collectives. It was on both sides of "
            "the check, so what it gains or costs was not measured.",
            joined(components, " and ", [](const auto& entry) { return entry.first + '=' + entry.second; })));
    return warnings;
}

std::vector<std::string> layoutsOf(const Tuning& tuning)
{
    std::map<int, std::string> byRanks;
    for (const Subject& subject : tuning.subjects) {
        const Environment& environment = subject.environment;
        std::vector<int> perNode(environment.hosts.size());
        for (const Placement& rank : environment.ranks)
            ++perNode.at(rank.host);
        if (perNode.empty())
            continue;
        const auto [least, most] = std::ranges::minmax(perNode);
        const std::string spread = least == most ? std::to_string(most) : fmt::format("{} to {}", least, most);
        byRanks[subject.ranks] =
            fmt::format("{}, with {} ranks on {}", environment.mpiAndTransport(), subject.ranks,
                        perNode.size() == 1 ? "one node" : fmt::format("{} nodes, {} on each", perNode.size(), spread));
    }
    return transformed(byRanks, [](const auto& entry) { return entry.second; });
}

std::string conditionsOf(const Tuning& tuning)
{
    // These say where the ranks and the library's files are, which the launcher sets.
    constexpr std::array unrelated = {"hwloc_",     "rmaps_",      "oversubscribe",  "_PATH", "I_MPI_PIN",
                                      "I_MPI_ROOT", "I_MPI_HYDRA", "I_MPI_INTERNAL", "_WIN_"};
    const TunedSettings written = tunedSettings(tuning);
    std::set<std::string> settings;
    for (const Subject& subject : tuning.subjects)
        for (const auto& [name, value] : subject.environment.variables)
            if (!value.empty() && !written.variables.contains(name) &&
                std::ranges::none_of(unrelated,
                                     [own = name](const char* part) { return own.find(part) != std::string::npos; }))
                settings.insert(fmt::format("{}={}", name, value));
    if (settings.empty())
        return {};
    return fmt::format("It was measured with {}, which env.sh does not set. The result applies only to programs that "
                       "run with the same settings.",
                       joined(std::vector(settings.begin(), settings.end()), " and "));
}

} // namespace mpilens::tuning
