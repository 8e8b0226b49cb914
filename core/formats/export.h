// Runs as text for other programs. Whatever is exported opens again with the same numbers.
#pragma once

#include "core/result/run.h"

#include <span>

namespace mpilens
{

enum class ExportFormat { Csv, Json, Osu, Mpptest, Samples };

/// "csv", "json", "osu", "mpptest" and "samples" (CSV with a row per sample), as the command line spells them.
const std::vector<std::string>& exportFormatNames();
ExportFormat exportFormatNamed(std::string_view name);
/// By extension: .json, .osu and .gpl; anything else is CSV.
ExportFormat exportFormatFor(const std::string& path);

std::string exportText(std::span<const Run> runs, ExportFormat format);

} // namespace mpilens
