// The two ways a command fails. A message names what was wrong and what to do about it.
#pragma once

#include "core/base/cancellation.h"

#include <fmt/format.h>

#include <stdexcept>

namespace mpilens
{

/// Bad usage or input: exit status 2.
struct InputError : std::runtime_error {
    template <typename... Args>
    explicit InputError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...))
    {
    }
};

/// A file that is a benchmark's output, yet gives no results: its run failed, or a newer mpilens wrote it.
struct UnreadableResult : InputError {
    using InputError::InputError;
    std::string failure; ///< The same as Run::failure.
};

/// A valid request for a run or a write that failed: exit status 1.
struct RunError : std::runtime_error {
    template <typename... Args>
    explicit RunError(fmt::format_string<Args...> format, Args&&... args)
        : std::runtime_error(fmt::format(format, std::forward<Args>(args)...))
    {
    }
};

/// What `action` throws, as text; empty if it throws nothing. Cancelled is rethrown.
template <typename Action>
std::string problemOf(const Action& action)
{
    try {
        action();
        return "";
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace mpilens
