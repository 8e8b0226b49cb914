// Parses the small documents that go with a schedule, and locates syntax errors, which simdjson does not.
#pragma once

#include <nlohmann/json.hpp>

namespace mpilens::schedule
{

using Json = nlohmann::json;

/// The message, without the library's code for it.
std::string withoutCode(const Json::exception& error);

/// "line 3, column 7: …" for text that is not JSON; empty if it is.
std::string syntaxError(std::string_view text);

} // namespace mpilens::schedule
