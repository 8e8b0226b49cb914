#include "core/launch/mcaparameters.h"

#include "core/base/text.h"
#include "core/launch/hosts/nodelist.h"
#include "core/plan/plan.h"

namespace mpilens
{
namespace
{

struct Parameter {
    std::string type;
    std::vector<std::string> numbers; ///< Of its enumerators, if it has any.
    std::vector<std::string> words;
};

/// Lines are NAME:type:TYPE and NAME:enumerator:value:NUMBER:WORD.
std::map<std::string, Parameter> parametersIn(const std::string& listing)
{
    std::map<std::string, Parameter> parameters;
    for (const std::string& line : split(listing, '\n')) {
        const auto fields = split(line, ':');
        if (fields.size() == 3 && fields[1] == "type")
            parameters[fields[0]].type = fields[2];
        if (fields.size() == 5 && fields[1] == "enumerator") {
            parameters[fields[0]].numbers.push_back(fields[3]);
            parameters[fields[0]].words.push_back(lowerCase(fields[4]));
        }
    }
    if (parameters.empty())
        return parameters;
    // Versions 4.1 and 5.0 register these only when MPI starts, as their MPI_T interface shows.
    for (const auto& name : split(
             "opal_common_ucx_tls opal_common_ucx_devices opal_common_ucx_verbose opal_common_ucx_opal_mem_hooks "
             "opal_common_ucx_progress_iterations opal_common_ofi_provider_include opal_common_ofi_provider_exclude "
             "opal_common_ofi_verbose async_mpi_init async_mpi_finalize btl_base_thread_multiple_override "
             "mpi_preconnect_mpi mpool_base_default_hints mpool_base_default_priority oob_tcp_include oob_tcp_exclude "
             "pls_rsh_agent plm_base_node_regex_threshold orte_strip_prefix ompi_display_comm opal_event_include",
             ' '))
        parameters.try_emplace(name);
    return parameters;
}

/// Some are named after an interface. Those of Open MPI 5's launcher belong to PRRTE and PMIx, which ompi_info omits.
bool isNeverListed(const std::string& name, const SiteFacts& facts)
{
    return matchesWhole("btl_tcp_(latency|bandwidth)_.+", name) ||
           (!facts.mpi.name.starts_with("Open MPI 4") &&
            matchesWhole("(orte|prte|pmix|oob|plm|rmaps|ras|odls|routed|iof|ess|hwloc|rml|grpcomm|errmgr|state|schizo|"
                         "rtc|filem|gds|ptl|psec)(_.+)?",
                         name));
}

void requireValidValue(const std::string& name, const std::string& value, const Parameter& parameter)
{
    const bool isNumber = matchesWhole("[-+]?(0[xX][0-9a-fA-F]+|[0-9]+[kKmMgG]?)", value);
    const auto isWord = [&](const std::string& word) { return std::ranges::count(parameter.words, word) > 0; };
    if (parameter.type == "bool") {
        if (!isNumber && !matchesWhole("(?i)t|f|true|false|y|n|yes|no|enabled|disabled", value))
            throw InputError("--mca {}: '{}' is not a valid value. Give 0 or 1.", name, value);
    } else if (!parameter.words.empty()) {
        // Flags combine, and a level of verbosity may be any number.
        const bool takesAnyNumber = !name.ends_with("algorithm") && !name.ends_with("mechanism");
        if (std::ranges::count(parameter.numbers, value) == 0 && !(isNumber && takesAnyNumber) &&
            !std::ranges::all_of(split(lowerCase(value), ','), isWord))
            throw InputError("--mca {}: '{}' is not a valid value. Choose from {}, or give the number of one.", name,
                             value, joined(parameter.words, ", "));
    } else if (!parameter.type.empty() && parameter.type != "string" && parameter.type != "double" && !isNumber) {
        throw InputError(
            "--mca {}: '{}' is not a valid value. Give a whole number, optionally with the suffix k, m or g.", name,
            value);
    }
}

} // namespace

void requireKnownParameters(const Settings& launcher, const SiteFacts& facts)
{
    const auto known = launcher.has("mca") ? parametersIn(facts.mcaParameters) : std::map<std::string, Parameter>();
    for (const std::string& setting : launcher.list("mca")) {
        const std::string name = nameOfSetting(setting);
        if (known.contains(name))
            requireValidValue(name, valueOfSetting(setting), known.at(name));
        if (known.empty() || known.contains(name) || isNeverListed(name, facts))
            continue;
        constexpr std::size_t longestName = 200;
        const auto nearest = std::ranges::min_element(known, {}, [&](const auto& entry) {
            return editDistance(lowerCase(name.substr(0, longestName)), entry.first);
        });
        throw InputError("--mca: {} has no parameter {}, and would ignore it. The nearest is {}. To pass on a name "
                         "unchecked, use --env OMPI_MCA_NAME=VALUE.",
                         facts.mpi.name, name, nearest->first);
    }
}

std::vector<std::string> effectiveParameters(const Settings& launcher, const SiteFacts& facts, bool lacksCores)
{
    std::vector<std::string> parameters = launcher.list("mca");
    std::map<std::string, std::string> values;
    for (const std::string& setting : parameters)
        values[nameOfSetting(setting)] = valueOfSetting(setting);
    constexpr std::string_view prefix = "OMPI_MCA_";
    for (const std::string& setting : launcher.list("env"))
        if (setting.starts_with(prefix) && setting != nameOfSetting(setting))
            values[nameOfSetting(setting).substr(prefix.size())] = valueOfSetting(setting);
    const auto addDefault = [&](const std::string& name, const char* value) {
        if (values.try_emplace(name, value).second)
            parameters.insert(parameters.begin(), name + '=' + value);
    };
    // Open MPI yields by itself only if it sees the shortage, which it does not under taskset.
    if (lacksCores)
        addDefault("mpi_yield_when_idle", "1");
    // Only ob1 sends through BTLs, and UCX outranks it wherever there is a fabric.
    if (values.contains("btl") && !values.at("btl").starts_with('^') &&
        (facts.pml.empty() || facts.pml.starts_with('^')))
        addDefault("pml", "ob1");
    for (const auto& [name, value] : std::map(values)) {
        if (value.empty() || !matchesWhole("coll_tuned_(.+_algorithm.*|dynamic_rules_filename)", name))
            continue;
        addDefault("coll_tuned_use_dynamic_rules", "1");
        if (matchesWhole("(?i)0|f|false|n|no|disabled", values.at("coll_tuned_use_dynamic_rules")))
            throw InputError("--mca {} has no effect with coll_tuned_use_dynamic_rules=0. Leave one out.", name);
        if (const auto end = name.find("_algorithm_"); end != std::string::npos && !name.ends_with("max_requests") &&
                                                       !values.contains(name.substr(0, end) + "_algorithm"))
            throw InputError("--mca {} has an effect only on a chosen algorithm. Add --mca {}_algorithm=N.", name,
                             name.substr(0, end));
        // hcoll and UCC outrank tuned where they are installed, and in version 5 han does between nodes.
        addDefault("coll_tuned_priority", "100");
    }
    return parameters;
}

} // namespace mpilens
