#include "app/commands/analysisjson.h"

#include "core/analysis/crossing.h"
#include "core/analysis/loggp.h"
#include "core/analysis/textbook.h"
#include "core/analysis/timings.h"
#include "core/base/dates.h"
#include "core/view/accept/acceptancetext.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/fittext.h"
#include "core/view/text/pairmaptext.h"
#include "core/view/trend/trendtext.h"

#include <nlohmann/json.hpp>

namespace mpilens
{
namespace
{

using Document = nlohmann::ordered_json;

std::string documentText(const Document& json)
{
    return json.dump(2, ' ', false, Document::error_handler_t::replace) + '\n';
}

Document numberOrNull(std::optional<double> value)
{
    return value ? Document(*value) : Document();
}

Document intervalOrNull(const std::optional<Interval>& interval)
{
    return interval ? Document::array({interval->low, interval->high}) : Document();
}

/// "latency" and "_s" give latency_s and latency_interval_s.
void putEstimate(Document& json, const std::string& name, const std::string& unit,
                 const std::optional<Estimate>& estimate)
{
    json[name + unit] = estimate ? Document(estimate->value) : Document();
    json[name + "_interval" + unit] = intervalOrNull(estimate ? estimate->interval : std::nullopt);
}

Document pieceJson(const Piece& piece)
{
    Document json = {{"from_bytes", piece.from}, {"to_bytes", piece.to}, {"sizes", piece.sizes}};
    putEstimate(json, "intercept", "_s", piece.intercept);
    putEstimate(json, "seconds_per_byte", "", piece.secondsPerByte);
    putEstimate(json, "bandwidth", "_Bps", piece.bandwidth);
    return json;
}

Document breakJson(const Break& gap)
{
    static const std::vector<std::string> origins = {"fit", "engine", "user"};
    return {{"below_bytes", gap.below},
            {"above_bytes", gap.above},
            {"ratio", gap.ratio},
            {"measured_ratio", gap.measuredRatio},
            {"origin", origins[static_cast<std::size_t>(gap.origin)]},
            {"rendezvous", gap.rendezvous},
            {"bandwidth_falls", gap.bandwidthFalls}};
}

Document logGpJson(const LogGp& piece)
{
    return {{"from_bytes", piece.from},
            {"to_bytes", piece.to},
            {"L_s", piece.latency},
            {"o_send_s", piece.sendOverhead},
            {"o_receive_s", piece.receiveOverhead},
            {"g_s", piece.gap},
            {"G_seconds_per_byte", piece.gapPerByte},
            {"o_send_seconds_per_byte", piece.sendOverheadPerByte},
            {"o_receive_seconds_per_byte", piece.receiveOverheadPerByte}};
}

Document crossingJson(const Crossing& crossing)
{
    return {{"bytes", crossing.bytes},
            {"below_bytes", crossing.below},
            {"above_bytes", crossing.above},
            {"faster_below", crossing.fasterBelow},
            {"faster_above", crossing.fasterAbove}};
}

Document textbookCosts(const SeriesTraits& traits, const Fit& pingpong, Bytes bytes, int ranks)
{
    Document costs = Document::object();
    for (const Textbook& algorithm : textbookAlgorithms(traits))
        costs[algorithm.algorithm] = algorithm.timeAt(pingpong, static_cast<double>(bytes), ranks);
    return costs;
}

Document fitJson(const std::string& file, const Curve& curve, const Fit& fit,
                 const std::optional<TextbookSource>& pingpong)
{
    const Series& series = curve.series;
    const auto ifFitted = [&](double value) { return fit.ok() ? Document(value) : Document(); };
    Document json = {{"name", series.name},
                     {"file", file},
                     {"benchmark", series.benchmark},
                     {"model", modelNames[static_cast<std::size_t>(fit.model)]},
                     {"statistic", statisticNames[static_cast<std::size_t>(fit.statistic)]}};
    if (!fit.ok())
        json["no_fit"] = fit.refusal;
    putEstimate(json, "latency", "_s", fit.ok() ? std::optional(fit.latency) : std::nullopt);
    putEstimate(json, "bandwidth", "_Bps", fit.bandwidth);
    putEstimate(json, "peak_bandwidth", "_Bps", fit.peakBandwidth);
    putEstimate(json, "half_bandwidth", "_bytes", fit.halfBandwidthBytes);
    json["rms_relative_error"] = ifFitted(fit.rmsRelativeError);
    json["worst_relative_error"] = ifFitted(fit.worstRelativeError);
    if (fit.model == Model::Ols)
        json["relative_variance"] = numberOrNull(fit.relativeVariance);
    json["launches"] = fit.launches;
    json["pieces"] = transformed(fit.pieces, pieceJson);
    json["breaks"] = transformed(fit.breaks, breakJson);
    json["warnings"] = fit.warnings;
    json["outlier_bytes"] = transformed(fit.outliers, &Outlier::bytes);
    json["residuals"] = transformed(fit.residuals, [](const Residual& r) -> Document {
        return {{"bytes", r.bytes}, {"time_s", r.seconds}, {"relative", r.relative}, {"fitted", r.fitted}};
    });
    if (const auto logGp = deriveLogGp(curve, fit); !logGp.empty())
        json["loggp"] = transformed(logGp, logGpJson);
    if (pingpong && hasTextbook(series.traits) && series.ranks > 1) {
        json["textbook"] =
            transformed(communicatingTimings(curve, fit.statistic), [&](const Timing& timing) -> Document {
                return {{"bytes", timing.bytes},
                        {"time_s", timing.seconds},
                        {"textbook_s", textbookCosts(series.traits, pingpong->fit, timing.bytes, series.ranks)}};
            });
        json["textbook_source"] = pingpong->name;
        json["textbook_crossings"] = transformed(textbookCrossings(curve, pingpong->fit), crossingJson);
    }
    return json;
}

Document scalingJson(const Scaling& scaling, const std::optional<TextbookSource>& pingpong)
{
    const auto pointJson = [&](const ScalingPoint& point) {
        Document json = {{"ranks", point.ranks}};
        putEstimate(json, "time", "_s", Estimate{point.seconds, point.interval});
        if (pingpong)
            json["textbook_s"] = textbookCosts(scaling.traits, pingpong->fit, scaling.bytes, point.ranks);
        return json;
    };
    return {{"name", scaling.name}, {"bytes", scaling.bytes}, {"points", transformed(scaling.points, pointJson)}};
}

Document differenceJson(const Difference& difference)
{
    return {{"name", difference.label}, {"base", difference.baseValue}, {"new", difference.newValue}};
}

Document textOrNull(const std::string& text)
{
    return text.empty() ? Document() : Document(text);
}

Document pairMapsJson(const PairMapComparison& maps)
{
    const auto changeJson = [](const PairChange& change) -> Document {
        return {{"from", textOrNull(change.from)}, {"to", textOrNull(change.to)}, {"metric", nameOf(change.metric)},
                {"base", change.baseValue},        {"new", change.newValue},      {"ratio", change.ratio},
                {"confirmed", change.confirmed}};
    };
    return {{"verdict", nameOf(maps.verdict)},
            {"message", describe(maps)},
            {"common_pairs", maps.commonPairs},
            {"unshared_pairs", maps.unsharedPairs},
            {"typical", transformed(maps.typical, changeJson)},
            {"changes", transformed(maps.changes, changeJson)}};
}

Document machineJson(const MachineSummary& machine)
{
    return {{"hosts", textOrNull(machine.hosts)},
            {"processor", textOrNull(machine.processor)},
            {"mpi", textOrNull(machine.mpi)},
            {"transport", textOrNull(machine.transport)}};
}

Document checkJson(const Check& check)
{
    Document json = {{"name", check.name},
                     {"result", nameOf(check.result)},
                     {"message", check.message},
                     {"ratio", numberOrNull(check.ratio)},
                     {"bytes", check.bytes ? Document(*check.bytes) : Document()}};
    if (check.comparison) {
        json["tolerance"] = check.tolerance;
        json["launches"] = check.comparison->newLaunches;
    }
    if (check.limit) {
        const std::map<Dimension, std::string> units = {
            {Dimension::Time, "s"}, {Dimension::Bandwidth, "B/s"}, {Dimension::Rate, "1/s"}};
        json["value"] = check.readings.empty() ? Document() : Document(check.readings.front().value);
        json["limit"] = check.limit->value;
        json["unit"] = units.at(check.limit->dimension);
        json["line"] = check.limit->line;
    }
    return json;
}

/// The file and the date of a night.
void putNight(Document& json, const char* fileKey, const SeriesTrend& trend, std::size_t index)
{
    const Night& night = trend.nights[index];
    const bool dated = trend.spacing != Spacing::UndatedRuns;
    json[fileKey] = night.file;
    json["date"] = dated ? Document(isoDay(night.date)) : Document();
    json["date_source"] = dated ? Document(dateSourceNames[static_cast<std::size_t>(night.dateSource)]) : Document();
}

void putShift(Document& json, const SeriesTrend& trend, const LevelShift& shift)
{
    const auto sizeAt = [&](std::size_t index) {
        return trend.series.hasSizes() ? Document(trend.sizes[index]) : Document();
    };
    json["ratio"] = shift.ratio;
    json["from_bytes"] = sizeAt(shift.fromSize);
    json["to_bytes"] = sizeAt(shift.toSize);
    json["worst_ratio"] = shift.worstRatio;
    json["worst_bytes"] = sizeAt(shift.worstSize);
}

Document changeJson(const SeriesTrend& trend, const LastingChange& change)
{
    Document json;
    putNight(json, "first_file", trend, change.step.night);
    putShift(json, trend, change.shift);
    json["gradual"] = change.step.gradual;
    json["earliest_file"] = trend.nights[change.step.earliest].file;
    json["latest_file"] = trend.nights[change.step.latest].file;
    json["nights_before"] = change.step.night - change.begin;
    json["nights_after"] = change.end - change.step.night;
    json["differences"] = Document::array();
    for (const Difference& difference : trend.differences.at(change.step.night).atStep)
        json["differences"].push_back(
            {{"label", difference.label}, {"before", difference.baseValue}, {"after", difference.newValue}});
    json["message"] = describe(trend, change);
    return json;
}

Document seriesTrendJson(const SeriesTrend& trend)
{
    Document json = {{"name", trend.name},
                     {"benchmark", trend.series.benchmark},
                     {"outcome", outcomeOf(trend)},
                     {"detectable", numberOrNull(trend.found.detectable)}};
    json["changes"] = transformed(trend.found.changes, [&](const auto& change) { return changeJson(trend, change); });
    json["outliers"] = transformed(trend.found.outliers, [&](const OutlyingNight& outlier) {
        Document one;
        putNight(one, "file", trend, outlier.night);
        putShift(one, trend, outlier.shift);
        return one;
    });
    json["remarks"] = remarksOn(trend);
    for (std::size_t night = 0; night < trend.nights.size(); ++night) {
        Document one;
        putNight(one, "file", trend, night);
        one["runs"] = trend.nights[night].runs.size();
        json["nights"].push_back(std::move(one));
    }
    return json;
}

} // namespace

std::string trendJson(const Trend& trend)
{
    return documentText({{"least_effect", trend.leastEffect},
                         {"series", transformed(trend.series, seriesTrendJson)},
                         {"notes", trend.notes}});
}

std::string acceptanceJson(const Acceptance& acceptance)
{
    return documentText({{"result", nameOf(acceptance.result)},
                         {"message", tallyOf(acceptance)},
                         {"checks", transformed(acceptance.checks, checkJson)},
                         {"machine", machineJson(acceptance.machine)},
                         {"reference", acceptance.reference ? machineJson(*acceptance.reference) : Document()},
                         {"differences", transformed(acceptance.differences, differenceJson)},
                         {"notes", acceptance.notes}});
}

std::string modelsJson(const Models& models)
{
    Document json = {{"series", Document::array()},
                     {"crossings", transformed(findCrossings(models.curves), crossingJson)},
                     {"lead_changes", transformed(findLeadChanges(models.curves), crossingJson)}};
    for (std::size_t i = 0; i < models.curves.size(); ++i)
        json["series"].push_back(fitJson(models.files[i], models.curves[i], models.fits[i], models.pingpongs[i]));
    if (!models.scalings.empty())
        json["by_ranks"] = transformed(
            models.scalings, [&](const Scaling& s) { return scalingJson(s, models.pingpongs[s.firstCurve]); });
    return documentText(json);
}

std::string comparisonJson(const Comparison& comparison)
{
    Document sizes = Document::array();
    Document allSeries = Document::array();
    for (const SeriesComparison& series : comparison.series) {
        allSeries.push_back(
            {{"name", series.newName},
             {"base_name", series.baseName},
             {"verdict", nameOf(series.verdict)},
             {"message", describe(series, comparison.options)},
             {"design", nameOf(series.design)},
             {"sequential", series.sequential},
             {"base_launches", series.baseLaunches},
             {"new_launches", series.newLaunches},
             {"launches_needed", series.launchesNeeded > 0 ? Document(series.launchesNeeded) : Document()},
             {"could_miss", numberOrNull(series.couldMiss)}});
        for (const SizeComparison& size : series.sizes)
            sizes.push_back({{"series", series.newName},
                             {"bytes", series.sized ? Document(size.bytes) : Document()},
                             {"ratio", size.ratio},
                             {"verdict", nameOf(size.verdict)},
                             {"ratio_interval", intervalOrNull(size.band)},
                             {"p", numberOrNull(size.p)},
                             {"base_time_s", size.baseSeconds},
                             {"new_time_s", size.newSeconds},
                             {"base_launches", size.baseLaunches},
                             {"new_launches", size.newLaunches}});
    }
    auto warnings = comparison.warnings;
    std::ranges::copy(comparison.allUnjudged(), std::back_inserter(warnings));
    return documentText({{"verdict", nameOf(comparison.verdict)},
                         {"message", describe(comparison)},
                         {"least_effect", comparison.options.leastEffect},
                         {"series", allSeries},
                         {"sizes", sizes},
                         {"pair_maps", comparison.maps ? pairMapsJson(*comparison.maps) : Document()},
                         {"differences", transformed(comparison.differences, differenceJson)},
                         {"unjudged", comparison.allUnjudged()},
                         {"new_run_failed", comparison.newRunFailed},
                         {"warnings", warnings}});
}

std::string findingsJson(std::span<const FileFindings> files)
{
    Document json = {{"findings", Document::array()}};
    for (const auto& [file, findings] : files)
        for (const Finding& finding : findings)
            json["findings"].push_back({{"id", finding.id},
                                        {"severity", nameOf(finding.severity)},
                                        {"message", finding.message},
                                        {"evidence", finding.evidence},
                                        {"advice", finding.advice},
                                        {"file", file},
                                        {"series", finding.series.empty() ? Document() : Document(finding.series)},
                                        {"bytes", finding.sizes}});
    return documentText(json);
}

} // namespace mpilens
