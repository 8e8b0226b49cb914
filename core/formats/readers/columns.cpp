#include "core/formats/readers/columns.h"

#include "core/formats/collector.h"

namespace mpilens::formats
{

std::optional<Point> readRow(std::span<const PrintedColumn> columns, std::span<const std::string_view> cells)
{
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
            (column.kind == PrintedColumn::Time      ? reported.time
             : column.kind == PrintedColumn::Minimum ? reported.minimum
             : column.kind == PrintedColumn::Maximum ? reported.maximum
                                                     : reported.bandwidth) = value;
        }
    }
    if (!reported.time && !reported.bandwidth)
        row.reset();
    return row;
}

std::string collectiveNamed(std::string_view name)
{
    std::string plain = columnName(name);
    std::erase(plain, '_');
    if (plain == "broadcast")
        return "bcast";
    if (plain == "reducescatter")
        return "reduce-scatter";
    for (const auto* known :
         {"barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall", "scan"})
        if (plain == known)
            return plain;
    return {};
}

} // namespace mpilens::formats
