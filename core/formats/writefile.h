// Writes a file so that a failure leaves whatever was there before.
#pragma once

#include <string>
#include <string_view>

namespace mpilens
{

/// Throws InputError if the path cannot be written to, and RunError if the write itself fails.
void writeFile(const std::string& path, std::string_view text);

} // namespace mpilens
