// The exporters behind exportText, and the names that they share with the readers of what they write.
#pragma once

#include "core/analysis/curve.h"

#include <array>

namespace mpilens::formats
{

/// The column that holds the printed bandwidth of each repeat of a size.
inline const std::string repeatBandwidth = "printed_Bps";

constexpr std::string_view csvHeader = "file,series,benchmark,ranks,bytes,time_s,bandwidth_Bps";
constexpr std::string_view pairsHeader =
    "file,map,from,to,latency_s,bandwidth_Bps,latency_bytes,bandwidth_bytes,readings,between,from_host,to_host";
/// Begins the comments that carry a series' identity through OSU's and mpptest's layouts.
constexpr std::string_view identityComment = "# mpilens ";

using Statistics = std::array<std::pair<std::string_view, std::optional<double>>, 12>;
/// The sample count and every statistic but the headline, under their exported names.
Statistics statisticsOf(const Summary& summary);

/// Text as a cell. An apostrophe keeps a spreadsheet from taking it for a formula; the reader removes that.
std::string csvLabel(std::string_view label);

std::string csvText(std::span<const Run> runs);
std::string samplesText(std::span<const Run> runs);
/// A row for each pair of each pair map.
std::string pairsText(std::span<const Run> runs);
std::string jsonText(std::span<const Run> runs);

} // namespace mpilens::formats
