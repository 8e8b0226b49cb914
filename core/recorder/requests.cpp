#include "core/recorder/requests.h"

#include <cstdlib>
#include <functional>
#include <utility>

namespace mpilens::recorder
{
namespace
{

/// At most half of them are used.
constexpr std::size_t fewestPlaces = 256;
constexpr std::size_t mostPlaces = std::size_t{1} << 18;

} // namespace

std::size_t RequestTable::homeOf(MPI_Request handle) const
{
    return (std::hash<MPI_Request>()(handle) * 0x9e37'79b9'7f4a'7c15 >> 32) & (m_capacity - 1);
}

bool RequestTable::grow()
{
    const std::size_t capacity = m_capacity == 0 ? fewestPlaces : 2 * m_capacity;
    auto* places = capacity > mostPlaces ? nullptr : static_cast<Request*>(std::calloc(capacity, sizeof(Request)));
    if (places == nullptr)
        return false;
    Request* const old = std::exchange(m_places, places);
    for (std::size_t index = std::exchange(m_capacity, capacity); index-- > 0;) {
        if (old[index].serial == 0)
            continue;
        std::size_t place = homeOf(old[index].handle);
        while (m_places[place].serial != 0)
            place = after(place);
        m_places[place] = old[index];
    }
    std::free(old);
    return true;
}

Request* RequestTable::add(MPI_Request handle)
{
    if (2 * m_count >= m_capacity && !grow())
        return nullptr;
    const auto isReplaced = [&](const Request& other) {
        return other.handle == handle && other.transfer.awaited == Transfer::Source::None;
    };
    std::size_t place = homeOf(handle);
    while (m_places[place].serial != 0 && !isReplaced(m_places[place]))
        place = after(place);
    m_count += m_places[place].serial == 0 ? 1 : 0;
    m_places[place].handle = handle;
    m_places[place].serial = ++m_serial;
    return &m_places[place];
}

Request* RequestTable::find(MPI_Request handle, Count newestSerial)
{
    Request* found = nullptr;
    if (m_count == 0)
        return nullptr;
    for (std::size_t place = homeOf(handle); m_places[place].serial != 0; place = after(place))
        if (Request& other = m_places[place]; other.handle == handle && other.serial <= newestSerial &&
                                              (found == nullptr || other.serial > found->serial))
            found = &other;
    return found;
}

void RequestTable::remove(Request* request)
{
    // Later entries move into the gap, unless that would put them before their home.
    auto gap = static_cast<std::size_t>(request - m_places);
    for (std::size_t place = after(gap); m_places[place].serial != 0; place = after(place))
        if (((place - homeOf(m_places[place].handle)) & (m_capacity - 1)) >= ((place - gap) & (m_capacity - 1)))
            m_places[std::exchange(gap, place)] = m_places[place];
    m_places[gap].serial = 0;
    --m_count;
}

} // namespace mpilens::recorder
