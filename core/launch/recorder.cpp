#include "core/launch/recorder.h"

#include "core/base/text.h"
#include "core/formats/open.h"
#include "core/launch/history.h"
#include "core/launch/siteprogram.h"
#include "core/plan/catalogue.h"

namespace mpilens
{

Recorder::Recorder(const std::string& path, const std::string& benchmark)
    : m_file(path, runsFolder(), benchmark), m_reader(m_file.path(), applyCatalogue), m_benchmark(benchmark),
      m_mayWrite(!m_file.holdsEarlierRun())
{
}

void Recorder::beginLaunch(LaunchContext context, SiteMpi mpi)
{
    m_siteMpi = std::move(mpi);
    m_rankLines.clear();
    m_beforeStart.clear();
    m_runsProgram = context.launcher.has("program");
    const int member = context.member;
    m_members[member] = {std::move(context)};
}

void Recorder::add(int member, std::string_view line)
{
    Member& current = m_members[member];
    if (m_runsProgram && isRankLine(line)) {
        m_rankLines.emplace_back(line);
        if (std::ssize(m_rankLines) == current.context.launcher.integer("ranks"))
            releaseSiteOutput(member);
        return;
    }
    const auto kind = recordKind(line);
    bool declares = kind == "series";
    forEachKind([&](const auto& data) { declares |= kind == data.declarationRecord; });
    // The start record was damaged in transit. A new one keeps what mpilens itself knows of the launch.
    if (current.starts == 0 && declares)
        addRecord(member, record::start({.benchmark = m_benchmark}));
    if (kind.empty() && !trimmed(line).empty())
        current.log.emplace_back(line);

    const std::string text = record::withContext(line, current.context);
    const auto lines = split(trimmed(text), '\n');
    const LineKind read = m_reader.read(lines.front());
    for (const std::string& part : std::span(lines).subspan(1))
        m_reader.read(part);
    m_damaged |= read == LineKind::Damaged || line.find('\0') != std::string_view::npos;
    switch (read) {
    case LineKind::Chatter:
        if (m_runsProgram)
            addSiteOutput(member, line);
        else if (!trimmed(line).empty())
            write(record::ofMember(record::log(line), member));
        break;
    case LineKind::Start:
        ++current.starts;
        m_started = true;
        write(text + std::exchange(m_early, {}));
        break;
    case LineKind::End:
        ++current.ends;
        write(text);
        break;
    case LineKind::Data:
        m_hasResults |= m_reader.hasResults();
        write(text);
        break;
    case LineKind::Damaged:
        write(text);
        break;
    case LineKind::Progress:
        break;
    }
}

void Recorder::addRecord(int member, const std::string& lines)
{
    for (const std::string& line : split(trimmed(record::ofMember(lines, member)), '\n'))
        add(member, line);
}

void Recorder::addSiteOutput(int member, std::string_view line)
{
    if (startsSeen(member) == 0)
        m_beforeStart.emplace_back(line);
    else
        write(std::string(line) + '\n');
}

void Recorder::releaseSiteOutput(int member)
{
    if (!m_runsProgram || startsSeen(member) > 0)
        return;
    // A batch job of an earlier release prints no rank lines. Both OSU and IMB begin with a comment.
    if (!m_rankLines.empty() || std::ranges::any_of(m_beforeStart, [](auto& line) { return line.starts_with('#'); })) {
        // Lines that are missing would give a wrong rank count.
        const bool complete = std::ssize(m_rankLines) == m_members[member].context.launcher.integer("ranks");
        addRecord(member, record::start({.benchmark = m_benchmark,
                                         .environment = complete ? environmentInRankLines(m_rankLines, m_siteMpi)
                                                                 : Environment()}));
    }
    for (const std::string& line : std::exchange(m_beforeStart, {}))
        write(line + '\n');
}

bool Recorder::siteProgramMeasured(int member)
{
    if (startsSeen(member) == 0)
        return false;
    m_siteBytesRead = 0;
    write("");
    return std::ranges::count(m_siteRun->series, launchIndex(member), &Series::launch) > 0;
}

void Recorder::endLaunch(int member, Ending ending, const std::string& message)
{
    if (endsSeen(member) == 0)
        addRecord(member, record::end(ending, message));
}

std::optional<std::pair<Ending, std::string>> Recorder::engineEnding(int member) const
{
    if (endsSeen(member) == 0)
        return std::nullopt;
    const int launch = m_reader.launchOf(member);
    if (launch < 0)
        return std::pair(Ending::Failed, m_reader.refusal());
    return std::pair(m_reader.run().launches[launch].ending, m_reader.run().launches[launch].message);
}

void Recorder::write(const std::string& lines)
{
    std::string& pending = m_started ? m_held : m_early;
    pending += lines;
    if (m_started && m_mayWrite)
        writeHeld(m_file);
    if (!m_started || !m_runsProgram)
        return;
    m_siteText += lines;
    // The whole text is read each time, so a long one is read only after each launch and whenever it has grown by 2%.
    if (recordKind(lines) != "end" && m_siteText.size() < m_siteBytesRead + m_siteBytesRead / 50)
        return;
    m_siteBytesRead = m_siteText.size();
    m_siteRun = readRun(m_siteText, m_reader.run().source);
    m_hasResults = !m_siteRun->series.empty();
}

void Recorder::writeHeld(RunFile& file)
{
    try {
        file.append(std::exchange(m_held, {}));
    } catch (const std::runtime_error&) {
        m_savedAs.clear();
        m_mayWrite = false;
        throw;
    }
    if (m_savedAs.empty())
        rememberRun(file.path());
    m_savedAs = file.path();
}

void Recorder::replaceEarlierRun()
{
    if (m_started && m_file.isOpen() && !std::exchange(m_mayWrite, true))
        writeHeld(m_file);
}

void Recorder::close()
{
    const bool leftOver = m_file.isOpen() && !m_mayWrite && m_hasResults;
    m_file.close();
    if (leftOver) {
        RunFile other("", runsFolder(), m_benchmark);
        writeHeld(other);
    }
}

} // namespace mpilens
