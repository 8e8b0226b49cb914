// Runs kernels on this rank as Kronos's synthetic application does. Replay and calibration share it.
#pragma once

#include "core/engine/replay/scratch.h"
#include "core/engine/world.h"

#include <optional>

namespace mpilens::schedule
{

class Executor
{
public:
    /// Collective. Throws InputError on all ranks if any lacks the memory or the disk for its `footprint`.
    /// An empty `folder` is the system's temporary directory.
    Executor(const World& world, const Footprint& footprint, const std::string& folder);

    /// Returns this rank's time. The ranks do not meet, except within the kernel's own messages.
    double run(const Work& work, const Assignment& assign);
    /// The same messages as a kernel's, but all from rank 0 to rank 1. Returns this rank's time.
    double stream(Count messages, Bytes bytes);
    std::span<char> buffer() { return m_buffer; }
    /// Of the last write kernel's time, the part spent creating and flushing its files.
    double flushSeconds() const { return m_flushSeconds; }

private:
    void communicate(const Work& work);
    void send(int ranks, Count messages, Bytes bytes);
    void write(const Work& work, const Assignment& assign);

    const World& m_world;
    std::vector<char> m_buffer;
    std::optional<Scratch> m_scratch;
    double m_flushSeconds = 0;
};

} // namespace mpilens::schedule
