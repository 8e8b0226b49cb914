// A launch's place among launches that are alive together and take turns, as the launching side tells the engine.
#pragma once

#include "core/plan/option.h"

namespace mpilens
{

/// Over SSH each launch is a session of one connection, of which sshd allows ten by default.
constexpr int maxMembers = 8;

struct Membership {
    std::string group; ///< Pairing::group.
    int member = 0;
    int members = 0;
};

/// The engine's --take-turns.
Option membershipOption();
std::string formatMembership(const Membership& membership);
/// Throws InputError.
Membership parseMembership(const std::string& text);

} // namespace mpilens
