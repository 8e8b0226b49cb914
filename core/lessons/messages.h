// Who sends what to whom, step by step, in a protocol or a textbook collective. Times come from a ping-pong's fit.
#pragma once

#include "core/analysis/fit.h"

namespace mpilens::lessons
{

/// The ranks whose data a block holds are the bits of one 64-bit word.
constexpr int mostDiagramRanks = 64;

struct DiagramPattern {
    std::string name; ///< As a lesson spells it: "eager", "bcast-binomial".
    std::string title;
    Operation operation = Operation::None; ///< None for a protocol, which has two ranks.
    std::string algorithm;
};

const std::vector<DiagramPattern>& patterns();

struct DiagramOptions {
    std::string pattern;
    int ranks = 2;
    Bytes bytes = 0;           ///< The message, or one rank's block.
    bool lateReceiver = false; ///< Only for a protocol.
};

struct Message {
    int from = 0;
    int to = 0;
};

/// Its messages are of one size, and travel at the same time.
struct DiagramStep {
    Interval seconds;
    std::vector<Message> messages;
    double bytes = 0;
    std::string label; ///< What its messages are, in a protocol.
    std::string caption;
};

/// A period that a rank spends on one activity.
struct Activity {
    int rank = 0;
    Interval seconds;
    std::string label;
};

/// By rank and block: how much of its final content the block has, from 0 to 1.
using BlockFill = std::vector<std::vector<float>>;

struct DiagramScript {
    int ranks = 0;
    std::vector<DiagramStep> steps;
    std::vector<BlockFill> blockFill; ///< The state before each step, and after the last.
    std::vector<Activity> activities;
    std::string blockLegend; ///< What the blocks stand for.
    std::string formula;

    double seconds() const { return steps.empty() ? 0 : steps.back().seconds.high; }
};

/// The pattern must be one of patterns(). The number of ranks is clamped between 2 and mostDiagramRanks.
DiagramScript diagramScriptOf(const DiagramOptions& options, const Fit& pingpong);

} // namespace mpilens::lessons
