// Reads the recorder's lines, and those that 'mpilens record' adds. docs/file-format.md describes them.
#include "core/base/checkedjson.h"
#include "core/base/text.h"
#include "core/schedule/recording/builder.h"

#include <simdjson.h>

namespace mpilens::recording
{
namespace
{

/// Ranks of one launch leave MPI_Init together, but the clocks of their hosts may differ.
constexpr double mostStartSpreadSeconds = 3600;

class OwnReader
{
public:
    explicit OwnReader(const std::string& source) : m_builder(source, "mpilens")
    {
        m_builder.recording().onSharedMemory = true;
    }

    void read(std::string_view text, long number)
    {
        m_builder.setPlace(fmt::format("line {}", number));
        std::string line(text);
        // A path may be in any encoding.
        if (!simdjson::validate_utf8(line))
            std::ranges::replace_if(line, [](unsigned char byte) { return byte > 127; }, '?');
        const CheckedJson json = CheckedJson::parse(line, nullptr, false);
        if (!json.is_object() || !json.contains("tag")) {
            m_skipped.push_back(number);
            return;
        }
        try {
            if (const double version = json.at("version"); version > recordingVersion)
                m_builder.fail(fmt::format("this recording is version {}, and mpilens {} reads up to version {}. Open "
                                           "it with a newer mpilens.",
                                           version, MPILENS_VERSION, recordingVersion));
            if (json.contains("rank"))
                readRank(json);
            else if (json.contains("symbols"))
                readSymbols(json.at("symbols"));
            else if (json.contains("command"))
                readLaunch(json);
            else if (json.contains("status"))
                m_builder.recording().exitStatus = json.at("status").get<int>();
        } catch (const CheckedJson::exception& error) {
            failAsDamaged(error);
        } catch (const std::out_of_range& error) {
            failAsDamaged(error);
        }
    }

    Recording finish()
    {
        if (!m_skipped.empty())
            m_builder.warn(fmt::format("{} could not be read, and so left out. The first is line {}.",
                                       counted(m_skipped.size(), "line was cut off or", "lines were cut off or"),
                                       m_skipped.front()));
        for (CallSite& site : m_builder.recording().sites)
            if (const auto found = m_symbols.find({site.module, site.address}); found != m_symbols.end())
                site = found->second;
        return m_builder.finish();
    }

private:
    [[noreturn]] void failAsDamaged(const std::exception& error) const
    {
        m_builder.fail(fmt::format("a damaged recording: {}. Use the file as it was written.", jsonErrorText(error)));
    }

    double secondsIn(const CheckedJson& nanoseconds) const
    {
        return m_builder.seconds(1e-9 * nanoseconds.get<double>(), "a time in seconds");
    }

    double amountIn(const CheckedJson& json) const { return m_builder.amount(json.get<double>(), "a count or a size"); }

    Flow flowIn(const CheckedJson& row, std::size_t first) const
    {
        return {amountIn(row.at(first)), amountIn(row.at(first + 1))};
    }

    static std::string addressIn(const CheckedJson& offset) { return fmt::format("{:#x}", offset.get<Bytes>()); }

    void readLaunch(const CheckedJson& json)
    {
        Recording& recording = m_builder.recording();
        recording.command = json.at("command");
        recording.oversubscribed = json.value("oversubscribed", false);
    }

    void readSymbols(const CheckedJson& symbols)
    {
        for (const CheckedJson& symbol : symbols) {
            const CallSite site{symbol.at(0), addressIn(symbol.at(1)), symbol.at(2), symbol.at(3), symbol.at(4)};
            m_symbols[{site.module, site.address}] = site;
        }
    }

    void requireSameRun(const CheckedJson& json)
    {
        Recording& recording = m_builder.recording();
        const int size = m_builder.rankNumber(json.at("ranks").get<double>(), "the number of ranks");
        const double started = json.at("started");
        if (recording.ranks.empty())
            std::tie(recording.size, m_started) = std::pair(size, started);
        if (size != recording.size || std::abs(started - m_started) > mostStartSpreadSeconds)
            m_builder.fail(
                "this rank belongs to another run than the first. Give each run a file or a folder of its own.");
    }

    void readRank(const CheckedJson& json)
    {
        static const std::vector<std::string> endings = {"unknown", "finalize", "abort", "exit"};
        Recording& recording = m_builder.recording();
        requireSameRun(json);
        const std::string ending = json.at("ending");
        Rank rank{.number = m_builder.rankNumber(json.at("rank").get<double>(), "a rank"),
                  .host = json.at("host"),
                  .ending =
                      enumNamed<RankEnding>(endings, std::ranges::count(endings, ending) > 0 ? ending : "unknown"),
                  .wallSeconds = secondsIn(json.at("wall_ns")),
                  .mpiSeconds = secondsIn(json.at("mpi_ns")),
                  .threads = json.at("threads"),
                  .turns = amountIn(json.at("turns")),
                  .sliceSeconds = secondsIn(json.at("slice_ns"))};
        if (rank.number == 0 || recording.ranks.empty()) {
            recording.program = json.at("program");
            recording.mpi = json.at("mpi");
        }
        recording.onSharedMemory &= !json.value("avoids_shared_memory", false);
        if (json.value("overflowed", false))
            m_builder.warn("The recorder's table was full, so some calls lack their site or their size. The sums for "
                           "each call are still exact.");
        if (json.value("untracked_requests", 0.0) > 0)
            m_builder.warn(
                "More requests were under way at once than the recorder follows, so some received bytes are missing.");
        readCalls(json, rank);
        for (const CheckedJson& peer : json.at("peers"))
            rank.peers.push_back({m_builder.rankNumber(peer.at(0).get<double>(), "a peer"), flowIn(peer, 1),
                                  flowIn(peer, 3), secondsIn(peer.at(5))});
        for (const CheckedJson& slice : json.at("slices"))
            rank.slices.push_back({secondsIn(slice.at(0)), amountIn(slice.at(1))});
        recording.ranks.push_back(std::move(rank));
    }

    void readCalls(const CheckedJson& json, Rank& rank)
    {
        const auto sites = transformed(json.at("sites"), [&](const CheckedJson& site) {
            return m_builder.site({site.at(0), addressIn(site.at(1))});
        });
        const auto rowOf = [&](const CheckedJson& cells) {
            const int site = cells.at(1);
            return CallRow{m_builder.call(cells.at(0)), site < 0 ? std::nullopt : std::optional(sites.at(site))};
        };
        for (const CheckedJson& cells : json.at("calls")) {
            CallRow& row = rank.rows.emplace_back(rowOf(cells));
            if (cells.at(2).get<double>() >= 0)
                row.range = sizeRangeOf(amountIn(cells.at(2)));
            row.ranks = m_builder.rankNumber(cells.at(3).get<double>(), "the size of a communicator");
            row.count = amountIn(cells.at(4));
            row.seconds = secondsIn(cells.at(5));
            row.shortestSeconds = secondsIn(cells.at(6));
            row.sent = flowIn(cells, 7);
            row.received = flowIn(cells, 9);
            row.duplex = amountIn(cells.at(11));
            row.blockBytes = amountIn(cells.at(12));
        }
        if (json.contains("in_call") && rank.ending == RankEnding::Finalize) {
            m_builder.recording().mayLackCalls = true;
            m_builder.warn("A call was left without returning, as through an error handler. Later calls may be "
                           "missing, and the time in MPI too high.");
        } else if (json.contains("in_call")) {
            CallRow& row = rank.rows.emplace_back(rowOf(json.at("in_call")));
            row.count = 1;
            row.seconds = row.shortestSeconds = secondsIn(json.at("in_call").at(2));
            rank.unfinished = row;
        }
    }

    RecordingBuilder m_builder;
    std::map<std::pair<std::string, std::string>, CallSite> m_symbols;
    std::vector<long> m_skipped;
    double m_started = 0;
};

} // namespace

Recording readOwnRecording(std::string_view text, const std::string& source)
{
    OwnReader reader(source);
    for (long number = 1; !text.empty(); ++number) {
        throwIfCancelled();
        const std::size_t length = std::min(text.find('\n'), text.size());
        if (const std::string_view line = trimmed(text.substr(0, length)); !line.empty())
            reader.read(line, number);
        text.remove_prefix(std::min(length + 1, text.size()));
    }
    return reader.finish();
}

} // namespace mpilens::recording
