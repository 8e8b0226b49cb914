// Runs as text for other programs. Whatever is exported opens again with the same numbers.
#pragma once

#include "core/result/run.h"

#include <span>

namespace mpilens
{

enum class ExportFormat { Csv, Json, Osu, Mpptest, Samples };

/// As the command line spells them. "samples" is CSV with a row per sample.
inline const std::vector<std::string> exportFormatNames = {"csv", "json", "osu", "mpptest", "samples"};
/// By extension: .json, .osu and .gpl; anything else is CSV.
ExportFormat exportFormatFor(const std::string& path);

std::string exportText(std::span<const Run> runs, ExportFormat format);

/// A sentence on what the format leaves out of these runs' data sets; empty if nothing.
std::string exportLoss(std::span<const Run> runs, ExportFormat format);

} // namespace mpilens
