// --textbook and --pingpong, which fit, show, plot and report share.
#pragma once

#include "core/analysis/textbooksource.h"
#include "core/plan/option.h"

namespace mpilens
{

struct Workspace;

Option textbookOption();
Option pingPongOption();

/// For each run, what its textbook costs come from; nothing without either option. Throws InputError if they are asked
/// for and cannot be given.
std::vector<std::optional<TextbookSource>> textbookSources(std::span<const Run> runs, const Settings& settings,
                                                           Statistic statistic);

/// Turns the textbook costs on if an option asks for them, and chooses the ping-pong of --pingpong. If that is not open
/// yet, it is added without a tick. Throws InputError.
void applyTextbookOptions(Workspace& workspace, const Settings& settings);

/// The run with the ping-pongs that --series left out as its last series, since they still give its textbook costs.
Run withOwnPingPongs(Run run);

} // namespace mpilens
