// Lists of nodes, as --nodes and --hostfile give them.
#pragma once

#include "core/base/settings.h"

namespace mpilens
{

struct Node {
    std::string name;
    int slotCount = 0; ///< 0 where none are stated.
};

/// The value of --nodes. Under Slurm it may be a count, without names.
struct Nodes {
    std::vector<Node> named;
    int count = 0;

    std::string names() const;
    std::string withSlots() const; ///< "a:2,b".
};

// Both expand ranges as Slurm writes them, n[01-04,7], and throw InputError.
Nodes nodesOf(const Settings& launcher);
/// Reads Open MPI's and MPICH's formats. A name that is listed again, as in a PBS node file, gets another slot.
Nodes nodesInHostfile(const std::string& path);

/// Whether the whole text matches this regular expression.
bool matchesWhole(const char* pattern, const std::string& text);

} // namespace mpilens
