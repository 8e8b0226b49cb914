// Maps a list to a vector, splits it by a key, and looks up an enumerator by name.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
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

/// The items that share a key, in the order in which each key first occurs.
template <typename Item>
std::vector<std::vector<Item>> splitBy(const std::vector<Item>& items, const auto& keyOf)
{
    std::vector<std::vector<Item>> parts;
    std::map<std::string, std::size_t> places;
    for (const Item& item : items) {
        const auto [place, isNew] = places.try_emplace(keyOf(item), parts.size());
        (isNew ? parts.emplace_back() : parts[place->second]).push_back(item);
    }
    return parts;
}

/// `names` spells the enumeration in its order, and must hold `name`.
template <typename Enum>
Enum enumNamed(const auto& names, std::string_view name)
{
    return static_cast<Enum>(std::ranges::find(names, name) - std::begin(names));
}

} // namespace mpilens
