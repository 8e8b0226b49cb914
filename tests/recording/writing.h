// Writes small recordings as the recorder would, with times in seconds.
#pragma once

#include "core/base/error.h"
#include "core/schedule/recording/open.h"
#include "core/view/recording/findings.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace mpilens::recording
{

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

struct WrittenRow {
    std::string call;
    double seconds = 0;
    Bytes size = -1;
    Bytes sent = 0; ///< Messages, like the next two.
    Bytes received = 0;
    Bytes duplex = 0;
    int ranks = 0;
};

/// Each rank is on a host of its own, unless `more` says otherwise.
inline std::string rankLine(int rank, int ranks, double wallSeconds, const std::vector<WrittenRow>& rows,
                            const nlohmann::ordered_json& more = nlohmann::ordered_json::object())
{
    using Json = nlohmann::ordered_json;
    Json calls = Json::array();
    double seconds = 0;
    Bytes turns = 0;
    for (const WrittenRow& row : rows) {
        calls.push_back({row.call, -1, row.size, row.ranks, std::max({row.sent, row.received, Bytes{1}}),
                         1e9 * row.seconds, 0, row.sent, row.sent * row.size, row.received, row.received * row.size,
                         row.duplex, row.ranks > 0 ? row.sent * row.size : 0});
        seconds += row.seconds;
        turns += row.received;
    }
    Json line = {{"tag", "MPILENS-RECORDING"},
                 {"version", 1},
                 {"rank", rank},
                 {"ranks", ranks},
                 {"started", 0},
                 {"ending", "finalize"},
                 {"wall_ns", 1e9 * wallSeconds},
                 {"mpi_ns", 1e9 * seconds},
                 {"threads", 1},
                 {"turns", turns},
                 {"host", fmt::format("n{}", rank)},
                 {"program", "/opt/app/solver"},
                 {"mpi", ""},
                 {"calls", calls},
                 {"sites", Json::array()},
                 {"peers", Json::array()},
                 {"slice_ns", 0},
                 {"slices", Json::array()}};
    line.update(more);
    return line.dump() + '\n';
}

/// All ranks do the same.
inline std::string evenRanks(int ranks, double wallSeconds, const std::vector<WrittenRow>& rows,
                             const nlohmann::ordered_json& more = nlohmann::ordered_json::object())
{
    std::string text;
    for (int rank = 0; rank < ranks; ++rank)
        text += rankLine(rank, ranks, wallSeconds, rows, more);
    return text;
}

inline std::shared_ptr<const Recording> recordingIn(const std::string& text)
{
    return std::make_shared<const Recording>(readRecording(text, "test"));
}

inline std::shared_ptr<const schedule::Profile> link(const char* latency, const char* bandwidth)
{
    return std::make_shared<const schedule::Profile>(
        schedule::withTyped({}, {{{"latency", {latency}}, {"bandwidth", {bandwidth}}}}));
}

inline std::string findingsIn(const Analysis& analysis)
{
    return joined(findingsOf(analysis), "\n", &ProgramFinding::text);
}

inline std::string recordingFixture(const std::string& name)
{
    return test::fixture("recording/" + name);
}

} // namespace mpilens::recording
