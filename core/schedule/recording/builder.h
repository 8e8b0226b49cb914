// What the three readers share: it numbers calls and sites, holds values to their limits, and checks the whole.
#pragma once

#include "core/base/error.h"
#include "core/schedule/recording/recording.h"

#include <map>

namespace mpilens::recording
{

class RecordingBuilder
{
public:
    RecordingBuilder(const std::string& source, std::string tool);

    Recording& recording() { return m_recording; }
    /// The place that an error names from now on, such as "line 12".
    void setPlace(std::string place) { m_place = std::move(place); }
    [[noreturn]] void fail(std::string_view what) const;

    // These fail for a value that is missing, negative or past its limit. `what` names it.
    double seconds(std::optional<double> value, std::string_view what) const;
    double amount(std::optional<double> value, std::string_view what) const;
    int rankNumber(std::optional<double> value, std::string_view what) const;

    int call(const std::string& name);
    /// Sites with one module and address are the same.
    int site(CallSite site);
    /// For a tool that gives `bytes` for `row.count` calls, without saying in which direction or among how many ranks.
    /// `holdsAllBlocks` says whether they are those of all ranks, for a call that sends a block to each.
    void setBytes(CallRow& row, double bytes, bool holdsAllBlocks) const;
    void warn(const std::string& sentence);

    /// Sorts the ranks. Fails if there are none, or if they are not of one run.
    Recording finish();

private:
    double within(std::optional<double> value, double most, std::string_view what) const;

    Recording m_recording;
    std::string m_place;
    std::map<std::string, int> m_calls;
    std::map<std::pair<std::string, std::string>, int> m_sites;
};

Recording readOwnRecording(std::string_view text, const std::string& source);
Recording readMpiPReport(std::string_view text, const std::string& source);
Recording readIpmLog(std::string_view text, const std::string& source);

/// Other tools do not say which messages crossed each other. Those of a rank that can overlap them are taken to.
void assumeDuplex(Recording& recording);

} // namespace mpilens::recording
