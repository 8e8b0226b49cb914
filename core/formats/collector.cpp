#include "core/formats/collector.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/crashmessage.h"
#include "core/formats/exporters.h"
#include "core/formats/fileranks.h"
#include "core/formats/lines.h"
#include "core/formats/loggedorigin.h"
#include "core/formats/numbers.h"
#include "core/formats/readers/othertools.h"
#include "core/formats/table/guess.h"
#include "core/result/validation.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <unordered_set>
#include <utility>

#include <fmt/ranges.h>

namespace mpilens::formats
{
namespace
{

constexpr std::size_t maxCurves = 500'000;
constexpr std::size_t maxWarnings = 50;
constexpr std::size_t maxLogLines = 10'000;
constexpr std::size_t maxPlacesNamed = 10;

/// Moves what one row printed to the repeats of `point`.
void addRepeat(Point& point, const ReportedValues& reported)
{
    if (reported.time)
        point.samples.push_back({*reported.time});
    if (reported.bandwidth)
        point.columns[repeatBandwidth].push_back(*reported.bandwidth);
    if (reported.minimum && reported.minimum != reported.time)
        point.columns["printed_min_s"].push_back(*reported.minimum);
    if (reported.maximum)
        point.columns["printed_max_s"].push_back(*reported.maximum);
}

} // namespace

Point* SeriesBuilder::find(Bytes bytes)
{
    auto& points = series.points;
    if (!m_placeOfSize) {
        if (points.empty() || bytes > points.back().bytes)
            return nullptr;
        if (bytes == points.back().bytes)
            return &points.back();
        m_placeOfSize = std::make_unique<std::unordered_map<Bytes, std::size_t>>();
        for (std::size_t i = 0; i < points.size(); ++i)
            m_placeOfSize->emplace(points[i].bytes, i);
    }
    const auto found = m_placeOfSize->find(bytes);
    return found == m_placeOfSize->end() ? nullptr : &points[found->second];
}

void SeriesBuilder::add(Point row)
{
    if (!validate(row)) {
        ++impossibleRows;
        return;
    }
    Point* point = find(row.bytes);
    m_repeats = m_repeats || point || !row.samples.empty();
    if (!point) {
        m_collector.countPoint();
        if (m_placeOfSize)
            m_placeOfSize->emplace(row.bytes, series.points.size());
        series.points.push_back(std::move(row));
        return;
    }
    addRepeat(*point, std::exchange(point->reported, {}));
    addRepeat(*point, row.reported);
    point->samples.insert(point->samples.end(), row.samples.begin(), row.samples.end());
    for (const auto& [name, values] : row.columns) {
        auto& column = point->columns[name];
        column.insert(column.end(), values.begin(), values.end());
    }
    for (const auto& [name, note] : row.notes)
        point->notes[name] = note;
}

void SeriesBuilder::markInvalid(Bytes bytes)
{
    if (Point* point = find(bytes))
        point->notes["validation"] = "Fail";
}

Series SeriesBuilder::finish()
{
    if (m_placeOfSize)
        std::ranges::sort(series.points, {}, &Point::bytes);
    if (!m_repeats)
        return std::move(series);
    std::size_t sampled = 0;
    for (Point& point : series.points) {
        sampled += point.samples.empty() ? 0 : 1;
        const auto bandwidths = point.columns.find(repeatBandwidth);
        if (bandwidths != point.columns.end() && !bandwidths->second.empty() && !point.reported.bandwidth)
            point.reported.bandwidth = median(bandwidths->second);
    }
    if (2 * sampled > series.points.size())
        series.traits.statistic = TimeStatistic::Samples;
    return std::move(series);
}

void Collector::Places::add(long line)
{
    if (!first.empty() && first.back() == line)
        return;
    ++count;
    if (first.size() < maxPlacesNamed)
        first.push_back(line);
}

std::string Collector::Places::text() const
{
    const long more = count - std::ssize(first);
    return fmt::format("line{} {}{}", count > 1 ? "s" : "", fmt::join(first, ", "),
                       more > 0 ? fmt::format(" and {} more", more) : "");
}

SeriesBuilder& Collector::start(Series series, long line)
{
    if (m_builders.size() == maxCurves)
        throw InputError("{}: it holds more than {} curves. Split the file.", source(), maxCurves);
    // Tables in one log tend to be of one length, and a Point is large.
    const std::size_t likelyLength = m_builders.empty() ? 0 : m_builders.back().series.points.size();
    SeriesBuilder& builder =
        m_builders.emplace_back(*this, m_declared ? std::move(*m_declared) : std::move(series), line);
    builder.declared = m_declared.has_value();
    builder.series.launch = m_launch;
    builder.series.origin.fillFrom(m_latestOrigin);
    builder.series.points.reserve(likelyLength);
    m_declared.reset();
    return builder;
}

void Collector::noteOrigin(Origin stated)
{
    if (stated == Origin())
        return;
    m_run.origin.fillFrom(stated);
    stated.fillFrom(m_latestOrigin);
    m_latestOrigin = std::move(stated);
}

SeriesBuilder& Collector::startEarlier(Series series, long line)
{
    auto declared = std::exchange(m_declared, std::nullopt);
    SeriesBuilder& builder = start(std::move(series), line);
    m_declared = std::move(declared);
    return builder;
}

void Collector::countPoint()
{
    requireFewPoints(++m_points, source());
}

void Collector::declare(std::string_view field)
{
    const std::string value(after(field, ":"));
    Series& series = m_declared ? *m_declared : m_declared.emplace();
    if (field.starts_with("series:"))
        series = {.name = value};
    else if (field.starts_with("benchmark:"))
        series.benchmark = value;
    else if (field.starts_with("ranks:"))
        series.ranks = rankCount(value);
    else if (field.starts_with("transfers:"))
        series.transfers = measured(value).value_or(0);
    else if (field.starts_with("sized:") && value == "no")
        series.traits.size = SizeKind::None;
    else if (field.starts_with("size:"))
        series.settings["size"] = value;
    else if (const auto parts = split(value, ';'); field.starts_with("meaning:") && parts.size() == 3)
        series.traits = {spanNamed(parts[0]), timeStatisticNamed(parts[1]), rankClockNamed(parts[2]),
                         series.traits.size};
}

void Collector::nameTool(const std::string& tool)
{
    constexpr std::size_t mostTools = 10;
    if (m_tools.size() == mostTools || std::ranges::find(m_tools, tool) != m_tools.end())
        return;
    m_tools.push_back(tool);
    m_run.tool = joined(m_tools, ", ");
}

void Collector::cutOff(long line)
{
    lose(fmt::format("line {}: the file ends in the middle of this row, which was skipped", line));
}

void Collector::lose(const std::string& loss)
{
    warn(loss);
    if (m_run.losses.size() < maxWarnings && std::ranges::find(m_run.losses, loss) == m_run.losses.end())
        m_run.losses.push_back(loss);
}

void Collector::fail(const std::string& evidence)
{
    if (m_run.failure.empty())
        m_run.failure = evidence;
}

void Collector::noteWrongData(const std::string& evidence)
{
    if (m_run.corruption.empty())
        m_run.corruption = evidence;
}

void Collector::warn(const std::string& warning)
{
    auto& warnings = m_run.warnings;
    if (warnings.size() <= maxWarnings && std::ranges::find(warnings, warning) == warnings.end())
        warnings.push_back(warnings.size() < maxWarnings ? warning : "further warnings are left out");
}

void Collector::warnOfExcerpt(long line)
{
    warn(fmt::format("line {}: these rows have no header, and were read as another run of the benchmark above them",
                     line));
}

void Collector::refuse(const std::string& cause)
{
    if (m_refusal.empty())
        m_refusal = cause;
    warn(holds(cause, "not read") ? cause : "a part was not read: " + cause);
}

void Collector::lookForCrash(std::string_view line)
{
    if (const auto message = crashMessageIn(line); !message.empty())
        fail(fmt::format("its log says '{}'", message));
    if (const auto message = wrongDataMessageIn(line); !message.empty())
        noteWrongData(fmt::format("The log says '{}'.", message.substr(0, 100)));
}

void Collector::log(std::string_view line)
{
    if (m_run.log.size() <= maxLogLines)
        m_run.log.emplace_back(m_run.log.size() < maxLogLines ? line : "(further lines are left out)");
}

Run Collector::finish(Run run)
{
    std::unordered_set<std::string> names;
    for (const Series& series : run.series)
        names.insert(series.name);
    std::unordered_map<std::string, long> renamed; // How often each name has been given a number.
    using Identity = std::tuple<std::string, std::string, int, std::map<std::string, std::string>>;
    std::map<Identity, std::pair<std::string, long>> firstTables; // The name that each got, and its line.
    Places empty;
    Places impossible;
    long impossibleRows = 0;
    run.series.reserve(run.series.size() + m_builders.size());
    for (SeriesBuilder& builder : m_builders) {
        if (!isValid(builder.series))
            builder.impossibleRows += std::ssize(std::exchange(builder.series.points, {}));
        impossibleRows += builder.impossibleRows;
        if (builder.impossibleRows > 0)
            impossible.add(builder.line);
        else if (builder.series.points.empty())
            empty.add(builder.line);
        if (builder.series.points.empty())
            continue;
        Series finished = builder.finish();
        if (auto timeline = Timeline::exportedAs(finished)) {
            add(std::move(*timeline));
            continue;
        }
        Series& series = run.series.emplace_back(std::move(finished));
        if (series.launch >= 0) {
            const Launch& launch = run.launches[series.launch];
            if (series.ranks == 0)
                series.ranks = static_cast<int>(launch.environment.ranks.size());
            // A tool that states its rank count has it in the name already.
            if (!series.name.ends_with(launch.label + ')') && !series.name.ends_with(launch.label))
                launch.mark(series);
        }
        completeTraits(series);
        const std::string name = series.name;
        while (!names.insert(series.name).second)
            series.name = fmt::format("{} ({})", name, ++renamed[name] + 1);
        const auto& [first, firstLine] =
            firstTables.try_emplace({name, series.benchmark, series.ranks, series.settings}, series.name, builder.line)
                .first->second;
        // Two columns of one table are no repeats, whatever their headings.
        if (firstLine != builder.line)
            series.repeats = first;
    }

    std::vector<std::string> account;
    if (const long count = m_notUnderstood.count)
        account.push_back(fmt::format("{} {} not understood and skipped: {}", count,
                                      count > 1 ? "rows were" : "row was", m_notUnderstood.text()));
    if (const long count = m_gaps.count)
        account.push_back(fmt::format("{} {} no result, such as after a time-out, and left a gap: {}", count,
                                      count > 1 ? "rows have" : "row has", m_gaps.text()));
    // A size that a table merely lacks is no loss: it is judged on the launches that have it.
    const auto addLoss = [&](const std::string& loss) { m_run.losses.push_back(account.emplace_back(loss)); };
    if (impossibleRows > 0)
        addLoss(fmt::format("{} {} skipped for a value that is negative or impossibly large, in the data "
                            "from {}",
                            impossibleRows, impossibleRows > 1 ? "rows were" : "row was", impossible.text()));
    if (empty.count > 0)
        addLoss(fmt::format("no data rows follow the heading on {}", empty.text()));
    std::ranges::move(m_run.dataSets, std::back_inserter(run.dataSets));
    if (run.series.empty() && run.launches.empty() && run.dataSets.empty()) {
        if (!m_refusal.empty() && m_run.failure.empty() && m_run.losses.empty())
            throw InputError("{}: {}.", source(), m_refusal);
        const std::string noData = fmt::format(
            "no data: this {} holds no measurement{}{}{}",
            m_run.tool == tableTool ? m_run.tool : m_run.tool + " output", account.empty() ? "" : "; ",
            joined(account, "; "), m_notUnderstood.count > 0 ? "" : ". The run may have failed or not yet begun");
        UnreadableResult error("{}: {}.", source(), m_refusal.empty() ? noData : m_refusal);
        error.failure = m_run.failure;
        throw UnreadableResult(error);
    }
    run.source = m_run.source;
    run.tool += (run.tool.empty() || m_run.tool.empty() ? "" : ", ") + m_run.tool;
    run.dataRows = m_run.dataRows;
    run.log.insert(run.log.end(), m_run.log.begin(), m_run.log.end());
    run.warnings.insert(run.warnings.end(), m_run.warnings.begin(), m_run.warnings.end());
    run.warnings.insert(run.warnings.end(), account.begin(), account.end());
    run.losses = m_run.losses;
    run.failure = m_run.failure;
    run.corruption = m_run.corruption;
    run.origin = m_run.origin;
    if (originOf(run).date.empty())
        run.origin.fillFrom(originOfFile(source()));
    applyGivenRanks(run, m_options.ranks);
    return run;
}

std::string columnName(std::string_view heading)
{
    std::string name;
    for (const char c : lowerCase(heading)) {
        if (isDigit(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80)
            name += c;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    }
    if (name.ends_with('_'))
        name.pop_back();
    return name;
}

int rankCount(std::string_view text)
{
    const Bytes count = wholeNumber(text).value_or(0);
    return count <= std::numeric_limits<int>::max() ? static_cast<int>(count) : 0;
}

std::string ranksSuffix(int ranks)
{
    return ranks > 0 ? ", " + counted(ranks, "rank", "ranks") : "";
}

} // namespace mpilens::formats
