// Declares the JSON types, for headers that only name them. checkedjson.h defines them.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace mpilens
{

template <typename Value, typename = void>
struct CheckedSerializer;

using CheckedJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                         std::allocator, CheckedSerializer>;

} // namespace mpilens
