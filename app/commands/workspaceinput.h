// Opens what plot and export are given, result files or one workspace, under the names of --label.
#pragma once

#include "core/plan/arguments.h"
#include "core/view/workspace/snapshot.h"

namespace mpilens
{

Option labelOption();

/// Nothing if the operands are no workspace. Refuses one that has other operands or options for reading beside it, that
/// lacks a file, or whose files `output` would replace. Throws InputError.
std::optional<Snapshot> openWorkspaceOperand(const Arguments& typed, const std::string& output);

/// With every series ticked.
Workspace workspaceOf(std::vector<Run> runs);

/// Gives the runs of each operand their label. In a workspace, each run that has a ticked curve takes one.
/// Throws InputError.
void applyLabels(Workspace& workspace, const Arguments& typed, bool isWorkspaceFile);

} // namespace mpilens
