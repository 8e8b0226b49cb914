// A table for programs as a JSON list, with an object for each row.
#pragma once

#include "core/base/text.h"

#include <nlohmann/json.hpp>

namespace mpilens
{

/// `isText` says whether the column with that index is text, whatever it looks like. An empty cell is null.
inline nlohmann::ordered_json tableDocument(const TextTable& table, const std::function<bool(std::size_t)>& isText)
{
    using nlohmann::ordered_json;
    ordered_json rows = ordered_json::array();
    for (std::size_t row = 1; row < table.size(); ++row) {
        ordered_json& record = rows.emplace_back(ordered_json::object());
        for (std::size_t column = 0; column < table[row].size(); ++column) {
            const std::string& value = table[row][column];
            ordered_json& field = record[table[0][column]];
            if (!value.empty())
                field = isText(column) ? ordered_json(value) : ordered_json::parse(value);
        }
    }
    return rows;
}

inline nlohmann::ordered_json tableDocument(const TextTable& table, std::size_t firstTextColumns)
{
    return tableDocument(table, [&](std::size_t column) { return column < firstTextColumns; });
}

} // namespace mpilens
