#include "core/formats/readers/json/document.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/result/records.h"

#include <algorithm>
#include <cmath>

namespace mpilens::formats
{

const Document& field(const Document& json, std::string_view key)
{
    static const Document none;
    const auto found = json.find(key);
    return found == json.end() ? none : *found;
}

std::string textAt(const Document& json, const char* key)
{
    const Document& value = field(json, key);
    return value.is_string() ? value.get<std::string>() : "";
}

std::optional<double> numberAt(const Document& json, const std::string& key, double factor)
{
    const Document& value = field(json, key);
    auto number = value.is_string() ? parseNumber(value.get<std::string>()) : std::nullopt;
    if (value.is_number())
        number = value.get<double>();
    return number >= 0 && std::isfinite(*number * factor) ? std::optional(*number * factor) : std::nullopt;
}

int countAt(const Document& json, const char* key)
{
    return static_cast<int>(std::min(numberAt(json, key).value_or(0), 1e9));
}

bool readJsonDocument(std::string_view text, Collector& collector)
{
    if (!trimmed(text).starts_with('{') || text.starts_with(recordPrefix))
        return false;
    const bool exported = holds(text, "\"mpilens_export\"");
    const bool grid = holds(text, "\"passes\"") && holds(text, "\"volumes\"");
    if (!exported && !grid && !holds(text, "\"bwMiB\""))
        return false;
    try {
        const auto json = Document::parse(text);
        IorCurves curves(collector);
        if (exported)
            readExport(json, collector);
        else if (grid)
            readGrid(json, collector);
        else
            readIor(json, curves, collector);
        return true;
    } catch (const Document::exception& error) {
        if (!exported && !grid)
            return false; // It may be several of IOR's documents, or one with warnings in it.
        throw InputError("{}: the JSON is cut off or damaged: {}.", collector.source(), after(error.what(), "]"));
    } catch (const std::out_of_range& error) {
        throw InputError("{}: the JSON is damaged: {}.", collector.source(), error.what());
    }
}

} // namespace mpilens::formats
