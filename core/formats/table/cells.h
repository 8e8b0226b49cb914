// The cells of a hand-made table: splitting a line, and reading numbers and units as people write them.
#pragma once

#include "core/formats/numbers.h"

#include <vector>

namespace mpilens::formats
{

using Cells = std::vector<std::string>;

/// Replaces `cells`, trimmed and unquoted. A space as the separator stands for any run of blanks.
void splitCells(std::string_view line, char separator, Cells& cells);

/// The unit that a cell or a heading names. Blanks within it are ignored.
std::optional<NamedUnit> unitNamed(std::string_view name);

/// A cell that is a number, perhaps with a unit.
struct Quantity {
    std::string_view number; ///< As written, with any decimal comma or grouping.
    std::string_view unit;
};

/// The length of the number that the text begins with; 0 if there is none.
std::size_t numberLength(std::string_view text);
std::optional<Quantity> quantityIn(std::string_view cell);

/// '.' or ',' if the number can be read only with that decimal mark; 0 for "12", and for "1,024".
char decimalMarkShown(std::string_view number);
/// `decimalMark` decides where the number itself does not.
std::optional<double> valueOf(std::string_view number, char decimalMark, UnitScale scale = {});

} // namespace mpilens::formats
