// What a comparison comes to.
#pragma once

#include <string>

namespace mpilens
{

enum class Verdict { Undecided, Same, Slower, Faster, Mixed };

/// "undecided", "same", "slower", "faster" or "mixed".
std::string nameOf(Verdict verdict);

} // namespace mpilens
