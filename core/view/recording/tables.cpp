// The tables of a recording. The headings for programs are the keys of 'mpilens breakdown --json'.
#include "core/view/recording/sections.h"

#include <fmt/format.h>

#include <cmath>

namespace mpilens::recording
{
namespace
{

/// Adds cells to the last row, and while that is the first, their headings too.
class TableWriter
{
public:
    explicit TableWriter(Audience audience) : m_audience(audience) {}

    bool isForPeople() const { return m_audience == Audience::People; }
    TableWriter& row()
    {
        m_table.resize(std::max<std::size_t>(m_table.size() + 1, 2));
        return *this;
    }
    /// A column whose name is empty for this audience is left out.
    TableWriter& text(const std::string& heading, const std::string& key, const std::string& value)
    {
        if (const std::string& name = isForPeople() ? heading : key; !name.empty()) {
            if (m_table.size() == 2)
                m_table.front().push_back(name);
            m_table.back().push_back(schedule::oneLine(value));
        }
        return *this;
    }
    TableWriter& number(const std::string& heading, const std::string& key, double value, std::string (*format)(double))
    {
        return text(heading, key, schedule::cell(value, m_audience, format));
    }
    TableWriter& seconds(const std::string& heading, const std::string& key, double value)
    {
        return number(heading, key, value, schedule::formatDuration);
    }
    TableWriter& whole(const std::string& heading, const std::string& key, double value,
                       std::string (*format)(double) = schedule::formatCount)
    {
        if (std::isnan(value))
            return text(heading, key, isForPeople() ? "unknown" : "");
        return text(heading, key, isForPeople() ? format(value) : fmt::format("{:.0f}", value));
    }
    TableWriter& bytes(const std::string& heading, const std::string& key, double value)
    {
        return whole(heading, key, value, formatRoughBytes);
    }
    TableWriter& share(const std::string& heading, const std::string& key, double part, double all)
    {
        return number(heading, key, all > 0 ? part / all : NAN, formatPercent);
    }

    TextTable take() { return std::move(m_table); }

private:
    Audience m_audience;
    TextTable m_table;
};

void writeCalls(TableWriter& table, const Breakdown& breakdown, bool bySite)
{
    double all = 0;
    for (const CallTotal& total : breakdown.byCall)
        all += total.seconds;
    for (const CallTotal& total : bySite ? breakdown.bySite : breakdown.byCall) {
        table.row().text("call", "call", breakdown.recording->calls[total.call].name);
        if (bySite)
            table.text("site", "site", total.site);
        table.whole("count", "count", total.count).bytes("bytes", "bytes", total.bytes);
        table.seconds("time", "time_s", total.seconds).share("of MPI", "", total.seconds, all);
        table.seconds("waiting", "wait_s", total.waitingSeconds);
        table.seconds(bySite ? "" : "most on a rank", "most_on_a_rank_s", total.mostSecondsOnARank);
        table.seconds("", "shortest_s", total.shortestSeconds).whole("ranks", "ranks", total.ranks);
        table.bytes("", "sent_bytes", total.sent.bytes).bytes("", "received_bytes", total.received.bytes);
    }
}

void writeRanks(TableWriter& table, const Breakdown& breakdown)
{
    for (std::size_t index = 0; index < breakdown.ranks.size(); ++index) {
        const Rank& rank = breakdown.recording->ranks[index];
        const RankTime& time = breakdown.ranks[index];
        table.row().whole("rank", "rank", rank.number).text("host", "host", rank.host);
        table.seconds("run time", "wall_s", rank.wallSeconds).seconds("computation", "compute_s", time.compute);
        table.seconds("waiting", "wait_s", time.waiting).seconds("transfer", "transfer_s", time.transfer);
        table.seconds(breakdown.mean.files > 0 ? "MPI-IO" : "", "io_s", time.files);
        table.seconds(breakdown.mean.early > 0.01 * breakdown.wallSeconds ? "ends early by" : "", "early_s",
                      time.early);
    }
}

void writeCourse(TableWriter& table, const Recording& recording)
{
    for (const CourseSlice& slice : courseOf(recording)) {
        table.row().seconds("from", "start_s", slice.start).share("mean in MPI", "mean_share", slice.meanShare, 1);
        table.share("least", "least_share", slice.leastShare, 1).share("most", "most_share", slice.mostShare, 1);
        table.number("sent", "sent_Bps", slice.bytesPerSecond, formatBandwidth);
    }
}

void writeSizes(TableWriter& table, const Breakdown& breakdown)
{
    auto sizes = breakdown.bySize;
    if (table.isForPeople())
        std::ranges::stable_sort(sizes, std::greater(), &SizeTotal::seconds);
    for (const SizeTotal& size : sizes) {
        const Flow& flow = size.sent.messages >= size.received.messages ? size.sent : size.received;
        table.row().text("kind", "kind", size.isCollective ? "collective" : "point-to-point");
        table.bytes("", "from_bytes", static_cast<double>(startOfRange(size.range)))
            .bytes("up to", "to_bytes", static_cast<double>(size.range));
        table.number("mean size", "mean_bytes", size.meanBytes, formatRoughBytes);
        table.whole("messages", "messages", flow.messages).bytes("bytes", "bytes", flow.bytes);
        table.seconds("time", "time_s", size.seconds).seconds("waiting", "wait_s", size.waitingSeconds);
    }
}

void writePeers(TableWriter& table, const Recording& recording)
{
    constexpr std::size_t mostForPeople = 1000;
    auto pairs = trafficOf(recording);
    if (table.isForPeople())
        pairs.resize(std::min(pairs.size(), mostForPeople));
    for (const PeerTraffic& traffic : pairs) {
        table.row().whole("from rank", "from", traffic.from).whole("to rank", "to", traffic.to);
        table.whole("messages", "messages", traffic.flow.messages).bytes("bytes", "bytes", traffic.flow.bytes);
    }
}

void writeRunTimes(TableWriter& table, const Analysis& analysis)
{
    for (const RunTime& time : analysis.runTimes) {
        table.row().text("machine", "machine", time.profile.name).seconds("run time", "time_s", time.seconds());
        table.number("speed-up", "speed_up", time.seconds() > 0 ? analysis.first().wallSeconds / time.seconds() : NAN,
                     formatDigits);
        table.seconds("computation", "compute_s", time.compute)
            .seconds("point-to-point", "point_to_point_s", time.pointToPoint);
        table.seconds("collectives", "collective_s", time.collective).seconds("waiting", "wait_s", time.waiting);
        const bool anyUnexplained = analysis.runTimes.front().unexplained > 0.01 * analysis.first().wallSeconds;
        table.seconds(anyUnexplained ? "other MPI" : "", "other_mpi_s", time.unexplained);
        table.seconds(analysis.first().mean.files > 0 ? "MPI-IO" : "", "io_s", time.files);
    }
}

void writeComparison(TableWriter& table, const Analysis& analysis)
{
    using Pair = std::array<CallTotal, maxRecordings>;
    std::map<std::string, Pair> byName;
    for (std::size_t side = 0; side < maxRecordings; ++side) {
        const Breakdown& breakdown = analysis.breakdowns[side];
        for (CallTotal total : breakdown.byCall) {
            total.seconds /= static_cast<double>(breakdown.ranks.size());
            byName[breakdown.recording->calls[total.call].name][side] = total;
        }
    }
    std::vector<std::pair<std::string, Pair>> calls(byName.begin(), byName.end());
    std::ranges::stable_sort(calls, std::greater(), [](const auto& call) {
        return std::abs(call.second[1].seconds - call.second[0].seconds);
    });
    for (const auto& [name, sides] : calls) {
        table.row().text("call", "call", name);
        table.seconds("time per rank, first", "first_time_per_rank_s", sides[0].seconds)
            .seconds("second", "second_time_per_rank_s", sides[1].seconds);
        table.whole("count, first", "first_count", sides[0].count).whole("second", "second_count", sides[1].count);
        table.bytes("bytes, first", "first_bytes", sides[0].bytes).bytes("second", "second_bytes", sides[1].bytes);
    }
}

} // namespace

TextTable tableOf(const Analysis& analysis, View view, Audience audience)
{
    TableWriter table(audience);
    if (view == View::Calls || view == View::Sites)
        writeCalls(table, analysis.first(), view == View::Sites);
    else if (view == View::Ranks)
        writeRanks(table, analysis.first());
    else if (view == View::Course)
        writeCourse(table, analysis.recording());
    else if (view == View::Messages)
        writeSizes(table, analysis.first());
    else if (view == View::Peers)
        writePeers(table, analysis.recording());
    else if (view == View::Prediction)
        writeRunTimes(table, analysis);
    else if (analysis.breakdowns.size() == maxRecordings)
        writeComparison(table, analysis);
    return table.take();
}

} // namespace mpilens::recording
