// Reads the XML log of IPM 2. The parser expands no entities, and accepts the bare '&' that IPM may write in a command.
#include "core/base/text.h"
#include "core/schedule/recording/builder.h"

#include <pugixml.hpp>

namespace mpilens::recording
{
namespace
{

std::optional<double> numberIn(const pugi::xml_node& node, const char* attribute)
{
    return parseNumber(trimmed(node.attribute(attribute).value()));
}

/// IPM also times POSIX and OpenMP calls, which are no part of a rank's time in MPI.
bool isMpiCall(const std::string& name)
{
    return name.starts_with("MPI_") && !name.starts_with("MPI_Init") && name != "MPI_Finalize";
}

/// A `func` has the sums of one call, and a `hent` those of one size and peer too. Both begin their text with the time.
CallRow ipmRow(RecordingBuilder& builder, const pugi::xml_node& node, const std::string& name, bool bytesAreForOneCall)
{
    const auto times = shellWords(node.child_value());
    const auto timeAt = [&](std::size_t index) {
        return builder.seconds(index < times.size() ? parseNumber(times[index]) : std::nullopt, "the time of " + name);
    };
    CallRow row{
        .call = builder.call(name), .count = builder.amount(numberIn(node, "count"), "count"), .seconds = timeAt(0)};
    row.shortestSeconds = times.size() > 1 ? timeAt(1) : 0;
    const double bytes = builder.amount(numberIn(node, "bytes").value_or(0), "bytes");
    // The bytes of MPI_Irecv are those of its buffer, and a wait repeats those of other calls.
    if (name != "MPI_Irecv")
        builder.setBytes(row, bytesAreForOneCall ? bytes * row.count : bytes,
                         name.ends_with('v') || name.ends_with("scatter"));
    return row;
}

void readIpmHash(RecordingBuilder& builder, const pugi::xml_node& hash, Rank& rank)
{
    std::map<int, Peer> peers;
    for (const pugi::xml_node& entry : hash.children("hent")) {
        const std::string name = entry.attribute("call").value();
        if (!isMpiCall(name))
            continue;
        const CallRow& row = rank.rows.emplace_back(ipmRow(builder, entry, name, true));
        const double peer = numberIn(entry, "orank").value_or(-1);
        if (builder.recording().calls[row.call].group != CallClass::PointToPoint || row.sent.messages == 0 ||
            peer < 0 || peer >= builder.recording().size)
            continue;
        Peer& sums = peers.try_emplace(static_cast<int>(peer), Peer{static_cast<int>(peer)}).first->second;
        sums.sent.add(row.sent);
        sums.seconds += row.seconds;
    }
    rank.peers = transformed(peers, [](const auto& entry) { return entry.second; });
}

/// A region's sums include those of the regions within it.
void readIpmRegions(RecordingBuilder& builder, const pugi::xml_node& regions, Rank& rank)
{
    for (const pugi::xml_node& region : regions.children("region"))
        for (const pugi::xml_node& function : region.children("func"))
            if (const std::string name = function.attribute("name").value(); isMpiCall(name))
                rank.rows.push_back(ipmRow(builder, function, name, false));
}

} // namespace

Recording readIpmLog(std::string_view text, const std::string& source)
{
    RecordingBuilder builder(source, "IPM");
    Recording& recording = builder.recording();
    pugi::xml_document document;
    if (const auto result = document.load_buffer(text.data(), text.size()); !result) {
        const auto before = text.substr(0, std::max<std::ptrdiff_t>(result.offset, 0));
        builder.setPlace(fmt::format("line {}", 1 + std::ranges::count(before, '\n')));
        builder.fail(fmt::format("this is not well-formed XML: {}. IPM does not escape a '<' in the command, so remove "
                                 "any there; otherwise the file may be cut off.",
                                 lowerCase(result.description())));
    }
    const pugi::xml_node log = document.child("ipm_job_profile");
    if (!log.next_sibling("ipm_job_profile").empty())
        builder.fail("it holds more than one log. Give each a file of its own.");
    for (const pugi::xml_node& task : log.children("task")) {
        throwIfCancelled();
        builder.setPlace(fmt::format("task {}", recording.ranks.size() + 1));
        const int size = builder.rankNumber(numberIn(task, "mpi_size"), "mpi_size");
        if (recording.ranks.empty()) {
            recording.size = size;
            recording.tool = trimmed(fmt::format("IPM {}", task.attribute("ipm_version").value()));
            recording.program = split(trimmed(task.child_value("cmdline")), ' ').front();
        } else if (size != recording.size) {
            builder.fail("its mpi_size differs from that of the first task. Give each run a file of its own.");
        }
        Rank rank{.number = builder.rankNumber(numberIn(task, "mpi_rank"), "mpi_rank"),
                  .host = std::string(trimmed(task.child_value("host"))),
                  .wallSeconds = builder.seconds(numberIn(task.child("perf"), "wtime"), "wtime"),
                  .mpiSeconds = builder.seconds(numberIn(task.child("perf"), "mtime"), "mtime")};
        if (!task.child("hash").child("hent").empty())
            readIpmHash(builder, task.child("hash"), rank);
        else
            readIpmRegions(builder, task.child("regions"), rank);
        recording.ranks.push_back(std::move(rank));
    }
    recording.hasReceives = false;
    recording.onSharedMemory = true;
    assumeDuplex(recording);
    builder.warn("IPM keeps only the top three bits of a size, so bytes read up to 20% low. It gives no call sites, "
                 "and its peers are ranks in each call's own communicator, with 0 for MPI_PROC_NULL. Every collective "
                 "is taken to span all ranks.");
    return builder.finish();
}

} // namespace mpilens::recording
