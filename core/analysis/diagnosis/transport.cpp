// Findings on what carried the messages.
#include "core/analysis/diagnosis/advice.h"
#include "core/analysis/diagnosis/families.h"
#include "core/analysis/outliers.h"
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
/// AWS's Elastic Fabric Adapter takes 15 to 20 µs.
constexpr double slowOnEfa = 30e-6;
/// No network within a site takes this long for one message, but a scheduler's time slice does.
constexpr double stalledMessage = 1e-3;
/// For an exchange, or a collective whose steps grow only with the logarithm of the rank count.
constexpr double stalledCall = 3e-3;

enum class Transport { Unknown, Tcp, NotTcp };

/// A file without routes shows only the choice of Open MPI's ob1 layer, in the components that stay loaded.
Transport transportOf(const Environment& environment)
{
    const Route& route = environment.hosts.size() == 1 ? environment.withinNode : environment.betweenNodes;
    if (route.transport != Route::Untried && route.transport != Route::Unknown)
        return route.usesTcp() ? Transport::Tcp : Transport::NotTcp;
    const auto loaded = [&](std::string_view name) { return std::ranges::count(environment.transports, name) > 0; };
    const auto isOtherLayer = [](const std::string& name) { return name == "pml/ucx" || name == "pml/cm"; };
    if (std::ranges::any_of(environment.transports, isOtherLayer))
        return Transport::Unknown;
    const bool sharedMemory = loaded("btl/vader") || loaded("btl/sm") || loaded("btl/smcuda");
    if (environment.hosts.size() == 1 && sharedMemory)
        return Transport::NotTcp;
    const bool fabric = loaded("btl/openib") || loaded("btl/uct") || loaded("btl/ofi") || loaded("btl/usnic") ||
                        loaded("btl/ugni") || loaded("btl/portals4");
    return loaded("btl/tcp") && !fabric ? Transport::Tcp : Transport::Unknown;
}

/// The quickest small size that carries data, or else 0 B. A round trip is halved.
std::optional<Timing> quickestSmall(const Curve& curve)
{
    auto timings = timingsWithoutOutliers(curve);
    std::erase_if(timings, [](const Timing& timing) { return timing.bytes > smallMessageBytes; });
    if (timings.size() > 1 && timings.front().bytes == 0)
        timings.erase(timings.begin());
    if (timings.empty() || isBandwidthOnly(curve))
        return std::nullopt;
    Timing quickest = *std::ranges::min_element(timings, {}, &Timing::seconds);
    quickest.seconds /= curve.series.traits.trips();
    return quickest;
}

bool timesSingleMessages(const Series& series)
{
    const SeriesTraits& traits = series.traits;
    return traits.pattern == Pattern::PingPong || traits.pattern == Pattern::Ring ||
           (series.benchmark.empty() && (traits.span == Span::OneWay || traits.span == Span::RoundTrip));
}

/// The latency, where the series times single two-sided messages in host memory. Only those are known by transport.
std::optional<Timing> smallMessage(const ExaminedCurve& examined)
{
    const Series& series = examined.curve.series;
    if (!timesSingleMessages(series) || series.traits.oneSided || examined.setup.deviceMemory)
        return std::nullopt;
    return quickestSmall(examined.curve);
}

double slowBetweenNodes(const RunSetup& setup)
{
    return setup.fabric == RunSetup::Fabric::Efa ? slowOnEfa : slowOnFabric;
}

std::string usualBetweenNodes(const RunSetup& setup)
{
    return setup.fabric == RunSetup::Fabric::Efa ? "EFA takes 15 to 20 µs" : "RDMA takes 1 to 3 µs";
}

std::optional<Finding> millisecondLatency(const ExaminedCurve& examined)
{
    const Series& series = examined.curve.series;
    const Operation operation = series.traits.operation;
    const bool fewSteps = series.traits.pattern == Pattern::Exchange || operation == Operation::Barrier ||
                          operation == Operation::Bcast || operation == Operation::Reduce ||
                          operation == Operation::Allreduce;
    const bool single = timesSingleMessages(series);
    // Work is timed with the messages of an overlap test, and ranks that share cores have findings of their own.
    if ((!single && !fewSteps) || series.traits.size == SizeKind::Work ||
        (examined.launch != nullptr && ranksShareCores(examined.launch->environment)))
        return std::nullopt;
    const auto small = quickestSmall(examined.curve);
    if (!small || small->seconds < (single ? stalledMessage : stalledCall))
        return std::nullopt;
    Finding finding{
        "millisecond-latency",
        Severity::Warning,
        "Small messages take milliseconds, which no network within a site does. Most likely processes shared a core "
        "and waited for the scheduler's time slices; a wide-area link does the same.",
        fmt::format("{}{} took {}, where a message over Ethernet takes 10 to 100 µs.", single ? "A message" : "A call",
                    series.hasSizes() ? " of " + formatBytes(small->bytes) : "", formatSeconds(small->seconds)),
        "Run no more processes than there are free cores, and check the CPU limit of the container or the job. " +
            adviceOnBinding(examined.setup) + " Between nodes, compare with the time that ping gives.",
        series.name};
    if (!series.guessedUnit.empty())
        finding.advice.insert(0, "Check the unit first, since the file does not state it. ");
    if (series.hasSizes())
        finding.sizes = {small->bytes};
    return finding;
}

std::string settingsThatChoose(const Launch& launch, const RunSetup& setup)
{
    std::vector<std::string> settings;
    for (const auto& value : launch.launcher.list("mca"))
        if (value.starts_with("btl=") || value.starts_with("pml=ob1") || value.starts_with("pml=^"))
            settings.push_back("--mca " + value);
    // A site may set the variables of several libraries, and each library ignores those of the others.
    std::vector<std::string> names = {"UCX_TLS", "FI_PROVIDER"};
    if (setup.library == RunSetup::Library::OpenMpi)
        names.insert(names.begin(), {"OMPI_MCA_btl", "OMPI_MCA_pml"});
    else if (setup.library == RunSetup::Library::IntelMpi)
        names.insert(names.end(), {"I_MPI_OFI_PROVIDER", "I_MPI_FABRICS"});
    for (const std::string& name : names) {
        const auto found = launch.environment.variables.find(name);
        // One that asks for the fabric is not the cause.
        if (!settings.empty() || found == launch.environment.variables.end() ||
            (name == "OMPI_MCA_pml" && (found->second == "ucx" || found->second == "cm")) ||
            (name.ends_with("PROVIDER") && !found->second.starts_with("tcp") && found->second != "sockets") ||
            (name == "I_MPI_FABRICS" && found->second == "shm:ofi"))
            continue;
        settings.push_back(fmt::format("{}={}", name, found->second));
    }
    return joined(settings, ", ");
}

std::optional<Finding> tcpLike(const Launch& launch, const RunSetup& setup, const std::optional<Timing>& small)
{
    const Environment& environment = launch.environment;
    const bool oneNode = environment.hosts.size() == 1;
    if (environment.ranks.size() < 2 || (!oneNode && environment.fabrics.empty()))
        return std::nullopt;
    const Transport transport = transportOf(environment);
    const bool slow = small && small->seconds > (oneNode ? slowOnOneNode : slowBetweenNodes(setup));
    if (transport != Transport::Tcp && (transport == Transport::NotTcp || !slow || ranksShareCores(environment)))
        return std::nullopt;

    std::vector<std::string> evidence;
    if (const Route& route = oneNode ? environment.withinNode : environment.betweenNodes; route.usesTcp())
        evidence.push_back(fmt::format("The kernel's counters show test messages going through {}.", route.text()));
    else if (transport == Transport::Tcp)
        evidence.push_back(fmt::format("Open MPI had only these loaded: {}.", joined(environment.transports, ", ")));
    if (slow)
        evidence.push_back(fmt::format("A message of {} took {}, where {}.", formatBytes(small->bytes),
                                       formatSeconds(small->seconds),
                                       oneNode ? "shared memory takes under 1 µs" : usualBetweenNodes(setup)));
    const std::string settings = settingsThatChoose(launch, setup);
    if (!settings.empty())
        evidence.push_back(fmt::format("The run had {}.", settings));
    std::string advice = adviceOnTransport(setup, oneNode);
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

std::optional<Finding> tcpLikeWithoutEnvironment(const ExaminedCurve& examined, const Timing& small)
{
    const RunSetup& setup = examined.setup;
    const std::string provider = examined.curve.series.setting("provider");
    // The verbs interface has no TCP beneath it.
    if (small.seconds <= slowBetweenNodes(setup) || setup.library == RunSetup::Library::Verbs)
        return std::nullopt;
    Finding finding{"tcp-like", Severity::Info, "The latency is like TCP's. ",
                    fmt::format("A message of {} took {}, where shared memory takes under 1 µs and {}.",
                                formatBytes(small.bytes), formatSeconds(small.seconds), usualBetweenNodes(setup))};
    if (setup.fabric == RunSetup::Fabric::Tcp) {
        finding.message += "The log shows that TCP was chosen.";
        finding.advice = "Unless TCP is what you meant to measure, run again without that setting. ";
    } else if (!provider.empty()) {
        finding.message += fmt::format("The run asked for the provider '{}'.", provider);
        finding.advice = adviceOnBinding(setup) + ' ' + adviceOnDuration(setup);
    } else if (setup.fabric != RunSetup::Fabric::Unknown) {
        finding.message += "The log names a faster fabric, which may not have been used.";
    } else {
        constexpr double slowOnEthernet = 200e-6;
        if (small.seconds > slowOnEthernet)
            finding.message += "It is slow even for Ethernet, unless the nodes are far apart or busy.";
        else if (small.seconds > slowOnEfa)
            finding.message += "That is normal over plain Ethernet, but too slow within a node or on an RDMA fabric.";
        else
            finding.message +=
                "That is normal over plain Ethernet or AWS EFA, but too slow within a node or on InfiniBand.";
        finding.message += " The file does not say where it ran.";
    }
    // A run that chose its transport need not be told how to choose one.
    if (setup.library != RunSetup::Library::Unknown && finding.advice.empty())
        finding.advice += adviceOnTransport(setup, false) + ' ';
    if (canBeRemeasured(setup))
        finding.advice += "Run 'mpilens run pingpong' in the same place: it records the placement and the transport.";
    finding.advice = std::string(trimmed(finding.advice));
    return finding;
}

} // namespace

void checkTransport(ExaminedCurves examined, Findings& findings)
{
    for (const ExaminedCurve& one : examined) {
        const Curve& curve = one.curve;
        // These send no messages of their own.
        if (curve.series.traits.pattern == Pattern::LocalCopy || curve.series.traits.pattern == Pattern::FileIo ||
            curve.series.traits.pattern == Pattern::StartUp || sendsNothing(curve.series))
            continue;
        auto small = smallMessage(one);
        // Such a time says nothing about the transport.
        if (auto stalled = millisecondLatency(one)) {
            findings.push_back(std::move(*stalled));
            small.reset();
        }
        std::optional<Finding> finding;
        if (one.launch != nullptr)
            finding = tcpLike(*one.launch, one.setup, small);
        else if (small)
            finding = tcpLikeWithoutEnvironment(one, *small);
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
