#include "core/schedule/read/reader.h"

#include "core/base/cancellation.h"
#include "core/base/checkedjson.h"
#include "core/base/error.h"
#include "core/formats/filekind.h"
#include "core/formats/open.h"
#include "core/schedule/read/fields.h"

#include <algorithm>
#include <regex>
#include <unordered_map>

#include <fmt/ranges.h>

namespace mpilens::schedule
{
namespace
{

class Reading
{
public:
    explicit Reading(const std::string& source) : m_schedule{.source = source} {}

    Schedule read(Element root)
    {
        std::vector<ParsedJob> parsedJobs;
        const Path path;
        if (const auto top = fieldsOf(root, path)) {
            readHeading(*top, Object(root));
            parsedJobs = readJobs(*top, Optional, {}, 0);
        }
        m_errors.throwIfAny(m_schedule.source);
        for (const auto& [kernel, name] : m_namedReads) {
            Bytes& smallest = m_schedule.kernels[kernel].smallestFile;
            if (const auto written = m_writtenBytes.find(name); written != m_writtenBytes.end() && written->second > 0)
                smallest = smallest > 0 ? std::min(smallest, written->second) : written->second;
        }
        expand(parsedJobs, m_schedule);
        m_schedule.warnings = m_warnings.lines();
        return std::move(m_schedule);
    }

private:
    std::optional<Fields> fieldsOf(Element element, const Path& path)
    {
        if (element.is_object())
            return Fields(Object(element), path, m_errors);
        m_errors.add(path, "must be an object");
        return std::nullopt;
    }

    template <typename Visit>
    static void forEach(const std::optional<Array>& array, const Path& path, Visit visit)
    {
        if (!array)
            return;
        std::size_t index = 0;
        for (const Element item : *array) {
            throwIfCancelled();
            visit(item, path[index++]);
        }
    }

    void readHeading(const Fields& top, Object members)
    {
        if (const auto tag = top.get<std::string_view>("tag", Required, "\"KRONOS-KSCHEDULE-MAGIC\"");
            tag && tag != "KRONOS-KSCHEDULE-MAGIC" && tag != "KRONOS-KSF-MAGIC")
            top.addError("tag", "must be \"KRONOS-KSCHEDULE-MAGIC\"");
        const auto version = top.get<std::int64_t>("version", Required, "1, 2 or 3").value_or(3);
        if (version < 1 || version > 3)
            top.addError("version", fmt::format("is {}, and mpilens reads versions 1 to 3", version));
        m_schedule.version = static_cast<int>(std::clamp<std::int64_t>(version, 1, 3));
        static const std::regex moment(R"(\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]\d\d:\d\d))");
        if (const auto created = top.get<std::string_view>("created", Required, "a date and time");
            created && (created->size() > 64 || !std::regex_match(created->begin(), created->end(), moment)))
            top.addError("created", "must be a date and time such as 2024-01-31T12:00:00Z");
        top.get<std::int64_t>("uid", Optional, "an integer");

        for (const auto& [key, value] : members) {
            const Path path = top.path() / key;
            if (key == "prologue" || key == "epilogue")
                readScripts(value, path);
            else if (key == "scaling_factors" || key == "tuning_factors" || key == "unscaled_metrics_sums")
                checkNumbers(value, path);
            else if (key != "tag" && key != "version" && key != "created" && key != "uid" && key != "jobs")
                m_errors.add(path, "is not a key of a schedule");
        }
    }

    void readScripts(Element element, const Path& path)
    {
        const auto scripts = fieldsOf(element, path);
        if (!scripts)
            return;
        for (const auto& member : Object(element))
            if (member.key != "tasks")
                scripts->addError(member.key, "is not allowed here; only 'tasks' is");
        forEach(scripts->array("tasks", Required), path / "tasks", [&](Element item, const Path& at) {
            if (const auto task = fieldsOf(item, at))
                task->text("script", Required);
            ++m_schedule.scripts;
        });
    }

    void checkNumbers(Element element, const Path& path)
    {
        if (const auto values = fieldsOf(element, path))
            for (const auto& member : Object(element))
                if (!member.value.is_number())
                    values->addError(member.key, "must be a number");
    }

    std::vector<ParsedJob> readJobs(const Fields& owner, Need need, const Body& parent, int depth)
    {
        std::vector<ParsedJob> parsedJobs;
        forEach(owner.array("jobs", need), owner.path() / "jobs", [&](Element item, const Path& at) {
            if (const auto job = fieldsOf(item, at))
                parsedJobs.push_back(readJob(*job, parent, depth));
        });
        return parsedJobs;
    }

    ParsedJob readJob(const Fields& job, const Body& parent, int depth)
    {
        const Path metadataPath = job.path() / "metadata";
        const auto metadataObject = job.object("metadata", depth == 0 ? Required : Optional);
        const auto metadata =
            metadataObject ? std::optional(Fields(*metadataObject, metadataPath, m_errors)) : std::nullopt;
        // Early schedules kept some keys inside the metadata.
        const auto holder = [&](std::string_view key) -> const Fields& {
            return metadata && !job.has(key) && metadata->has(key) ? *metadata : job;
        };
        const auto nameOr = [&](std::string_view key, const std::string& inherited) {
            return metadata && metadata->has(key) ? std::string(metadata->text(key, Optional)) : inherited;
        };
        Body body{.name = nameOr("job_name", parent.name),
                  .workload = nameOr("workload_name", parent.workload),
                  .timed = job.flag("timed", Optional) || parent.timed,
                  .startDelay = std::max(holder("start_delay").number("start_delay", Optional), parent.startDelay)};
        ParsedJob parsed{.repeat = holder("repeat").whole("repeat", Optional, 0, maxJobs)};
        readDepends(job, parsed);

        const bool configured = job.has("config_params") || job.has("params");
        const bool synthetic = job.has("frames") && holder("num_procs").has("num_procs");
        if (synthetic && configured && job.has("job_class")) {
            m_errors.add(job.path(), "is both synthetic (frames, num_procs) and external (job_class, config_params)");
        } else if (synthetic || (job.has("frames") && !configured)) {
            body.ranks = static_cast<int>(holder("num_procs").whole("num_procs", Required, 1, maxRanks));
        } else if (job.has("job_class") || configured) {
            body.external = true;
            job.object(job.has("params") ? "params" : "config_params", depth == 0 ? Required : Optional);
            if (job.text("job_class", Required) == "composite") {
                if (depth < maxCompositeDepth)
                    parsed.children = readJobs(job, Required, body, depth + 1);
                else
                    job.addError("jobs", fmt::format("composites nest deeper than the limit of {}", maxCompositeDepth));
            }
        } else {
            m_errors.add(job.path(), "needs either frames and num_procs, or job_class and config_params");
        }
        body.begin = m_schedule.kernels.size();
        if (!body.external && job.has("frames"))
            readFrames(job, body);
        body.end = m_schedule.kernels.size();
        // A composite with nothing to run keeps its id, as a job without work.
        if (std::ranges::none_of(parsed.children, &ParsedJob::repeat)) {
            parsed.body = m_schedule.bodies.size();
            m_schedule.bodies.push_back(std::move(body));
        }
        return parsed;
    }

    static std::optional<std::string> idOf(Element element)
    {
        if (element.is_string())
            return std::string(std::string_view(element));
        return element.is_uint64() ? std::optional(std::to_string(std::uint64_t(element))) : std::nullopt;
    }

    void readDepends(const Fields& job, ParsedJob& parsed)
    {
        bool ids = false;
        bool events = false;
        forEach(job.array("depends", Optional), job.path() / "depends", [&](Element item, const Path& at) {
            if (item.is_object()) {
                events = true;
                readEvent(Fields(Object(item), at, m_errors), parsed);
            } else if (const auto id = idOf(item)) {
                ids = true;
                parsed.depends.push_back({*id, at.index});
            } else {
                m_errors.add(at, "must be a job's id (an integer from 0, or a string) or an event");
            }
        });
        if (ids && events)
            m_warnings.add(job.path() / "depends", "mixes ids and events");
    }

    void readEvent(const Fields& event, ParsedJob& parsed)
    {
        const auto type = event.get<std::string_view>("type", Required, "a string");
        if (type == "NotifyMetadata" || type == "MetadataChange") {
            parsed.unpredictable = true;
        } else if (type == "Time" || type == "Complete") {
            const auto object = event.object("info", Required);
            if (!object)
                return;
            const Path path = event.path() / "info";
            const Fields info(*object, path, m_errors);
            if (type == "Time") {
                const double seconds = info.number("timestamp", Required);
                parsed.earliest = std::max(parsed.earliest, seconds);
                if (seconds != std::floor(seconds))
                    m_warnings.add(path / "timestamp", "Kronos triggers only on whole seconds");
            } else if (const auto job = info.get<Element>("job", Required, "a job's id")) {
                if (const auto id = idOf(*job))
                    parsed.depends.push_back({*id, event.path().index});
                else
                    info.addError("job", "must be a job's id: an integer from 0, or a string");
            }
        } else if (type) {
            event.addError("type", "must be Complete, Time, NotifyMetadata or MetadataChange");
        }
    }

    void readFrames(const Fields& job, Body& body)
    {
        const auto frames = job.array("frames", Required);
        if (frames && frames->size() == 0)
            m_warnings.add(job.path() / "frames", "there are no frames");
        forEach(frames, job.path() / "frames", [&](Element frame, const Path& framePath) {
            if (!frame.is_array()) {
                m_errors.add(framePath, "must be an array of kernels");
                return;
            }
            if (Array(frame).size() == 0)
                m_warnings.add(framePath, "the frame is empty");
            forEach(Array(frame), framePath, [&](Element item, const Path& at) {
                if (const auto kernel = fieldsOf(item, at))
                    m_schedule.kernels.push_back(readKernel(*kernel, body.ranks));
            });
            body.frameEnds.push_back(m_schedule.kernels.size());
        });
    }

    void warnIf(bool condition, const Fields& kernel, std::string_view key, std::string_view what)
    {
        if (condition)
            m_warnings.add(kernel.path() / key, what);
    }

    Count callsOf(const Fields& kernel, std::string_view key)
    {
        const Count calls = kernel.integer(key, Required);
        warnIf(calls < 1, kernel, key, "is below 1");
        return calls;
    }

    /// Nothing if the kernel names no files.
    std::optional<std::vector<std::string_view>> filesOf(const Fields& kernel)
    {
        const auto files = kernel.array("files", Optional);
        std::vector<std::string_view> names;
        forEach(files, kernel.path() / "files", [&](Element name, const Path& at) {
            if (name.is_string())
                names.emplace_back(name);
            else
                m_errors.add(at, "must be a string");
        });
        return files ? std::optional(names) : std::nullopt;
    }

    Kernel readKernel(const Fields& fields, int ranks)
    {
        const auto name = fields.get<std::string_view>("name", Required, "a string");
        const auto* const known = std::ranges::find(kernelNames, name.value_or(""));
        if (known == kernelNames.end()) {
            if (name)
                fields.addError("name", fmt::format("'{:.40}' is not a kernel. Choose from {}", *name,
                                                    fmt::join(kernelNames, ", ")));
            return {};
        }
        Kernel kernel{static_cast<KernelType>(known - kernelNames.begin())};
        switch (kernel.type) {
        case KernelType::Cpu:
            kernel.amount = fields.number("flops", Required, maxFlops);
            break;
        case KernelType::Mpi:
            kernel.amount = fields.number("kb_collective", Required);
            kernel.count = fields.integer("n_collective", Required);
            kernel.pairwiseKib = fields.number("kb_pairwise", Required);
            kernel.pairwiseCount = fields.integer("n_pairwise", Required);
            warnIf(kernel.amount > 0 && kernel.count == 0, fields, "n_collective", "is 0, though there is data");
            warnIf(kernel.pairwiseKib > 0 && kernel.pairwiseCount == 0, fields, "n_pairwise",
                   "is 0, though there is data");
            warnIf(kernel.pairwiseCount > 0 && ranks == 1, fields, "n_pairwise", "a job of one rank has no pairs");
            break;
        case KernelType::Read:
            readFileRead(fields, kernel);
            break;
        case KernelType::Write:
            readFileWrite(fields, kernel, ranks);
            break;
        case KernelType::Metadata:
            kernel.count = callsOf(fields, "n_mkdir");
            break;
        default:
            kernel.amount =
                fields.number(fields.has("mem_proc_kb") && !fields.has("kb_mem") ? "mem_proc_kb" : "kb_mem", Required);
        }
        return kernel;
    }

    void readFileRead(const Fields& fields, Kernel& kernel)
    {
        kernel.amount = fields.number("kb_read", Required);
        kernel.count = callsOf(fields, "n_read");
        kernel.mapped = fields.flag("mmap", Required);
        kernel.invalidates = fields.flag("invalidate", Optional);
        warnIf(kernel.invalidates && !kernel.mapped, fields, "invalidate", "needs mmap");
        if (const auto files = filesOf(fields)) {
            warnIf(files->empty(), fields, "files", "is empty");
            for (const auto name : *files)
                m_namedReads.emplace_back(m_schedule.kernels.size(), name);
        }
    }

    void readFileWrite(const Fields& fields, Kernel& kernel, int ranks)
    {
        kernel.amount = fields.number("kb_write", Required);
        kernel.count = callsOf(fields, "n_write");
        kernel.files = m_schedule.version < 3 && !fields.has("n_files") ? kernel.count : callsOf(fields, "n_files");
        fields.flag("continue_files", Optional);
        const auto mapped = fields.get<Element>("mmap", Optional, "anything");
        warnIf(mapped && mapped->is_bool() && bool(*mapped), fields, "mmap", "writes cannot be mapped");
        if (const auto files = filesOf(fields)) {
            warnIf(std::ssize(*files) != kernel.files || std::ssize(*files) < ranks, fields, "files",
                   "must name n_files files, and at least one for each rank");
            for (const auto name : *files)
                m_writtenBytes[name] = static_cast<Bytes>(kernel.amount) * kibibyte / std::ssize(*files);
        }
    }

    Schedule m_schedule;
    ErrorList m_errors;
    ErrorList m_warnings;
    // File names serve only to match reads with writes, and are not kept.
    std::vector<std::pair<std::size_t, std::string_view>> m_namedReads;
    std::unordered_map<std::string_view, Bytes> m_writtenBytes;
};

/// "line 3, column 7: …" for text that is not JSON, which simdjson cannot say. It is empty for valid JSON.
std::string syntaxError(std::string_view text)
{
    using Event = CheckedJson::parse_event_t;
    try {
        // No value is kept, since only the position of the error is needed.
        std::ignore = CheckedJson::parse(
            text, [](int, Event event, CheckedJson&) { return event != Event::key && event != Event::value; });
        return {};
    } catch (const CheckedJson::exception& error) {
        return jsonErrorText(error);
    }
}

} // namespace

Schedule readSchedule(std::string_view text, const std::string& source)
{
    if (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    simdjson::dom::parser parser;
    Element root;
    auto error = parser.allocate(text.size(), maxJsonDepth);
    if (error == simdjson::SUCCESS)
        error = parser.parse(text.data(), text.size()).get(root);
    if (error == simdjson::DEPTH_ERROR)
        throw InputError("{}: its JSON nests deeper than the limit of {} levels. Flatten it.", source, maxJsonDepth);
    if (error != simdjson::SUCCESS) {
        const std::string position = syntaxError(text);
        throw InputError("{}: not a schedule, which is JSON in UTF-8: {}", source,
                         position.empty() ? simdjson::error_message(error) : position);
    }
    if (std::string_view tag;
        root["tag"].get(tag) == simdjson::SUCCESS && fileKindOf(fmt::format(R"({{"{}")", tag)) > FileKind::Schedule)
        throw InputError("{}: this goes with a schedule, and is not one. Name the schedule first, and this file with "
                         "--measured or --profile.",
                         source);
    return Reading(source).read(root);
}

Schedule openSchedule(const std::string& path)
{
    return readSchedule(loadText(path), path);
}

} // namespace mpilens::schedule
