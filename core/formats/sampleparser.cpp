#include "core/formats/sampleparser.h"

#include <simdjson.h>

namespace mpilens::formats
{
namespace
{

bool readNumber(simdjson::dom::element json, double& value)
{
    return json.get(value) == simdjson::SUCCESS;
}

template <std::integral Integer>
bool readNumber(simdjson::dom::element json, Integer& value)
{
    constexpr auto limit = std::min<std::int64_t>(std::numeric_limits<Integer>::max(), std::int64_t{1} << 53);
    std::int64_t number = 0;
    const bool fits = json.get(number) == simdjson::SUCCESS && number >= -limit && number <= limit;
    value = static_cast<Integer>(number);
    return fits;
}

template <typename Number>
bool readNumbers(simdjson::dom::element json, std::vector<Number>& values)
{
    simdjson::dom::array array;
    if (json.get(array) != simdjson::SUCCESS)
        return false;
    values.clear();
    for (const simdjson::dom::element element : array)
        if (!readNumber(element, values.emplace_back()))
            return false;
    return true;
}

} // namespace

struct SampleParser::Parser {
    simdjson::dom::parser json;
};

SampleParser::SampleParser() : m_parser(std::make_unique<Parser>()) {}

SampleParser::~SampleParser() = default;

const SampleBatch* SampleParser::parse(std::string_view line)
{
    if (recordKind(line) != "samples")
        return nullptr;
    line.remove_prefix(line.find(recordPrefix));
    simdjson::dom::object record;
    if (m_parser->json.parse(line.data(), line.size()).get(record) != simdjson::SUCCESS)
        return nullptr;
    simdjson::dom::element value;
    const auto has = [&](std::string_view key) { return record[key].get(value) == simdjson::SUCCESS; };
    m_batch.member = 0;
    m_batch.columns.clear();
    bool whole = has("series") && readNumber(value, m_batch.series) && has("round") &&
                 readNumber(value, m_batch.round) && has("bytes") && readNumbers(value, m_batch.sizes) &&
                 has("seconds") && readNumbers(value, m_batch.seconds) && !has("parts") &&
                 (!has("member") || readNumber(value, m_batch.member));
    if (simdjson::dom::object columns; has("columns")) {
        if (value.get(columns) != simdjson::SUCCESS)
            return nullptr;
        for (const auto [name, numbers] : columns)
            whole = whole && readNumbers(numbers, m_batch.columns[std::string(name)]);
    }
    return whole ? &m_batch : nullptr;
}

} // namespace mpilens::formats
