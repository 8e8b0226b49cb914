#include "core/formats/table/layout.h"

#include "core/base/text.h"
#include "core/formats/table/header.h"
#include "core/formats/table/labelled.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <utility>

namespace mpilens::formats
{
namespace
{

/// Guesses rest on this many lines that hold a digit, which bounds their cost.
constexpr std::size_t sampledLines = 2000;
constexpr std::size_t maxColumns = 2000;

bool hasDigit(std::string_view text)
{
    return std::ranges::any_of(text, isDigit);
}

/// Whether the numbers of a row are sizes, rather than one size and its times.
bool runsAcross(const Cells& row, bool headed)
{
    std::vector<Bytes> sizes;
    std::size_t suffixed = 0;
    for (const auto& cell : row) {
        const auto quantity = quantityIn(cell);
        const auto bytes = quantity ? parseBytes(cell) : std::nullopt;
        if (quantity && (!bytes || (!sizes.empty() && *bytes <= sizes.back())))
            return false;
        if (bytes)
            sizes.push_back(*bytes);
        suffixed += bytes && !quantity->unit.empty() ? 1 : 0;
    }
    if (sizes.size() < 3 || suffixed >= 2)
        return suffixed >= 2;
    const auto powers = std::ranges::count_if(sizes, [](Bytes n) { return (n & (n - 1)) == 0; });
    const bool tens = std::ranges::all_of(std::span(sizes).subspan(1), [](Bytes n) { return n % 10 == 0; });
    return !headed && (readHeading(row[0]).role == ColumnRole::Size || powers == std::ssize(sizes) || tens);
}

struct Candidate {
    RowFormat format;
    std::size_t rows = 0;
    std::size_t numbers = 0;
    std::size_t framed = 0;
};

/// The separator and width that put the most numbers into cells of their own.
Candidate bestSeparator(std::span<const TableLine* const> sample, bool joinsAsides = false)
{
    Candidate best;
    Cells cells;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        std::map<std::size_t, Candidate> byWidth;
        for (const TableLine* line : sample) {
            if (isComment(line->text) || (separator != ' ' && !holds(line->text, {&separator, 1})))
                continue;
            splitRow(line->text, {separator, maxColumns, joinsAsides}, cells);
            const std::size_t numbers = numberCount(cells);
            // Between spaces, two numbers among many words are a sentence.
            if (numbers < 2 || cells.size() > maxColumns || (separator == ' ' && 3 * numbers <= cells.size()))
                continue;
            Candidate& candidate = byWidth[cells.size()];
            candidate = {{separator, cells.size(), joinsAsides},
                         candidate.rows + 1,
                         candidate.numbers + numbers,
                         candidate.framed + (separator == '|' && trimmed(line->text).starts_with('|') ? 1 : 0)};
        }
        for (const auto& [width, candidate] : byWidth)
            if (candidate.numbers > best.numbers)
                best = candidate;
    }
    best.format.framed = 2 * best.framed > best.rows;
    best.format.width += best.format.framed ? 2 : 0;
    return best;
}

Layout layoutOf(std::span<const TableLine> lines, bool joinsAsides)
{
    std::vector<const TableLine*> sample;
    for (const TableLine& line : lines)
        if (sample.size() < sampledLines && line.text.size() <= maxLineBytes && hasDigit(line.text))
            sample.push_back(&line);
    // Below a header, the first rows show the layout, whatever else the job printed.
    constexpr std::size_t reach = 200;
    constexpr std::size_t enoughRows = 12;
    const auto top = lines.first(std::min(lines.size(), reach));
    const auto header = std::ranges::find_if(top, isHeaderLine, &TableLine::text);
    Candidate best;
    if (header != top.end()) {
        const std::span below(std::ranges::upper_bound(sample, &*header), sample.end());
        best = bestSeparator(below.first(std::min(below.size(), enoughRows)), joinsAsides);
    }
    if (best.rows < 2) {
        best = bestSeparator(sample, joinsAsides);
        if (Layout labelled = labelledLayout(sample); !labelled.rows.empty() && 2 * labelled.rows.size() >= best.rows)
            return labelled;
    }

    Layout layout{best.format};
    const TableLine* first = nullptr;
    Cells cells;
    for (const TableLine* line : sample) {
        splitRow(line->text, best.rows > 0 ? best.format : RowFormat{','}, cells);
        if (!isComment(line->text) && cells.size() == layout.width && numberCount(cells) >= 2) {
            // The first line is a header if the rows below have sizes where it names them.
            if (layout.rows.size() == 1 && !isRow(layout.rows[0]) && quantityIn(cells[layout.framed ? 1 : 0]))
                layout.rows.clear();
            first = layout.rows.empty() ? line : first;
            layout.rows.push_back(cells);
        }
    }
    if (!first) {
        const auto lone =
            std::ranges::count_if(sample, [](const TableLine* line) { return quantityIn(line->text).has_value(); });
        const auto isTooWide = [](const TableLine* line) {
            return std::ranges::any_of(std::string_view("\t;|,"), [&](char separator) {
                return std::cmp_greater_equal(std::ranges::count(line->text, separator), maxColumns);
            });
        };
        if (std::ranges::any_of(sample, isTooWide))
            layout.problem =
                fmt::format("the table has more than {} columns. Remove those that are not needed", maxColumns);
        else if (lone > 1 && 2 * lone > std::ssize(sample))
            layout.problem = "there are no sizes, only one column of numbers. Add a column of message sizes";
        return layout;
    }
    const auto above = lines.first(first - lines.data());
    findHeader(above, layout);
    layout.alone = fillsText(layout.rows.size(), sample);
    layout.title = titleIn(above, layout.headerLine);
    const bool headed =
        std::ranges::any_of(layout.headings, [](auto& cell) { return readHeading(cell).role.has_value(); });
    const auto isFraction = [](const std::string& cell) { return quantityIn(cell) && !parseBytes(cell); };
    const bool timesBelow = layout.rows.size() > 1 && std::ranges::any_of(layout.rows[1], isFraction);
    if (runsAcross(layout.rows[0], headed) && (timesBelow || !quantityIn(layout.rows[0][0]) || layout.width > 4))
        layout.problem = fmt::format("line {}: the sizes run across the table, and they must run down it. Transpose "
                                     "it, so that each size has a row",
                                     first->number);
    // Without a header, one or two lines of numbers among others are a coincidence.
    else if (!headed && layout.rows.size() < 3 && layout.rows.size() < sample.size())
        layout.rows.clear();
    return layout;
}

} // namespace

bool isComment(std::string_view line)
{
    line = trimmed(line);
    return line.starts_with('#') || line.starts_with('%') || (line.starts_with('/') && line.starts_with("//"));
}

void splitRow(std::string_view line, const RowFormat& format, Cells& cells)
{
    // In Markdown, the outer bars are optional in each row.
    if (format.separator == '|') {
        line = trimmed(line);
        line.remove_prefix(line.starts_with('|') ? 1 : 0);
        line.remove_suffix(line.ends_with('|') ? 1 : 0);
    }
    splitCells(line, format.separator, cells);
    if (format.framed) {
        cells.emplace(cells.begin());
        cells.emplace_back();
    }
    if (format.separator == ' ') {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            std::string& cell = cells[i];
            if (cell.ends_with(':'))
                cell.pop_back();
            const std::string_view last = kept > 0 ? std::string_view(cells[kept - 1]) : "";
            const bool continues =
                numberLength(last) > 0 && !cell.empty() &&
                (isDigit(cell[0])
                     ? format.joinsAsides && (last.ends_with("\u00b1") || last.ends_with('-'))
                     : (format.joinsAsides && beginsAside(cell)) || (isDigit(last.back()) && unitNamed(cell)));
            if (continues)
                cells[kept - 1] += ' ' + cell;
            else if (!cell.empty() && kept++ != i)
                cells[kept - 1] = std::move(cell);
        }
        cells.resize(kept);
    }
    while (cells.size() > format.width && cells.back().empty())
        cells.pop_back();
}

bool fillsText(std::size_t rowLines, std::span<const TableLine* const> sample)
{
    const std::size_t lines =
        std::ranges::count_if(sample, [](const TableLine* line) { return !isComment(line->text); });
    return lines <= rowLines + std::max<std::size_t>(2, rowLines / 3);
}

std::size_t numberCount(const Cells& cells)
{
    return std::ranges::count_if(cells, [](const std::string& cell) { return quantityIn(cell).has_value(); });
}

RowFormat formatOfRow(const TableLine& row)
{
    const TableLine* const sample[] = {&row};
    return bestSeparator(sample).format;
}

Layout findLayout(std::span<const TableLine> lines, const ReadOptions& options)
{
    Layout layout = layoutOf(lines, false);
    // Deviations are columns of their own, unless only the header's width says otherwise.
    if (layout.separator != ' ' || !layout.headings.empty() || layout.rows.empty() ||
        std::ranges::none_of(layout.rows[0], beginsAside))
        return layout;
    Layout joined = layoutOf(lines, true);
    return joined.headings.empty() || joined.width < options.columns.size() ? layout : joined;
}

} // namespace mpilens::formats
