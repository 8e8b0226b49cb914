// Maps a list to a vector, and looks up an enumerator by name.
#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

namespace mpilens
{

/// What `convert`, a function or a pointer to a member, gives for each item. C++23 has std::ranges::to for this.
template <typename Items, typename Convert>
auto transformed(Items&& items, const Convert& convert)
{
    std::vector<std::decay_t<std::invoke_result_t<const Convert&, decltype(*std::begin(items))>>> results;
    results.reserve(std::size(items));
    for (auto&& item : items)
        results.push_back(std::invoke(convert, item));
    return results;
}

/// `names` spells the enumeration in its order, and must hold `name`.
template <typename Enum>
Enum enumNamed(const auto& names, std::string_view name)
{
    return static_cast<Enum>(std::ranges::find(names, name) - std::begin(names));
}

} // namespace mpilens
