#include "core/engine/redistribute/packing.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace mpilens
{
namespace
{

/// Steps through the columns of a bucket: every combination of its offsets along all indices but the first.
class Columns
{
public:
    explicit Columns(const Bucket& bucket) : m_offsets(std::span(bucket.offsets).subspan(1)), m_places(m_offsets.size())
    {
        for (const Offsets* offsets : m_offsets) {
            m_count *= std::ssize(*offsets);
            m_offset += offsets->empty() ? 0 : offsets->front();
        }
    }

    Bytes count() const { return m_count; }
    Bytes offset() const { return m_offset; }

    void advance()
    {
        for (std::size_t index = 0; index < m_places.size(); ++index) {
            const Offsets& offsets = *m_offsets[index];
            std::size_t& place = m_places[index];
            m_offset -= offsets[place];
            place = place + 1 == offsets.size() ? 0 : place + 1;
            m_offset += offsets[place];
            if (place != 0)
                return;
        }
    }

private:
    std::span<const Offsets* const> m_offsets;
    std::vector<std::size_t> m_places;
    Bytes m_count = 1;
    Bytes m_offset = 0;
};

/// Where the elements of one column lie: at `offsets` from `base`, or side by side if there are no offsets.
template <typename Element>
struct Column {
    Element* base;
    const Offsets* offsets = nullptr;
    Bytes period = 1;

    Bytes at(Bytes element) const { return offsets != nullptr ? (*offsets)[element] : element; }
};

template <Bytes ToStride, Bytes FromStride>
void copyEvenly(double* __restrict to, const double* __restrict from, Bytes count)
{
    for (Bytes i = 0; i < count; ++i)
        to[i * ToStride] = from[i * FromStride];
}

void copyStrided(double* to, Bytes toStride, const double* from, Bytes fromStride, Bytes count)
{
    if (toStride == 1 && fromStride == 1)
        std::memcpy(to, from, count * sizeof(double));
    else if (toStride == 1 && fromStride == 2)
        copyEvenly<1, 2>(to, from, count);
    else if (toStride == 2 && fromStride == 1)
        copyEvenly<2, 1>(to, from, count);
    else
        for (Bytes i = 0; i < count; ++i)
            to[i * toStride] = from[i * fromStride];
}

void copyColumn(const Column<double>& to, const Column<const double>& from, Bytes count)
{
    const Bytes period = std::lcm(to.period, from.period);
    for (Bytes first = 0; first < std::min(period, count); ++first) {
        const Bytes second = first + period < count ? first + period : first;
        copyStrided(to.base + to.at(first), to.at(second) - to.at(first), from.base + from.at(first),
                    from.at(second) - from.at(first), (count - first + period - 1) / period);
    }
}

/// Two classes that alternate in storage are written in one pass of whole vectors.
bool interleave(double* __restrict to, std::span<const Bucket> buckets, std::span<const Column<const double>> from)
{
    const auto isPlain = [](const Column<const double>& column) {
        return column.period == 1 && column.at(1) - column.at(0) == 1;
    };
    if (buckets.size() != 2 || buckets[1].offsets[0]->size() < 2 || !std::ranges::all_of(from, isPlain))
        return false;
    const Offsets& even = *buckets[0].offsets[0];
    const Offsets& odd = *buckets[1].offsets[0];
    if (odd[0] != 1 || even.back() != 2 * std::ssize(even) - 2)
        return false;
    const double* __restrict left = from[0].base + from[0].at(0);
    const double* __restrict right = from[1].base + from[1].at(0);
    const Bytes pairs = std::ssize(odd);
    for (Bytes i = 0; i < pairs; ++i) {
        to[2 * i] = left[i];
        to[2 * i + 1] = right[i];
    }
    if (std::ssize(even) > pairs)
        to[2 * pairs] = left[pairs];
    return true;
}

/// Calls `visit` with the bucket number and the storage offset of every element, in rising global order.
template <typename Visit>
void walk(const Side& side, std::size_t index, std::size_t bucket, Bytes offset, Visit& visit)
{
    const auto& classes = side.classes()[index];
    for (std::size_t place = 0; place < classes.front().size(); ++place) {
        for (std::size_t kind = 0; kind < classes.size() && place < classes[kind].size(); ++kind) {
            if (index == 0)
                visit(bucket * classes.size() + kind, offset + classes[kind][place]);
            else
                walk(side, index - 1, bucket * classes.size() + kind, offset + classes[kind][place], visit);
        }
    }
}

std::vector<double*> cursorsInto(double* buffer, const Side& side)
{
    return transformed(side.buckets(), [&](const Bucket& bucket) { return buffer + bucket.start; });
}

} // namespace

void packNaively(const Move& move)
{
    auto cursors = cursorsInto(move.outgoing, move.from);
    auto append = [&](std::size_t bucket, Bytes offset) { *cursors[bucket]++ = move.source[offset]; };
    if (!cursors.empty())
        walk(move.from, move.from.classes().size() - 1, 0, 0, append);
}

void unpackNaively(const Move& move)
{
    auto cursors = cursorsInto(move.incoming, move.to);
    if (move.to.own() != nullptr)
        cursors[move.to.own() - move.to.buckets().data()] = move.outgoing + move.from.own()->start;
    auto draw = [&](std::size_t bucket, Bytes offset) { move.target[offset] = *cursors[bucket]++; };
    if (!cursors.empty())
        walk(move.to, move.to.classes().size() - 1, 0, 0, draw);
}

void pack(const Move& move, std::span<const Bucket> buckets)
{
    Columns columns(buckets.front());
    for (Bytes column = 0; column < columns.count(); ++column, columns.advance()) {
        for (const Bucket& bucket : buckets) {
            const Bytes length = std::ssize(*bucket.offsets.front());
            if (&bucket != move.from.own())
                copyColumn({move.outgoing + bucket.start + column * length},
                           {move.source + columns.offset(), bucket.offsets.front(), move.from.period()}, length);
        }
    }
}

void unpack(const Move& move, std::span<const Bucket> buckets)
{
    Columns columns(buckets.front());
    const bool holdsOwn = std::ranges::any_of(buckets, [&](const Bucket& bucket) { return &bucket == move.to.own(); });
    Columns ownColumns(holdsOwn ? *move.from.own() : buckets.front());
    std::vector<Column<const double>> origins(buckets.size());
    for (Bytes column = 0; column < columns.count(); ++column, columns.advance(), ownColumns.advance()) {
        for (std::size_t i = 0; i < buckets.size(); ++i)
            origins[i] = &buckets[i] == move.to.own()
                             ? Column<const double>{move.source + ownColumns.offset(), move.from.own()->offsets.front(),
                                                    move.from.period()}
                             : Column<const double>{move.incoming + buckets[i].start +
                                                    column * std::ssize(*buckets[i].offsets.front())};
        double* const target = move.target + columns.offset();
        if (move.to.period() == 1 && interleave(target, buckets, origins))
            continue;
        for (std::size_t i = 0; i < buckets.size(); ++i)
            copyColumn({target, buckets[i].offsets.front(), move.to.period()}, origins[i],
                       std::ssize(*buckets[i].offsets.front()));
    }
}

} // namespace mpilens
