// The JSON form of the structures that records hold, shared by the writer and the reader.
#pragma once

#include "core/result/run.h"

#include <nlohmann/json.hpp>

namespace mpilens
{

NLOHMANN_JSON_SERIALIZE_ENUM(Ending, {{Ending::Unknown, "unknown"},
                                      {Ending::Complete, "complete"},
                                      {Ending::Stopped, "stopped"},
                                      {Ending::Failed, "failed"},
                                      {Ending::Corrupt, "corrupt"}})

} // namespace mpilens
