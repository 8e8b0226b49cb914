// What each kind of work costs on one machine: measured, assembled from runs, or typed in.
#pragma once

#include "core/plan/option.h"
#include "core/result/run.h"

#include <array>

namespace mpilens::schedule
{

constexpr int profileVersion = 1;

/// The time of one operation against its size. Empty where it is not known.
struct Cost {
    std::vector<std::pair<Bytes, double>> points; ///< By rising size.
    bool measured = true;                         ///< False for a typed line, which holds at any size.
    /// The time of a 0 B broadcast that returns at once. It is not a latency, so it is kept out of the points.
    std::optional<double> emptySeconds;

    bool known() const { return !points.empty(); }
    /// Interpolates linearly. Below the first point the time is constant, and above the last the rate is.
    double at(double bytes) const;
    /// The part of any time that does not grow with the size.
    double fixed() const { return points.front().second; }

    bool operator==(const Cost&) const = default;
};

/// Measured times of a broadcast, with a 0 B call that returns at once moved to `emptySeconds`.
Cost broadcastCost(Cost measured);

/// It is added to the sources of a profile whose message times come from a ping-pong. Profile files store it, and
/// masking recognises it by these exact words.
constexpr std::string_view pingPongCaution =
    "A ping-pong overestimates small messages, which are sent without waiting. Add a stream run, or measure a profile.";

struct Profile {
    std::string name;
    std::vector<std::string> sources; ///< Where its costs come from, and what that implies.
    int ranks = 0;                    ///< The most that were measured together; 0 if none were.
    Cost iteration;                   ///< One iteration of Kronos's multiply-add loop.
    Cost message;
    std::map<int, Cost> broadcasts; ///< By ranks.
    Cost read;                      ///< From the page cache, with the open and the close.
    Cost mappedRead;
    Cost uncachedRead; ///< From the disk, which the ranks share.
    Cost write;        ///< Into the page cache.
    Cost flush;        ///< Creating a file, and its fsync with this much written. The ranks share the disk.
    Cost folder;       ///< mkdir and rmdir.
    Cost memory;       ///< Mapping, filling and freeing.
    // Only recorded programs need the rest.
    Cost oneWay;   ///< Half a ping-pong's round trip, whereas `message` is one more in a stream.
    Cost exchange; ///< Pairs of ranks send to each other at once.
    std::map<Operation, std::map<int, Cost>> collectives; ///< Other than broadcasts, by ranks. The size is a block's.
    int rounds = 0; ///< How often a calibration timed each message; 0 if that is not known.

    bool operator==(const Profile&) const = default;
};

/// The costs other than broadcasts, by the name that both a profile's file and a calibration's series give them.
inline const std::vector<std::pair<std::string, Cost Profile::*>> namedCosts = {
    {"iteration", &Profile::iteration},
    {"message", &Profile::message},
    {"read", &Profile::read},
    {"mapped read", &Profile::mappedRead},
    {"uncached read", &Profile::uncachedRead},
    {"write", &Profile::write},
    {"flush", &Profile::flush},
    {"folder", &Profile::folder},
    {"memory", &Profile::memory},
    {"one way", &Profile::oneWay},
    {"exchange", &Profile::exchange}};

/// Those that Profile::collectives can hold.
inline constexpr std::array profiledCollectives = {Operation::Barrier,  Operation::Reduce,        Operation::Allreduce,
                                                   Operation::Gather,   Operation::Scatter,       Operation::Allgather,
                                                   Operation::Alltoall, Operation::ReduceScatter, Operation::Scan};

/// Takes what the runs hold of calibrations, ping-pongs, streams and collectives. Throws InputError if it is nothing.
Profile profileFromRuns(std::span<const Run> runs);

/// Empty unless the calibration had too few rounds to set a disturbed one aside.
std::string fewRoundsCaution(const Profile& profile);

/// `base` with every cost that `more` knows replaced.
Profile merged(Profile base, const Profile& more);

/// --latency, --bandwidth and the other costs that can be typed in.
const std::vector<Option>& typedOptions();
/// `base` with the given costs replaced. Throws InputError.
Profile withTyped(Profile base, const Settings& userOptions);

/// Factors by which a machine's costs and rates are multiplied.
struct WhatIf {
    double latency = 1;
    double bandwidth = 1;
    double ioRate = 1;
    double computeRate = 1;

    bool operator==(const WhatIf&) const = default;
};

Profile withWhatIf(Profile profile, const WhatIf& whatIf);
/// "bandwidth × 2, I/O × 4"; empty if all factors are 1.
std::string describe(const WhatIf& whatIf);

std::string profileText(const Profile& profile);
/// Throws InputError.
Profile readProfile(std::string_view text, const std::string& source);
/// Profiles and result files together. A later profile overrides an earlier one, and results override both.
Profile openProfile(std::span<const std::string> paths);

} // namespace mpilens::schedule
