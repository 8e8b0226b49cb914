#include "core/engine/io/scratch.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <tuple>

namespace mpilens
{

ScratchFolder::ScratchFolder(const std::filesystem::path& folder)
{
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
        "sh", "-c", R"(trap '' TERM INT HUP; read -r keep || rm -rf -- "$0" || { sleep 2; rm -rf -- "$0"; })",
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
    m_pipe = ends[1];
}

ScratchFolder::~ScratchFolder()
{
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
