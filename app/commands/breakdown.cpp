// mpilens breakdown: where a recorded program's time went, and what it would take on another machine.
#include "app/commands/command.h"
#include "app/commands/gui.h"
#include "app/commands/machineoptions.h"
#include "app/commands/tablejson.h"
#include "core/formats/outputcheck.h"
#include "core/formats/writefile.h"
#include "core/schedule/recording/kronosexport.h"
#include "core/schedule/recording/open.h"
#include "core/view/recording/findings.h"
#include "core/view/recording/sections.h"
#include "core/view/recording/sentences.h"
#include "core/view/schedule/tables.h"

#include <filesystem>
#include <numeric>
#include <set>

namespace mpilens::recording
{
namespace
{

using BreakdownJson = nlohmann::ordered_json;

std::shared_ptr<const schedule::Profile> profileOrNull(schedule::Profile profile)
{
    return profile == schedule::Profile() ? nullptr : std::make_shared<const schedule::Profile>(std::move(profile));
}

Analysis chosenAnalysis(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    if (arguments.operands.empty() || arguments.operands.size() > maxRecordings)
        throw InputError("name one recording, or two to compare. 'mpilens record' makes one.");
    std::set<std::filesystem::path> outputs;
    for (const char* output : {"csv", "plot", "kschedule"})
        if (options.has(output) &&
            !outputs.insert(std::filesystem::absolute(options.text(output)).lexically_normal()).second)
            throw InputError("--{}: another option writes {} too. Give each a file of its own.", output,
                             options.text(output));
    for (const char* output : {"csv", "plot", "kschedule"})
        for (const auto& inputs :
             {arguments.operands, options.list("profile"), options.list("versus"), options.list("recorded-on")})
            requireOutputIsNoInput(options.text(output), inputs);
    std::array profiles = {profileOrNull(schedule::chosenProfile(options)),
                           profileOrNull(schedule::openProfile(options.list("versus")))};
    const schedule::WhatIf whatIf = schedule::chosenWhatIf(options);
    RecordingViewState viewState{.recordedOn = profileOrNull(schedule::openProfile(options.list("recorded-on")))};
    const bool needsFirst = profiles.back() || whatIf != schedule::WhatIf();
    if (needsFirst && !profiles.front())
        profiles.front() = viewState.recordedOn;
    if (needsFirst && !profiles.front())
        throw InputError("--versus and the factors need a first machine. Measure one with 'mpilens schedule profile -o "
                         "here.json' and add --profile here.json, or give --latency and --bandwidth.");
    for (const std::string& path : arguments.operands)
        viewState.recordings.push_back(std::make_shared<const Recording>(openRecording(path)));
    Analysis analysis = analyse(viewState, machinesOf(profiles, whatIf));
    if (!analysis.problem.empty() && analysis.problem != whyNotPredictable(analysis.first()))
        throw InputError("{}", analysis.problem);
    if (!analysis.problem.empty())
        fmt::print(stderr, "mpilens: {}\n", analysis.problem);
    return analysis;
}

BreakdownJson rowsOf(const Analysis& analysis, View view)
{
    const TextTable table = tableOf(analysis, view, Audience::Programs);
    return tableDocument(table, [&](std::size_t column) {
        return std::ranges::count(std::array<std::string_view, 5>{"call", "site", "host", "kind", "machine"},
                                  table[0][column]) > 0;
    });
}

BreakdownJson breakdownDocument(const Analysis& analysis)
{
    const Breakdown& breakdown = analysis.first();
    const Recording& recording = analysis.recording();
    const auto orNull = [](const auto& value) { return value ? BreakdownJson(*value) : BreakdownJson(); };
    BreakdownJson document = {{"ranks", recording.size},
                              {"wall_s", breakdown.wallSeconds},
                              {"load_balance", orNull(breakdown.loadBalance)},
                              {"communication_efficiency", orNull(breakdown.communicationEfficiency)},
                              {"predicted_s", analysis.runTimes.empty()
                                                  ? BreakdownJson()
                                                  : BreakdownJson(analysis.runTimes.front().seconds())},
                              {"complete", recording.isComplete()},
                              {"exit_status", orNull(recording.exitStatus)},
                              {"tool", recording.tool},
                              {"program", recording.program},
                              {"command", recording.command},
                              {"mpi", recording.mpi},
                              {"waiting_method", waitingMethodOf(breakdown)},
                              {"warnings", recording.warnings},
                              {"findings", transformed(findingsOf(analysis), [](const ProgramFinding& finding) {
                                   return BreakdownJson{{"id", finding.id}, {"message", finding.text}};
                               })}};
    for (const auto& [key, view] : {std::pair{"calls", View::Calls},
                                    {"sites", View::Sites},
                                    {"by_rank", View::Ranks},
                                    {"messages", View::Messages},
                                    {"peers", View::Peers},
                                    {"course", View::Course},
                                    {"predictions", View::Prediction}})
        document[key] = rowsOf(analysis, view);
    for (std::size_t machine = 0; machine < analysis.runTimes.size(); ++machine)
        document["predictions"][machine]["cautions"] = analysis.runTimes[machine].cautions;
    if (analysis.breakdowns.size() > 1) {
        document["second"] = breakdownDocument({{analysis.breakdowns.back()}});
        document["comparison"] = rowsOf(analysis, View::Comparison);
    }
    return document;
}

std::string wrappedParagraphs(const std::vector<std::string>& paragraphs, std::string_view bullet)
{
    constexpr std::size_t width = 110;
    std::string text;
    for (const std::string& paragraph : paragraphs) {
        std::string line(bullet);
        for (const std::string& word : split(paragraph, ' ')) {
            if (line.size() + word.size() > width && line.size() > bullet.size())
                text += std::exchange(line, std::string(bullet.size(), ' ')) + '\n';
            line += (line.size() > bullet.size() ? " " : "") + word;
        }
        text += line + '\n';
    }
    return text;
}

/// Of many ranks, those that compute longest and those that compute least.
void keepExtremeRanks(TextTable& table, const Breakdown& breakdown, std::size_t most)
{
    std::vector<std::size_t> order(breakdown.ranks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return breakdown.ranks[index].compute; });
    order.erase(order.begin() + (most + 1) / 2, order.end() - most / 2);
    TextTable kept = {table.front()};
    for (const std::size_t index : order)
        kept.push_back(table[index + 1]);
    table = kept;
}

std::string sectionText(const Analysis& analysis, View view, std::size_t mostRows)
{
    Section section = sectionOf(analysis, view, Audience::People);
    if (section.table.empty())
        return "";
    std::string heading = headingOf(view);
    if (const std::size_t rows = section.table.size() - 1; rows > mostRows && view == View::Ranks) {
        heading += fmt::format(": of {}, those that compute longest and least", rows);
        keepExtremeRanks(section.table, analysis.first(), mostRows);
    } else if (rows > mostRows && view != View::Prediction) {
        heading += fmt::format(": the first {}", mostRows);
        section.table.resize(mostRows + 1);
    }
    return fmt::format("\n{}\n{}{}{}", heading, wrappedParagraphs(section.conclusions, ""),
                       alignedTable(section.table, section.leftColumns), wrappedParagraphs(section.notes, ""));
}

std::string recordingText(const Analysis& analysis, std::size_t mostRows)
{
    const Recording& recording = analysis.recording();
    std::string text =
        fmt::format("{}: {}\n{}\n\n{}", recording.source, describe(recording), summaryOf(analysis.first()),
                    wrappedParagraphs(transformed(findingsOf(analysis), &ProgramFinding::text), "- "));
    for (const View view :
         {View::Comparison, View::Prediction, View::Calls, View::Sites, View::Ranks, View::Messages, View::Peers})
        text += sectionText(analysis, view, mostRows);
    return text;
}

void saveKronosSchedule(const Analysis& analysis, const std::string& path)
{
    const schedule::Profile* profile = analysis.curveProfile();
    const bool hasRate = profile != nullptr && profile->iteration.known();
    writeFile(path, kronosScheduleText(analysis.first(), profile));
    if (!hasRate)
        fmt::print(stderr,
                   "mpilens: the schedule's computation assumes {:g} iterations a second. For that of a machine, add "
                   "--recorded-on PROFILE.\n",
                   1 / nominalIterationSeconds);
}

int runBreakdown(const Arguments& arguments)
{
    const Settings& options = arguments.userOptions;
    if (options.has("plot")) {
        requireGui("--plot");
        figureFormatFor(options.text("plot"));
    }
    const Analysis analysis = chosenAnalysis(arguments);
    for (const Breakdown& breakdown : analysis.breakdowns)
        for (const std::string& warning : breakdown.recording->warnings)
            fmt::print(stderr, "mpilens: {}: {}\n", printable(breakdown.recording->source), warning);
    const auto view = enumNamed<View>(viewNames, options.text("view"));
    const bool savesView = options.has("plot") || options.has("csv");
    const Figure figure = savesView ? figureOf(analysis, view) : Figure();
    if (savesView && figure.panels.empty())
        throw InputError("there is nothing to save for --view {}. {}", options.text("view"), figure.note);
    if (options.has("json"))
        fmt::print("{}\n", breakdownDocument(analysis).dump(1, ' ', false, BreakdownJson::error_handler_t::replace));
    else
        fmt::print("{}", printable(recordingText(analysis, options.integer("rows"))));
    if (options.has("csv"))
        writeFile(options.text("csv"), schedule::csvOf(tableOf(analysis, view, Audience::Programs)));
    if (options.has("plot"))
        gui::saveFigure(options.text("plot"), figure, {}, {});
    if (options.has("kschedule"))
        saveKronosSchedule(analysis, options.text("kschedule"));
    return Done;
}

void refuseUnusedBreakdownOptions(const Settings& typed)
{
    if (typed.has("view") && !typed.has("plot") && !typed.has("csv"))
        throw InputError("--view chooses what --plot and --csv save. Add one of them, or leave it out.");
    if (typed.has("rows") && typed.has("json"))
        throw InputError("--json prints all rows. Leave out --rows.");
}

} // namespace
} // namespace mpilens::recording

namespace mpilens
{

Command breakdownCommand()
{
    using namespace schedule;
    using enum OptionType;
    const Options network(typedOptions().begin(), typedOptions().begin() + 2);
    const Options output = {
        {"json", Flag, "", "Print JSON, in seconds and bytes."},
        {.name = "rows",
         .type = Integer,
         .defaultValue = "10",
         .help = "How many rows of each table are printed.",
         .minimum = 1,
         .maximum = 1e6},
        {.name = "csv", .help = "Also save the table of --view.", .placeholder = "FILE"},
        {.name = "plot",
         .help = withGuiNote("Also save the figure of --view, as .png, .svg or .pdf."),
         .placeholder = "FILE"},
        {"view", Choice, "calls", "The view that --plot and --csv save.", recording::viewNames},
        {.name = "kschedule", .help = "Also save the program's work as a Kronos schedule.", .placeholder = "FILE"}};
    return makeCommand(
        "breakdown", "Show where a recorded program's time went, and predict it on another network", "FILE [FILE]",
        together({{profileOption()},
                  network,
                  secondMachineOptions(),
                  {filesOption("recorded-on", "The machine that the first file was recorded on, given as for "
                                              "--profile. It is used to separate waiting time from transfer time.")},
                  output}),
        recording::runBreakdown, recording::refuseUnusedBreakdownOptions);
}

} // namespace mpilens
