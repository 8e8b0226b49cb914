#include "core/formats/table/guess.h"

#include "core/formats/lines.h"
#include "core/formats/table/table.h"

#include <algorithm>

namespace mpilens
{

bool TableGuess::guessed() const
{
    return std::ranges::any_of(columns, &TableColumn::guessed);
}

ReadOptions TableGuess::options() const
{
    ReadOptions result{.decimalMark = decimalMark};
    for (const TableColumn& column : columns)
        result.columns.push_back({column.role, column.unit});
    return result;
}

std::optional<TableGuess> guessTable(std::string_view text, const ReadOptions& options)
{
    constexpr std::size_t previewRows = 20;
    const formats::TableText table(formats::readablePart(text, options));
    for (const auto lines : table.sections()) {
        if (const auto layout = formats::findLayout(lines); !layout.rows.empty()) {
            TableGuess guess = formats::guessColumns(layout, options);
            guess.rows.resize(std::min(guess.rows.size(), previewRows));
            return guess;
        }
    }
    return std::nullopt;
}

} // namespace mpilens
