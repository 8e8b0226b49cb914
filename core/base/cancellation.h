// Lets long work be cancelled without passing a token through every function that it calls.
#pragma once

#include <exception>
#include <stop_token>

namespace mpilens
{

/// The stop token of the task that this thread runs. A thread that runs no task is never cancelled.
inline thread_local std::stop_token currentStopToken;

struct Cancelled : std::exception {
    const char* what() const noexcept override { return "the work was cancelled."; }
};

/// Long loops call this.
inline void throwIfCancelled()
{
    if (currentStopToken.stop_requested())
        throw Cancelled();
}

} // namespace mpilens
