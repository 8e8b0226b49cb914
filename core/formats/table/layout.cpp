#include "core/formats/table/layout.h"

#include "core/base/text.h"
#include "core/formats/lines.h"
#include "core/formats/table/heading.h"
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
constexpr std::size_t maxLineBytes = 64 * kibibyte;
constexpr std::size_t maxColumns = 2000;

/// srun's labels repeat, whereas sizes before a colon do not.
bool hasRankLabels(std::string_view text)
{
    Lines lines(text.substr(0, 16 * kibibyte), false);
    long count = 0;
    long zeros = 0;
    while (const Line* line = lines.next()) {
        count += line->text.empty() ? 0 : 1;
        zeros += !line->text.empty() && line->words[0].ends_with(':') &&
                 wholeNumber(line->words[0].substr(0, line->words[0].size() - 1)) == 0;
    }
    return 2 * zeros > count;
}

bool hasDigit(std::string_view text)
{
    return std::ranges::any_of(text, isDigit);
}

std::string_view withoutCommentMark(std::string_view line)
{
    if (!isComment(line))
        return line;
    line = line.substr(std::min(line.find_first_not_of("#%/ \t"), line.size()));
    for (const std::string_view label : {"header:", "columns:", "format:", "fields:"})
        if (lowerCase(line.substr(0, label.size())) == label)
            return trimmed(line.substr(label.size()));
    return line;
}

/// Whether it names both a size and something measured.
bool isHeaderLine(std::string_view line)
{
    if (line.size() > 1000 || numberLength(trimmed(line)) > 0)
        return false;
    Cells cells;
    std::string spaced(line);
    std::ranges::replace_if(spaced, [](char c) { return holds(",;|\"", {&c, 1}); }, ' ');
    splitCells(spaced, ' ', cells);
    if (std::ranges::any_of(cells, [](const std::string& cell) { return numberLength(cell) > 0; }))
        return false;
    const auto any = [&](ColumnRole role) {
        return std::ranges::any_of(cells, [&](const std::string& cell) { return readHeading(cell).role == role; });
    };
    return any(ColumnRole::Size) && (any(ColumnRole::Time) || any(ColumnRole::Bandwidth));
}

/// Headings between spaces may hold spaces themselves: "Message size  Avg latency (us)".
Cells spacedHeadings(std::string_view line, std::size_t width)
{
    Cells words;
    splitCells(line, ' ', words);
    const auto regrouped = [&](const Cells& parts, auto joinsPrevious) {
        Cells groups;
        for (const auto& part : parts) {
            if (!groups.empty() && joinsPrevious(groups.back(), part))
                groups.back() += ' ' + part;
            else
                groups.push_back(part);
        }
        return groups;
    };
    words = regrouped(words, [](const std::string& previous, const std::string& word) {
        const auto unclosed = std::ranges::count(previous, '(') > std::ranges::count(previous, ')');
        return unclosed || word.starts_with('(') || word.starts_with('[') || word == "in" || previous.ends_with(" in");
    });
    if (words.size() == width)
        return words;

    std::string tabbed(line);
    for (std::size_t at = tabbed.find("  "); at != std::string::npos; at = tabbed.find("  ", at + 1))
        tabbed[at] = '\t';
    Cells wide;
    splitCells(tabbed, '\t', wide);
    std::erase(wide, "");
    if (wide.size() == width)
        return wide;
    return regrouped(words, [](const std::string& previous, const std::string&) {
        const std::string last = fmt::format(" {} ", lowerCase(previous.substr(previous.rfind(' ') + 1)));
        return holds(" message msg packet buffer data block array avg avg. ave average mean median min max minimum "
                     "maximum total transfer elapsed round trip round-trip one way one-way std num number of ",
                     last);
    });
}

Cells headingsOf(std::string_view line, const Layout& layout)
{
    line = withoutCommentMark(line);
    Cells cells;
    if (layout.separator != ' ')
        splitRow(line, layout.separator, layout.width, cells);
    if (layout.separator == ' ' || (layout.separator == '\t' && cells.size() != layout.width))
        cells = spacedHeadings(line, layout.width);
    if (cells.size() != layout.width && layout.separator != ',' && holds(line, ","))
        splitRow(line, ',', layout.width, cells);
    for (auto& cell : cells)
        if (cell.size() > 1 && cell.starts_with('#'))
            cell.erase(0, 1);
    return cells;
}

/// Takes the nearest line above the rows that fits them, and prefers one that names something known.
void findHeader(std::span<const TableLine> above, Layout& layout)
{
    constexpr std::size_t reach = 12;
    Cells units;
    int best = 0;
    for (std::size_t up = 1; up <= std::min(above.size(), reach) && best < 2; ++up) {
        const std::size_t i = above.size() - up;
        const auto line = above[i].text.substr(0, maxLineBytes);
        Cells cells = headingsOf(line, layout);
        if (line.find_first_not_of("-=+|:#_,; \t") == std::string_view::npos || numberCount(cells) > 0)
            continue;
        const auto known = std::ranges::count_if(cells, [](auto& cell) { return readHeading(cell).role.has_value(); });
        const bool separated = layout.separator != ' ' && cells.size() > 1 && known > 1 && isHeaderLine(line);
        if (separated && cells.size() < layout.width && layout.separator == ',' &&
            std::ranges::none_of(layout.rows, [](const Cells& row) { return holds(joined(row, ""), "."); }))
            layout.problem = fmt::format("line {}: the header has {} columns and the rows have {}. If commas are also "
                                         "decimal marks, separate the columns with semicolons",
                                         above[i].number, cells.size(), layout.width);
        if (separated)
            cells.resize(layout.width);
        const auto named = std::ranges::count_if(cells, [](const std::string& cell) { return !cell.empty(); });
        const bool title =
            (known < 2 && trimmed(line).ends_with(':')) || (known == 0 && (named < 2 || i + 1 < above.size()));
        const int score = known > 0 && named > 1 ? 2 : 1;
        if (cells.size() != layout.width || title || score <= best)
            continue;
        const bool onlyUnits = std::ranges::all_of(cells, [](const std::string& cell) {
            return cell.empty() || cell == "-" || readHeading(cell).name.empty() || unitNamed(cell);
        });
        for (std::size_t c = 0; c < units.size(); ++c)
            if (const auto unit = unitNamed(units[c]) ? units[c] : readHeading(units[c]).unit; !unit.empty())
                cells[c] += fmt::format(" ({})", unit);
        best = onlyUnits && units.empty() ? 1 : score;
        units = onlyUnits ? cells : Cells();
        layout.headings = std::move(cells);
        layout.headerLine = trimmed(line);
    }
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
    char separator = 0;
    std::size_t width = 0;
    std::size_t rows = 0;
    std::size_t numbers = 0;
};

/// The separator and width that put the most numbers into cells of their own.
Candidate bestSeparator(std::span<const TableLine* const> sample)
{
    Candidate best;
    Cells cells;
    for (const char separator : {'\t', ';', '|', ',', ' '}) {
        std::map<std::size_t, Candidate> byWidth;
        for (const TableLine* line : sample) {
            if (isComment(line->text) || (separator != ' ' && !holds(line->text, {&separator, 1})))
                continue;
            splitRow(line->text, separator, maxColumns, cells);
            const std::size_t numbers = numberCount(cells);
            // Between spaces, two numbers among many words are a sentence.
            if (numbers < 2 || cells.size() > maxColumns || (separator == ' ' && 3 * numbers <= cells.size()))
                continue;
            Candidate& candidate = byWidth[cells.size()];
            candidate = {separator, cells.size(), candidate.rows + 1, candidate.numbers + numbers};
        }
        for (const auto& [width, candidate] : byWidth)
            if (candidate.numbers > best.numbers)
                best = candidate;
    }
    return best;
}

} // namespace

TableText::TableText(std::string_view text)
{
    Lines lines(text, hasRankLabels(text));
    while (const Line* line = lines.next()) {
        if (std::ranges::all_of(line->text,
                                [](char c) { return c == ',' || c == ';' || c == '|' || c == '"' || isBlank(c); }))
            continue;
        const bool inPlace = std::less_equal()(text.data(), line->padded.data()) &&
                             std::less()(line->padded.data(), text.data() + text.size());
        m_lines.push_back(
            {inPlace ? line->padded : m_rewritten.emplace_back(line->padded), line->number, line->unterminated});
        if (overLimit())
            return;
    }
}

std::vector<std::span<const TableLine>> TableText::sections() const
{
    std::vector<std::span<const TableLine>> sections;
    const auto isRow = [&](std::size_t i) { return numberLength(trimmed(m_lines[i].text)) > 0; };
    std::size_t start = 0;
    std::size_t pastLastRow = 0;
    std::string header;
    for (std::size_t i = 0; i < m_lines.size(); ++i) {
        const auto text = m_lines[i].text;
        if (isRow(i) || (text.back() <= '9' && std::ranges::count_if(text, isDigit) > 3 && !isComment(text))) {
            pastLastRow = i + 1;
            continue;
        }
        if (!isHeaderLine(text))
            continue;
        std::string names = lowerCase(text);
        std::erase_if(names, isBlank);
        if (pastLastRow > start && !header.empty() && names != header) {
            sections.push_back(std::span(m_lines).subspan(start, pastLastRow - start));
            start = pastLastRow;
        }
        header = names;
    }
    sections.push_back(std::span(m_lines).subspan(start));
    return sections;
}

bool isComment(std::string_view line)
{
    line = trimmed(line);
    return line.starts_with('#') || line.starts_with('%') || (line.starts_with('/') && line.starts_with("//"));
}

void splitRow(std::string_view line, char separator, std::size_t width, Cells& cells)
{
    splitCells(line, separator, cells);
    if (separator == ' ') {
        std::size_t kept = 0;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            std::string& cell = cells[i];
            if (cell.ends_with(':'))
                cell.pop_back();
            const bool unit = kept > 0 && !cell.empty() && !isDigit(cell[0]) && !cells[kept - 1].empty() &&
                              numberLength(cells[kept - 1]) == cells[kept - 1].size() && unitNamed(cell);
            if (unit)
                cells[kept - 1] += ' ' + cell;
            else if (!cell.empty() && kept++ != i)
                cells[kept - 1] = std::move(cell);
        }
        cells.resize(kept);
    }
    while (cells.size() > width && cells.back().empty())
        cells.pop_back();
}

std::size_t numberCount(const Cells& cells)
{
    return std::ranges::count_if(cells, [](const std::string& cell) { return quantityIn(cell).has_value(); });
}

Layout findLayout(std::span<const TableLine> lines)
{
    std::vector<const TableLine*> sample;
    for (const TableLine& line : lines)
        if (sample.size() < sampledLines && line.text.size() <= maxLineBytes && hasDigit(line.text))
            sample.push_back(&line);
    const Candidate best = bestSeparator(sample);
    if (Layout labelled = labelledLayout(sample); !labelled.rows.empty() && 2 * labelled.rows.size() >= best.rows)
        return labelled;

    Layout layout{best.separator, best.width};
    const TableLine* first = nullptr;
    Cells cells;
    for (const TableLine* line : sample) {
        splitRow(line->text, best.rows > 0 ? best.separator : ',', best.width, cells);
        if (!isComment(line->text) && cells.size() == best.width && numberCount(cells) >= 2) {
            first = first ? first : line;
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
            layout.problem = fmt::format("the table has more than {} columns. Keep fewer", maxColumns);
        else if (lone > 1 && 2 * lone > std::ssize(sample))
            layout.problem = "there are no sizes, only one column of numbers. Add a column of message sizes";
        return layout;
    }
    const auto above = lines.first(first - lines.data());
    findHeader(above, layout);
    const bool headed =
        std::ranges::any_of(layout.headings, [](auto& cell) { return readHeading(cell).role.has_value(); });
    const auto isFraction = [](const std::string& cell) { return quantityIn(cell) && !parseBytes(cell); };
    const bool timesBelow = layout.rows.size() > 1 && std::ranges::any_of(layout.rows[1], isFraction);
    if (runsAcross(layout.rows[0], headed) && (timesBelow || !quantityIn(layout.rows[0][0]) || layout.width > 4))
        layout.problem = fmt::format("line {}: the sizes run across the table, and they must run down it. Transpose "
                                     "it, so that each size has a row",
                                     first->number);
    // Without a header, a few lines of numbers among others are a coincidence.
    else if (!(headed && isHeaderLine(layout.headerLine)) && 3 * layout.rows.size() < sample.size())
        layout.rows.clear();
    return layout;
}

} // namespace mpilens::formats
