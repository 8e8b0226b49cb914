// The JSON form of the structures that records hold, shared by the writer and the reader.
#pragma once

#include "core/base/checkedjson.h"
#include "core/result/run.h"

namespace mpilens
{

/// Ordered, because the key "mpilens" must come first.
using RecordJson = nlohmann::ordered_json;

/// The member `key`, or nothing to iterate over if there is none. Unlike value(), it copies nothing.
inline const CheckedJson& member(const CheckedJson& json, const char* key)
{
    static const CheckedJson none = CheckedJson::object();
    return json.contains(key) ? json.at(key) : none;
}

Environment environmentFrom(const CheckedJson& json);
RecordJson environmentJson(const Environment& environment);

NLOHMANN_JSON_SERIALIZE_ENUM(Ending, {{Ending::Unknown, "unknown"},
                                      {Ending::Complete, "complete"},
                                      {Ending::Stopped, "stopped"},
                                      {Ending::Failed, "failed"},
                                      {Ending::Corrupt, "corrupt"}})

} // namespace mpilens
