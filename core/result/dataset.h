// What a run holds besides curves.
#pragma once

#include "core/result/kinds/pairmap.h"
#include "core/result/kinds/timeline.h"

#include <variant>

namespace mpilens
{

template <KindOfData... Kinds>
using OneOf = std::variant<Kinds...>;

/// A kind has a file in kinds/, which stores, exports and masks it, and one in core/view/kinds, which shows it.
using DataSet = OneOf<PairMap, Timeline>;

/// Calls `visit` with an empty data set of each kind.
template <std::size_t Index = 0>
void forEachKind(const auto& visit)
{
    visit(std::variant_alternative_t<Index, DataSet>());
    if constexpr (Index + 1 < std::variant_size_v<DataSet>)
        forEachKind<Index + 1>(visit);
}

inline const std::string& nameOf(const DataSet& data)
{
    return std::visit([](const auto& one) -> const std::string& { return one.name; }, data);
}

inline std::string_view nounOf(const DataSet& data)
{
    return std::visit([](const auto& one) { return one.noun; }, data);
}

} // namespace mpilens
