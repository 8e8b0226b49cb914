#include "core/formats/options.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace mpilens
{

std::vector<ColumnChoice> parseColumnChoices(std::string_view text)
{
    std::vector<ColumnChoice> choices;
    for (const auto& item : split(text, ',')) {
        const auto parts = split(item, ':');
        const auto role = std::ranges::find(columnRoleNames, lowerCase(parts.front()));
        if (role == columnRoleNames.end() || parts.size() > 2)
            throw InputError("--columns: '{}' is not a role. Give one of {} for each column, as in size,time:us.", item,
                             joined(columnRoleNames, ", "));
        choices.push_back({static_cast<ColumnRole>(role - columnRoleNames.begin()), parts.size() == 2 ? parts[1] : ""});
    }
    return choices;
}

} // namespace mpilens
