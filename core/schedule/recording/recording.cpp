#include "core/schedule/recording/recording.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <bit>
#include <filesystem>
#include <set>

namespace mpilens::recording
{
namespace
{

Bytes widthOfRangeWith(Bytes bytes)
{
    return bytes <= 8 ? 1 : static_cast<Bytes>(std::bit_floor(static_cast<std::uint64_t>(bytes - 1)) / 4);
}

} // namespace

CallKind CallKind::named(std::string name)
{
    using enum CallClass;
    std::string stem = lowerCase(name.substr(name.starts_with("MPI_") ? 4 : 0));
    CallKind kind{std::move(name)};
    kind.isLocal = (stem.starts_with('i') && !stem.starts_with("intercomm") && !stem.ends_with("probe")) ||
                   stem.starts_with("start") || stem == "send_init" || stem == "recv_init" || stem == "comm_rank" ||
                   stem == "comm_size";
    // The non-blocking and the persistent form are of the same kind.
    const auto is = [&](std::string_view start) {
        return stem.starts_with(start) || (stem.starts_with('i') && stem.substr(1).starts_with(start));
    };
    const auto isAny = [&](std::initializer_list<std::string_view> starts) { return std::ranges::any_of(starts, is); };
    for (const auto& [start, operation] : {std::pair{"barrier", Operation::Barrier},
                                           {"win_fence", Operation::Barrier},
                                           {"bcast", Operation::Bcast},
                                           {"reduce_scatter", Operation::ReduceScatter},
                                           {"reduce", Operation::Reduce},
                                           {"allreduce", Operation::Allreduce},
                                           {"gather", Operation::Gather},
                                           {"scatter", Operation::Scatter},
                                           {"allgather", Operation::Allgather},
                                           {"alltoall", Operation::Alltoall},
                                           {"scan", Operation::Scan},
                                           {"exscan", Operation::Scan}})
        if (is(start) && stem != "reduce_local")
            return {.name = kind.name, .group = Collective, .operation = operation, .isLocal = kind.isLocal};
    if (is("file_"))
        kind.group = File;
    else if (is("neighbor_"))
        kind.group = Neighbourhood;
    else if (isAny({"win_flush", "win_unlock", "win_complete", "win_wait"}))
        kind.group = WindowSynchronisation;
    else if (isAny(
                 {"put", "rput", "accumulate", "raccumulate", "get_accumulate", "rget", "fetch_and", "compare_and"}) ||
             stem == "get")
        kind.group = OneSided;
    else if (isAny({"wait", "test", "probe", "mprobe", "parrived", "request_get_status", "win_test"}))
        kind.group = Completion;
    else if (isAny({"send", "bsend", "ssend", "rsend", "psend", "recv", "mrecv", "precv", "start"}))
        kind.group = PointToPoint;
    kind.makesGroup = isAny({"comm_dup", "comm_idup", "comm_create", "comm_split", "cart_create", "cart_sub",
                             "graph_create", "dist_graph_create", "intercomm_", "win_create", "win_allocate"});
    kind.onlyReceives = isAny({"recv", "mrecv", "file_read", "file_iread"}) || stem == "get" || stem == "rget";
    kind.polls = kind.group == Completion && !isAny({"wait"}) && stem != "probe" && stem != "mprobe";
    return kind;
}

std::string CallSite::text() const
{
    const auto nameIn = [](const std::string& path) { return std::filesystem::path(path).filename().string(); };
    const std::string place = line > 0 ? fmt::format("{}:{}", nameIn(file), line)
                                       : nameIn(module) + (module.empty() || address.empty() ? "" : "+") + address;
    return function.empty() || place.empty() ? function + place : fmt::format("{} ({})", function, place);
}

double Rank::shareForOtherRanks() const
{
    double allBytes = 0;
    double ownBytes = 0;
    for (const Peer& peer : peers) {
        allBytes += peer.sent.bytes + peer.received.bytes;
        ownBytes += peer.rank == number ? peer.sent.bytes + peer.received.bytes : 0;
    }
    return allBytes > 0 ? 1 - ownBytes / allBytes : 1;
}

bool Recording::isComplete() const
{
    return hasAllRanks() && std::ranges::count(ranks, RankEnding::Finalize, &Rank::ending) == size;
}

int Recording::hostCount() const
{
    const auto hosts = transformed(ranks, &Rank::host);
    return static_cast<int>(std::set(hosts.begin(), hosts.end()).size());
}

Bytes sizeRangeOf(double bytes)
{
    const auto whole = static_cast<Bytes>(std::min(std::round(bytes), 0x1p60));
    const Bytes width = widthOfRangeWith(whole);
    return (whole + width - 1) / width * width;
}

Bytes startOfRange(Bytes range)
{
    return range - widthOfRangeWith(range) + 1;
}

std::string ranksText(const std::vector<int>& numbers)
{
    constexpr std::size_t mostParts = 5;
    std::vector<std::string> parts;
    for (std::size_t first = 0, end = 0; first < numbers.size() && parts.size() <= mostParts; first = end) {
        for (end = first + 1; end < numbers.size() && numbers[end] == numbers[end - 1] + 1;)
            ++end;
        end = end - first > 2 ? end : first + 1;
        parts.push_back(end - first > 2 ? fmt::format("{} to {}", numbers[first], numbers[end - 1])
                                        : std::to_string(numbers[first]));
    }
    if (parts.size() > mostParts || parts.empty())
        return fmt::format("{} ranks", numbers.size());
    const std::string last = parts.back();
    parts.pop_back();
    return fmt::format("rank{} {}{}{}", numbers.size() > 1 ? "s" : "", joined(parts, ", "),
                       parts.empty() ? "" : " and ", last);
}

} // namespace mpilens::recording
