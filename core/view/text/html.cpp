#include "core/view/text/html.h"

#include "core/view/text/glossary.h"

#include <fmt/format.h>

namespace mpilens
{

std::string htmlText(const std::string& text)
{
    return replaced(replaced(replaced(replaced(text, "&", "&amp;"), "<", "&lt;"), ">", "&gt;"), "\"", "&quot;");
}

std::string htmlTable(const TextTable& table, std::size_t leftColumns)
{
    if (table.empty())
        return {};
    std::string html = "<table cellspacing='0'>";
    for (const auto& row : table) {
        const bool isHeading = &row == table.data();
        html += "<tr>";
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string& cell = row[column];
            // Terms appear in the headings, and in the rows of a list of parameters. Grid's L is not LogGP's.
            const bool isTerm = (isHeading && (column > 0 || cell != "L")) ||
                                (column < table[0].size() && table[0][column] == "parameter");
            const std::string tip = isTerm ? htmlText(definitionOf(cell)) : "";
            const std::string indent = replaced(cell.substr(0, cell.find_first_not_of(' ')), " ", "\u00a0\u00a0");
            html += fmt::format("<{0} align='{1}'{2}>{3}{4}</{0}>", isHeading ? "th" : "td",
                                column < leftColumns ? "left" : "right", tip.empty() ? tip : " title=\"" + tip + '"',
                                indent, trimmed(htmlText(cell)));
        }
        html += "</tr>";
    }
    return html + "</table>";
}

std::string htmlLines(const std::vector<std::string>& lines)
{
    std::string html;
    for (const auto& line : lines)
        html += "<p>" + htmlText(capitalised(line)) + "</p>";
    return html;
}

} // namespace mpilens
