// The pairs benchmark: a ping-pong between each two nodes or ranks. It makes a map, not a curve.
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/engine/benchmarks/buffers.h"
#include "core/engine/benchmarks/payload.h"
#include "core/engine/machine.h"
#include "core/engine/selfpaced.h"
#include "core/engine/watchdog.h"
#include "core/plan/partners.h"
#include "core/result/records.h"

#include <fmt/format.h>

#include <cstring>
#include <iterator>
#include <set>
#include <sstream>
#include <thread>

namespace mpilens
{
namespace
{

constexpr Bytes pairLatencyBytes = 8;
constexpr double pairBatchSeconds = 200e-6;

using EndPairs = std::vector<std::pair<int, int>>;

struct PairReport {
    double latencySeconds = 0;
    double transferSeconds = 0;
    bool intact = true;
    bool shortened = false; ///< The budget left time for fewer samples than were asked for.
};

/// One rank's part in each step.
class PairProbe
{
public:
    PairProbe(const World& world, const Clock& clock, const Settings& settings)
        : m_world(world), m_clock(clock), m_bytes(settings.bytes("size")), m_samples(settings.integer("samples")),
          m_send(wholeLines(m_bytes)), m_receive(wholeLines(m_bytes))
    {
        fillPayload({m_send.data(), static_cast<std::size_t>(wholeLines(m_bytes))}, world.rank());
    }

    /// Collective. `order` gives the seconds that are left, and then the ranks that talk, two by two; rank 0's counts.
    /// Gives rank 0 the report of each of those ranks, and gives nothing once the order is empty.
    std::optional<std::map<int, PairReport>> step(std::string order)
    {
        m_world.broadcast(order);
        if (order.empty())
            return std::nullopt;
        noteProgress();
        std::istringstream list(order);
        double secondsLeft = 0;
        list >> secondsLeft;
        m_stopAt = Clock::now() + secondsLeft;
        const std::vector<int> ranks{std::istream_iterator<int>(list), {}};
        const auto own = std::ranges::find(ranks, m_world.rank());
        if (own != ranks.end()) {
            m_leads = (own - ranks.begin()) % 2 == 0;
            m_peer = own[m_leads ? 1 : -1];
            m_report = {};
            m_report.latencySeconds = oneWaySeconds(pairLatencyBytes);
            m_report.transferSeconds = oneWaySeconds(m_bytes);
        }
        restUntilAllAreDone();
        std::map<int, PairReport> reports;
        if (m_world.rank() != 0) {
            if (own != ranks.end())
                MPI_Send(&m_report, sizeof m_report, MPI_BYTE, 0, reportTag, m_group.comm);
            return reports;
        }
        reports[0] = m_report;
        for (const int rank : ranks)
            if (rank != 0)
                MPI_Recv(&reports[rank], sizeof m_report, MPI_BYTE, rank, reportTag, m_group.comm, MPI_STATUS_IGNORE);
        return reports;
    }

private:
    static constexpr int planTag = 1;
    static constexpr int reportTag = 2;

    /// Both ranks of the pair get the leader's number.
    int agreed(int number) const
    {
        if (m_leads)
            MPI_Send(&number, 1, MPI_INT, m_peer, planTag, m_group.comm);
        else
            MPI_Recv(&number, 1, MPI_INT, m_peer, planTag, m_group.comm, MPI_STATUS_IGNORE);
        return number;
    }

    /// How many batches of this length there is time for. Cheap ones are never cut.
    int batchesThatFit(double seconds) const
    {
        const double secondsLeft = std::max(m_stopAt - Clock::now(), 0.05);
        return agreed(static_cast<int>(std::min<double>(secondsLeft / std::max(seconds, 1e-9), m_samples)));
    }

    double roundTrips(Bytes bytes, int count) const
    {
        const int length = static_cast<int>(bytes);
        const double start = Clock::now();
        for (int trip = 0; trip < count; ++trip) {
            if (m_leads)
                MPI_Send(m_send.data(), length, MPI_BYTE, m_peer, 0, m_group.comm);
            MPI_Recv(m_receive.data(), length, MPI_BYTE, m_peer, 0, m_group.comm, MPI_STATUS_IGNORE);
            if (!m_leads)
                MPI_Send(m_send.data(), length, MPI_BYTE, m_peer, 0, m_group.comm);
        }
        return m_clock.since(start);
    }

    double oneWaySeconds(Bytes bytes)
    {
        std::memset(m_receive.data(), 0, bytes);
        double trip = roundTrips(bytes, 1); // Opens the connection.
        if (batchesThatFit(trip) > 0)
            trip = roundTrips(bytes, 1);
        const double wanted = std::max(pairBatchSeconds, 100 * m_clock.resolutionSeconds);
        const int trips = agreed(static_cast<int>(std::clamp(wanted / std::max(trip, 1e-9), 1.0, 1000.0)));
        std::vector<double> seconds(batchesThatFit(trips * trip));
        for (double& sample : seconds)
            sample = roundTrips(bytes, trips) / (2 * trips);
        m_report.shortened |= std::ssize(seconds) < m_samples;
        if (seconds.empty())
            seconds = {trip / 2};
        m_report.intact &= isPayload({m_receive.data(), static_cast<std::size_t>(bytes)}, m_peer, 0);
        return std::max(median(seconds), 1e-12);
    }

    /// A barrier that sleeps, so that waiting ranks take no core or memory bandwidth from those that measure.
    void restUntilAllAreDone() const
    {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Ibarrier(m_group.comm, &request);
        for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;)
            std::this_thread::sleep_for(std::chrono::microseconds(500));
    }

    const World& m_world;
    const Clock& m_clock;
    Communicator m_group = m_world.split(0, m_world.rank());
    Bytes m_bytes;
    int m_samples;
    Memory m_send;
    Memory m_receive;
    int m_peer = 0;
    bool m_leads = false;
    double m_stopAt = 0;
    PairReport m_report;
};

/// Rank 0's part: chooses who talks, and records what they report.
class PairSurvey
{
public:
    explicit PairSurvey(const SelfPaced& run) : m_run(run), m_settings(run.settings())
    {
        const Environment& environment = run.environment();
        const std::string between = m_settings.text("between");
        m_map = {.ofNodes = between == "nodes" || (between == "auto" && environment.hosts.size() > 1),
                 .latencyBytes = pairLatencyBytes,
                 .bandwidthBytes = m_settings.bytes("size")};
        std::set<int> seen;
        for (int rank = 0; rank < std::ssize(environment.ranks); ++rank) {
            const int host = environment.ranks[rank].host;
            if (!seen.insert(host).second && m_map.ofNodes)
                continue;
            const std::string& name = environment.hosts[host].name;
            const std::string where = environment.hosts.size() > 1 ? " on " + name : "";
            m_map.names.push_back(m_map.ofNodes ? name : fmt::format("rank {}{}", rank, where));
            m_map.hosts.push_back(host);
            m_ranks.push_back(rank);
        }
    }

    std::string refusal() const
    {
        if (m_ranks.size() < 2)
            return "--between nodes needs two nodes, and all ranks are on one. Name more with --nodes.";
        if (m_ranks.size() > maxPairEnds)
            return fmt::format("a map has at most {} nodes or ranks. Use --between nodes, or fewer nodes.",
                               maxPairEnds);
        return "";
    }

    void run(PairProbe& probe)
    {
        m_run.write(record::pairMap(m_map));
        const int ends = static_cast<int>(m_ranks.size());
        const long all = static_cast<long>(ends) * (ends - 1) / 2;
        // Filling large buffers takes a while. That counts, but may use no more than half of the budget.
        const double budget = m_settings.seconds("budget");
        m_stopAt = std::max(m_createdAt + budget, Clock::now() + budget / 2);
        const auto measureAll = [&](const EndPairs& pairs, bool together, const char* phase) {
            const std::size_t width = together ? pairs.size() : 1;
            for (std::size_t first = 0; first < pairs.size() && Clock::now() < m_stopAt; first += width) {
                const auto readings = measure(probe, std::span(pairs).subspan(first, width));
                m_map.readings.insert(m_map.readings.end(), readings.begin(), readings.end());
                const double share = static_cast<double>(m_map.readings.size()) / static_cast<double>(all);
                m_run.write(record::pairs(readings) + record::progress({0.95 * std::min(share, 1.0), phase}));
            }
        };
        for (int round = 0; round < roundsOfPairs(ends) && Clock::now() < m_stopAt; ++round)
            measureAll(disjointPairs(ends, round), m_settings.text("order") == "rounds", "measuring pairs");
        if (std::ssize(m_map.readings) < all)
            m_run.write(record::warning(fmt::format(
                "the budget ran out after {} of {} pairs. Raise --budget for the rest.", m_map.readings.size(), all)));
        measureAll(worst(), false, "measuring the worst again");
        if (m_shortened > 0)
            m_run.write(
                record::warning(fmt::format("to fit the budget, {} had fewer samples than asked for. Raise --budget.",
                                            counted(m_shortened, "reading", "readings"))));
    }

private:
    std::vector<PairReading> measure(PairProbe& probe, std::span<const std::pair<int, int>> pairs)
    {
        std::string order = fmt::format("{}", m_stopAt - Clock::now());
        for (const auto& [from, to] : pairs)
            order += fmt::format(" {} {}", m_ranks[from], m_ranks[to]);
        const auto reports = *probe.step(order);
        std::vector<PairReading> readings;
        for (const auto& [from, to] : pairs) {
            const PairReport& report = reports.at(m_ranks[from]);
            m_shortened += report.shortened ? 1 : 0;
            if (!report.intact || !reports.at(m_ranks[to]).intact) {
                probe.step({}); // Dismisses the other ranks.
                m_run.end(Ending::Corrupt, fmt::format("a message between {} and {} arrived changed.",
                                                       m_map.names[from], m_map.names[to]));
            }
            readings.push_back(
                {from, to, report.latencySeconds, static_cast<double>(m_map.bandwidthBytes) / report.transferSeconds});
        }
        return readings;
    }

    EndPairs worst() const
    {
        auto readings = m_map.readings;
        const auto count = std::min<std::ptrdiff_t>(m_settings.integer("retest"), std::ssize(readings));
        std::set<std::pair<int, int>> pairs;
        const auto take = [&](auto order, auto figure) {
            std::ranges::partial_sort(readings, readings.begin() + count, order, figure);
            for (const PairReading& reading : std::span(readings).first(count))
                pairs.emplace(reading.from, reading.to);
        };
        take(std::greater(), &PairReading::latencySeconds);
        take(std::less(), &PairReading::bytesPerSecond);
        return {pairs.begin(), pairs.end()};
    }

    const SelfPaced& m_run;
    const Settings& m_settings;
    PairMap m_map;
    std::vector<int> m_ranks; ///< Of each end.
    double m_createdAt = Clock::now();
    double m_stopAt = 0;
    std::size_t m_shortened = 0;
};

} // namespace

void runPairs(SelfPaced& run)
{
    const World& world = run.world();
    PairSurvey survey(run);
    world.refuseIfAny(world.rank() == 0 ? survey.refusal() : "");
    requireMemory(world, 2 * run.settings().bytes("size"));
    PairProbe probe(world, run.clock(), run.settings());
    if (world.rank() != 0) {
        while (probe.step({})) {
        }
        return;
    }
    run.start();
    survey.run(probe);
    probe.step({});
    run.end(Ending::Complete);
}

} // namespace mpilens
