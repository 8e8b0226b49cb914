// What an MPI library offers for a collective or for its eager limit, and how to make it use each candidate.
#pragma once

#include "core/analysis/tuning/search.h"
#include "core/engine/handles.h"
#include "core/engine/tuning/controlvariables.h"
#include "core/plan/tunables.h"

#include <functional>

namespace mpilens::tuning
{

struct Offer {
    Control control;
    /// Those that one launch can interleave, after the default. Empty if Control::byLaunch has them instead.
    std::vector<Candidate> candidates;
    /// Collective: a duplicate of MPI_COMM_WORLD for a candidate. Without it, a plain duplicate serves.
    std::function<CommunicatorHandle(const Candidate&)> communicatorFor;
    /// For a library that reads its variables at each call: sets them for a candidate, or for the default again.
    std::function<void(const Candidate&)> select;
    /// Why this launch cannot tell what the default is, as a message with advice; empty if it can.
    std::string refusal;
};

/// What every rank must know of the launch. Only rank 0 has its whole Environment.
struct Layout {
    int ranks = 0;
    int nodes = 0;
};

/// The offers refer to `variables`. None of these communicates.
Offer openMpiOffer(const ControlVariables& variables, const Tunable& tunable, const Layout& layout);
Offer mpichOffer(const ControlVariables& variables, const Tunable& tunable);
Offer intelOffer(const ControlVariables& variables, const Tunable& tunable);
/// It lists no candidates to interleave, so only that of rank 0 counts.
Offer eagerLimitOffer(const ControlVariables& variables, const Environment& environment);

/// The names in the description of one of MPICH's variables, in the order of their values, without "auto".
std::vector<std::string> mpichAlgorithmsIn(const std::string& description);

} // namespace mpilens::tuning
