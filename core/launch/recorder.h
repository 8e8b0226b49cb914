// Turns the output of a run's launches into its file and its Run, line by line as it arrives.
// Launches that take turns are told apart by their member number; a launch alone is member 0.
#pragma once

#include "core/launch/hosts/sitempi.h"
#include "core/launch/runfile.h"
#include "core/result/records.h"

namespace mpilens
{

class Recorder
{
public:
    /// An empty path gives a new file in runsFolder(). Throws InputError if the file cannot be written.
    Recorder(const std::string& path, const std::string& benchmark);

    void beginLaunch(LaunchContext context, SiteMpi mpi = {});
    /// Throws RunError if the file cannot take it.
    void add(int member, std::string_view line);
    /// The same for records that mpilens makes itself.
    void addRecord(int member, const std::string& lines);
    /// For a launch of --program that has ended: records what it printed, even if some ranks never reported.
    void releaseSiteOutput(int member);
    /// Whether the current launch of --program has printed results.
    bool siteProgramMeasured(int member);
    /// Records how a launch ended, unless the engine did.
    void endLaunch(int member, Ending ending, const std::string& message);

    /// Whether anything was measured yet.
    bool hasResults() const { return m_hasResults; }
    /// A file that holds an earlier run keeps it until this is called. Throws RunError as add() does.
    void replaceEarlierRun();
    /// If results never replaced the earlier run, they are saved in a new file in runsFolder(). Throws InputError or
    /// RunError if that cannot be written.
    void close();
    /// Keeps the file even if it is still empty, for a batch job that keeps running.
    void keepFile() { m_file.keep(); }
    /// Flushes the file, and says whether the whole run is safely in it.
    bool isOnDisk() const { return m_mayWrite && !m_damaged && !m_savedAs.empty() && m_file.sync(); }
    /// The path of the saved run, or an empty string if it was not written.
    const std::string& savedAs() const { return m_savedAs; }

    const Run& run() const { return m_siteRun ? *m_siteRun : m_reader.run(); }
    const Progress& progress() const { return m_reader.progress(); }
    /// This and the next four functions describe the member's current launch.
    int startsSeen(int member) const { return m_members.at(member).starts; }
    int endsSeen(int member) const { return m_members.at(member).ends; }
    /// The index into Run::launches, or -1 until the start record is complete.
    int launchIndex(int member) const { return startsSeen(member) > 0 ? m_reader.launchOf(member) : -1; }
    std::optional<std::pair<Ending, std::string>> engineEnding(int member) const;
    std::span<const std::string> launchLog(int member) const { return m_members.at(member).log; }

private:
    struct Member {
        LaunchContext context;
        int starts = 0;
        int ends = 0;
        std::vector<std::string> log;
    };

    void addSiteOutput(int member, std::string_view line);
    void write(const std::string& lines);
    void writeHeld(RunFile& file);

    RunFile m_file;
    RecordReader m_reader;
    std::string m_benchmark;
    std::map<int, Member> m_members;
    std::string m_early; ///< Log records from before the first start record.
    std::string m_held;  ///< Later records that are not yet in the file.
    bool m_started = false;
    bool m_damaged = false; ///< A line was damaged on its way here.
    bool m_mayWrite;
    bool m_hasResults = false;
    std::string m_savedAs;

    // With --program, the file is that program's output, between a start and an end record.
    bool m_runsProgram = false;
    SiteMpi m_siteMpi;
    std::vector<std::string> m_rankLines;
    std::vector<std::string> m_beforeStart; ///< Its output until every rank has printed its line.
    std::string m_siteText;
    std::size_t m_siteBytesRead = 0;
    std::optional<Run> m_siteRun;
};

} // namespace mpilens
