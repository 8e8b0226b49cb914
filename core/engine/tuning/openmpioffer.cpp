// The algorithms of Open MPI's "tuned" component. It copies its variables into each communicator that is made.
#include "core/engine/survey/library.h"
#include "core/engine/tuning/offer.h"

#include <fmt/format.h>

#include <array>
#include <set>

namespace mpilens::tuning
{
namespace
{

using Info = Handle<MPI_Info, MPI_Info_free>;

constexpr std::array segmentSizes = {2 * kibibyte, 8 * kibibyte, 32 * kibibyte, 128 * kibibyte, mebibyte};

std::string parameterOf(const Tunable& tunable)
{
    return fmt::format("coll_tuned_{}_algorithm", tunable.name);
}

bool usesSegments(const Tunable& tunable, const std::string& algorithm)
{
    static const std::map<std::string, std::set<std::string>> segmented = {
        {"allreduce", {"segmented_ring"}},
        {"bcast", {"chain", "pipeline", "split_binary_tree", "binary_tree", "binomial", "knomial"}},
        {"reduce", {"chain", "pipeline", "binary", "binomial", "in-order_binary"}}};
    return segmented.contains(tunable.name) && segmented.at(tunable.name).contains(algorithm);
}

/// Those that a test cannot find, since the call would hang or abort.
Caveat knownCaveat(const Tunable& tunable, const Candidate& candidate)
{
    // These cut the message by the count of elements, which may differ between the ranks.
    if (tunable.name == "bcast" &&
        (candidate.segmentBytes > 0 || candidate.name.starts_with("split_") || candidate.name.starts_with("scatter_")))
        return Caveat::SameDatatype;
    // With any rule for these, the library reads the send arguments even of a call in place.
    return tunable.name.starts_with("allgather") || tunable.name == "alltoall" ? Caveat::SendArguments : Caveat::None;
}

std::vector<Candidate> candidatesOf(const ControlVariables& variables, const Tunable& tunable,
                                    const std::string& parameter, int ranks)
{
    std::vector<Candidate> candidates;
    for (const auto& [value, name] : variables.enumeration(parameter)) {
        // Only on two ranks does two_proc not return an error.
        if (value == 0 || (name == "two_proc" && ranks != 2))
            continue;
        Candidate candidate{name, std::to_string(value)};
        if (name == "chain")
            candidate.fanOut = static_cast<int>(variables.number(parameter + "_chain_fanout").value_or(0));
        // Without segments, this one is the plain ring.
        if (name != "segmented_ring")
            candidates.push_back(candidate);
        for (const Bytes segment : segmentSizes) {
            candidate.segmentBytes = segment;
            if (usesSegments(tunable, name))
                candidates.push_back(candidate);
        }
    }
    for (Candidate& candidate : candidates)
        candidate.caveat = knownCaveat(tunable, candidate);
    return candidates;
}

/// The component that gets this collective in place of tuned; empty if none does.
std::string outrankingComponent(const ControlVariables& variables, const Tunable& tunable, const Layout& layout)
{
    const auto [ranks, nodes] = layout;
    const std::map<std::string, bool> applies = {{"han", tunable.hanTakesIt && nodes > 1 && ranks > nodes},
                                                 {"hcoll", variables.number("coll_hcoll_enable") != 0},
                                                 {"ucc", variables.number("coll_ucc_enable") != 0},
                                                 {"adapt", tunable.name == "bcast" || tunable.name == "reduce"},
                                                 {"sm", nodes == 1},
                                                 {"xhc", nodes == 1},
                                                 {"acoll", true},
                                                 {"basic", true}};
    std::string highest;
    long long priority = variables.number("coll_tuned_priority").value_or(0) - 1;
    for (const auto& [component, takesIt] : applies) {
        if (const auto own = variables.number("coll_" + component + "_priority"); takesIt && own > priority) {
            highest = component;
            priority = *own;
        }
    }
    return highest;
}

std::string obstacleToRules(const Tunable& tunable, const std::string& outranking)
{
    if (tunable.ruleSize == RuleSize::Unequal)
        return "Open MPI takes a rule's size from the send arguments, which MPI lets some ranks leave unset here. The "
               "ranks of a correct program could then choose different algorithms, and hang.";
    if (tunable.ruleSize == RuleSize::Unseen)
        return "Open MPI's rules do not see the size of this call, so one would apply far outside what was measured.";
    if (outranking.empty())
        return {};
    return fmt::format("the component {0} takes this call, so Open MPI would not read a rule for it. To tune without "
                       "{0}, add --mca coll=^{0}.",
                       outranking);
}

std::string refusalOf(const ControlVariables& variables, const std::string& parameter)
{
    if (variables.enumeration(parameter).empty())
        return fmt::format("this Open MPI has no parameter {}. Check that --mca coll does not leave out tuned.",
                           parameter);
    if (variables.number("coll_tuned_use_dynamic_rules") != 1)
        return "the site's settings forbid coll_tuned_use_dynamic_rules=1, without which no algorithm can be chosen.";
    for (const char* name : {"coll_tuned_dynamic_rules_filename", "coll_han_dynamic_rules_filename"})
        if (const std::string file = variables.text(name); !file.empty())
            return fmt::format("the rules in {} are in force, and would take the place of the algorithms to be timed. "
                               "To tune without them, add --env OMPI_MCA_{}=.",
                               file, name);
    // The written settings would also wake one that is forced for another collective, and so far ignored.
    for (const Tunable& tunable : tunables())
        if (variables.number(parameterOf(tunable)).value_or(0) != 0)
            return fmt::format("{} forces an algorithm, so the library is not at its defaults. Remove it from the "
                               "options, the environment or the file of parameters, and tune again.",
                               parameterOf(tunable));
    return {};
}

} // namespace

Offer openMpiOffer(const ControlVariables& variables, const Tunable& tunable, const Layout& layout)
{
    const std::string parameter = parameterOf(tunable);
    const std::string outranking = outrankingComponent(variables, tunable, layout);
    Offer offer{.candidates = candidatesOf(variables, tunable, parameter, layout.ranks),
                .refusal = refusalOf(variables, parameter)};
    Control& control = offer.control;
    // From version 5, han has rules of its own by which it can hand a range of sizes on to tuned. It would hand on an
    // allgather in place too, for which tuned then sees another size.
    control.behindHan =
        outranking == "han" && tunable.ruleSize == RuleSize::Block && !libraryVersion().starts_with("Open MPI v4");
    control.obstacle = obstacleToRules(tunable, control.behindHan ? "" : outranking);
    control.kind = control.obstacle.empty() ? Control::RulesFile : Control::None;
    control.variable = "OMPI_MCA_" + parameter;
    control.tunedPriority = std::to_string(variables.number("coll_tuned_priority").value_or(0));
    if (offer.refusal.empty() && !variables.write(parameter, 0)) {
        control.byLaunch = std::exchange(offer.candidates, {});
        std::erase_if(control.byLaunch, [](const Candidate& candidate) { return candidate.segmentBytes > 0; });
        control.byLaunch.insert(control.byLaunch.begin(), defaultCandidate());
        // A launch with any of them would time tuned, and none the default.
        if (!outranking.empty())
            control.byLaunch.clear();
    }
    offer.communicatorFor = [&variables, parameter, outranking](const Candidate& candidate) {
        const int algorithm = std::stoi(candidate.value);
        Info info;
        MPI_Info_create(info.out());
        if (algorithm != 0 && !outranking.empty())
            MPI_Info_set(info, "ompi_comm_coll_preference", "tuned");
        variables.write(parameter, algorithm);
        variables.write(parameter + "_segmentsize", static_cast<int>(candidate.segmentBytes));
        CommunicatorHandle duplicate;
        MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, duplicate.out());
        variables.write(parameter, 0);
        return duplicate;
    };
    return offer;
}

} // namespace mpilens::tuning
