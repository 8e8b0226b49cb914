// One call of the program, from its entry until it has been counted.
#pragma once

#include "core/recorder/requests.h"

namespace mpilens::recorder
{

/// Until the program calls MPI_Cancel, no status is asked whether its request was cancelled.
inline std::atomic<bool> hasCancelled = false;

/// Counts the calling thread among those that use MPI, once. It needs the tally's lock.
void countThread();

/// Between returned() and finish(), it holds the tally's lock, and the other functions say what the call did. It has no
/// destructor, since an error handler may leave the call through an exception or longjmp.
class Call
{
public:
    explicit Call(Origin origin) : m_origin(origin) {}

    void begin();
    void returned();
    void finish();

    /// A blocking call. `status` is needed if it awaits something.
    void completed(const Transfer& transfer, const MPI_Status* status = nullptr);
    void posted(const Transfer& transfer, MPI_Request handle);
    void madePersistent(const Transfer& transfer, MPI_Request handle);
    /// Open MPI gives a persistent request a new handle if the old one is still in use.
    void started(MPI_Request handle, MPI_Request newHandle);
    /// A wait or a test has completed the request that had this handle.
    void waitedFor(MPI_Request handle, const MPI_Status& status);
    void freed(MPI_Request handle);
    /// A probe has found a message. If it is `matched`, its receive will not say who sent it.
    void probed(MPI_Comm comm, const MPI_Status& status, bool matched);

private:
    void issue(const Origin& origin, const Transfer& transfer);
    void activate(Request& request);
    void deactivate(const Request& request);
    Request* keep(const Transfer& transfer, MPI_Request handle, bool isPersistent);
    void forget(Request& request);
    void receive(const Origin& origin, const Transfer& transfer, const MPI_Status& status, bool isDuplex);
    void concerns(Count size, int peer, int ranks);

    Origin m_origin;
    Ticks m_begin = 0;
    Ticks m_end = 0;
    Count m_newestRequest = 0;
    bool m_beganStretch = false;
    // Its time goes to the largest message that it concerns.
    Count m_size = noSize;
    int m_peer = noPeer;
    int m_ranks = 0;
};

} // namespace mpilens::recorder
