#include "core/engine/benchmarks/buffers.h"

#include <cstring>
#include <stdexcept>

namespace mpilens
{

Memory Memory::untouched(Bytes bytes)
{
    constexpr Bytes pageBytes = 4096;
    Memory memory;
    memory.m_length = (bytes / pageBytes + 1) * pageBytes;
    memory.m_data.reset(static_cast<char*>(std::aligned_alloc(pageBytes, memory.m_length)));
    if (!memory.m_data)
        throw std::runtime_error("a buffer of " + formatRoughBytes(static_cast<double>(bytes)) +
                                 " could not be allocated; use smaller sizes, or raise the memory limit.");
    return memory;
}

Memory Memory::borrowed(char* data, Bytes bytes)
{
    Memory memory;
    memory.m_data = {data, [](void*) {}};
    memory.m_length = bytes;
    return memory;
}

void Memory::touchUpTo(Bytes bytes, const Fill& fill)
{
    const Bytes end = std::min(wholeLines(bytes), m_length);
    if (end <= m_touched)
        return;
    if (fill)
        fill(data(), m_touched, end);
    else
        std::memset(data() + m_touched, 0, end - m_touched);
    m_touched = end;
}

Buffers::Buffers(const Settings& settings, Bytes span, Bytes lastCacheBytes)
    : m_cold(settings.text("buffers") == "cold"), m_touch(settings.text("buffers") == "touch"),
      m_shared(settings.text("buffers") == "forward"), m_length(wholeLines(std::max(span, Bytes{1})))
{
    if (m_cold)
        m_length = std::max(m_length,
                            wholeLines(settings.text("pool") == "auto" ? 2 * lastCacheBytes : settings.bytes("pool")));
    m_memory->lengths = {m_length, m_length};
}

void Buffers::limitTo(BufferSpans spans)
{
    if (!m_cold)
        m_memory->lengths = {wholeLines(spans.send), wholeLines(spans.receive)};
}

void Buffers::share(std::shared_ptr<BufferMemory>& memory)
{
    m_ownsMemory = memory == nullptr;
    if (m_ownsMemory)
        memory = m_memory;
    memory->lengths = {std::max(memory->lengths.send, lengths().send),
                       std::max(memory->lengths.receive, lengths().receive)};
    m_memory = memory;
}

void Buffers::allocate(Memory::Fill fill)
{
    m_fill = std::move(fill);
    if (m_memory->send.data() == nullptr) {
        m_memory->send = Memory::untouched(lengths().send);
        m_memory->receive = Memory::untouched(m_shared ? 0 : lengths().receive);
    }
    pointAtMemory();
}

void Buffers::borrow(Memory BufferMemory::* buffer, Memory memory)
{
    (*m_memory).*buffer = std::move(memory);
    pointAtMemory();
}

void Buffers::pointAtMemory()
{
    m_sendData = m_memory->send.data();
    m_receiveData = m_shared ? m_sendData : m_memory->receive.data();
    if (m_cold)
        provide(lengths());
}

void Buffers::provide(BufferSpans spans)
{
    m_memory->send.touchUpTo(spans.send, m_fill);
    m_memory->receive.touchUpTo(spans.receive);
}

} // namespace mpilens
