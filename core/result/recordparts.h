// Keeps records short: the long values of a record follow it in "part" records, and are put back when it is read.
#pragma once

#include "core/base/checkedjson.h"

namespace mpilens
{

/// The record as a line, followed by as many parts as keep every line short.
std::string shortLines(nlohmann::ordered_json record);

/// Holds a record that lists parts, until they have arrived.
class PartJoiner
{
public:
    /// These throw as CheckedJson does for a record of the wrong shape.
    explicit PartJoiner(CheckedJson record);
    void add(const CheckedJson& part);

    bool isWhole() const { return m_awaited == 0; }
    /// The record, less any value of which a part is missing.
    CheckedJson take();

private:
    struct Value {
        std::vector<std::string> keys;
        int awaited = 0;
        std::string text;
    };

    CheckedJson m_record;
    std::vector<Value> m_values;
    long m_awaited = 0;
};

} // namespace mpilens
