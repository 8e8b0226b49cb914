// The small JSON files in which mpilens keeps hosts and batch jobs. Each has a format version.
#pragma once

#include "core/base/checkedjson.h"
#include "core/base/settings.h"

#include <functional>

namespace mpilens
{

/// Passes the file's object to `read`, unless there is no such file. Throws InputError if the file is damaged or has a
/// newer format, so that it is never overwritten.
void readStored(const std::string& path, const std::function<void(const CheckedJson&)>& read);
/// Writes the whole file or nothing. Throws InputError or RunError.
void writeStored(const std::string& path, CheckedJson object);

// People edit these files, so these take a missing member for an empty one.
const CheckedJson& storedMember(const CheckedJson& object, const char* key);
std::string storedText(const CheckedJson& object, const char* key);
Settings storedSettings(const CheckedJson& object, const char* key);

} // namespace mpilens
