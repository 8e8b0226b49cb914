// The algorithms of MPICH and of the libraries made from it. A variable chooses one for all sizes and rank counts.
#include "core/base/variables.h"
#include "core/engine/tuning/offer.h"

#include <fmt/format.h>

namespace mpilens::tuning
{
namespace
{

std::string forcedRefusal(const std::string& variable)
{
    return fmt::format("{} forces an algorithm, so there is no default to compare with. Unset it, and tune again.",
                       variable);
}

/// One launch cannot test Intel MPI's presets. These failed when tests/awkward ran under each of version 2021.17.
Caveat caveatOfPreset(const Tunable& tunable, int preset)
{
    static const std::map<std::pair<std::string, int>, Caveat> known = {{{"alltoallv", 2}, Caveat::SameDatatype},
                                                                        {{"gather", 4}, Caveat::SameDatatype},
                                                                        {{"reduce-scatter", 2}, Caveat::Commutative}};
    const auto found = known.find({tunable.benchmark, preset});
    return found == known.end() ? Caveat::None : found->second;
}

} // namespace

std::vector<std::string> mpichAlgorithmsIn(const std::string& description)
{
    // Each entry is a padded name, "- " and a remark. That of "auto" ends with a bracket.
    const std::size_t first = description.find(')', description.find("auto "));
    if (first == std::string::npos)
        return {};
    const std::string entries = description.substr(first + 1);
    // MPICH 4.0 drops the line breaks, but pads all names to the same width.
    const bool hasLines = entries.starts_with('\n');
    const std::size_t width = entries.find(" - ");
    std::vector<std::string> names;
    for (std::size_t end = width; end != std::string::npos; end = entries.find(" - ", end + 1)) {
        const std::size_t start = hasLines ? entries.rfind('\n', end) : end - width;
        const std::string name(trimmed(entries.substr(start, end - start)));
        if (name.find(' ') == std::string::npos)
            names.push_back(name);
    }
    return names;
}

Offer mpichOffer(const ControlVariables& variables, const Tunable& tunable)
{
    const std::string algorithm = fmt::format("MPIR_CVAR_{}_INTRA_ALGORITHM", upperCase(tunable.name));
    // Unless this is 0, the device layer may choose in its place.
    const std::string device = fmt::format("MPIR_CVAR_{}_DEVICE_COLLECTIVE", upperCase(tunable.name));
    const auto names = mpichAlgorithmsIn(variables.description(algorithm));
    Offer offer{.control = {.kind = Control::Variable, .variable = algorithm, .alsoSets = {device + "=0"}},
                .candidates = transformed(names, [](const std::string& name) { return Candidate{name, name}; })};
    // It cuts the blocks by the count of elements, which may differ between the ranks.
    for (Candidate& candidate : offer.candidates)
        if (tunable.name == "allgatherv" && candidate.name == "ring")
            candidate.caveat = Caveat::SameDatatype;
    if (variables.number(algorithm).value_or(0) != 0)
        offer.refusal = forcedRefusal(algorithm);
    else if (names.empty() || !variables.write(algorithm, 0))
        offer.refusal = fmt::format("this MPI library does not let MPI_T set {}, so its algorithms are unknown. To "
                                    "compare values of a variable of its own, use 'mpilens run {} --sweep-env'.",
                                    algorithm, tunable.benchmark);
    offer.select = [=, &variables, usual = variables.number(device).value_or(1)](const Candidate& candidate) {
        const auto found = std::ranges::find(names, candidate.value);
        variables.write(algorithm, found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1);
        variables.write(device, found == names.end() ? static_cast<int>(usual) : 0);
    };
    return offer;
}

/// Version 2021 reads its variables only as it starts, and ignores the ranges of sizes that they may state.
Offer intelOffer(const ControlVariables& variables, const Tunable& tunable)
{
    const std::string variable = "I_MPI_ADJUST_" + upperCase(tunable.name);
    const std::string description = variables.description("MPIR_CVAR_USE_" + upperCase(tunable.name));
    constexpr std::string_view range = "range: 0-";
    const std::size_t found = description.find(range);
    if (found == std::string::npos)
        return {.refusal = fmt::format("this Intel MPI does not state the values of {0}. Compare them with 'mpilens "
                                       "run {1} --sweep-env {0}=1,2,3'.",
                                       variable, tunable.benchmark)};
    // Preset 0 is not the default. The library ignores this value, and so keeps that.
    Offer offer{.control = {.kind = Control::Variable, .variable = variable, .byLaunch = {defaultCandidate("-1")}}};
    const int last = std::stoi(description.substr(found + range.size()));
    for (int preset = 1; preset <= last; ++preset)
        offer.control.byLaunch.push_back({.name = fmt::format("preset {}", preset),
                                          .value = std::to_string(preset),
                                          .caveat = caveatOfPreset(tunable, preset)});
    if (!variableOrEmpty(variable.c_str()).empty())
        offer.refusal = forcedRefusal(variable);
    return offer;
}

} // namespace mpilens::tuning
