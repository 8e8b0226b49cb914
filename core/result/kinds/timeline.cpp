#include "core/result/kinds/timeline.h"

#include "core/base/checkedjson.h"
#include "core/result/records.h"
#include "core/result/validation.h"

namespace mpilens
{
namespace
{

Series timelineHeading(const std::string& name, int ranks)
{
    return {.name = name,
            .benchmark = "replay",
            .ranks = ranks,
            .traits = {Span::PerKernel, TimeStatistic::Samples, RankClock::SlowestRank, SizeKind::None},
            .transfers = 0};
}

Point asSamples(std::span<const TimedKernel> kernels)
{
    Point point;
    for (const TimedKernel& kernel : kernels) {
        point.samples.push_back({kernel.seconds, kernel.launch});
        point.columns["kernel"].push_back(kernel.number);
        point.columns["added_s"].push_back(kernel.addedSeconds);
    }
    return point;
}

/// The reverse. Nothing unless each sample has both columns.
std::optional<std::vector<TimedKernel>> asKernels(const Point& point)
{
    const auto numbers = point.columns.find("kernel");
    const auto added = point.columns.find("added_s");
    for (const auto& column : {numbers, added})
        if (column == point.columns.end() || column->second.size() != point.samples.size())
            return std::nullopt;
    std::vector<TimedKernel> kernels;
    for (std::size_t i = 0; i < point.samples.size(); ++i) {
        const double number = numbers->second[i];
        if (number < 0 || number > 1e9 || number != std::floor(number))
            return std::nullopt;
        kernels.push_back(
            {static_cast<int>(number), point.samples[i].seconds, added->second[i], point.samples[i].launch});
    }
    return kernels;
}

} // namespace

std::string record::timeline(int ranks)
{
    return series(0, timelineHeading("kernels", ranks));
}

std::string record::kernels(std::span<const TimedKernel> kernels)
{
    std::vector<SampleRecord> measured;
    for (const TimedKernel& kernel : kernels)
        measured.push_back({0, 1, kernel.seconds, {{"kernel", kernel.number}, {"added_s", kernel.addedSeconds}}});
    return samples(0, -1, measured);
}

std::map<int, std::vector<TimedKernel>> Timeline::byNumber() const
{
    std::map<int, std::vector<TimedKernel>> repeats;
    for (const TimedKernel& kernel : kernels)
        repeats[kernel.number].push_back(kernel);
    return repeats;
}

std::optional<Timeline> Timeline::exportedAs(const Series& series)
{
    if (series.traits.span != Span::PerKernel || series.points.size() != 1)
        return std::nullopt;
    const auto found = asKernels(series.points.front());
    return found ? std::optional(Timeline{series.name, series.ranks, *found}) : std::nullopt;
}

std::optional<Timeline> Timeline::declaredBy(const CheckedJson& record)
{
    if (record.at("mpilens") != "series" || spanNamed(record.value("span", "")) != Span::PerKernel)
        return std::nullopt;
    Timeline timeline{record.at("name"), record.at("ranks")};
    requireValid(timeline.ranks >= 0);
    return timeline;
}

void Timeline::append(const CheckedJson& record, int launch)
{
    Point point{.columns = record.at("columns")};
    for (const double seconds : record.at("seconds").get<std::vector<double>>())
        point.samples.push_back({seconds, launch});
    const auto added = validate(point) ? asKernels(point) : std::nullopt;
    requireValid(added.has_value());
    kernels.insert(kernels.end(), added->begin(), added->end());
}

void Timeline::exportTo(ExportSink& sink, ExportLayout layout) const
{
    Series series = timelineHeading(name, ranks);
    if (layout == ExportLayout::RowPerPoint)
        for (const auto& [number, repeats] : byNumber())
            series.points.push_back(asSamples(repeats));
    else if (!kernels.empty())
        series.points = {asSamples(kernels)};
    sink.addSeries(std::move(series));
}

} // namespace mpilens
