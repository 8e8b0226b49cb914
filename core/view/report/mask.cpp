// Each struct that holds text is taken apart with a structured binding. A member that is added to one then fails to
// compile here, until it is named and, if it is text, masked.
#include "core/view/report/mask.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/variables.h"
#include "core/plan/repeat.h"
#include "core/view/report/aliases.h"
#include "core/view/report/vocabulary.h"

#include <unistd.h>

#include <array>
#include <filesystem>
#include <regex>
#include <utility>

namespace mpilens
{
namespace
{

/// Replaces the lines with their count, which can still matter to the reader.
void leaveOut(std::vector<std::string>& lines, std::string_view one, std::string_view several)
{
    if (!lines.empty())
        lines = {counted(lines.size(), one, several) + ", whose text is left out of this masked report."};
}

/// The value of an option, a setting or a variable. Any part of a path may be somebody's name.
std::string maskedValue(const std::string& value, Aliases& aliases)
{
    return value.find_first_of("/~") != std::string::npos && value.find('=') == std::string::npos
               ? aliases.whole("path", value)
               : aliases.words(value);
}

void maskValues(std::map<std::string, std::string>& values, Aliases& aliases)
{
    for (const auto& [name, value] : std::exchange(values, {}))
        values[aliases.words(name)] = maskedValue(value, aliases);
}

/// A number may be a setting of MPI, but in a variable of the user's own it may be an account or an id.
std::string maskedVariable(const std::string& name, const std::string& value, Aliases& aliases)
{
    return tunesMpi(name) || value.empty() ? maskedValue(value, aliases) : aliases.whole("name", value);
}

/// A count stays, and a list keeps its length and its slots, since a finding compares them with the hosts that ran.
std::string maskedNodes(const std::string& list, Aliases& aliases)
{
    auto nodes = split(list, ',');
    for (std::string& node : nodes) {
        const auto colon = node.find(':');
        const std::string name = node.substr(0, colon);
        const std::string slotCount = colon == std::string::npos ? "" : node.substr(colon + 1);
        const bool plainSlots = slotCount.empty() || parseNumber(slotCount);
        node = nodes.size() == 1 && plainSlots && parseNumber(name) ? name : aliases.host(name);
        if (colon != std::string::npos)
            node += ':' + (plainSlots ? slotCount : aliases.whole("name", slotCount));
    }
    return joined(nodes, ",");
}

std::string maskedLaunchOption(const std::string& name, const std::string& value, Aliases& aliases)
{
    const auto option = std::ranges::find(launchOptions(), name, &Option::name);
    if (name == "mca" || name == "sweep-mca" || name == "time" ||
        (option != launchOptions().end() && option->type != OptionType::Text))
        return aliases.words(value);
    if (name == "env" || name == "sweep-env") {
        const std::string variable = nameOfSetting(value);
        return aliases.words(variable) +
               (variable == value ? "" : '=' + maskedVariable(variable, valueOfSetting(value), aliases));
    }
    if (name == "nodes")
        return maskedNodes(value, aliases);
    if (name == "account")
        return aliases.whole("user", value);
    if (name != "ssh" && name != "host")
        return aliases.whole("name", value);
    const auto at = value.rfind('@');
    return at == std::string::npos
               ? aliases.host(value)
               : aliases.whole("user", value.substr(0, at)) + '@' + aliases.host(value.substr(at + 1));
}

void maskOptions(Settings& settings, bool ofLauncher, Aliases& aliases)
{
    for (auto& [name, values] : std::exchange(settings.values, {})) {
        for (std::string& value : values) {
            if (ofLauncher)
                value = maskedLaunchOption(name, value, aliases);
            else
                value = name == "directory" ? aliases.whole("path", value) : maskedValue(value, aliases);
        }
        settings.values[aliases.words(name)] = std::move(values);
    }
}

/// It is put together again from its options, and left out if it is not 'mpilens run' with known ones.
std::string maskedCommand(const Run& run, Aliases& aliases)
{
    try {
        if (benchmarkPartOf(run.command).empty())
            return {};
        Plan plan = planRepeating(run, 0);
        Settings launcher = restrictedTo(launchOptions(), plan.userOptions);
        plan.userOptions = restrictedTo(engineOptions(benchmarkNamed(plan.benchmark)), plan.userOptions);
        maskOptions(launcher, true, aliases);
        maskOptions(plan.userOptions, false, aliases);
        plan.userOptions.values.merge(launcher.values);
        return commandOf(plan);
    } catch (const InputError&) {
        return {};
    }
}

/// Files of one folder stay together, and files of one name in different folders stay apart.
std::string maskedPath(const std::filesystem::path& path, Aliases& aliases)
{
    return (std::filesystem::path(aliases.whole("folder", path.parent_path())) / aliases.words(path.filename()));
}

void maskEnvironment(Environment& environment, Aliases& aliases)
{
    auto& [started, engine, mpi, library, layer, processor, kernel, hosts, ranks, caches, transports, fabrics,
           withinNode, betweenNodes, variables, unequalVariables, allocatedNodes, clockResolution, clockOverhead] =
        environment;
    static const std::regex isoTime(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)");
    if (!std::regex_match(started, isoTime))
        started = aliases.whole("name", started);
    for (std::string* text : {&engine, &mpi, &kernel})
        *text = aliases.version(*text);
    processor = aliases.words(processor, true);
    for (Host& host : hosts)
        host.name = aliases.host(host.name);
    for (std::string& transport : transports)
        if (!std::ranges::all_of(split(transport, '/'), isPublicWord))
            transport = aliases.whole("name", transport);
    for (std::string& fabric : fabrics)
        fabric = aliases.words(fabric, true);
    for (const auto& [name, value] : std::exchange(variables, {}))
        variables[aliases.words(name)] = maskedVariable(name, value, aliases);
    library = library.empty() ? "" : aliases.whole("path", library);
    if (!std::ranges::all_of(split(replaced(replaced(layer, ":", " "), "/", " "), ' '), isPublicWord))
        layer = aliases.whole("name", layer);
    for (Route* route : {&withinNode, &betweenNodes})
        route->interface = aliases.words(route->interface);
    for (std::string& name : unequalVariables)
        name = aliases.words(name);
    for (Placement& rank : ranks)
        std::erase_if(rank.domains,
                      [](const auto& domain) { return std::ranges::count(bindingLevels, domain.first) == 0; });
}

void maskLaunch(Launch& launch, Aliases& aliases)
{
    auto& [benchmark, options, launcher, command, environment, ending, message, pairing, label, swept, setup] = launch;
    label = aliases.words(label);
    maskValues(swept, aliases);
    setup = setupOf(launch);
    pairing.group = pairing.group.empty() ? "" : aliases.whole("group", pairing.group);
    benchmark = aliases.words(benchmark);
    maskOptions(options, false, aliases);
    maskOptions(launcher, true, aliases);
    maskEnvironment(environment, aliases);
    command.clear();
    message.clear();
}

void maskPoint(Point& point, Aliases& aliases)
{
    auto& [bytes, samples, printed, columns, notes, arrivals] = point;
    for (auto& [name, values] : std::exchange(columns, {}))
        columns[aliases.words(name)] = std::move(values);
    for (const auto& [name, text] : std::exchange(notes, {}))
        if (name != "stop" || isPublicWord(text))
            notes[aliases.words(name)] = lowerCase(text).starts_with("fail") ? "fail" : aliases.words(text);
}

void maskSeries(Series& series, Aliases& aliases)
{
    auto& [name, benchmark, ranks, settings, traits, transfers, columns, points, steps, repeats, launch, guessedUnit,
           gaps, origin] = series;
    origin = {};

    for (std::string* text : {&name, &repeats, &benchmark, &guessedUnit})
        *text = aliases.words(*text);
    maskValues(settings, aliases);
    for (SeriesColumn& column : columns)
        column.name = aliases.words(column.name);
    for (Point& point : points)
        maskPoint(point, aliases);
}

void forEachText(DataSet& data, const TextVisitor& visit)
{
    std::visit([&](auto& one) { one.forEachText(visit); }, data);
}

void maskRun(Run& run, Aliases& aliases)
{
    auto& [source, tool, command, series, unselected, launches, plannedLaunches, dataRows, log, warnings, dataSets,
           losses, failure, corruption, setup, origin] = run;
    origin = {};
    setup = setupOf(run);
    command = maskedCommand(run, aliases);
    source = maskedPath(source, aliases);
    auto tools = split(tool, ',');
    for (std::string& one : tools)
        one = aliases.version(one);
    tool = joined(tools, ", ");
    for (Launch& launch : launches)
        maskLaunch(launch, aliases);
    for (auto* list : {&series, &unselected})
        for (Series& one : *list)
            maskSeries(one, aliases);
    for (DataSet& data : dataSets)
        forEachText(data, [&](std::string& text, TextKind kind) {
            text = kind == TextKind::Host ? aliases.host(text) : aliases.words(text);
        });
    leaveOut(log, "line", "lines");
    leaveOut(warnings, "warning", "warnings");
    if (!losses.empty())
        losses = {"some results are missing"};
    if (!failure.empty())
        failure = "the evidence is left out of this masked report";
    if (!corruption.empty())
        corruption = "The evidence is left out of this masked report.";
}

void maskEntry(Entry& entry, Aliases& aliases)
{
    auto& [id, analysed, title, note, group, live, follows, reading, series, renamed] = entry;
    Run run = analysed->run;
    maskRun(run, aliases);
    analysed = analyseRun(std::move(run));
    title = aliases.words(title);
    group = aliases.words(group);
    note.clear();
    reading = {};
    for (SeriesState& state : series)
        state.name = aliases.words(state.name);
}

/// Hosts and users come first, so that each has the same alias wherever its name turns up.
void learnHostsAndUsers(const Run& run, Aliases& aliases)
{
    for (const Launch& launch : run.launches) {
        for (const Host& host : launch.environment.hosts)
            aliases.host(host.name);
        for (const char* option : {"ssh", "host", "nodes", "account"})
            maskedLaunchOption(option, launch.launcher.text(option), aliases);
    }
    for (DataSet data : run.dataSets)
        forEachText(data, [&](const std::string& text, TextKind kind) {
            if (kind == TextKind::Host)
                aliases.host(text);
        });
}

schedule::Profile maskedProfile(schedule::Profile profile, Aliases& aliases)
{
    profile.name = aliases.words(profile.name);
    const bool cautions = std::erase(profile.sources, schedule::pingPongCaution) > 0;
    leaveOut(profile.sources, "note on the profile's sources", "notes on the profile's sources");
    if (cautions)
        profile.sources.emplace_back(schedule::pingPongCaution);
    return profile;
}

/// Its warnings hold no names.
recording::Recording maskedRecording(recording::Recording recorded, Aliases& aliases)
{
    recorded.source = maskedPath(recorded.source, aliases);
    recorded.program = aliases.whole("program", recorded.program);
    recorded.command.clear();
    recorded.mpi = aliases.version(recorded.mpi);
    recorded.tool = recorded.tool.substr(0, recorded.tool.find(' '));
    for (recording::Rank& rank : recorded.ranks)
        rank.host = aliases.host(rank.host);
    for (recording::CallKind& call : recorded.calls)
        if (static const std::regex standard("MPI_[A-Z][a-z_]+");
            call.name.size() > 40 || !std::regex_match(call.name, standard))
            call.name = aliases.whole("call", call.name);
    for (recording::CallSite& site : recorded.sites)
        site = {.function = aliases.whole("site", site.text())};
    return recorded;
}

void maskSchedule(schedule::ScheduleViewState& viewState, Aliases& aliases)
{
    for (auto& machine : viewState.machines)
        if (machine)
            machine = std::make_shared<const schedule::Profile>(maskedProfile(*machine, aliases));
    for (auto& recorded : viewState.program.recordings)
        recorded = std::make_shared<const recording::Recording>(maskedRecording(*recorded, aliases));
    if (auto& recordedOn = viewState.program.recordedOn)
        recordedOn = std::make_shared<const schedule::Profile>(maskedProfile(*recordedOn, aliases));
    if (viewState.measured) {
        schedule::Measured measured = *viewState.measured;
        leaveOut(measured.warnings, "warning about the measured times", "warnings about the measured times");
        viewState.measured = std::make_shared<const schedule::Measured>(std::move(measured));
    }
    if (!viewState.shown)
        return;
    schedule::Schedule shown = *viewState.shown;
    shown.source = maskedPath(shown.source, aliases);
    leaveOut(shown.warnings, "reason", "reasons");
    // The filter is part of a name, and would match no alias. The jobs that it matches get a mark to match instead.
    std::vector<bool> matches(shown.bodies.size());
    if (!trimmed(viewState.filter).empty()) {
        for (const schedule::Slice& slice : selectJobs(shown, viewState.filter))
            matches[shown.jobs[slice.job].body] = true;
        viewState.filter = "[filtered]";
    }
    for (std::size_t index = 0; index < shown.bodies.size(); ++index) {
        schedule::Body& body = shown.bodies[index];
        body.name = aliases.words(body.name) + (matches[index] ? ' ' + viewState.filter : "");
        body.workload = aliases.words(body.workload);
    }
    viewState.opened = viewState.shown = std::make_shared<const schedule::Schedule>(std::move(shown));
}

/// The user wrote it for this report, so it stays but for known names, paths, addresses and lists of nodes.
std::string maskedTitle(const std::string& title, Aliases& aliases)
{
    std::array<char, 256> host{};
    gethostname(host.data(), host.size() - 1);
    aliases.host(host.data());
    if (const char* user = std::getenv("USER"); user != nullptr && std::string_view(user) != "root")
        aliases.whole("user", user);
    static const std::regex path(R"((^|[^\w.])(?:~\w*/|/[^\s/]+/)\S*)");
    static const std::regex address(R"(\d+(?:\.\d+){3}|(?:[[:xdigit:]]*:){2,}[[:xdigit:].]+|[\w-]+\[[\d,-]+\]\S*)");
    constexpr std::size_t longestWord = 1000; // std::regex recurses for each character.
    auto words = split(aliases.withoutKnownNames(title), ' ');
    for (std::string& word : words)
        word =
            word.size() > longestWord ? "…" : std::regex_replace(std::regex_replace(word, path, "$1…"), address, "…");
    return joined(words, " ");
}

} // namespace

ReportRequest masked(ReportRequest request)
{
    Aliases aliases;
    for (const Entry& entry : request.workspace.entries)
        learnHostsAndUsers(entry.analysed->run, aliases);
    request.title = maskedTitle(request.title, aliases);
    for (Entry& entry : request.workspace.entries)
        maskEntry(entry, aliases);
    for (auto& [name, axis] : request.workspace.view.figure.axes)
        axis.title.clear();
    maskSchedule(request.schedule, aliases);
    return request;
}

} // namespace mpilens
