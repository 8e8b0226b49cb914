#include "core/formats/options.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace mpilens
{

const std::vector<std::string>& columnRoleNames()
{
    static const std::vector<std::string> names = {"size",  "time", "min",   "max", "bandwidth",
                                                   "ranks", "key",  "other", "skip"};
    return names;
}

std::vector<ColumnChoice> parseColumnChoices(std::string_view text)
{
    const auto& names = columnRoleNames();
    std::vector<ColumnChoice> choices;
    for (const auto& item : split(text, ',')) {
        const auto parts = split(item, ':');
        const auto role = std::ranges::find(names, lowerCase(parts.front()));
        if (role == names.end() || parts.size() > 2)
            throw InputError("--columns: '{}' is not a role. Give one of {} for each column, as in size,time:us.", item,
                             joined(names, ", "));
        choices.push_back({static_cast<ColumnRole>(role - names.begin()), parts.size() == 2 ? parts[1] : ""});
    }
    return choices;
}

} // namespace mpilens
