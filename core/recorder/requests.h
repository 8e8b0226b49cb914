// What each request that is under way, or is persistent, stands for. It is guarded by the tally's lock.
#pragma once

#include "core/recorder/transfers.h"

namespace mpilens::recorder
{

struct Request {
    MPI_Request handle;
    Count serial; ///< Rises with each request; 0 marks an empty place.
    Origin origin;
    Transfer transfer;
    bool isPersistent;
    bool isActive;
    bool isDuplex; ///< A receive that was posted while a send was under way.
};

/// A hash table that grows up to a limit.
///
/// A handle does not identify a request. Once a wait has freed it, another thread may get it again before the first has
/// come back here. So both are kept, and each thread takes the newest that existed when its own call began. Libraries
/// also give one handle to all sends that complete at once, so a send, which needs nothing more, is simply replaced.
class RequestTable
{
public:
    Count lastSerial() const { return m_serial; }
    /// The caller fills in all but the handle and the serial. Null if there is no room.
    Request* add(MPI_Request handle);
    /// Null if there is none. It is valid until the table changes.
    Request* find(MPI_Request handle, Count newestSerial);
    void remove(Request* request);

private:
    std::size_t homeOf(MPI_Request handle) const;
    std::size_t after(std::size_t place) const { return (place + 1) & (m_capacity - 1); }
    bool grow();

    Request* m_places = nullptr;
    std::size_t m_capacity = 0;
    std::size_t m_count = 0;
    Count m_serial = 0;
};

} // namespace mpilens::recorder
