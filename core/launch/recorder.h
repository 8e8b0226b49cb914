// Turns the output of a run's launches into its file and its Run, line by line as it arrives.
#pragma once

#include "core/launch/runfile.h"
#include "core/result/records.h"

namespace mpilens
{

class Recorder
{
public:
    /// An empty path gives a new file in runsFolder(). Throws InputError if the file cannot be written.
    /// An existing file keeps its contents until the first record arrives.
    Recorder(const std::string& path, const std::string& benchmark);

    void beginLaunch(LaunchContext context);
    /// Throws RunError if the file cannot take it.
    void add(std::string_view line);
    /// Records how a launch ended, unless the engine did.
    void endLaunch(Ending ending, const std::string& message);

    RunFile& file() { return m_file; }

    const Run& run() const { return m_siteRun ? *m_siteRun : m_reader.run(); }
    const Progress& progress() const { return m_reader.progress(); }
    /// Of the current launch.
    int startsSeen() const { return m_starts; }
    std::optional<std::pair<Ending, std::string>> engineEnding() const;
    std::span<const std::string> launchLog() const { return std::span(m_reader.run().log).subspan(m_logStart); }

private:
    void addSiteOutput(std::string_view line);
    void write(const std::string& lines);

    RunFile m_file;
    bool m_written = false;
    RecordReader m_reader;
    LaunchContext m_context;
    std::string m_early; ///< Records of what the launcher said before the first start record.
    int m_starts = 0;
    bool m_ended = false;
    std::size_t m_logStart = 0;

    // With --program, the file is that program's output, between a start and an end record.
    std::string m_benchmark;
    std::string m_siteText;
    std::optional<Run> m_siteRun;
};

} // namespace mpilens
