// Findings on where the ranks ran, from the CPU masks that they read themselves.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/base/cpus.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace mpilens::diagnosis
{
namespace
{

const std::vector<int>& coresOf(const Placement& rank)
{
    return rank.cores.empty() ? rank.cpus : rank.cores;
}

/// More ranks than the cores that they are all confined to.
struct SharedCores {
    int host = 0;
    std::vector<int> cores;
    std::vector<int> ranks;
};

std::vector<SharedCores> sharedCoresOf(const Environment& environment)
{
    std::map<int, std::map<std::vector<int>, std::vector<int>>> ranksByHostAndMask;
    for (int rank = 0; rank < std::ssize(environment.ranks); ++rank)
        if (const Placement& placement = environment.ranks[rank]; !coresOf(placement).empty())
            ranksByHostAndMask[placement.host][coresOf(placement)].push_back(rank);
    std::vector<SharedCores> found;
    for (const auto& [host, masks] : ranksByHostAndMask) {
        for (const auto& outer : masks) {
            SharedCores shared{host, outer.first};
            for (const auto& [cores, ranks] : masks)
                if (std::ranges::includes(shared.cores, cores))
                    shared.ranks.insert(shared.ranks.end(), ranks.begin(), ranks.end());
            std::ranges::sort(shared.ranks);
            if (shared.ranks.size() > shared.cores.size())
                found.push_back(std::move(shared));
        }
    }
    return found;
}

/// The most in a rank, in any of the launch's curves.
std::size_t threadsPerRank(const Launch& launch)
{
    double most = 1;
    for (const std::string& threads : launch.options.list("threads"))
        most = std::max(most, std::min(parseNumber(threads).value_or(1), 1e6));
    return static_cast<std::size_t>(most);
}

/// Only two ranks talk, so no host has more of them at work.
std::optional<Finding> threadsShareCores(const Launch& launch)
{
    const std::size_t threads = threadsPerRank(launch);
    std::map<std::pair<int, std::vector<int>>, std::size_t> ranksByMask;
    for (const Placement& rank : launch.environment.ranks)
        ++ranksByMask[{rank.host, coresOf(rank)}];
    for (const Placement& rank : launch.environment.ranks) {
        const std::size_t ranks = std::min<std::size_t>(ranksByMask[{rank.host, coresOf(rank)}], 2);
        if (threads > 1 && !coresOf(rank).empty() && ranks * threads > coresOf(rank).size())
            return Finding{"oversubscribed", Severity::Warning,
                           "There were more threads than cores, so threads took turns. The times include waiting for "
                           "the scheduler, and say little about MPI or the network.",
                           fmt::format("{} threads ran on {} of {}.", ranks * threads,
                                       counted(coresOf(rank).size(), "core", "cores"),
                                       launch.environment.hosts[rank.host].name),
                           "Use fewer --threads, put the two ranks on two nodes, or bind each to enough cores "
                           "(--bind-to numa or none)."};
    }
    return std::nullopt;
}

std::optional<Finding> oversubscribed(const Launch& launch)
{
    const Environment& environment = launch.environment;
    std::vector<std::size_t> ranks(environment.hosts.size());
    std::vector<std::set<int>> usable(environment.hosts.size());
    for (const Placement& rank : environment.ranks) {
        ++ranks[rank.host];
        usable[rank.host].insert(coresOf(rank).begin(), coresOf(rank).end());
    }
    for (std::size_t host = 0; host < ranks.size(); ++host) {
        auto cores = static_cast<std::size_t>(std::max(environment.hosts[host].cores, 0));
        // A container or a batch job may be given only some of the host's cores.
        if (launch.launcher.has("oversubscribe") && !usable[host].empty())
            cores = usable[host].size();
        if (cores > 0 && ranks[host] > cores)
            return Finding{"oversubscribed", Severity::Warning,
                           "There were more ranks than cores, so ranks took turns. The times include waiting for the "
                           "scheduler, and say little about MPI or the network.",
                           fmt::format("{} ranks ran on {} of {}.", ranks[host], counted(cores, "core", "cores"),
                                       environment.hosts[host].name),
                           "Use no more ranks than cores (-n), or add nodes (--nodes). Use oversubscribed runs only "
                           "for functional tests."};
    }
    return threadsShareCores(launch);
}

std::optional<Finding> sharedCore(const Launch& launch)
{
    for (const SharedCores& shared : sharedCoresOf(launch.environment)) {
        const Host& host = launch.environment.hosts[shared.host];
        // Too many ranks free to use the whole host are oversubscription, and nothing more.
        if (shared.cores.size() > 1 && std::ssize(shared.cores) >= host.cores)
            continue;
        return Finding{"shared-core", Severity::Warning,
                       "Ranks shared a core. A rank that polls for a message holds up the rank that should send it, "
                       "so the times can be many times too long.",
                       fmt::format("Ranks {} on {} could run only on {} {}; the host has {}.",
                                   formatCpuList(shared.ranks), host.name, shared.cores.size() == 1 ? "core" : "cores",
                                   formatCpuList(shared.cores), host.cores),
                       "Give each rank its own core with --bind-to core. If that changes nothing, taskset, a container "
                       "or the batch system limits the CPUs: request one core for each rank."};
    }
    return std::nullopt;
}

std::optional<Finding> unbound(const Launch& launch)
{
    const auto& ranks = launch.environment.ranks;
    const auto isLoose = [](const Placement& rank) { return coresOf(rank).size() > 1; };
    const auto first = std::ranges::find_if(ranks, isLoose);
    if (first == ranks.end() || threadsPerRank(launch) > 1)
        return std::nullopt;
    const bool anywhere = std::ssize(coresOf(*first)) >= launch.environment.hosts[first->host].cores ||
                          launch.launcher.text("bind-to") == "none";
    return Finding{"unbound", anywhere ? Severity::Warning : Severity::Info,
                   "Ranks were not bound to one core each. The system may move them, or put two on a core for a "
                   "while, so the times vary more and may not repeat.",
                   fmt::format("{} of {} ranks could run on several cores; rank {} had CPUs {}.",
                               std::ranges::count_if(ranks, isLoose), ranks.size(), first - ranks.begin(),
                               formatCpuList(first->cpus)),
                   "Run with --bind-to core (for srun, --cpu-bind=cores), and no more ranks than cores."};
}

/// What shows that --bind-to was not followed; empty if nothing does.
std::string bindingEvidence(const Environment& environment, const std::string& level)
{
    const auto& ranks = environment.ranks;
    std::map<std::pair<int, int>, std::size_t> firstInDomain;
    for (std::size_t index = 0; index < ranks.size(); ++index) {
        const Placement& rank = ranks[index];
        const bool isDescribed = rank.domains.contains(level);
        if (rank.cpus.empty())
            continue;
        if ((level == "core" && coresOf(rank).size() > 1) || (level == "hwthread" && rank.cpus.size() > 1) ||
            (isDescribed && rank.domains.at(level) < 0))
            return fmt::format("rank {} had CPUs {}", index, formatCpuList(rank.cpus));
        // Ranks that are free within one domain have the same mask.
        if (level != "none" && !isDescribed)
            continue;
        const std::size_t first =
            firstInDomain.try_emplace({rank.host, isDescribed ? rank.domains.at(level) : 0}, index).first->second;
        if (ranks[first].cpus != rank.cpus)
            return fmt::format("rank {} had only CPUs {}, and rank {} only {}", first, formatCpuList(ranks[first].cpus),
                               index, formatCpuList(rank.cpus));
    }
    return {};
}

/// What shows that --map-by was not followed by the first two ranks, which are those of a ping-pong.
std::string mappingEvidence(const Environment& environment, const std::string& level)
{
    const auto& ranks = environment.ranks;
    if (ranks.size() < 2 || ranks[0].host != ranks[1].host)
        return {};
    if (level == "node")
        return environment.hosts.size() > 1 ? "ranks 0 and 1 were on one node" : "";
    const auto domainOf = [&](const Placement& rank) {
        return rank.domains.contains(level) ? rank.domains.at(level) : -1;
    };
    const bool hasOther = std::ranges::any_of(ranks, [&](const Placement& rank) {
        return rank.host == ranks[0].host && domainOf(rank) >= 0 && domainOf(rank) != domainOf(ranks[0]);
    });
    return hasOther && domainOf(ranks[0]) >= 0 && domainOf(ranks[0]) == domainOf(ranks[1]) ? "ranks 0 and 1 shared one"
                                                                                           : "";
}

std::string rankCountEvidence(const Environment& environment, const std::string& asked)
{
    std::vector<std::size_t> counts(environment.hosts.size());
    for (const Placement& rank : environment.ranks)
        ++counts[rank.host];
    const auto most = std::ranges::max_element(counts);
    const double each = parseNumber(asked).value_or(0);
    const bool fillsNodes = each > 0 && std::fmod(static_cast<double>(environment.ranks.size()), each) == 0;
    if (most == counts.end() || each == static_cast<double>(*most) ||
        (each > static_cast<double>(*most) && !fillsNodes))
        return {};
    return fmt::format("{} had {}", environment.hosts[most - counts.begin()].name, counted(*most, "rank", "ranks"));
}

std::optional<Finding> placementIgnored(const Launch& launch)
{
    std::vector<std::string> evidence;
    for (const auto& [option, evidenceOf] :
         {std::pair{"bind-to", &bindingEvidence}, {"map-by", &mappingEvidence}, {"ranks-per-node", &rankCountEvidence}})
        if (const std::string asked = launch.launcher.text(option); !asked.empty())
            if (const std::string found = evidenceOf(launch.environment, asked); !found.empty())
                evidence.push_back(fmt::format("--{} {} was asked for, but {}.", option, asked, found));
    if (evidence.empty())
        return std::nullopt;
    return Finding{"placement-ignored", Severity::Warning,
                   "The ranks were not placed or bound as was asked, so the results are those of another layout.",
                   joined(evidence, " "),
                   "Look for a wrapper or a variable of the site that overrides the launcher's flags. srun binds only "
                   "if Slurm's task/affinity plugin is on. The launcher's own flags can be given with --launcher-arg."};
}

std::size_t nodesAskedFor(const Launch& launch)
{
    std::set<std::string> names;
    for (const auto& entry : split(launch.launcher.text("nodes"), ','))
        names.insert(entry.substr(0, entry.find(':')));
    names.erase("");
    if (names.size() > 1)
        return names.size();
    const auto count = [](std::string_view text) {
        return static_cast<std::size_t>(std::clamp(parseNumber(text).value_or(1), 1.0, 1e6));
    };
    if (!names.empty())
        return count(*names.begin());
    return std::max(launch.environment.allocatedNodes, 1);
}

std::optional<Finding> singleNode(const Launch& launch)
{
    const Environment& environment = launch.environment;
    const std::size_t asked = nodesAskedFor(launch);
    const double perNode = parseNumber(launch.launcher.text("ranks-per-node")).value_or(1);
    if (asked < 2 || environment.hosts.size() != 1 || static_cast<double>(environment.ranks.size()) <= perNode ||
        launch.launcher.text("placement").ends_with("socket"))
        return std::nullopt;
    return Finding{"single-node", Severity::Warning,
                   "Several nodes were asked for, but every rank ran on one. These results measure that node's memory, "
                   "not the network.",
                   fmt::format("{} nodes were asked for, and all {} ranks report the host {}.", asked,
                               environment.ranks.size(), environment.hosts.front().name),
                   "Launchers fill the first node first. " + adviceOnSpreading(setupOf(launch)) +
                       " Check that the names are of different machines."};
}

} // namespace

bool ranksShareCores(const Environment& environment)
{
    return !sharedCoresOf(environment).empty();
}

void checkPlacement(const Run& run, Findings& findings)
{
    for (const auto check : {singleNode, placementIgnored, sharedCore, oversubscribed, unbound}) {
        std::vector<Finding> found;
        for (const Launch& launch : run.launches)
            if (auto finding = check(launch))
                found.push_back(std::move(*finding));
        if (found.empty())
            continue;
        findings.push_back(*std::ranges::max_element(found, {}, &Finding::severity));
        if (found.size() < run.launches.size())
            findings.back().evidence += fmt::format(" Seen in {} of {} launches.", found.size(), run.launches.size());
    }
}

} // namespace mpilens::diagnosis
