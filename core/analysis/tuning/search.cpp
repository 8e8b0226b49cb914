#include "core/analysis/tuning/search.h"

#include "core/base/variables.h"

#include <fmt/format.h>

#include <array>

namespace mpilens::tuning
{
namespace
{

constexpr std::array<const char*, 4> caveatNames = {"none", "commutative", "same-datatype", "send-arguments"};
constexpr std::array<const char*, 3> controlNames = {"none", "rules-file", "variable"};

bool isPlainWord(const std::string& text)
{
    return !text.empty() && std::ranges::all_of(text, [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '-' || c == '.';
    });
}

bool setsMpiVariable(const std::string& setting)
{
    return tunesMpi(setting) && isPlainWord(nameOfSetting(setting)) && isPlainWord(valueOfSetting(setting));
}

/// A caveat that this version does not know is still one.
Caveat caveatNamed(const std::string& name)
{
    return name.empty() ? Caveat::None : std::min(enumNamed<Caveat>(caveatNames, name), Caveat::SendArguments);
}

void addSeries(SearchTable& table, Candidate candidate, const Series& series, const Series& base)
{
    MeasuredCandidate measured{std::move(candidate)};
    for (const Point& point : series.points) {
        const auto partner = std::ranges::lower_bound(base.points, point.bytes, {}, &Point::bytes);
        if (partner == base.points.end() || partner->bytes != point.bytes || !isPlainWord(measured.candidate.value))
            continue;
        if (const auto ratio = pairedRatio(point, *partner))
            measured.ratios[point.bytes] = *ratio;
    }
    table.candidates.push_back(std::move(measured));
}

void addDefault(SearchTable& table, const Series& base)
{
    for (const Point& point : base.points)
        if (!point.samples.empty())
            table.defaultSeconds.try_emplace(point.bytes, median(transformed(point.samples, &Sample::seconds)));
}

} // namespace

std::string nameOf(Caveat caveat)
{
    return caveatNames.at(static_cast<std::size_t>(caveat));
}

std::string Candidate::label() const
{
    return segmentBytes == 0 ? name : fmt::format("{}, {} segments", name, formatBytes(segmentBytes));
}

bool Candidate::suits(Bytes bytes) const
{
    constexpr Bytes mostSegments = 1024;
    return segmentBytes == 0 || (bytes > segmentBytes && bytes <= mostSegments * segmentBytes);
}

std::map<std::string, std::string> Candidate::settings() const
{
    std::map<std::string, std::string> stored = {{"library-algorithm", name}, {"library-value", value}};
    if (segmentBytes > 0)
        stored["segment"] = std::to_string(segmentBytes);
    if (fanOut > 0)
        stored["fan-out"] = std::to_string(fanOut);
    if (caveat != Caveat::None)
        stored["caveat"] = nameOf(caveat);
    return stored;
}

Candidate defaultCandidate(std::string value)
{
    return {"default", std::move(value)};
}

void Control::addTo(Settings& options) const
{
    const auto add = [&](const char* name, const std::vector<std::string>& values) {
        if (!values.empty() && !values.front().empty())
            options.values[std::string("control") + name] = values;
    };
    add("", {controlNames.at(kind)});
    add("-obstacle", {obstacle});
    add("-variable", {variable});
    add("-also-sets", alsoSets);
    add("-names", transformed(byLaunch, &Candidate::name));
    add("-values", transformed(byLaunch, &Candidate::value));
    add("-caveats", transformed(byLaunch, [](const Candidate& one) { return nameOf(one.caveat); }));
    add("-left-out", leftOut);
    add("-skipped", skipped);
    add("-behind", {behindHan ? "han" : ""});
    add("-tuned-priority", {tunedPriority});
}

Control Control::from(const Settings& options)
{
    const auto kind = std::ranges::find(controlNames, options.text("control"));
    Control control{.kind = kind == controlNames.end() ? None : static_cast<Kind>(kind - controlNames.begin()),
                    .obstacle = options.text("control-obstacle"),
                    .variable = options.text("control-variable"),
                    .alsoSets = options.list("control-also-sets"),
                    .leftOut = options.list("control-left-out"),
                    .skipped = options.list("control-skipped"),
                    .behindHan = options.has("control-behind"),
                    .tunedPriority = options.text("control-tuned-priority")};
    const auto names = options.list("control-names");
    const auto values = options.list("control-values");
    const auto caveats = options.list("control-caveats");
    for (std::size_t i = 0; i < std::min({names.size(), values.size(), caveats.size()}); ++i)
        control.byLaunch.push_back({.name = names[i], .value = values[i], .caveat = caveatNamed(caveats[i])});
    const bool isPlain = (control.variable.empty() || setsMpiVariable(control.variable + "=0")) &&
                         std::ranges::all_of(control.alsoSets, setsMpiVariable) &&
                         std::ranges::all_of(values, isPlainWord);
    return isPlain ? control
                   : Control{.obstacle = "the file with the search results is damaged. Tune again in a new folder."};
}

std::optional<PairedRatio> pairedRatio(const Point& point, const Point& base)
{
    std::map<int, double> baseByRound;
    for (const Sample& sample : base.samples)
        if (sample.round >= 0 && sample.seconds > 0)
            baseByRound[sample.round] = sample.seconds;
    std::vector<double> ratios;
    for (const Sample& sample : point.samples)
        if (const auto found = baseByRound.find(sample.round); found != baseByRound.end() && sample.seconds > 0)
            ratios.push_back(sample.seconds / found->second);
    if (ratios.empty())
        return std::nullopt;
    std::ranges::sort(ratios);
    return PairedRatio{quantile(ratios, 0.5), medianInterval(ratios).value_or(Interval{ratios.front(), ratios.back()}),
                       static_cast<int>(ratios.size())};
}

SearchTable tableOfSearch(const Run& run)
{
    SearchTable table;
    if (run.series.empty())
        return table;
    addDefault(table, run.series.front());
    for (const Series& series : std::span(run.series).subspan(1)) {
        const auto number = [&](const char* key) {
            return std::clamp(parseNumber(series.setting(key)).value_or(0), 0.0, 1e9);
        };
        addSeries(table,
                  {series.setting("library-algorithm"), series.setting("library-value"),
                   static_cast<Bytes>(number("segment")), static_cast<int>(number("fan-out")),
                   caveatNamed(series.setting("caveat"))},
                  series, run.series.front());
    }
    return table;
}

void addSweep(SearchTable& table, const Run& sweep, const Control& control)
{
    const auto seriesOf = [&](const Candidate& candidate) {
        return std::ranges::find(sweep.series, control.variable + '=' + candidate.value,
                                 [](const Series& series) { return series.setting("env"); });
    };
    const auto base = seriesOf(control.byLaunch.front());
    if (base == sweep.series.end())
        return;
    addDefault(table, *base);
    for (const Candidate& candidate : std::span(control.byLaunch).subspan(1))
        if (const auto series = seriesOf(candidate); series != sweep.series.end())
            addSeries(table, candidate, *series, *base);
}

} // namespace mpilens::tuning
