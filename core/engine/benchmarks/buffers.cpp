#include "core/engine/benchmarks/buffers.h"

#include <cstring>
#include <stdexcept>

namespace mpilens
{

Memory::Memory(Bytes bytes)
{
    constexpr Bytes pageBytes = 4096;
    const Bytes length = (bytes / pageBytes + 1) * pageBytes;
    m_data.reset(static_cast<char*>(std::aligned_alloc(pageBytes, length)));
    if (!m_data)
        throw std::runtime_error("a buffer of " + formatRoughBytes(static_cast<double>(bytes)) +
                                 " could not be allocated; use smaller sizes, or raise the memory limit.");
    std::memset(m_data.get(), 0, length);
}

Buffers::Buffers(const Settings& settings, Bytes span, Bytes lastCacheBytes)
    : m_cold(settings.text("buffers") == "cold"), m_touch(settings.text("buffers") == "touch"),
      m_shared(settings.text("buffers") == "forward"), m_length(wholeLines(std::max(span, Bytes{1})))
{
    if (m_cold)
        m_length = std::max(m_length,
                            wholeLines(settings.text("pool") == "auto" ? 2 * lastCacheBytes : settings.bytes("pool")));
}

void Buffers::allocate()
{
    m_send = Memory(m_length);
    if (!m_shared)
        m_receive = Memory(m_length);
    m_receiveData = m_shared ? m_send.data() : m_receive.data();
}

} // namespace mpilens
