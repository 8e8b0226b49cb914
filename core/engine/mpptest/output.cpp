// Writes results as mpptest does, for the C.It and gnuplot plotting programs.
#include "core/analysis/fit.h"
#include "core/engine/mpptest/mpptest.h"
#include "core/plan/partners.h"

#include <fmt/format.h>

#include <filesystem>

namespace mpilens
{
namespace
{

/// A string literal of either plotting program; neither expands anything between single quotes.
std::string literal(std::string text)
{
    std::erase_if(text, [](char c) { return c == '\'' || c == '\n'; });
    return '\'' + text + '\'';
}

std::string ranksAndDistance(const Series& series, int worldSize)
{
    Settings settings;
    for (const auto& [name, value] : series.settings)
        settings.set(name, value);
    if (!settings.has("distance"))
        return fmt::format("0\t{}\t{}", series.ranks - 1, series.ranks - 1);
    return fmt::format("0\t{}\t{}", talkingPair(settings, worldSize).second, settings.text("distance"));
}

std::string rowsOf(const Curve& curve, const MpptestStyle& style, int worldSize)
{
    std::string rows = "\n#p0\tp1\tdist\tlen\tave time (us)\trate\n";
    for (const Summary& point : curve.points) {
        const double best = style.difference
                                ? point.columns.at("communication_s") + point.columns.at("compute_s") - *point.median
                                : *point.minimum;
        const double rate = curve.bandwidthBy(point, Statistic::Minimum)
                                .value_or(best > 0 ? static_cast<double>(point.bytes) / best : 0);
        const int exponent = (rate >= 1e3 ? 3 : 0) + (rate >= 1e6 ? 3 : 0);
        const std::string rateText = exponent == 0 || style.spread
                                         ? fmt::format("{:.2f}", rate)
                                         : fmt::format("{:.3f}e+{}", rate / std::pow(10, exponent), exponent);
        rows += fmt::format("{}\t{}\t{:.6f}\t{}", ranksAndDistance(curve.series, worldSize),
                            point.bytes / style.unitBytes, 1e6 * (style.spread ? *point.mean : best), rateText);
        rows += style.spread ? fmt::format("\t{:.6f}\t{:.6f}\n", 1e6 * best, 1e6 * *point.maximum) : "\n";
    }
    return rows;
}

/// Microseconds against length, as both plotting programs write a function; with mpptest's comment lines.
std::pair<std::string, std::string> fittedLine(const Curve& curve, const MpptestStyle& style)
{
    const Fit fit = fitCurve(curve, {.model = Model::Ols, .statistic = Statistic::Minimum});
    if (!style.fit || fit.pieces.empty())
        return {};
    const double startup = fit.latency.value;
    const double perUnit = fit.pieces.front().secondsPerByte.value * static_cast<double>(style.unitBytes);
    return {fmt::format("{:.6g}+{:.6g}*x", 1e6 * startup, 1e6 * perUnit),
            fmt::format("# Model complexity is ({:e} + n * {:e})\n", startup, perUnit)};
}

std::string titleOf(const Run& run, const MpptestStyle& style)
{
    return style.title.empty()
               ? fmt::format("Comm Perf for MPI ({})", run.launches.front().environment.hosts.front().name)
               : style.title;
}

std::string citScript(const Run& run, const std::vector<Curve>& curves, const MpptestStyle& style, int worldSize)
{
    std::string script;
    if (style.header) {
        script = "set default\nset font variable\nset curve window y 0.15 0.90\n";
        if (style.column.second > 1 || style.row.second > 1)
            script += fmt::format("set window x {} {} y {} {}\n", style.column.first, style.column.second,
                                  style.row.first, style.row.second);
        script += style.rate ? "set order d d d x d y\n" : "set order d d d x y d\n";
        script += style.logScale ? "set scale x log y log\n" : "";
        script += fmt::format("title left '{}', bottom 'Size ({})',\n      top {},\n {}\n",
                              style.rate ? "Rate (B/s)" : "time (us)", style.unit, literal(titleOf(run, style)),
                              literal("type = " + style.type));
    }
    for (const Curve& curve : curves) {
        const auto [function, comment] = fittedLine(curve, style);
        script += rowsOf(curve, style, worldSize) + comment + "plot square\njoin\n";
        if (!function.empty() && !style.rate)
            script +=
                fmt::format("set function x {} {} '{}'\njoin dots\n", curve.points.front().bytes / style.unitBytes,
                            curve.points.back().bytes / style.unitBytes, function);
    }
    const bool endsPage =
        style.lastWindow || (style.column.first == style.column.second && style.row.first == style.row.second);
    return script + (style.header && endsPage ? "wait\nnew page\n" : "");
}

MpptestOutput gnuplotFiles(const Run& run, const std::vector<Curve>& curves, const MpptestStyle& style, int worldSize)
{
    static const std::map<std::string, std::string> terminals = {
        {"gnuplotps", "postscript"}, {"gnuploteps", "postscript eps"}, {"gnuplotgif", "gif"}};
    MpptestOutput output;
    if (style.header) {
        if (terminals.contains(style.dialect))
            output.script = fmt::format("set terminal {}\n", terminals.at(style.dialect));
        output.script +=
            fmt::format("set xlabel 'Size ({})'\nset ylabel '{}'\nset title {}\n{}", style.unit,
                        style.rate ? "Rate (B/s)" : "time (us)", literal(titleOf(run, style) + " type " + style.type),
                        style.logScale ? "set logscale xy\n" : "");
    }
    const char* timeColumns = style.spread ? "4:5:7:8" : "4:5";
    output.script += fmt::format("plot {} using {} notitle with {}", literal(mpptestDataFile(style)),
                                 style.rate ? "4:6" : timeColumns, style.spread && !style.rate ? "errorbars" : "lines");
    for (const Curve& curve : curves) {
        const auto [function, comment] = fittedLine(curve, style);
        output.data += rowsOf(curve, style, worldSize) + comment;
        if (!function.empty() && !style.rate)
            output.script += fmt::format(", {} title 'fit'", function);
    }
    output.script +=
        style.header && style.dialect == "gnuplot" ? "\npause -1 'Press return to continue'\nclear\n" : "\n";
    return output;
}

} // namespace

std::string mpptestDataFile(const MpptestStyle& style)
{
    return style.file.empty() ? "mppout.gpl" : std::filesystem::path(style.file).replace_extension(".gpl").string();
}

MpptestOutput mpptestOutput(const Run& run, const MpptestStyle& style)
{
    const auto curves = summarise(run);
    const auto worldSize = static_cast<int>(run.launches.front().environment.ranks.size());
    MpptestOutput output = style.dialect == "cit" ? MpptestOutput{citScript(run, curves, style, worldSize)}
                                                  : gnuplotFiles(run, curves, style, worldSize);
    if (!style.diagnostics)
        return output;
    output.script += "#len\ttests\t(tmax-tmin)/tmax%\tstopped by\n";
    for (const Curve& curve : curves)
        for (const Summary& point : curve.points)
            output.script += fmt::format("#{}\t{}\t{:.6f}\t{}\n", point.bytes / style.unitBytes, point.samples,
                                         *point.maximum > 0 ? 100 * (1 - *point.minimum / *point.maximum) : 0,
                                         point.notes.at("stop"));
    return output;
}

} // namespace mpilens
