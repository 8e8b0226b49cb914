// The owner of a file descriptor or another handle, which frees it at the end of its scope.
#pragma once

#include <unistd.h>

#include <utility>

namespace mpilens
{

template <typename Raw, int (*Free)(Raw*), Raw None = Raw{}>
class Handle
{
public:
    Handle() = default;
    explicit Handle(Raw raw) : m_raw(raw), m_owned(true) {}
    Handle(Handle&& other) noexcept { swap(other); }
    Handle& operator=(Handle&& other) noexcept
    {
        swap(other);
        return *this;
    }
    ~Handle()
    {
        if (m_owned)
            Free(&m_raw);
    }

    /// Where a C function is to put the handle.
    Raw* out()
    {
        *this = Handle();
        m_owned = true;
        return &m_raw;
    }
    operator Raw() const { return m_raw; }

private:
    void swap(Handle& other) noexcept
    {
        std::swap(m_raw, other.m_raw);
        std::swap(m_owned, other.m_owned);
    }

    Raw m_raw = None;
    bool m_owned = false;
};

inline int closeDescriptor(int* descriptor)
{
    return close(*descriptor);
}

using Descriptor = Handle<int, closeDescriptor, -1>;

} // namespace mpilens
