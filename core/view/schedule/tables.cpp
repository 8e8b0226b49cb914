#include "core/view/schedule/tables.h"

#include "core/schedule/breakdown/views.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mpilens::schedule
{
namespace
{

std::string amountCell(double value, Metric metric, Audience audience)
{
    return cell(value, audience, [&](double amount) { return formatAmount(metric, amount); });
}

std::string named(const std::string& heading, std::string_view unit, Audience audience)
{
    return audience == Audience::People ? heading : fmt::format("{}_{}", heading, unit);
}

void addRows(TextTable& table, const Tree& tree, int node, Tier deepest, std::size_t indent)
{
    auto& row = table.emplace_back();
    for (const Column column : columnsOf(tree))
        row.push_back(cellOf(tree, node, column));
    const std::string detail = detailOf(tree, node);
    row.front() = std::string(indent, ' ') + row.front() + (detail.empty() ? "" : ": " + detail);
    for (int child = 0; child < tree[node].children && tree[node].tier < deepest; ++child)
        addRows(table, tree, tree.childAt(node, child), deepest, indent + 2);
}

void addRecords(TextTable& table, const Tree& tree, int node, Tier deepest)
{
    static const std::array<std::string, 5> tiers = {"all", "workload", "job", "frame", "kernel"};
    const Schedule& schedule = *tree.timed().schedule;
    const Node& it = tree[node];
    const int frame = it.tier == Tier::Kernel ? it.parent : node;
    auto& row = table.emplace_back(std::vector<std::string>{
        tiers[static_cast<std::size_t>(it.tier)],
        it.tier >= Tier::Workload ? schedule.bodyOf(it.slice.job).workload : "",
        it.tier >= Tier::Job ? schedule.jobs[it.slice.job].id : "",
        it.tier >= Tier::Job ? schedule.bodyOf(it.slice.job).name : "",
        it.tier >= Tier::Frame ? std::to_string(frame - tree[tree[frame].parent].firstChild) : "",
        it.tier == Tier::Kernel ? tree.nameOf(node) : ""});
    for (const Column column : columnsOf(tree)) {
        if (column != Column::Name)
            row.push_back(cell(tree.numberAt(node, column), Audience::Programs, formatCount));
        if (column == Column::Predicted || column == Column::Versus)
            row.emplace_back(it.lowerBound[column == Column::Versus ? 1 : 0] ? "true" : "false");
    }
    for (int child = 0; child < it.children && it.tier < deepest; ++child)
        addRecords(table, tree, tree.childAt(node, child), deepest);
}

/// "job 0 → 3 → 4", shortened if long.
std::string criticalPathText(const Schedule& schedule, const Prediction& prediction)
{
    constexpr std::size_t eachEnd = 6;
    const auto& path = prediction.criticalPath;
    std::vector<std::string> ids;
    for (std::size_t step = 0; step < path.size(); ++step) {
        if (step < eachEnd || step + eachEnd >= path.size())
            ids.push_back(schedule.jobs[path[step]].id);
        else if (step == eachEnd)
            ids.push_back(fmt::format("({} more)", path.size() - 2 * eachEnd));
    }
    return ids.empty() ? "no job" : "job " + joined(ids, " → ");
}

} // namespace

std::string formatAmount(Metric metric, double value)
{
    return isInKib(metric) ? formatRoughBytes(value * kibibyte) : formatCount(value);
}

std::string describe(const Schedule& schedule, std::span<const Slice> selection)
{
    std::size_t kernels = 0;
    std::size_t external = 0;
    int ranks = 0;
    for (const Slice& slice : selection) {
        const Body& body = schedule.bodyOf(slice.job);
        kernels += slice.end - slice.begin;
        external += body.external ? 1 : 0;
        ranks = std::max(ranks, body.external ? 0 : body.ranks);
    }
    return fmt::format("{}{}, {}, {}{}", counted(selection.size(), "job", "jobs"),
                       external > 0 ? fmt::format(" ({} external)", external) : "",
                       counted(kernels, "kernel", "kernels"), selection.size() > 1 ? "up to " : "",
                       counted(ranks, "rank", "ranks"));
}

std::string machineLabel(const TimedSchedule& timed, std::size_t machine)
{
    if (timed.predictions.size() < 2 || timed.isWhatIf)
        return machine == 0 ? "predicted" : "what if";
    const std::string& name = timed.predictions[machine]->profile.name;
    const bool isAmbiguous = name.empty() || name == timed.predictions[1 - machine]->profile.name;
    return isAmbiguous ? fmt::format("machine {}", machine + 1) : oneLine(name);
}

std::vector<Column> columnsOf(const Tree& tree)
{
    const TimedSchedule& timed = tree.timed();
    std::vector columns = {Column::Name, Column::Ranks, Column::Value};
    if (!timed.predictions.empty())
        columns.push_back(Column::Predicted);
    if (timed.predictions.size() > 1)
        columns.push_back(Column::Versus);
    if (timed.measured)
        columns.push_back(Column::Measured);
    if (timed.measured && !timed.predictions.empty())
        columns.push_back(Column::Error);
    return columns;
}

std::string headingOf(const Tree& tree, Column column)
{
    static const std::array<std::string, 7> headings = {"name", "ranks", "", "", "", "measured", "error"};
    if (column == Column::Predicted || column == Column::Versus)
        return machineLabel(tree.timed(), column == Column::Versus ? 1 : 0);
    return column == Column::Value ? metricNames[static_cast<std::size_t>(tree.options().metric)]
                                   : headings[static_cast<std::size_t>(column)];
}

std::string cellOf(const Tree& tree, int node, Column column)
{
    const double number = tree.numberAt(node, column);
    if (column == Column::Name)
        return oneLine(tree.nameOf(node));
    if (column == Column::Predicted || column == Column::Versus) {
        const bool partial = tree[node].lowerBound[column == Column::Versus ? 1 : 0];
        if (std::isnan(number) || (partial && number == 0))
            return "unknown";
        return (partial ? "≥ " : "") + formatDuration(number);
    }
    if (std::isnan(number))
        return "";
    if (column == Column::Ranks)
        return fmt::format("{:.0f}", number);
    if (column == Column::Value)
        return formatAmount(tree.options().metric, number);
    if (column == Column::Measured)
        return formatDuration(number);
    return fmt::format("{:+.0f}%", std::round(100 * number) + 0.0);
}

std::string detailOf(const Tree& tree, int node)
{
    return tree[node].tier == Tier::Kernel ? detailOf(*tree.timed().schedule, tree[node].slice) : "";
}

std::string placeOf(const Schedule& schedule, const Slice& kernel)
{
    const Body& body = schedule.bodyOf(kernel.job);
    return fmt::format("job {}{}{}, frame {}", schedule.jobs[kernel.job].id, body.name.empty() ? "" : " ",
                       oneLine(body.name),
                       std::ranges::upper_bound(body.frameEnds, kernel.begin) - body.frameEnds.begin());
}

std::string detailOf(const Schedule& schedule, const Slice& slice)
{
    const Kernel& kernel = schedule.kernels[slice.begin];
    const Work work = workOf(kernel, schedule.bodyOf(slice.job).ranks);
    const auto calls = [](Count count, const char* noun, Bytes bytes) {
        return fmt::format("{} {}{} of {}", formatCount(static_cast<double>(count)), noun, count == 1 ? "" : "s",
                           formatRoughBytes(static_cast<double>(bytes)));
    };
    switch (work.action) {
    case Action::Compute:
        return formatCount(static_cast<double>(work.count)) + " flops a rank";
    case Action::Communicate:
        return (work.count > 0 ? calls(work.count, "broadcast", work.bytes) : "") +
               (work.count > 0 && work.messages > 0 ? ", " : "") +
               (work.messages > 0 ? calls(work.messages, "message", work.messageBytes) : "");
    case Action::Write:
        return calls(work.count, "write", work.bytes);
    case Action::MakeFolders:
        return counted(work.count, "folder", "folders");
    case Action::FillMemory:
        return formatRoughBytes(static_cast<double>(work.bytes)) + " a rank";
    default:
        const bool raised = kernel.amount * kibibyte < static_cast<double>(work.count) * leastReadBytes;
        return calls(work.count, "read", work.bytes) + (raised ? " (the least that Kronos reads)" : "");
    }
}

TextTable treeTable(const Tree& tree, int node, Tier deepest, Audience audience)
{
    TextTable table(1);
    if (audience == Audience::Programs)
        table.front() = {"level", "workload", "job", "job_name", "frame", "kernel"};
    for (const Column column : columnsOf(tree)) {
        const bool isMachine = column == Column::Predicted || column == Column::Versus;
        const std::string heading = isMachine && audience == Audience::Programs
                                        ? sortNames[static_cast<std::size_t>(column)]
                                        : headingOf(tree, column);
        if (column >= Column::Predicted && column <= Column::Measured)
            table.front().push_back(named(heading, "s", audience));
        else if (column != Column::Name || audience == Audience::People)
            table.front().push_back(heading);
        if (audience == Audience::Programs && isMachine)
            table.front().push_back(heading + "_is_lower_bound");
    }
    if (audience == Audience::People)
        addRows(table, tree, node, deepest, 0);
    else
        addRecords(table, tree, node, deepest);
    return table;
}

TextTable costliestTable(const TimedSchedule& timed, std::span<const Slice> selection, std::size_t most,
                         Audience audience)
{
    const Schedule& schedule = *timed.schedule;
    const CostlyKernels costliest = costliestKernels(timed, selection, most);
    TextTable table = {
        {"kernel", "where", named(costliest.measured ? "measured" : "predicted", "s", audience), "share", "work"}};
    for (const auto& [slice, seconds] : costliest.kernels)
        table.push_back({std::string(kernelNames[static_cast<std::size_t>(schedule.kernels[slice.begin].type)]),
                         placeOf(schedule, slice), cell(seconds, audience, formatDuration),
                         cell(seconds / costliest.seconds, audience, formatPercent), detailOf(schedule, slice)});
    return table.size() > 1 ? table : TextTable();
}

TextTable statisticsTable(const Statistics& statistics, Metric metric, Audience audience)
{
    TextTable table = {{"count", "sum", "minimum", "maximum", "mean", "deviation"},
                       {cell(statistics.count, audience, formatCount)}};
    for (const double value :
         {statistics.sum, statistics.minimum, statistics.maximum, statistics.mean, statistics.deviation})
        table.back().push_back(amountCell(statistics.count > 0 ? value : NAN, metric, audience));
    return table;
}

TextTable histogramTable(const Statistics& statistics, Metric metric, Audience audience)
{
    TextTable table = {{"from", "to", "count"}};
    for (const Bin& bin : statistics.bins)
        table.push_back({amountCell(bin.low, metric, audience), amountCell(bin.high, metric, audience),
                         cell(bin.count, audience, formatCount)});
    return table;
}

TextTable typeTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience)
{
    TextTable table = {{"kernel", "kernels", "bytes"}};
    const ByType kernels = byType(timed, selection, Weight::Kernels);
    const ByType bytes = byType(timed, selection, Weight::Data);
    std::vector<ByType> times;
    for (const Weight weight : {Weight::Predicted, Weight::Measured}) {
        if (weight == Weight::Predicted ? !timed.predictions.empty() : timed.measured != nullptr) {
            times.push_back(byType(timed, selection, weight));
            table.front().push_back(named(weightNames[static_cast<std::size_t>(weight)], "s", audience));
        }
    }
    // Measured times may cover only some of the kernels, and then cannot be set against the predicted ones.
    const ByType counted = timed.measured ? byType(timed, timed.measured->within(selection), Weight::Kernels) : kernels;
    const bool countsTimed = timed.measured && audience == Audience::Programs;
    if (countsTimed)
        table.front().emplace_back("measured_kernels");
    else if (counted != kernels)
        table.front().back() +=
            fmt::format(" (only {} of {} kernels)", formatCount(std::reduce(counted.begin(), counted.end())),
                        formatCount(std::reduce(kernels.begin(), kernels.end())));
    for (std::size_t type = 0; type < kernels.size(); ++type) {
        if (kernels[type] == 0)
            continue;
        table.push_back({std::string(kernelNames[type]), cell(kernels[type], audience, formatCount),
                         cell(bytes[type], audience, formatRoughBytes)});
        for (const ByType& seconds : times)
            table.back().push_back(cell(seconds[type] > 0 ? seconds[type] : NAN, audience, formatDuration));
        if (countsTimed)
            table.back().push_back(fmt::to_string(counted[type]));
    }
    return table;
}

TextTable trafficTable(const MessageSizes& sizes, Audience audience)
{
    if (sizes.bySize.empty())
        return {};
    const bool forPeople = audience == Audience::People;
    TextTable table = {
        {sizes.fit.ok() ? "piece of the curve" : "size", "messages", "their bytes", "broadcasts", "their bytes"}};
    if (!forPeople)
        table = {{"from_bytes", "to_bytes", "messages", "message_bytes", "broadcasts", "broadcast_bytes"}};
    for (const Traffic& traffic : sizes.fit.ok() ? sizes.byPiece : sizes.bySize) {
        auto& row =
            table.emplace_back(forPeople ? std::vector{formatSizeRange(traffic.from, traffic.to)}
                                         : std::vector{std::to_string(traffic.from), std::to_string(traffic.to)});
        row.insert(row.end(), {cell(traffic.messages, audience, formatCount),
                               cell(traffic.messageBytes, audience, formatRoughBytes),
                               cell(traffic.broadcasts, audience, formatCount),
                               cell(traffic.broadcastBytes, audience, formatRoughBytes)});
    }
    return table;
}

TextTable predictionTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience)
{
    TextTable table = {{"machine"}};
    for (const auto& prediction : timed.predictions) {
        table.front().push_back(oneLine(prediction->profile.name));
        std::size_t row = 0;
        const auto put = [&](const std::string& label, double seconds, const std::string& before,
                             const std::string& after) {
            if (++row == table.size())
                table.push_back({named(label, "s", audience)});
            table[row].push_back(cell(seconds, audience, [&](double time) {
                return fmt::format("{}{}{}", before, formatDuration(time), after);
            }));
        };
        const std::string bound = prediction->lowerBound ? "≥ " : "";
        put("whole schedule", prediction->seconds, bound, "");
        if (prediction->timedSeconds)
            put("timed jobs", *prediction->timedSeconds, bound, "");
        const Split split = splitOf(*timed.schedule, *prediction, selection);
        const double sum = std::accumulate(split.begin(), split.end(), 0.0);
        put("sum over jobs", sum, bound, "");
        for (std::size_t part = 0; part < split.size(); ++part)
            put((audience == Audience::People ? "  " : "") + std::string(activityNames[part]), split[part], "",
                sum > 0 ? fmt::format(" ({})", formatPercent(split[part] / sum)) : "");
    }
    return table;
}

TextTable timelineTable(const TimedSchedule& timed, std::span<const Slice> selection, Audience audience)
{
    const Schedule& schedule = *timed.schedule;
    TextTable table = {{"job", "name"}};
    for (std::size_t machine = 0; machine < timed.predictions.size(); ++machine) {
        const std::string versus = audience == Audience::People ? machineLabel(timed, machine) + ": " : "versus_";
        const std::string prefix = machine == 0 ? "" : versus;
        table.front().insert(table.front().end(),
                             {named(prefix + "start", "s", audience), named(prefix + "end", "s", audience),
                              prefix + "after", prefix + "critical"});
    }
    for (const Slice& slice : selection) {
        auto& row =
            table.emplace_back(std::vector{schedule.jobs[slice.job].id, oneLine(schedule.bodyOf(slice.job).name)});
        for (const auto& prediction : timed.predictions) {
            const JobTime& time = prediction->jobs[slice.job];
            row.insert(row.end(), {cell(time.start, audience, formatDuration), cell(time.end, audience, formatDuration),
                                   time.waitsFor ? schedule.jobs[*time.waitsFor].id : "", time.critical ? "yes" : ""});
        }
    }
    return table;
}

std::string endText(const TimedSchedule& timed)
{
    if (timed.predictions.empty())
        return "";
    const auto timeOf = [](const Prediction& prediction, double seconds) {
        return (prediction.lowerBound ? "at least " : "") + formatDuration(seconds);
    };
    const Prediction& first = *timed.predictions.front();
    const Split split = splitOf(*timed.schedule, first, selectJobs(*timed.schedule));
    const double sum = std::reduce(split.begin(), split.end());
    std::string text =
        fmt::format("On '{}', the last job ends after {}.", first.profile.name, timeOf(first, first.seconds));
    if (formatDuration(sum) != formatDuration(first.seconds))
        text += fmt::format(" The jobs' own times add up to {}, since {}.", timeOf(first, sum),
                            sum > first.seconds ? "some run at the same time" : "some start late");
    if (timed.predictions.size() > 1) {
        const Prediction& second = *timed.predictions.back();
        text += fmt::format(" {}, it ends after {}",
                            timed.isWhatIf ? "With " + second.profile.name.substr(std::min(
                                                           first.profile.name.size() + 2, second.profile.name.size()))
                                           : fmt::format("On '{}'", second.profile.name),
                            timeOf(second, second.seconds));
        text += first.lowerBound || second.lowerBound
                    ? ". The speed-up is not known, since some work has no cost."
                    : fmt::format(": {} {}.", speedUpText(first.seconds, second.seconds),
                                  timed.isWhatIf ? "without that" : fmt::format("on '{}'", first.profile.name));
    }
    return text;
}

std::vector<std::string> warningNotes(const Schedule& schedule)
{
    auto notes = schedule.warnings;
    for (std::string& note : notes)
        note.insert(0, "Kronos would not run this: ");
    return notes;
}

std::vector<std::string> predictionNotes(const TimedSchedule& timed, std::size_t machine)
{
    const Prediction& prediction = *timed.predictions[machine];
    std::vector notes = {fmt::format("With the profile '{}', the critical path is {}.", prediction.profile.name,
                                     criticalPathText(*timed.schedule, prediction))};
    notes.insert(notes.end(), prediction.cautions.begin(), prediction.cautions.end());
    for (const std::string& line : prediction.assumptions) {
        const bool saidOfFirst = machine > 0 && std::ranges::count(timed.predictions.front()->assumptions, line) > 0;
        if (!saidOfFirst && std::ranges::count(notes, line) == 0)
            notes.push_back(line);
    }
    return notes;
}

std::string accuracyText(const TimedSchedule& timed, std::span<const Slice> selection)
{
    if (!timed.measured || timed.predictions.empty())
        return "";
    const Accuracy accuracy = accuracyOf(timed, selection);
    std::vector<std::string> parts;
    for (const auto& [errors, kind] : {std::pair{&accuracy.computeAndMpi, "compute and MPI"}, {&accuracy.io, "I/O"}})
        if (!errors->empty())
            parts.push_back(fmt::format("{} for {} ({})", formatPercent(median(*errors)), kind,
                                        counted(errors->size(), "kernel", "kernels")));
    return parts.empty() ? "No predicted kernel took 50 ms or more, so the errors say little."
                         : fmt::format("Median error of kernels of 50 ms or more: {}.", joined(parts, ", "));
}

std::string csvOf(const TextTable& table)
{
    std::string text;
    for (auto row : table) {
        for (std::string& value : row)
            if (!parseNumber(value))
                value = csvLabel(value);
        text += joined(row, ",") + '\n';
    }
    return text;
}

} // namespace mpilens::schedule
