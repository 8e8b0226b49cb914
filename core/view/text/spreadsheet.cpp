#include "core/view/text/spreadsheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace mpilens
{
namespace
{

enum class CellKind { Plain, Size, Time, Bandwidth, Rate, Percent, Factor, PerByte };

struct PrintedUnit {
    CellKind kind = CellKind::Plain;
    double worth = 1; ///< In seconds and bytes.
};

/// Only what the tables print counts, so that a name such as "4k" stays a name.
const std::map<std::string, PrintedUnit, std::less<>>& printedUnits()
{
    using enum CellKind;
    static const std::map<std::string, PrintedUnit, std::less<>> units = {{"", {Plain}},
                                                                          {" M", {Plain, 1e6}},
                                                                          {" G", {Plain, 1e9}},
                                                                          {" T", {Plain, 1e12}},
                                                                          {" P", {Plain, 1e15}},
                                                                          {" E", {Plain, 1e18}},
                                                                          {"%", {Percent}},
                                                                          {"×", {Factor}},
                                                                          {" B", {Size}},
                                                                          {" KiB", {Size, 0x1p10}},
                                                                          {" MiB", {Size, 0x1p20}},
                                                                          {" GiB", {Size, 0x1p30}},
                                                                          {" TiB", {Size, 0x1p40}},
                                                                          {" ns", {Time, 1e-9}},
                                                                          {" µs", {Time, 1e-6}},
                                                                          {" ms", {Time, 1e-3}},
                                                                          {" s", {Time}},
                                                                          {" min", {Time, 60}},
                                                                          {" h", {Time, 3600}},
                                                                          {" days", {Time, 86400}},
                                                                          {" B/s", {Bandwidth}},
                                                                          {" kB/s", {Bandwidth, 1e3}},
                                                                          {" MB/s", {Bandwidth, 1e6}},
                                                                          {" GB/s", {Bandwidth, 1e9}},
                                                                          {" TB/s", {Bandwidth, 1e12}},
                                                                          {" /s", {Rate}},
                                                                          {" k/s", {Rate, 1e3}},
                                                                          {" M/s", {Rate, 1e6}},
                                                                          {" G/s", {Rate, 1e9}},
                                                                          {" ns/B", {PerByte}}};
    return units;
}

struct PrintedNumber {
    double number = 0;
    PrintedUnit unit;
};

std::optional<PrintedNumber> printedNumber(std::string_view cell)
{
    const std::string text = replaced(trimmed(cell), "−", "-");
    const std::size_t start = text.starts_with('+') ? 1 : 0;
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const auto unit = printedUnits().find(text.substr(end));
    const auto number = end > start ? parseNumber(text.substr(start, end - start)) : std::nullopt;
    return number && unit != printedUnits().end() ? std::optional(PrintedNumber{*number, unit->second}) : std::nullopt;
}

/// One number, or two.
struct NumberCell {
    PrintedNumber first;
    std::optional<PrintedNumber> second;
    bool isRange = false; ///< "1 to 2", and not "1 ± 2".
};

std::optional<NumberCell> numberCell(const std::string& cell)
{
    for (const std::string_view between : {" to ", " ± "}) {
        const auto place = cell.find(between);
        if (place == std::string::npos)
            continue;
        auto first = printedNumber(cell.substr(0, place));
        const auto second = printedNumber(cell.substr(place + between.size()));
        if (!first || !second)
            return std::nullopt;
        if (first->unit.kind == CellKind::Plain && first->unit.worth == 1)
            first->unit = second->unit;
        if (first->unit.kind != second->unit.kind)
            return std::nullopt;
        return NumberCell{*first, second, between == " to "};
    }
    const auto number = printedNumber(cell);
    return number ? std::optional(NumberCell{*number}) : std::nullopt;
}

bool isBlankCell(std::string_view cell)
{
    return trimmed(cell).empty() || cell == "-" || cell == "–";
}

class NumberTable
{
public:
    NumberTable(const TextTable& table, char decimalMark) : m_table(table), m_decimalMark(decimalMark)
    {
        for (std::size_t column = 0; column < table.front().size(); ++column)
            m_columns.push_back(readColumn(column));
    }

    TextTable converted() const
    {
        TextTable result(m_table.size());
        for (std::size_t column = 0; column < m_columns.size(); ++column)
            for (std::size_t row = 0; row < m_table.size(); ++row)
                row == 0 ? addHeading(result[row], column) : addCell(result[row], row, column);
        for (std::size_t row = 1; row < m_table.size() && m_hasMixedColumn; ++row)
            if (const auto kind = kindOfRow(row))
                result[row].front() += suffixOf(*kind);
        return result;
    }

private:
    struct Column {
        std::vector<std::optional<NumberCell>> cells; ///< By row. Empty for a column of text.
        std::set<CellKind> kinds;
        std::optional<NumberCell> pair; ///< One of its cells that has two numbers.
        bool hasRoundedSizes = false;   ///< Multiplied out, those must not look exact.
    };

    std::string textAt(std::size_t row, std::size_t column) const
    {
        return column < m_table[row].size() ? m_table[row][column] : "";
    }

    Column readColumn(std::size_t index)
    {
        Column column{.cells = {std::nullopt}};
        int lead = 0; // Of numbers over words.
        double leastTimeUnit = m_timeUnit;
        for (std::size_t row = 1; row < m_table.size(); ++row) {
            const auto cell = column.cells.emplace_back(numberCell(textAt(row, index)));
            lead += cell ? 1 : -static_cast<int>(!isBlankCell(textAt(row, index)));
            if (!cell)
                continue;
            column.kinds.insert(cell->first.unit.kind);
            column.pair = cell->second ? cell : column.pair;
            const double bytes = cell->first.number * cell->first.unit.worth;
            column.hasRoundedSizes |= cell->first.unit.kind == CellKind::Size && bytes != std::floor(bytes);
            if (cell->first.unit.kind == CellKind::Time && cell->first.number != 0)
                leastTimeUnit = std::clamp(cell->first.unit.worth, 1e-6, leastTimeUnit);
        }
        // The first column has no name before it that could take a unit.
        if (lead < 0 || column.kinds.empty() || (index == 0 && column.kinds.size() > 1))
            return {};
        m_timeUnit = leastTimeUnit;
        m_hasMixedColumn |= column.kinds.size() > 1;
        return column;
    }

    /// That of its first number in a column that mixes kinds.
    std::optional<CellKind> kindOfRow(std::size_t row) const
    {
        for (const Column& column : m_columns)
            if (column.kinds.size() > 1 && column.cells[row])
                return column.cells[row]->first.unit.kind;
        return std::nullopt;
    }

    std::pair<std::string, double> unitOf(CellKind kind) const
    {
        static const std::map<double, std::string> times = {{1e-6, "µs"}, {1e-3, "ms"}, {1, "s"}};
        const std::map<CellKind, std::pair<std::string, double>> units = {
            {CellKind::Size, {"B", 1}},           {CellKind::Time, {times.at(m_timeUnit), m_timeUnit}},
            {CellKind::Bandwidth, {"MB/s", 1e6}}, {CellKind::Rate, {"1/s", 1}},
            {CellKind::Percent, {"%", 1}},        {CellKind::PerByte, {"ns/B", 1}}};
        return units.contains(kind) ? units.at(kind) : std::pair<std::string, double>("", 1);
    }

    std::string suffixOf(CellKind kind) const
    {
        const std::string symbol = unitOf(kind).first;
        return symbol.empty() ? "" : " (" + symbol + ')';
    }

    std::string plain(const PrintedNumber& number, const Column& column) const
    {
        double value = number.number * number.unit.worth / unitOf(number.unit.kind).second;
        if (column.hasRoundedSizes && number.unit.kind == CellKind::Size && number.unit.worth > 1)
            value = parseNumber(fmt::format("{:.3g}", value)).value_or(value);
        std::string text = fmt::format("{:.14g}", value);
        std::ranges::replace(text, '.', m_decimalMark);
        return text;
    }

    void addHeading(std::vector<std::string>& row, std::size_t index) const
    {
        const Column& column = m_columns[index];
        const std::string unit = column.kinds.size() == 1 ? suffixOf(*column.kinds.begin()) : "";
        const std::string heading = textAt(0, index);
        row.push_back(heading + (column.pair && column.pair->isRange ? ", from" : "") + unit);
        if (column.pair)
            row.push_back(heading + (column.pair->isRange ? ", to" : ", deviation") + unit);
    }

    void addCell(std::vector<std::string>& cells, std::size_t row, std::size_t index) const
    {
        const Column& column = m_columns[index];
        const std::string text = textAt(row, index);
        auto cell = column.cells.empty() ? std::nullopt : column.cells[row];
        // The row's name has room for one unit.
        if (cell && column.kinds.size() > 1 && cell->first.unit.kind != kindOfRow(row))
            cell.reset();
        // A number without a unit may be a name, such as a student's 0012.
        if (cell && text.find_first_not_of(index == 0 ? "0123456789." : "0123456789") == std::string::npos)
            cells.push_back(text);
        else if (cell)
            cells.push_back(plain(cell->first, column));
        else
            cells.push_back(!column.cells.empty() && isBlankCell(text) ? "" : text);
        if (column.pair && cell && (cell->second || column.pair->isRange))
            cells.push_back(plain(cell->second.value_or(cell->first), column));
        else if (column.pair)
            cells.emplace_back();
    }

    const TextTable& m_table;
    char m_decimalMark;
    std::vector<Column> m_columns;
    double m_timeUnit = 1; ///< The least that a time of the table is printed in, from 1 µs to 1 s.
    bool m_hasMixedColumn = false;
};

} // namespace

TextTable withPlainNumbers(const TextTable& table, char decimalMark)
{
    // Without headings it is a list of facts, such as a run's environment.
    if (table.empty() || std::ranges::all_of(table.front(), &std::string::empty))
        return table;
    return NumberTable(table, decimalMark).converted();
}

} // namespace mpilens
