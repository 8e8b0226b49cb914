// A list made from another, as std::ranges::to gives from C++23 on.
#pragma once

#include <functional>
#include <vector>

namespace mpilens
{

/// What `convert`, a function or a pointer to a member, gives for each item.
template <typename Items, typename Convert>
auto transformed(Items&& items, const Convert& convert)
{
    std::vector<std::decay_t<std::invoke_result_t<const Convert&, decltype(*std::begin(items))>>> results;
    results.reserve(std::size(items));
    for (auto&& item : items)
        results.push_back(std::invoke(convert, item));
    return results;
}

} // namespace mpilens
