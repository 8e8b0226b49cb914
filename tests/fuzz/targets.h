// Each parser as a function of arbitrary bytes, with what it reads pushed through all that is computed from it.
#pragma once

#include <string>
#include <string_view>

namespace mpilens::fuzz
{

enum class Depth { Parse, Analyse };

/// Returns whether the input was accepted. Any exception is a fault.
bool feed(const std::string& target, std::string_view input, Depth depth = Depth::Analyse);

} // namespace mpilens::fuzz
