// A rank's send and receive memory, and the policy that says which part of it an operation uses.
#pragma once

#include "core/plan/option.h"

#include <memory>

namespace mpilens
{

constexpr Bytes cacheLineBytes = 64;

constexpr Bytes wholeLines(Bytes bytes)
{
    return (bytes + cacheLineBytes - 1) / cacheLineBytes * cacheLineBytes;
}

/// Zeroed, page-aligned memory that has been touched, so that no timing pays for a page fault.
class Memory
{
public:
    Memory() = default;
    explicit Memory(Bytes bytes);

    char* data() const { return m_data.get(); }

private:
    std::unique_ptr<char, decltype(&std::free)> m_data{nullptr, std::free};
};

class Buffers
{
public:
    Buffers() = default;
    /// `span` is the most that one operation needs. Nothing is allocated yet.
    Buffers(const Settings& settings, Bytes span, Bytes lastCacheBytes);

    Bytes footprint() const { return m_shared ? m_length : 2 * m_length; }
    void allocate();

    Bytes length() const { return m_length; }
    bool cold() const { return m_cold; }
    /// Whether what is received is also what is sent.
    bool shared() const { return m_shared; }
    char* send(Bytes offset = 0) const { return m_send.data() + offset; }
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
    bool m_cold = false;
    bool m_touch = false;
    bool m_shared = false;
    Bytes m_length = 0;
    Bytes m_cursor = 0;
    Memory m_send;
    Memory m_receive;
    char* m_receiveData = nullptr;
};

} // namespace mpilens
