// The exporters behind exportText, and the names that they share with the readers of what they write.
#pragma once

#include "core/analysis/curve.h"

#include <array>
#include <memory>

namespace mpilens::formats
{

constexpr std::string_view csvHeader = "file,series,benchmark,ranks,bytes,time_s,bandwidth_Bps";
/// Begins the comments that carry a series' identity through OSU's and mpptest's layouts.
constexpr std::string_view identityComment = "# mpilens ";

/// The last columns of a CSV export, and keys of a series in JSON.
constexpr std::array<std::string_view, 4> originColumns = {"date", "date_source", "hosts", "mpi"};
/// Goes before such a name if the export has another column of that name.
constexpr std::string_view originPrefix = "origin_";
/// Their values.
std::array<std::string, 4> originCells(const Origin& origin);
/// The reverse, for one cell. Returns false for any other column. A date that cannot be read is left out.
bool takeOriginCell(std::string_view column, const std::string& cell, Origin& origin);

using Statistics = std::array<std::pair<std::string_view, std::optional<double>>, 12>;
/// The sample count and every statistic but the headline, under their exported names.
Statistics statisticsOf(const Summary& summary);

/// A run, with its data sets in the form in which they export themselves.
class ExportedRun : private ExportSink
{
public:
    ExportedRun(const Run& exported, ExportLayout layout);

    /// For each of `series`.
    std::vector<Curve> curves() const;

    const Run& run;
    std::vector<const Series*> series;                ///< The run's own come first.
    std::shared_ptr<nlohmann::ordered_json> dataSets; ///< An object that holds a list for each kind.
    std::map<std::string, std::string, std::less<>> rowsByHeader;

private:
    void addSeries(Series added) override;
    void addJson(const char* key, nlohmann::ordered_json json) override;
    void addRow(std::string_view header, std::string_view row) override;

    std::vector<std::shared_ptr<const Series>> m_added;
    std::string m_originCells; ///< The end of each row of a data set.
};

std::string csvText(std::span<const ExportedRun> runs);
std::string samplesText(std::span<const ExportedRun> runs);
std::string jsonText(std::span<const ExportedRun> runs);

} // namespace mpilens::formats
