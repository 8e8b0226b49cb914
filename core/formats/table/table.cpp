#include "core/formats/table/table.h"

#include "core/base/cancellation.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/formats/table/heading.h"
#include "core/formats/table/labelled.h"
#include "core/formats/table/tablerows.h"

#include <algorithm>

namespace mpilens::formats
{
namespace
{

/// Where the first rows all end in the same number of decimals, a last row with fewer was cut off.
bool lostDecimals(const Layout& layout, const Cells& cells)
{
    const auto decimals = [](const Cells& row) {
        const auto mark = row.back().find_last_of(".,");
        return mark == std::string::npos ? 0 : row.back().size() - mark;
    };
    const auto earlier = std::span(layout.rows).first(layout.rows.size() - 1);
    return earlier.size() > 2 && decimals(cells) < decimals(earlier[0]) &&
           std::ranges::all_of(earlier, [&](const Cells& row) { return decimals(row) == decimals(earlier[0]); });
}

void readSeparated(std::span<const TableLine> lines, const Layout& layout, TableRows& rows, Collector& out)
{
    Cells cells;
    for (const TableLine& line : lines) {
        throwIfCancelled();
        const auto text = trimmed(line.text);
        if (text == layout.headerLine)
            continue;
        if (!isComment(text)) {
            splitRow(line.text, layout.separator, layout.width, cells);
            if (line.unterminated && cells.size() == layout.width && lostDecimals(layout, cells)) {
                out.cutOff(line.number);
                continue;
            }
            if (cells.size() == layout.width && rows.add(cells, line.number))
                continue;
            // "Run 2" and "2 more processes have sent help" are no rows.
            const std::size_t numbers = numberCount(cells);
            const bool spaced = layout.separator == ' ';
            const bool fitting = cells.size() == layout.width && numbers > 0 &&
                                 (!spaced || cells.back().find_first_of(".,") != std::string::npos);
            if (fitting || 2 * numbers > cells.size() ||
                (numbers > 0 && quantityIn(cells[0]) && (!spaced || cells.size() <= layout.width + 1))) {
                out.notUnderstood(line.number);
                continue;
            }
        }
        rows.setTitle(text);
        out.log(text);
    }
}

void readLabelled(std::span<const TableLine> lines, const Layout& layout, TableRows& rows, Collector& out)
{
    LabelledRows labelled(layout.headings, false, [&](const Cells& cells, const TableLine& line) {
        if (!rows.add(cells, line.number))
            out.notUnderstood(line.number);
    });
    for (const TableLine& line : lines) {
        const auto last = line.text.substr(line.text.find_last_of(" \t:=") + 1);
        // A last number that lacks the unit of its column may lack digits too.
        if (line.unterminated && !last.empty() && numberLength(last) == last.size() &&
            !quantityIn(layout.rows[0].back()).value_or(Quantity{}).unit.empty()) {
            out.cutOff(line.number);
        } else if (!labelled.take(line)) {
            if (readHeading(line.text).role == ColumnRole::Size ||
                (!isComment(line.text) && !readHeading(line.text).unit.empty()))
                out.notUnderstood(line.number);
            labelled.flush();
            rows.setTitle(line.text);
            out.log(line.text);
        }
    }
    labelled.flush();
}

std::string statedGuess(const TableGuess& guess)
{
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < guess.columns.size() && parts.size() < 8; ++i)
        if (const TableColumn& column = guess.columns[i]; column.guessed)
            parts.push_back(fmt::format("{} is {}{}{}", columnLabel(guess, i),
                                        columnRoleNames[static_cast<int>(column.role)],
                                        column.unit.empty() ? "" : " in ", column.unit));
    return fmt::format("guessed that {}. To correct that, use --columns, --time-unit, --bandwidth-unit or --round-trip",
                       joined(parts, ", "));
}

} // namespace

void readTables(std::string_view text, Collector& collector)
{
    const TableText table(text);
    if (table.overLimit())
        throw InputError("{}: it has more than {} lines, the limit for a table. Split it.", collector.source(),
                         maxTableLines);
    for (const auto lines : table.sections()) {
        const Layout layout = findLayout(lines);
        if (layout.rows.empty()) {
            collector.refuse(
                !layout.problem.empty()
                    ? layout.problem
                    : "not a result file: it holds no output of a known benchmark, and no table of sizes and times");
            continue;
        }
        const TableGuess guess = guessColumns(layout, collector.options());
        if (!guess.problem.empty()) {
            collector.refuse(guess.problem);
            continue;
        }
        collector.nameTool(std::string(tableTool));
        if (guess.guessed())
            collector.warn(statedGuess(guess));
        TableRows rows(guess, collector);
        (layout.separator != 0 ? readSeparated : readLabelled)(lines, layout, rows, collector);
        rows.finish();
    }
}

} // namespace mpilens::formats
