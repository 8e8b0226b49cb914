#include "core/plan/membership.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace mpilens
{

Option membershipOption()
{
    return {.name = "take-turns",
            .help = "Take turns with the other launches of this group, whose first ranks must be on one host. Members "
                    "count from 0. mpilens sets this for paired launches.",
            .placeholder = "GROUP:MEMBER:MEMBERS"};
}

std::string formatMembership(const Membership& membership)
{
    return fmt::format("{}:{}:{}", membership.group, membership.member, membership.members);
}

Membership parseMembership(const std::string& text)
{
    constexpr std::size_t longestGroup = 64; // It is part of a socket's name.
    const auto fields = split(text, ':');
    const auto digit = [&](std::size_t field) { return fields[field].size() == 1 ? fields[field][0] - '0' : -1; };
    if (fields.size() != 3 || fields[0].empty() || fields[0].size() > longestGroup || digit(1) < 0 ||
        digit(1) >= digit(2) || digit(2) < 2 || digit(2) > maxMembers)
        throw InputError("--take-turns: '{}' is not valid. Give a short name, this launch's number and a count of 2 to "
                         "{} launches, as in trial:0:2.",
                         text, maxMembers);
    return {fields[0], digit(1), digit(2)};
}

} // namespace mpilens
