// Parses "samples" records, which are nearly all of a large run, several times faster than RecordReader does.
// RecordReader cannot use simdjson itself, because the engine builds without it.
#pragma once

#include "core/result/records.h"

namespace mpilens::formats
{

class SampleParser
{
public:
    SampleParser();
    ~SampleParser();

    /// Null for any other line, and for an unusual or damaged record. Valid until the next call.
    const SampleBatch* parse(std::string_view line);

private:
    struct Parser;
    std::unique_ptr<Parser> m_parser;
    SampleBatch m_batch;
};

} // namespace mpilens::formats
