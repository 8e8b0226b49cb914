#include "core/launch/recorder.h"

#include "core/formats/open.h"
#include "core/launch/history.h"
#include "core/result/text.h"

namespace mpilens
{

Recorder::Recorder(const std::string& path, const std::string& benchmark)
    : m_file(path, runsFolder(), benchmark), m_reader(m_file.path()), m_benchmark(benchmark)
{
}

void Recorder::beginLaunch(LaunchContext context)
{
    m_context = std::move(context);
    m_starts = 0;
    m_ended = false;
    m_logStart = m_reader.run().log.size();
}

void Recorder::add(std::string_view line)
{
    const std::string text = record::withContext(line, m_context);
    switch (m_reader.read(trimmed(text))) {
    case LineKind::Chatter:
        if (m_context.launcher.has("program"))
            addSiteOutput(line);
        else if (!trimmed(line).empty())
            write(record::log(line));
        break;
    case LineKind::Start:
        ++m_starts;
        if (!std::exchange(m_written, true))
            rememberRun(m_file.path());
        write(text + std::exchange(m_early, {}));
        break;
    case LineKind::End:
        m_ended = true;
        write(text);
        break;
    case LineKind::Data:
    case LineKind::Damaged:
        write(text);
        break;
    case LineKind::Progress:
        break;
    }
}

void Recorder::addSiteOutput(std::string_view line)
{
    // Both OSU and IMB begin with a comment. Until then it is the launcher that speaks.
    if (m_starts == 0 && line.starts_with('#'))
        add(trimmed(record::start({.benchmark = m_benchmark})));
    write(std::string(line) + '\n');
}

void Recorder::endLaunch(Ending ending, const std::string& message)
{
    if (!m_ended)
        add(trimmed(record::end(ending, message)));
}

std::optional<std::pair<Ending, std::string>> Recorder::engineEnding() const
{
    if (!m_ended)
        return std::nullopt;
    if (run().launches.empty())
        return std::pair(Ending::Failed, m_reader.refusal());
    return std::pair(run().launches.back().ending, run().launches.back().message);
}

void Recorder::write(const std::string& lines)
{
    if (!m_written) {
        m_early += lines;
        return;
    }
    m_file.append(lines);
    if (m_context.launcher.has("program"))
        m_siteRun = readRun(m_siteText += lines, m_reader.run().source);
}

} // namespace mpilens
