#include "ui/schedule/programrunner.h"

#include "core/base/error.h"
#include "core/launch/recording/programlaunch.h"
#include "core/plan/plan.h"
#include "ui/schedule/optiondialog.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace mpilens::schedule
{
namespace
{

std::vector<Option> programFormOptions()
{
    std::vector<Option> options = {
        {.name = "command",
         .help = "The program and its arguments, without mpirun. It is split into words as by a shell, but nothing is "
                 "expanded.",
         .placeholder = "./program input"},
        {.name = "output",
         .help = "The recording's file. Default: program.mpirec, with a number if that exists.",
         .placeholder = "a new file"}};
    std::ranges::copy(recordOptions(), std::back_inserter(options));
    std::ranges::find(options, "ranks", &Option::name)->placeholder = "2, or the slots of the nodes";
    return options;
}

std::string recordingPathIn(const Settings& typed)
{
    if (typed.has("output"))
        return std::filesystem::absolute(typed.text("output"));
    std::string name = "program.mpirec";
    std::error_code ignored;
    for (int number = 2; std::filesystem::exists(name, ignored); ++number)
        name = fmt::format("program-{}.mpirec", number);
    return std::filesystem::absolute(name);
}

} // namespace

void ProgramRunner::offer(QWidget* parent)
{
    new OptionDialog(parent, "Record", programFormOptions(), m_typed, [this](const Settings& typed) {
        if (!typed.has("command"))
            throw InputError("enter the program and its arguments as the command, without mpirun.");
        const std::string path = recordingPathIn(typed);
        for (const std::string& output : {path, path + ".log"})
            checkRecordRequest(restrictedTo(recordOptions(), typed), shellWords(typed.text("command")), output);
        return OptionDialog::Offer{fmt::format("Runs the program {}, without input, and {} {}. Its output goes to a "
                                               "file of the same name with .log added.",
                                               typed.has("host") || typed.has("ssh")
                                                   ? "in the host's working directory"
                                                   : "in " + std::filesystem::current_path().string(),
                                               std::filesystem::exists(path) ? "replaces" : "saves", path),
                                   [this, typed] { start(typed); }};
    });
}

void ProgramRunner::stop()
{
    if (running())
        *m_stopWanted = true;
}

void ProgramRunner::showActivity(const std::string& activity)
{
    m_activity = activity;
    emit changed();
}

void ProgramRunner::start(const Settings& typed)
{
    m_stopWanted = std::make_shared<std::atomic<bool>>(false);
    showActivity("running the program");
    const std::string path = recordingPathIn(typed);
    const auto record = [this, typed, path, stopWanted = m_stopWanted] {
        std::ofstream log(path + ".log");
        const auto say = [this](const std::string& text) {
            QMetaObject::invokeMethod(this, [this, text] { showActivity(text); }, Qt::QueuedConnection);
        };
        const auto write = [&](std::string_view bytes, bool /*isStandardError*/) {
            log << bytes << std::flush;
            const std::string_view text = trimmed(bytes);
            say("recording: " + printable(text.substr(text.rfind('\n') + 1, 200)));
        };
        const auto announce = [&](const std::string& text) {
            log << "mpilens: " << text << '\n' << std::flush;
            say(text);
        };
        return recordProgram(restrictedTo(recordOptions(), typed), shellWords(typed.text("command")), path,
                             {-1, write, announce, [&] { return stopWanted->load(); }});
    };
    const auto end = [this](const std::string& problem) {
        m_stopWanted.reset();
        emit changed();
        if (!problem.empty())
            emit failed(problem);
    };
    const auto done = [this, end, path](const RecordOutcome& outcome) {
        end(outcome.problem.empty() ? "" : fmt::format("{} The program's output is in {}.log.", outcome.problem, path));
        if (outcome.problem.empty())
            emit saved(path);
    };
    inBackground(this, record, done, end);
}

} // namespace mpilens::schedule
