// Findings on what carried the messages.
#include "core/analysis/diagnosis/families.h"

#include "core/analysis/timings.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens::diagnosis
{
namespace
{

/// Shared memory takes under 1 µs and RDMA 1 to 3; TCP takes a few on loopback, and 10 or more on a wire.
constexpr double slowOnOneNode = 2.5e-6;
constexpr double slowOnFabric = 8e-6;

enum class Transport { Unknown, Tcp, SharedMemory };

/// Only Open MPI's ob1 layer shows its choice in the components that stay loaded.
Transport transportOf(const Environment& environment)
{
    const auto loaded = [&](std::string_view name) { return std::ranges::count(environment.transports, name) > 0; };
    const auto isOtherLayer = [](const std::string& name) { return name == "pml/ucx" || name == "pml/cm"; };
    if (std::ranges::any_of(environment.transports, isOtherLayer))
        return Transport::Unknown;
    const bool sharedMemory = loaded("btl/vader") || loaded("btl/sm") || loaded("btl/smcuda");
    if (environment.hosts.size() == 1 && sharedMemory)
        return Transport::SharedMemory;
    const bool fabric = loaded("btl/openib") || loaded("btl/uct") || loaded("btl/ofi") || loaded("btl/usnic") ||
                        loaded("btl/ugni") || loaded("btl/portals4");
    return loaded("btl/tcp") && !fabric ? Transport::Tcp : Transport::Unknown;
}

/// The quickest small message, where the series times single two-sided messages in host memory.
std::optional<Timing> smallMessage(const Curve& curve)
{
    const SeriesTraits& traits = curve.series.traits;
    const bool single =
        traits.pattern == Pattern::PingPong || traits.pattern == Pattern::Ring ||
        (curve.series.benchmark.empty() && (traits.span == Span::OneWay || traits.span == Span::RoundTrip));
    if (!single || traits.oneSided || traits.deviceMemory || isBandwidthOnly(curve))
        return std::nullopt;
    auto timings = timingsOf(curve);
    std::erase_if(timings, [](const Timing& timing) { return timing.bytes > smallMessageBytes; });
    if (timings.empty())
        return std::nullopt;
    Timing quickest = *std::ranges::min_element(timings, {}, &Timing::seconds);
    quickest.seconds /= traits.span == Span::RoundTrip ? 2 : 1;
    return quickest;
}

std::string settingsThatChoose(const Launch& launch)
{
    std::vector<std::string> settings;
    for (const auto& value : launch.launcher.list("mca"))
        if (value.starts_with("btl=") || value.starts_with("pml="))
            settings.push_back("--mca " + value);
    for (const char* name : {"OMPI_MCA_btl", "OMPI_MCA_pml", "UCX_TLS", "FI_PROVIDER", "I_MPI_FABRICS"})
        if (settings.empty() && launch.environment.variables.contains(name))
            settings.push_back(fmt::format("{}={}", name, launch.environment.variables.at(name)));
    return joined(settings, ", ");
}

std::optional<Finding> tcpLike(const Launch& launch, const std::optional<Timing>& small)
{
    const Environment& environment = launch.environment;
    const bool oneNode = environment.hosts.size() == 1;
    if (environment.ranks.size() < 2 || (!oneNode && environment.fabrics.empty()))
        return std::nullopt;
    const Transport transport = transportOf(environment);
    const bool slow = small && small->seconds > (oneNode ? slowOnOneNode : slowOnFabric);
    if (transport != Transport::Tcp && (transport == Transport::SharedMemory || !slow || ranksShareCores(environment)))
        return std::nullopt;

    std::vector<std::string> evidence;
    if (transport == Transport::Tcp)
        evidence.push_back(fmt::format("Open MPI had only these loaded: {}.", joined(environment.transports, ", ")));
    if (slow)
        evidence.push_back(fmt::format("A message of {} took {}, where {}.", formatBytes(small->bytes),
                                       formatSeconds(small->seconds),
                                       oneNode ? "shared memory takes under 1 µs" : "RDMA takes 1 to 3 µs"));
    const std::string settings = settingsThatChoose(launch);
    if (!settings.empty())
        evidence.push_back(fmt::format("The run had {}.", settings));
    std::string advice =
        oneNode ? "Look for a btl or UCX_TLS setting in the MPI installation's files, and check that /dev/shm is "
                  "writable. To force shared memory: --mca pml=ob1 --mca btl=self,vader."
                : "Check that MPI was built for the fabric (ompi_info). Ask for it with --mca pml=ucx, which fails "
                  "with a reason if it cannot be used.";
    if (!settings.empty())
        advice = "Unless TCP is what you meant to measure, run again without " + settings + ".";
    return Finding{
        "tcp-like", Severity::Warning,
        fmt::format("Messages {} over TCP, although {}. Small messages take several times longer than they need to.",
                    transport == Transport::Tcp ? "went" : "seem to have gone",
                    oneNode ? "all ranks were on one node and could share memory"
                            : "a faster fabric is there (" + joined(environment.fabrics, ", ") + ")"),
        joined(evidence, " "), advice};
}

Finding tcpLikeWithoutEnvironment(const Timing& small)
{
    return {"tcp-like", Severity::Info,
            "The latency is like TCP's. That is normal over plain Ethernet, but too slow within a node or on an RDMA "
            "fabric; the file does not say where it ran.",
            fmt::format("A message of {} took {}, where shared memory takes under 1 µs and RDMA 1 to 3 µs.",
                        formatBytes(small.bytes), formatSeconds(small.seconds)),
            "Run 'mpilens run pingpong' in the same place: it records the placement and the transport."};
}

} // namespace

void checkTransport(const Run& run, std::span<const Curve> curves, Findings& findings)
{
    for (const Curve& curve : curves) {
        // These send no messages of their own.
        if (curve.series.traits.pattern == Pattern::LocalCopy || curve.series.traits.pattern == Pattern::FileIo)
            continue;
        const auto small = smallMessage(curve);
        std::optional<Finding> finding;
        if (const Launch* launch = launchOf(run, curve))
            finding = tcpLike(*launch, small);
        else if (small && small->seconds > slowOnFabric)
            finding = tcpLikeWithoutEnvironment(*small);
        if (!finding)
            continue;
        finding->series = curve.series.name;
        if (small)
            finding->sizes = {small->bytes};
        const auto repeat = std::ranges::find(findings, finding->evidence, &Finding::evidence);
        if (repeat == findings.end())
            findings.push_back(std::move(*finding));
        else
            repeat->series.clear();
    }
}

} // namespace mpilens::diagnosis
