// What a search measured: for one collective and rank count, the time of each candidate over the default's.
#pragma once

#include "core/analysis/statistics.h"
#include "core/result/run.h"

namespace mpilens::tuning
{

/// What a correct program must also keep to, or a candidate makes it go wrong.
enum class Caveat {
    None,
    Commutative,   ///< Its reductions' operations commute.
    SameDatatype,  ///< All ranks of a call give the same count and datatype.
    SendArguments, ///< All ranks of an in-place call give alike and valid send arguments, which MPI ignores.
};

/// "none", "commutative", "same-datatype" or "send-arguments".
std::string nameOf(Caveat caveat);

/// An algorithm with its segment size, or a value of the eager limit.
struct Candidate {
    std::string name;  ///< The library's: "ring".
    std::string value; ///< What selects it in a rule or a variable.
    Bytes segmentBytes = 0;
    int fanOut = 0;
    Caveat caveat = Caveat::None;

    /// "ring", or "pipeline, 8 KiB segments".
    std::string label() const;
    /// Segments suit only sizes that have several of them, and not too many.
    bool suits(Bytes bytes) const;
    /// As a series stores it.
    std::map<std::string, std::string> settings() const;
};

/// Stands for the library's own choice. It is the first candidate that the engine lists.
Candidate defaultCandidate(std::string value = "0");

/// How the library can be told to use a candidate. The engine finds it out, and records it among its launch's options.
struct Control {
    enum Kind {
        None,      ///< No setting would be safe, or have an effect; `obstacle` says why.
        RulesFile, ///< Open MPI's, which holds a rule to its sizes and its rank count.
        Variable,  ///< It holds for all sizes and rank counts.
    };

    Kind kind = None;
    std::string obstacle;
    std::string variable;              ///< The one that takes Candidate::value.
    std::vector<std::string> alsoSets; ///< The NAME=VALUE without which `variable` has no effect.
    /// If the library reads `variable` only as it starts, the candidates, which then need a launch each.
    std::vector<Candidate> byLaunch;
    std::vector<std::string> leftOut; ///< The names of the candidates that --safe or --skip ruled out.
    std::vector<std::string> skipped; ///< The words of --skip that named one.
    bool behindHan = false;           ///< Open MPI's han must hand the call on to the component that reads the rules.
    std::string tunedPriority;        ///< Of that component.

    void addTo(Settings& options) const;
    /// Whatever is not a plain word is left out, since it may end up in a script.
    static Control from(const Settings& options);
};

/// One time over another, from the rounds that have both.
struct PairedRatio {
    double ratio = 1; ///< The median.
    Interval band;    ///< Its 95% interval, or the range of the ratios if they are too few for one.
    int rounds = 0;

    bool hasInterval() const { return rounds >= 6; }
};

/// Nothing if they have no round in common.
std::optional<PairedRatio> pairedRatio(const Point& point, const Point& base);

struct MeasuredCandidate {
    Candidate candidate;
    std::map<Bytes, PairedRatio> ratios; ///< Its time over the default's.
};

struct SearchTable {
    std::map<Bytes, double> defaultSeconds; ///< Its keys are the sizes.
    std::vector<MeasuredCandidate> candidates;
};

/// Of a launch that interleaved the candidates, in the order of its series after the first, which is the default.
SearchTable tableOfSearch(const Run& run);
/// Adds a sweep over the variable of `control`, whose launches took turns with one of the default.
void addSweep(SearchTable& table, const Run& sweep, const Control& control);

} // namespace mpilens::tuning
