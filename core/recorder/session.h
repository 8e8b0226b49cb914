// The recording of one rank, from MPI_Init until it ends. A thread of its own rewrites the rank's file now and then, so
// that a crash loses little, and so that a full disk or a stalled file system cannot end or hold up the program.
#pragma once

#include <atomic>

namespace mpilens::recorder
{

enum class Ending { None, Finalize, Abort, Exit };

inline std::atomic<bool> isRecording = false;

/// If it cannot record, it says why on standard error, and the program runs without it.
void beginSession();
/// Waits, for a limited time, until the file is written. After Finalize or Abort, nothing more is recorded.
void endSession(Ending ending);

} // namespace mpilens::recorder
