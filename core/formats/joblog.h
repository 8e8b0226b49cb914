// Reads a job log in one pass, handing each line to the tool that printed it.
#pragma once

#include "core/formats/collector.h"

namespace mpilens::formats
{

/// Other tools' tables go to the collector. The result is what the log's .mpilens records say, if it has any.
Run readJobLog(std::string_view text, Collector& collector);

} // namespace mpilens::formats
