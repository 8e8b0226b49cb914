#include "tests/support/program.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace mpilens::test
{

Sandbox::Sandbox() : m_folder(std::make_unique<QTemporaryDir>(QDir::tempPath() + "/XXXXXX")) {}

Sandbox::~Sandbox() = default;

std::string Sandbox::path(const std::string& name) const
{
    return m_folder->path().toStdString() + '/' + name;
}

std::string Sandbox::write(const std::string& name, const std::string& text) const
{
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
}

std::string Sandbox::writeProgram(const std::string& name, const std::string& body) const
{
    std::string file = write(name, "#!/bin/sh\n" + body + '\n');
    std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    return file;
}

Variables Sandbox::variables() const
{
    return {
        {"XDG_DATA_HOME", path("data")}, {"XDG_CONFIG_HOME", path("config")}, {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}};
}

Outcome Sandbox::run(const Words& command, const Variables& extra, const std::string& input) const
{
    auto environment = QProcessEnvironment::systemEnvironment();
    for (const Variables& set : {variables(), extra})
        for (const auto& [name, value] : set)
            environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    QStringList words;
    for (const auto& word : command)
        words << QString::fromStdString(word);

    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(m_folder->path());
    process.start(words.first(), words.mid(1));
    process.write(input.data(), std::ssize(input));
    process.closeWriteChannel();
    // Building the engine takes minutes while other tests share the cores.
    const bool ended = process.waitForFinished(800'000) && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Outcome Sandbox::mpilens(Words words, const Variables& extra, const std::string& input) const
{
    words.insert(words.begin(), MPILENS_BIN_DIR "/mpilens");
    return run(words, extra, input);
}

std::string readFile(const std::string& path)
{
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

std::string fixture(const std::string& name)
{
    return MPILENS_SOURCE_DIR "/tests/fixtures/" + name;
}

} // namespace mpilens::test
