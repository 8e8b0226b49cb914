// The dialog in which ssh asks for a password or a one-time code, or whether to trust a host key.
#pragma once

#include <string>

namespace mpilens
{

/// The whole of mpilens when ssh starts it as SSH_ASKPASS. The answer goes to standard output, and nowhere else.
/// Returns the exit status.
int askForSsh(const std::string& destination, const std::string& prompt);

} // namespace mpilens
