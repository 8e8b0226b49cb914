// A new folder that is removed however the process ends, unless all its children are killed with it.
//
// A rank that is inside a long sync when the launcher stops it never gets to run a signal handler. So a shell is left
// waiting on a pipe, and removes the folder when the pipe closes or it gets a signal. Slurm kills all that is left of a
// step once a rank has ended, that shell too. So on a signal, each rank waits until the folder is gone.
#pragma once

#include <filesystem>

namespace mpilens
{

class ScratchFolder
{
public:
    /// Creates the folder. If it exists, another rank on this file system did, and that one will remove it.
    /// Throws std::system_error.
    explicit ScratchFolder(const std::filesystem::path& folder);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    void keep() const;

private:
    int m_pipe = -1;
    int m_sweeper = 0;
};

} // namespace mpilens
