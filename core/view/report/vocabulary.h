// The allow-list of a masked report: words that say nothing about a site or a person.
#pragma once

#include <string>

namespace mpilens
{

/// In any letter case: a word of the catalogue, of MPI and its libraries, or of the tools whose files mpilens reads.
bool isPublicWord(const std::string& word);

/// A number with an optional unit, or a range of them: "0.5", "4KiB", "0-3", "8:32:2". No address has such a form.
bool isNumericWord(const std::string& word);

/// A processor's or a network adapter's model number: "E5-2680", "64-Core", "mlx5_0". A host's name can have such a
/// form too, so this is only for text that describes hardware.
bool isModelNumber(const std::string& word);

} // namespace mpilens
