// A rank's send and receive memory, and the policy that says which part of it an operation uses.
#pragma once

#include "core/plan/variants.h"

#include <functional>
#include <memory>

namespace mpilens
{

/// Page-aligned memory that is touched before it is used, so that no timing pays for a page fault.
class Memory
{
public:
    /// Writes the bytes from `from` up to `to` of `data`. Both are whole cache lines.
    using Fill = std::function<void(char* data, Bytes from, Bytes to)>;

    Memory() = default;
    /// Zeroed.
    explicit Memory(Bytes bytes) : Memory(untouched(bytes)) { touchUpTo(bytes); }
    static Memory untouched(Bytes bytes);
    /// Untouched memory that somebody else frees, and has aligned.
    static Memory borrowed(char* data, Bytes bytes);

    /// Fills or zeroes what has not been touched yet of the first `bytes`.
    void touchUpTo(Bytes bytes, const Fill& fill = nullptr);

    char* data() const { return m_data.get(); }

private:
    std::unique_ptr<char, void (*)(void*)> m_data{nullptr, std::free};
    Bytes m_length = 0;
    Bytes m_touched = 0;
};

/// How much of each buffer an operation uses on this rank.
struct BufferSpans {
    Bytes send = 0;
    Bytes receive = 0;
};

/// What lies behind one or several Buffers.
struct BufferMemory {
    BufferSpans lengths;
    Memory send;
    Memory receive;
};

/// By the rank within its communicator, on which the payload depends.
using SharedMemoryByRank = std::map<int, std::shared_ptr<BufferMemory>>;

class Buffers
{
public:
    Buffers() = default;
    /// `span` is the most that one operation needs on any rank. Nothing is allocated yet.
    Buffers(const Settings& settings, Bytes span, Bytes lastCacheBytes);

    /// For a rank that needs less. A pool keeps its length, since all ranks step through theirs alike.
    void limitTo(BufferSpans spans);
    /// Uses the same memory as the other buffers that are given this pointer. Their payloads must be the same.
    void share(std::shared_ptr<BufferMemory>& memory);

    /// Shared memory counts for the first of its users.
    Bytes footprint() const { return m_ownsMemory ? lengths().send + (m_shared ? 0 : lengths().receive) : 0; }
    /// Reserves the memory, and touches a pool. Other memory waits for provide(), since touching takes time, and the
    /// budget may leave out the largest sizes.
    void allocate(Memory::Fill fill);
    void provide(BufferSpans spans);
    /// After allocate(): puts this memory in place of one buffer's own.
    void borrow(Memory BufferMemory::* buffer, Memory memory);

    BufferSpans lengths() const { return m_memory->lengths; }
    bool cold() const { return m_cold; }
    bool touches() const { return m_touch; }
    /// Whether what is received is also what is sent.
    bool shared() const { return m_shared; }
    char* send(Bytes offset = 0) const { return m_sendData + offset; }
    char* receive(Bytes offset = 0) const { return m_receiveData + offset; }

    /// The offset for the next operation. All ranks of a communicator step alike, so each knows its peers' offsets.
    Bytes upcoming(Bytes span) const { return m_cursor + span > m_length ? 0 : m_cursor; }
    Bytes next(Bytes span)
    {
        if (!m_cold)
            return 0;
        const Bytes offset = upcoming(span);
        m_cursor = offset + wholeLines(span);
        return offset;
    }

    /// Under the touch policy, dirties each cache line of the send buffer without changing it.
    void beforeSend(Bytes offset, Bytes span) const
    {
        if (!m_touch)
            return;
        volatile char* data = send(offset);
        for (Bytes at = 0; at < span; at += cacheLineBytes)
            data[at] = data[at];
    }

private:
    void pointAtMemory();

    bool m_cold = false;
    bool m_touch = false;
    bool m_shared = false;
    Bytes m_length = 0;
    Bytes m_cursor = 0;
    std::shared_ptr<BufferMemory> m_memory = std::make_shared<BufferMemory>();
    bool m_ownsMemory = true;
    Memory::Fill m_fill;
    char* m_sendData = nullptr;
    char* m_receiveData = nullptr;
};

} // namespace mpilens
