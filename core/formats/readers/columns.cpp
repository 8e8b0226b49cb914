#include "core/formats/readers/columns.h"

#include "core/formats/collector.h"

namespace mpilens::formats
{

std::optional<Point> readRow(std::span<const PrintedColumn> columns, std::span<const std::string_view> cells)
{
    // By PrintedColumn::Kind.
    static constexpr std::optional<double> ReportedValues::* valueOfKind[] = {
        nullptr, &ReportedValues::time, &ReportedValues::minimum, &ReportedValues::maximum, &ReportedValues::bandwidth};
    std::optional<Point> row;
    if (columns.size() != cells.size())
        return row;
    ReportedValues& reported = row.emplace().reported;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const PrintedColumn& column = columns[i];
        const std::string_view cell = cells[i];
        if (column.kind == PrintedColumn::Size) {
            const auto bytes = wholeNumber(cell);
            if (!bytes)
                return std::nullopt;
            row->bytes = *bytes;
        } else if (column.kind == PrintedColumn::Note) {
            row->notes[column.name] = cell;
        } else if (const auto value = scaled(cell, column.scale); !value) {
            if (cell != "-" && cell != "N/A" && cell != "NA" && !cell.ends_with("nan") && cell != "inf")
                return std::nullopt;
        } else if (column.kind == PrintedColumn::Further) {
            row->columns[column.name].push_back(*value);
        } else if (*value < 0) {
            return std::nullopt;
        } else {
            reported.*valueOfKind[column.kind] = value;
        }
    }
    if (!reported.time && !reported.bandwidth)
        row.reset();
    return row;
}

} // namespace mpilens::formats
