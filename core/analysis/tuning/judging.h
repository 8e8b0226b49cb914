// Turns a search's winners into a choice, and drops from it what a check does not confirm.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

/// Sets Subject::rules from the search: those of the collectives, or else that of the eager limit.
void propose(Tuning& tuning, bool eagerLimit);

/// Whether its collective has a rule on any number of ranks, which costs the calls on every other a look-up.
bool isChanged(const Subject& subject, const Tuning& tuning);

/// All that a subject's rules cover, and smaller sizes, which a variable or the look-up of rules would change too.
std::vector<Bytes> sizesToCheck(const Subject& subject);
/// Those, and all that were asked for.
std::vector<Bytes> sizesToCheckWithEagerLimit(const Subject& subject);

/// Judges by Subject::checked, and returns whether it changed the choice. The first check trims a rule to the sizes
/// that hold up. A later one does so only if the rule is slower somewhere or gains nowhere, or chance would wear every
/// rule down.
bool dropWhatFails(Tuning& tuning, bool isFirstCheck);

/// Why a check of one benchmark speaks against the new eager limit, as a clause; empty if it does not. `subject` is
/// null for a benchmark that is not being tuned.
std::string whyEagerLimitFails(const Subject* subject, const std::string& benchmark, std::span<const Bytes> sizes,
                               const CheckedSizes& checked, double margin);

} // namespace mpilens::tuning
