#include "core/result/recordparts.h"

namespace mpilens
{
namespace
{

using OrderedJson = nlohmann::ordered_json;

/// Leaves room under 4096 bytes for a member's mark and a launcher's tag.
constexpr std::size_t longestLine = 3900;
/// Escaping at most doubles it.
constexpr std::size_t partBytes = 1900;
/// Listing a value among the parts takes about this much itself.
constexpr std::size_t shortValueBytes = 80;

std::string textOf(const OrderedJson& json, bool ascii = false)
{
    return json.dump(-1, ' ', ascii, OrderedJson::error_handler_t::replace);
}

/// Of the record's values and those of its objects. Empty if all are short.
std::vector<std::string> keysOfLongestValue(const OrderedJson& record)
{
    std::vector<std::string> keys;
    std::size_t longest = shortValueBytes;
    const auto consider = [&](std::vector<std::string> candidate, const OrderedJson& value) {
        if (const std::size_t length = textOf(value).size(); length > longest) {
            longest = length;
            keys = std::move(candidate);
        }
    };
    for (const auto& outer : record.items()) {
        if (outer.value().is_object())
            for (const auto& inner : outer.value().items())
                consider({outer.key(), inner.key()}, inner.value());
        else if (outer.key() != "parts")
            consider({outer.key()}, outer.value());
    }
    return keys;
}

} // namespace

std::string shortLines(OrderedJson record)
{
    std::string parts;
    std::string line = textOf(record);
    while (line.size() > longestLine) {
        const auto keys = keysOfLongestValue(record);
        if (keys.empty())
            break;
        OrderedJson& parent = keys.size() > 1 ? record[keys.front()] : record;
        // In ASCII, so that no character is cut in two.
        const std::string text = textOf(parent[keys.back()], true);
        parent.erase(keys.back());
        const std::size_t value = record["parts"].size();
        int count = 0;
        for (std::size_t at = 0; at < text.size(); at += partBytes, ++count)
            parts += textOf({{"mpilens", "part"}, {"of", value}, {"text", text.substr(at, partBytes)}}) + '\n';
        record["parts"].push_back({{"keys", keys}, {"count", count}});
        line = textOf(record);
    }
    return line + '\n' + parts;
}

PartJoiner::PartJoiner(CheckedJson record) : m_record(std::move(record))
{
    for (const CheckedJson& value : m_record.at("parts")) {
        m_values.push_back({value.at("keys"), value.at("count")});
        m_awaited += m_values.back().awaited;
    }
}

void PartJoiner::add(const CheckedJson& part)
{
    Value& value = m_values.at(part.at("of").get<int>());
    value.text += part.at("text").get<std::string>();
    --value.awaited;
    --m_awaited;
}

CheckedJson PartJoiner::take()
{
    for (const Value& value : m_values) {
        CheckedJson json = CheckedJson::parse(value.text, nullptr, false);
        if (value.awaited != 0 || json.is_discarded() || value.keys.empty())
            continue;
        CheckedJson& parent = value.keys.size() > 1 ? m_record[value.keys.front()] : m_record;
        parent[value.keys.back()] = std::move(json);
    }
    return std::move(m_record);
}

} // namespace mpilens
