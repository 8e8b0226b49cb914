#include "core/engine/io/scratch.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <tuple>

namespace mpilens
{
namespace
{

constexpr std::array stopSignals = {SIGTERM, SIGINT, SIGHUP, SIGUSR2};

// A signal handler can be given nothing but globals.
std::string sweptFolder;
volatile std::sig_atomic_t sweeperPipe = -1;

void awaitSweepAndEnd(int signal)
{
    close(sweeperPipe);
    for (int look = 0; look < 500 && access(sweptFolder.c_str(), F_OK) == 0; ++look)
        poll(nullptr, 0, 10);
    _exit(128 + signal);
}

} // namespace

ScratchFolder::ScratchFolder(const std::filesystem::path& folder)
{
    sweptFolder = folder;
    for (const int signal : stopSignals)
        std::signal(signal, awaitSweepAndEnd);
    if (!std::filesystem::create_directory(folder))
        return;
    std::array<int, 2> ends{};
    int error = pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // In a session of its own, it is missed by the signals that the launcher sends to the rank's process group.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    // The second try is for a file that another rank was just creating.
    std::array<std::string, 4> words = {
        "sh", "-c",
        R"(sweep() { trap '' TERM INT HUP USR2; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }; exit; }; )"
        R"(trap sweep TERM INT HUP USR2; read -r keep || sweep)",
        folder.string()};
    const std::array<char*, 5> arguments = {words[0].data(), words[1].data(), words[2].data(), words[3].data(),
                                            nullptr};
    if (error == 0)
        error = posix_spawn(&m_sweeper, "/bin/sh", &actions, &attributes, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        std::filesystem::remove(folder);
        throw std::system_error(error, std::generic_category());
    }
    close(ends[0]);
    sweeperPipe = m_pipe = ends[1];
}

ScratchFolder::~ScratchFolder()
{
    for (const int signal : stopSignals)
        std::signal(signal, SIG_DFL);
    if (m_pipe < 0)
        return;
    close(m_pipe);
    waitpid(m_sweeper, nullptr, 0);
}

void ScratchFolder::keep() const
{
    if (m_pipe >= 0)
        std::ignore = write(m_pipe, "\n", 1);
}

} // namespace mpilens
