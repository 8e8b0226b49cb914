#include "core/analysis/trend/reading.h"

#include "core/analysis/pooling.h"
#include "core/analysis/timings.h"
#include "core/base/cpus.h"
#include "core/base/dates.h"

#include <filesystem>

namespace mpilens
{
namespace
{

void addLaunch(Circumstances& all, const Launch& launch)
{
    static const std::set<std::string> irrelevant = {"launches", "output", "seed", "time", "account", "install"};
    static const std::set<std::string> places = {"ranks", "nodes", "hostfile", "sbatch-arg", "host", "ssh"};
    for (const Settings* settings : {&launch.options, &launch.launcher}) {
        for (const auto& [name, values] : settings->values) {
            if (irrelevant.contains(name))
                continue;
            all.options["--" + name] = values.empty() || values.front().empty() ? "on" : joined(values, " ");
            if (settings == &launch.launcher && !places.contains(name))
                all.launchChoices["--" + name] = all.options["--" + name];
        }
    }
    const Environment& environment = launch.environment;
    all.login = launch.launcher.text(launch.launcher.has("host") ? "host" : "ssh");
    all.facts["RDMA devices"] = "none";
    for (const EnvironmentFact& fact : describe(environment)) {
        const bool isVariable = environment.variables.contains(fact.label) ||
                                std::ranges::count(environment.unequalVariables, fact.label) > 0;
        if (fact.scope == EnvironmentFact::Job)
            (isVariable ? all.options : all.facts)[fact.label == libraryFact ? libraryBuildFact : fact.label] =
                fact.value;
    }
    if (!environment.ranks.empty() && !environment.ranks.front().cpus.empty())
        all.facts["Binding of rank 0"] = "CPU " + formatCpuList(environment.ranks.front().cpus);
}

std::shared_ptr<const Circumstances> circumstancesOf(const Run& run, int launch, const Origin& origin)
{
    Circumstances all{
        .tool = run.tool.substr(0, run.tool.find(' ')),
        .hostCount = hostCountOf(origin.hosts),
        .facts = {{"Tool", run.tool}, {libraryFact, origin.mpi}, {hostsFact, origin.hosts}, {"Kernel", origin.kernel}}};
    if (launch < std::ssize(run.launches))
        addLaunch(all, run.launches[launch]);
    std::erase_if(all.facts, [](const auto& fact) { return fact.second.empty(); });
    return std::make_shared<const Circumstances>(std::move(all));
}

/// An export of several files names each series after its file, and so does a table without headings.
std::string nightlyNameOf(const Series& series, const std::string& file)
{
    std::string name = pooledName(series);
    if (name.starts_with(file + ": "))
        name.erase(0, file.size() + 2);
    if (name.ends_with(')'))
        name.resize(headingOf(name).size());
    const std::filesystem::path path(file);
    return series.benchmark.empty() && (name == path.stem() || name == path.filename()) ? "table" : name;
}

} // namespace

std::optional<double> TrendReading::secondsAt(Bytes bytes) const
{
    const auto found = std::ranges::lower_bound(seconds, std::pair(bytes, 0.0));
    return found != seconds.end() && found->first == bytes ? std::optional(found->second) : std::nullopt;
}

std::vector<TrendReading> trendReadingsOf(const Run& run)
{
    std::vector<TrendReading> readings;
    const auto curves = summarise(run);
    std::pair<int, Origin> last;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const Series& series = run.series[index];
        const auto seconds = transformed(communicatingTimings(curves[index]),
                                         [](const Timing& timing) { return std::pair(timing.bytes, timing.seconds); });
        if (seconds.empty())
            continue;
        const std::pair place(series.launch >= 0 ? series.launch : firstLaunchOf(series), originOf(run, series));
        const Origin& origin = place.second;
        const auto date = parseDate(origin.date);
        TrendReading reading{.file = run.source,
                             .index = index,
                             .firstFile = origin.file.empty() ? run.source : origin.file,
                             .date = date.value_or(0),
                             .dateSource = date ? origin.dateSource : DateSource::Unknown,
                             .identity = curves[index].series,
                             .circumstances = !readings.empty() && place == last
                                                  ? readings.back().circumstances
                                                  : circumstancesOf(run, place.first, origin),
                             .seconds = seconds,
                             .printedStep = printedStepOf(series)};
        reading.identity.name = nightlyNameOf(series, reading.firstFile);
        readings.push_back(std::move(reading));
        last = place;
    }
    return readings;
}

} // namespace mpilens
