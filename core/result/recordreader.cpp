#include "core/base/checkedjson.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/result/recordjson.h"
#include "core/result/recordparts.h"
#include "core/result/records.h"
#include "core/result/validation.h"

#include <algorithm>
#include <set>

namespace mpilens
{
namespace
{

constexpr std::size_t maxDamageWarnings = 20;
constexpr std::size_t maxRecordedSeries = 10'000;
constexpr std::size_t maxRecordedSizes = 20'000;

Settings settingsFrom(const CheckedJson& json)
{
    return {json.get<decltype(Settings::values)>()};
}

} // namespace

struct RecordReader::Record {
    CheckedJson json;
};

RecordReader::RecordReader(std::string source, CompleteTraits completeTraits)
    : m_run{.source = std::move(source), .tool = "mpilens"}, m_completeTraits(completeTraits)
{
}

LineKind RecordReader::read(std::string_view line)
{
    ++m_line;
    // A launcher may have put a tag or a time stamp before the record.
    const auto start = line.find(recordPrefix);
    if (start == std::string_view::npos) {
        if (!trimmed(line).empty())
            m_run.log.emplace_back(line.substr(0, line.find_last_not_of('\r') + 1));
        return LineKind::Chatter;
    }
    return guarded([&] { return receive({CheckedJson::parse(line.substr(start))}); });
}

bool RecordReader::readSamples(const SampleBatch& batch)
{
    const Source& source = m_sources[batch.member];
    if (source.unfinished || source.dataSet)
        return false;
    ++m_line;
    guarded([&] {
        addSamples(batch, source);
        return LineKind::Data;
    });
    return true;
}

int RecordReader::launchOf(int member) const
{
    const auto source = m_sources.find(member);
    return source == m_sources.end() ? -1 : source->second.launch;
}

LineKind RecordReader::guarded(const std::function<LineKind()>& action)
{
    try {
        return action();
    } catch (const CheckedJson::exception&) { // NOLINT(bugprone-empty-catch): reported below
    } catch (const std::out_of_range&) {      // NOLINT(bugprone-empty-catch): reported below
    }
    if (m_run.warnings.size() < maxDamageWarnings)
        m_run.warnings.push_back(fmt::format("line {}: a record is cut off or damaged, and was skipped", m_line));
    else if (m_run.warnings.size() == maxDamageWarnings)
        m_run.warnings.push_back(fmt::format("line {}: this and further damaged records were skipped", m_line));
    return LineKind::Damaged;
}

LineKind RecordReader::receive(Record record)
{
    Source& source = m_sources[record.json.value("member", 0)];
    const std::string kind = record.json.at("mpilens");
    if (kind == "part") {
        if (source.unfinished) {
            source.unfinished->add(record.json);
            if (source.unfinished->isWhole())
                finishParts(source);
        }
        return LineKind::Data;
    }
    // What the launcher says can come between a record and its parts.
    if (source.unfinished && (kind != "log" || record.json.contains("parts")))
        finishParts(source);
    if (!record.json.contains("parts"))
        return apply(record, source);
    if (kind == "start")
        source = {};
    source.unfinished = std::make_shared<PartJoiner>(std::move(record.json));
    if (kind == "start")
        return LineKind::Start;
    return kind == "end" ? LineKind::End : LineKind::Data;
}

void RecordReader::finishParts(Source& source)
{
    const auto parts = std::exchange(source.unfinished, nullptr);
    guarded([&] {
        const LineKind kind = apply({parts->take()}, source);
        requireValid(parts->isWhole());
        return kind;
    });
}

LineKind RecordReader::apply(const Record& record, Source& source)
{
    const CheckedJson& json = record.json;
    const std::string kind = json.at("mpilens");
    if (kind == "start") {
        startLaunch(record, source);
        return LineKind::Start;
    }
    if (kind == "progress") {
        m_progress = {json.at("fraction"), json.at("phase")};
        return LineKind::Progress;
    }
    if (kind == "end") {
        endLaunch(record, source);
        return LineKind::End;
    }
    if (applyToDataSet(json, kind, source))
        return LineKind::Data;
    if (kind == "log") {
        m_run.log.push_back(json.at("text"));
    } else if (kind == "warning") {
        m_run.warnings.push_back(json.at("text"));
    } else if (kind == "series") {
        declareSeries(record, source);
    } else if (kind == "samples") {
        addSamples({.series = json.at("series"),
                    .round = json.at("round"),
                    .sizes = json.at("bytes"),
                    .seconds = json.at("seconds"),
                    .columns = member(json, "columns")},
                   source);
    } else if (kind == "step") {
        const Step step{json.at("below"), json.at("above"), json.at("ratio"), json.value("rendezvous", false)};
        requireValid(isValid(step));
        auto& steps = seriesOf(record, source).steps;
        const auto place = std::ranges::lower_bound(steps, step.below, {}, &Step::below);
        if (place == steps.end() || place->below != step.below)
            steps.insert(place, step);
    } else if (kind == "arrivals") {
        addArrivals(record, source);
    } else if (kind == "stop") {
        auto& points = seriesOf(record, source).points;
        for (const Bytes bytes : json.at("bytes").get<std::vector<Bytes>>()) {
            const auto point = std::ranges::lower_bound(points, bytes, {}, &Point::bytes);
            if (point != points.end() && point->bytes == bytes)
                point->notes["stop"] = json.at("reason");
        }
    }
    return LineKind::Data;
}

void RecordReader::startLaunch(const Record& record, Source& source)
{
    const CheckedJson& json = record.json;
    source = {};
    if (const int version = json.at("version"); version > formatVersion)
        throw UnreadableResult("{}: this is format version {}, and mpilens {} reads up to version {}. Open it with a "
                               "newer mpilens.",
                               m_run.source, version, MPILENS_VERSION, formatVersion);
    const CheckedJson& context = member(json, "run");
    Launch launch{.benchmark = json.at("benchmark"),
                  .options = settingsFrom(member(json, "options")),
                  .launcher = settingsFrom(member(context, "launcher")),
                  .command = json.value("command", ""),
                  .environment = environmentFrom(member(json, "environment")),
                  .pairing = {member(json, "pairing").value("group", ""),
                              member(json, "pairing").value("took_turns", false),
                              member(json, "pairing").value("sequential", false)}};
    launch.label = context.value("label", "");
    for (const char* option : {"mca", "env"})
        if (const std::string setting = context.value(option, ""); !setting.empty())
            launch.swept[option] = setting;
    m_run.command = context.value("command", m_run.command);
    m_run.plannedLaunches = context.value("launches", m_run.plannedLaunches);
    m_hasLabels |= !launch.label.empty();
    source.launch = static_cast<int>(m_run.launches.size());
    m_run.launches.push_back(std::move(launch));
    m_progress = {};
}

/// For results whose start record was lost.
void RecordReader::startUnknownLaunch(const std::string& benchmark, Source& source)
{
    source = {.launch = static_cast<int>(m_run.launches.size())};
    m_run.launches.push_back({.benchmark = benchmark});
    // In a sweep it could belong to any of the curves, so it joins none.
    if (m_hasLabels)
        m_run.launches.back().label = fmt::format("launch {}", m_run.launches.size());
    if (m_run.warnings.size() < maxDamageWarnings)
        m_run.warnings.push_back(
            fmt::format("line {}: this launch has no whole start record. Its results are kept, but "
                        "its options and environment are not known",
                        m_line));
}

bool RecordReader::isOpen(const Source& source) const
{
    return source.launch >= 0 && m_run.launches[source.launch].ending == Ending::Unknown;
}

void RecordReader::endLaunch(const Record& record, Source& source)
{
    const std::string message = record.json.value("message", "");
    const Ending ending = record.json.at("status");
    if (m_run.launches.empty()) {
        m_refusal = message;
        return;
    }
    // A second end record belongs to a launch that never started.
    if (!isOpen(source)) {
        source = {.launch = static_cast<int>(m_run.launches.size())};
        m_run.launches.emplace_back();
    }
    m_run.launches[source.launch].ending = ending;
    m_run.launches[source.launch].message = message;
}

void RecordReader::declareSeries(const Record& record, Source& source)
{
    const CheckedJson& json = record.json;
    const int id = json.at("id");
    source.dataSet.reset();
    Series series{.name = json.at("name"),
                  .benchmark = json.at("benchmark"),
                  .ranks = json.at("ranks"),
                  .settings = member(json, "settings"),
                  .traits = {spanNamed(json.value("span", "")), TimeStatistic::Samples,
                             rankClockNamed(json.value("clock", "")), sizeKindIf(json.value("sized", true))},
                  .transfers = json.value("transfers", 1.0)};
    m_completeTraits(series);
    requireValid(isValid(series));
    if (!isOpen(source) || source.seriesById.contains(id))
        startUnknownLaunch(series.benchmark, source);
    const Launch& launch = m_run.launches[source.launch];
    launch.mark(series);

    // A repeated launch adds to its series. A job log can also hold launches that share a name and nothing else.
    const auto repeats = [&](std::size_t index) {
        const Series& other = m_run.series[index];
        if (other.ranks != series.ranks || other.settings != series.settings)
            return false;
        if (!m_run.command.empty())
            return true;
        const Launch& earlier = m_run.launches[m_declaringLaunches[index]];
        const auto sameHosts = earlier.environment.hosts.size() == launch.environment.hosts.size();
        return sameHosts && earlier.environment.variables == launch.environment.variables &&
               earlier.environment.mpi == launch.environment.mpi;
    };
    const std::string name = series.name;
    std::map<std::string_view, std::size_t> alike;
    for (std::size_t i = 0; i < m_run.series.size(); ++i)
        if (m_run.series[i].name.starts_with(name))
            alike.emplace(m_run.series[i].name, i);
    for (int copy = 2; alike.contains(series.name); ++copy) {
        if (const std::size_t index = alike.at(series.name); repeats(index)) {
            source.seriesById[id] = index;
            return;
        }
        series.name = fmt::format("{} ({})", name, copy);
    }
    if (m_run.series.size() == maxRecordedSeries)
        throw InputError("{}: line {}: it holds more than {} recorded curves. Split the file before a start record.",
                         m_run.source, m_line, maxRecordedSeries);
    source.seriesById[id] = m_run.series.size();
    m_run.series.push_back(std::move(series));
    m_declaringLaunches.push_back(source.launch);
}

void RecordReader::addSamples(const SampleBatch& batch, const Source& source)
{
    Series& series = m_run.series[source.seriesById.at(batch.series)];
    const auto& sizes = batch.sizes;
    // The whole record is checked as one point.
    Point all{.columns = batch.columns};
    all.samples.reserve(batch.seconds.size());
    for (const double time : batch.seconds)
        all.samples.push_back({time, source.launch, batch.round});
    requireValid(batch.seconds.size() == sizes.size() && std::ranges::none_of(sizes, [](Bytes n) { return n < 0; }) &&
                 validate(all));
    for (const auto& column : all.columns)
        requireValid(column.second.size() == sizes.size());
    // A series without sizes is one point.
    if (!series.hasSizes())
        for (const Bytes bytes : sizes)
            requireValid(bytes == (series.points.empty() ? sizes.front() : series.points.front().bytes));
    for (const auto& column : all.columns)
        series.declareColumn(column.first);
    m_hasResults = true;

    for (std::size_t i = 0; i < sizes.size(); ++i) {
        Point& point = series.at(sizes[i]);
        if (point.samples.empty())
            requireFewPoints(++m_points, m_run.source);
        if (series.points.size() > maxRecordedSizes)
            throw InputError(
                "{}: line {}: a recorded curve has more than {} sizes. Split the file before a start record.",
                m_run.source, m_line, maxRecordedSizes);
        point.samples.push_back(all.samples[i]);
        for (const auto& [name, values] : all.columns)
            point.columns[name].push_back(values[i]);
    }
}

void RecordReader::addArrivals(const Record& record, const Source& source)
{
    const CheckedJson& json = record.json;
    Arrivals arrivals{json.at("arrival_s"), json.at("exit_s"), json.at("root"), json.at("calls"),
                      json.at("late_calls")};
    Series& series = seriesOf(record, source);
    requireValid(isValid(arrivals, series.ranks));
    const Bytes bytes = json.at("bytes");
    const auto point = std::ranges::lower_bound(series.points, bytes, {}, &Point::bytes);
    if (point == series.points.end() || point->bytes != bytes)
        return;
    if (point->arrivals) {
        arrivals.calls += point->arrivals->calls;
        arrivals.lateCalls += point->arrivals->lateCalls;
    }
    point->notes["late"] = fmt::format("{} of {}", arrivals.lateCalls, arrivals.calls);
    point->arrivals = std::make_shared<const Arrivals>(std::move(arrivals));
}

bool RecordReader::applyToDataSet(const CheckedJson& json, const std::string& kind, Source& source)
{
    bool taken = false;
    forEachKind([&]<typename Kind>(const Kind& /*empty*/) {
        if (kind == Kind::dataRecord) {
            Kind* const open = source.dataSet ? std::get_if<Kind>(&m_run.dataSets[*source.dataSet]) : nullptr;
            // Samples may also be a curve's.
            requireValid(open != nullptr || kind == "samples");
            if (open != nullptr) {
                open->append(json, source.launch);
                m_hasResults = true;
                taken = true;
            }
            return;
        }
        // The data after a damaged declaration must not go to the data set before it.
        const auto previous = std::exchange(source.dataSet, std::nullopt);
        auto declared = Kind::declaredBy(json);
        source.dataSet = previous;
        if (declared) {
            declareDataSet(std::move(*declared), json, source);
            taken = true;
        }
    });
    return taken;
}

template <typename Kind>
void RecordReader::declareDataSet(Kind data, const CheckedJson& json, Source& source)
{
    if (!isOpen(source))
        startUnknownLaunch(json.value("benchmark", data.name), source);
    if (const std::string& label = m_run.launches[source.launch].label; !label.empty())
        data.name += ", " + label;
    // A repeat follows the launch that it repeats, and has the same options.
    const auto& launches = m_run.launches;
    const Kind* last = m_run.dataSets.empty() ? nullptr : std::get_if<Kind>(&m_run.dataSets.back());
    if (last != nullptr && last->name.starts_with(data.name) && last->isContinuedBy(data) && source.launch > 0 &&
        launches[source.launch - 1].options == launches[source.launch].options) {
        source.dataSet = m_run.dataSets.size() - 1;
        return;
    }
    std::set<std::string_view> taken;
    for (const DataSet& earlier : m_run.dataSets)
        taken.insert(nameOf(earlier));
    const std::string name = data.name;
    for (int copy = 2; taken.contains(data.name); ++copy)
        data.name = fmt::format("{} ({})", name, copy);
    source.dataSet = m_run.dataSets.size();
    m_run.dataSets.emplace_back(std::move(data));
}

Series& RecordReader::seriesOf(const Record& record, const Source& source)
{
    return m_run.series[source.seriesById.at(record.json.at("series"))];
}

std::string_view recordKind(std::string_view line)
{
    const auto start = line.find(recordPrefix);
    if (start == std::string_view::npos)
        return {};
    line.remove_prefix(std::min(start + recordPrefix.size() + 1, line.size()));
    return line.substr(0, line.find('"'));
}

bool holdsRecords(std::string_view text)
{
    return text.find(recordPrefix) != std::string_view::npos;
}

Run readRecords(std::string_view text, const std::string& source, CompleteTraits completeTraits)
{
    RecordReader reader(source, completeTraits);
    while (!text.empty()) {
        const auto end = std::min(text.find('\n'), text.size());
        reader.read(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    if (!reader.refusal().empty() && reader.run().launches.empty())
        throw InputError("{}: the run never started: {}", source, reader.refusal());
    if (reader.run().launches.empty())
        throw InputError("{}: too short: it ends before its first record does, so nothing was measured.", source);
    return reader.take();
}

} // namespace mpilens
