#include "tests/fuzz/outputs.h"

#include "core/analysis/diagnose.h"
#include "core/analysis/iosummary.h"
#include "core/analysis/kernels.h"
#include "core/analysis/pairmatrix.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/export.h"
#include "core/formats/open.h"
#include "core/schedule/replay/replay.h"
#include "core/view/schedule/tables.h"
#include "core/view/text/comparisontext.h"
#include "core/view/text/curvetables.h"
#include "core/view/text/fittext.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace mpilens::fuzz
{
namespace
{

bool isFinite(std::optional<double> value)
{
    return std::isfinite(value.value_or(0));
}

void checkFit(const Curve& curve, Model model)
{
    const Fit fit = fitCurve(curve, {.model = model});
    require(fit.ok() == fit.refusal.empty(), "a fit has pieces or a reason for none");
    require(isFinite(fit.latency.value) && isFinite(fit.rmsRelativeError), "a fit's figures are finite");
    for (const Piece& piece : fit.pieces)
        require(isFinite(piece.intercept.value) && isFinite(piece.secondsPerByte.value), "a piece is finite");
    for (const auto& estimate : {fit.bandwidth, fit.peakBandwidth, fit.halfBandwidthBytes})
        require(!estimate || isFinite(estimate->value), "a fit's bandwidths are finite");
    describe(fit);
    fitRows(fit);
    alignedTable(pieceTable(fit));
    logGpTable(deriveLogGp(curve, fit));
    if (fit.ok() && model == Model::Piecewise)
        textbookTable(curve, fit);
}

/// Points, and pairs that were measured.
std::size_t pointCount(const Run& run)
{
    std::size_t count = 0;
    for (const Series& series : run.series)
        count += series.points.size();
    for (const PairMap* map : run.all<PairMap>())
        count += PairMatrix(*map).measuredPairs();
    return count;
}

void checkExports(const Run& run)
{
    std::vector<std::string> texts = {exportText({&run, 1}, ExportFormat::Json)};
    require(nlohmann::json::accept(texts.front()), "exported JSON is valid");
    if (run.all<PairMap>().empty())
        for (const ExportFormat format : {ExportFormat::Osu, ExportFormat::Mpptest, ExportFormat::Samples})
            exportText({&run, 1}, format);
    if (run.all<PairMap>().empty() || (run.series.empty() && run.all<Timeline>().empty()))
        texts.push_back(exportText({&run, 1}, ExportFormat::Csv));
    if (pointCount(run) == 0)
        return;
    // Names that differ only in control characters or in blanks at their ends become one.
    const auto isPlain = [](const std::string& name) { return printable(trimmed(name)) == name; };
    const bool plain = std::ranges::all_of(run.series, isPlain, &Series::name) &&
                       std::ranges::all_of(run.all<PairMap>(), [&](const PairMap* map) {
                           return isPlain(map->name) && std::ranges::all_of(map->names, isPlain);
                       });
    for (const std::string& text : texts) {
        try {
            require(pointCount(readRun(text, "export")) == pointCount(run) || !plain,
                    "an export opens with all its points");
        } catch (const InputError& error) {
            require(false, fmt::format("an export opens again ({})", error.what()));
        }
    }
}

const schedule::Profile& typedProfile()
{
    static const schedule::Profile profile = [] {
        Settings userOptions;
        userOptions.set("latency", "1us");
        userOptions.set("bandwidth", "10e9");
        return schedule::withTyped({}, checked(schedule::typedOptions(), userOptions));
    }();
    return profile;
}

} // namespace

void require(bool condition, std::string_view promise)
{
    if (!condition)
        throw std::logic_error(fmt::format("broken promise: {}", promise));
}

void checkOutputs(const Run& run)
{
    const auto curves = summarise(run);
    for (const Curve& curve : curves) {
        for (const Summary& point : curve.points)
            require(point.bytes >= 0 && isFinite(point.time) && isFinite(point.mean) && isFinite(point.bandwidth),
                    "a point's figures are finite");
        alignedTable(pointTable(curve, true));
        for (const Model model : {Model::Piecewise, Model::Weighted, Model::Ols})
            checkFit(curve, model);
    }
    for (const Launch& launch : run.launches)
        describe(launch.environment);
    kernelTable(curves);
    ioRateTable(summariseIo(run));
    findCrossings(curves);
    for (const Bytes bytes : scalingSizes(curves))
        byRankCount(rankSweepsOf(curves), curves, bytes);
    diagnose(run, curves);
    checkExports(run);
    describe(compareRuns({&run, 1}, {&run, 1}));
}

void checkOutputs(const schedule::Schedule& read)
{
    using namespace schedule;
    // Up to the limits, the cost follows the size; tests/hard/limits.sh tries those.
    if (read.jobs.size() > 500 || read.kernels.size() > 500)
        return;
    const Selection all = selectJobs(read);
    const auto prediction = std::make_shared<const Prediction>(predict(read, typedProfile()));
    require(isFinite(prediction->seconds) && prediction->seconds >= 0, "a prediction is a time");
    const TimedSchedule timed{std::make_shared<const Schedule>(read), {prediction}};
    describe(read, all);
    csvOf(treeTable(Tree(timed, all, {}), 0, Tier::Kernel, Audience::People));
    typeTable(timed, all, Audience::People);
    predictionTable(timed, all, Audience::People);
    timelineTable(timed, all, Audience::Programs);
    trafficTable(messageSizesOf(read, all, &typedProfile()), Audience::People);
    predictionNotes(timed, 0);
    for (const Metric metric : {Metric::KbRead, Metric::KbWrite, Metric::KbPairwise, Metric::KbCollective}) {
        for (const Level level : {Level::Job, Level::Kernel, Level::Process, Level::Call}) {
            const Statistics statistics = statisticsOf(seriesOf(read, all, metric, level), 10);
            require(isFinite(statistics.mean) && isFinite(statistics.deviation), "a series' statistics are finite");
            histogramTable(statistics, metric, Audience::People);
        }
    }
    describe(planReplay(read, all, {}), read);
}

} // namespace mpilens::fuzz
