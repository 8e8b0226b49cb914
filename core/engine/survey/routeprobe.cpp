#include "core/engine/survey/routeprobe.h"

#include "core/engine/survey/hardware.h"

#include <ifaddrs.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>

namespace mpilens
{
namespace
{

/// The start of the kernel's struct tcp_info. The C library's copy of it ends before this field.
struct TcpInfo {
    std::array<std::uint64_t, 16> earlierFields;
    std::uint64_t bytesReceived;
};

/// What this process has open that could carry messages.
struct OpenChannels {
    std::map<int, Bytes> tcpBytes; ///< Received, by descriptor.
    bool adapter = false;
    bool uncounted = false; ///< A UDP socket, or a TCP socket whose kernel keeps no count.
};

int socketOption(int descriptor, int name)
{
    int value = 0;
    socklen_t length = sizeof value;
    return getsockopt(descriptor, SOL_SOCKET, name, &value, &length) == 0 ? value : -1;
}

OpenChannels openChannels()
{
    OpenChannels channels;
    const auto entries = entriesOf("/proc/self/fd");
    channels.uncounted = entries.empty();
    for (const auto& entry : entries) {
        std::error_code closed;
        const std::string target = std::filesystem::read_symlink(entry, closed);
        for (const char* device :
             {"/dev/infiniband/uverbs", "/dev/cxi", "/dev/hfi", "/dev/ipath", "/dev/kgni", "/dev/bxi"})
            channels.adapter |= target.starts_with(device);
        const int descriptor = std::stoi(entry.filename());
        if (const int domain = socketOption(descriptor, SO_DOMAIN); domain != AF_INET && domain != AF_INET6)
            continue;
        TcpInfo info{};
        socklen_t length = sizeof info;
        constexpr int tcpInfoOption = 11;
        if (getsockopt(descriptor, IPPROTO_TCP, tcpInfoOption, &info, &length) == 0 && length == sizeof info)
            channels.tcpBytes[descriptor] = static_cast<Bytes>(info.bytesReceived);
        else
            channels.uncounted = true;
    }
    return channels;
}

std::string_view addressBytes(const sockaddr& address)
{
    if (address.sa_family == AF_INET)
        return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in&>(address).sin_addr),
                sizeof(in_addr)};
    if (address.sa_family == AF_INET6)
        return {reinterpret_cast<const char*>(&reinterpret_cast<const sockaddr_in6&>(address).sin6_addr),
                sizeof(in6_addr)};
    return {};
}

/// The interface that has the address of this connection's near end.
std::string interfaceOf(int descriptor)
{
    sockaddr_storage storage{};
    auto& own = reinterpret_cast<sockaddr&>(storage);
    socklen_t length = sizeof storage;
    ifaddrs* first = nullptr;
    if (getsockname(descriptor, &own, &length) != 0 || getifaddrs(&first) != 0)
        return {};
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> all(first, freeifaddrs);
    for (const ifaddrs* one = first; one != nullptr; one = one->ifa_next)
        if (one->ifa_addr != nullptr && addressBytes(*one->ifa_addr) == addressBytes(own))
            return one->ifa_name;
    return {};
}

/// The peer sends only once it is asked to, so that none of it arrives before the counts are read.
void sendBurst(const World& world, int peer, int messages, int bytes)
{
    std::vector<char> buffer(bytes);
    if (world.rank() == 0)
        MPI_Send(nullptr, 0, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int message = 0; message < messages; ++message) {
        if (world.rank() == 0)
            MPI_Recv(buffer.data(), bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else
            MPI_Send(buffer.data(), bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

/// The connection that received most of a burst, if TCP carried it.
std::optional<int> connectionCarrying(const World& world, int peer, int messages, int bytes)
{
    auto before = openChannels().tcpBytes;
    sendBurst(world, peer, messages, bytes);
    std::map<Bytes, int> byGrowth;
    Bytes total = 0;
    for (const auto& [descriptor, received] : openChannels().tcpBytes) {
        byGrowth[received - before[descriptor]] = descriptor;
        total += received - before[descriptor];
    }
    // A library may spread one message over several interfaces.
    return total >= Bytes{messages} * bytes ? std::optional(byGrowth.rbegin()->second) : std::nullopt;
}

} // namespace

Route probeRoute(const World& world, int peer, bool sameNode)
{
    Route route{Route::Unknown};
    world.barrier();
    if (world.rank() == 0 || world.rank() == peer) {
        sendBurst(world, peer, 1, 1); // Setting up a connection may itself use TCP.
        const auto small = connectionCarrying(world, peer, 32, 512);
        const auto large = connectionCarrying(world, peer, 1, 128 << 10);
        const OpenChannels channels = openChannels();
        if (small || large)
            route = {small && large ? Route::Tcp : Route::PartlyTcp, interfaceOf(large.value_or(small.value_or(-1)))};
        else if (!channels.uncounted && sameNode)
            route = {channels.adapter ? Route::NotTcp : Route::SharedMemory};
        else if (!channels.uncounted && channels.adapter)
            route = {Route::Rdma};
    }
    world.barrier();
    return route;
}

} // namespace mpilens
