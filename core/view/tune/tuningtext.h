// What a tuning found, in sentences and tables.
#pragma once

#include "core/analysis/tuning/tuning.h"

namespace mpilens::tuning
{

/// "allreduce on 6 ranks", or "the eager limit".
std::string titleOf(const Subject& subject);
/// One sentence for the whole tuning, at any stage.
std::string headlineOf(const Tuning& tuning);
/// What became of one subject of a finished tuning, in a sentence or two.
std::string conclusionOf(const Subject& subject, const Tuning& tuning);

/// "1.98×" for a time that is 0.505 of the default's.
std::string speedUpText(double ratio);
/// Each winner of the search, and what became of it. Empty if there is none.
TextTable winnersTable(const Tuning& tuning);
/// The last check of a subject's rules, size by size. Empty if it has no rules.
TextTable checkTable(const Subject& subject);

} // namespace mpilens::tuning
