#include "core/engine/benchmarks/onesided.h"

#include <set>

namespace mpilens
{

OneSided::OneSided(const Communicator& group, Buffers& buffers, Mode mode, const Settings& settings)
    : m_group(group), m_buffers(buffers), m_puts(mode == Mode::Put)
{
    if (const std::string sync = settings.text("sync"); sync != "fence")
        m_sync = sync == "pscw" ? Sync::Pscw : Sync::Lock;
    const Bytes length = m_puts ? buffers.lengths().receive : buffers.lengths().send;
    if (settings.text("creation") == "create") {
        MPI_Win_create(m_puts ? buffers.receive() : buffers.send(), length, 1, MPI_INFO_NULL, group.comm,
                       m_window.out());
        return;
    }
    char* data = nullptr;
    MPI_Win_allocate(length, 1, MPI_INFO_NULL, group.comm, static_cast<void*>(&data), m_window.out());
    buffers.borrow(m_puts ? &BufferMemory::receive : &BufferMemory::send, Memory::borrowed(data, length));
}

OneSided::Epoch OneSided::epoch(std::vector<Shift> shifts) const
{
    Group all;
    MPI_Comm_group(m_group.comm, all.out());
    const auto collect = [&](int Shift::* end, std::vector<int>& ranks, Group& group) {
        std::set<int> distinct;
        for (const Shift& shift : shifts)
            if (shift.*end != MPI_PROC_NULL)
                distinct.insert(shift.*end);
        ranks.assign(distinct.begin(), distinct.end());
        if (!ranks.empty())
            MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(), group.out());
    };
    Epoch epoch;
    collect(m_puts ? &Shift::to : &Shift::from, epoch.targets, epoch.targetGroup);
    collect(m_puts ? &Shift::from : &Shift::to, epoch.origins, epoch.originGroup);
    epoch.shifts = std::move(shifts);
    return epoch;
}

void OneSided::open() const
{
    if (m_sync == Sync::Fence)
        MPI_Win_fence(MPI_MODE_NOPRECEDE, m_window);
}

void OneSided::run(const Epoch& epoch, const Layout& layout, Bytes offset, MessagePlaces places) const
{
    switch (m_sync) {
    case Sync::Fence:
        transfer(epoch, layout, offset, places);
        MPI_Win_fence(0, m_window);
        break;
    case Sync::Pscw:
        if (!epoch.origins.empty())
            MPI_Win_post(epoch.originGroup, 0, m_window);
        if (!epoch.targets.empty()) {
            MPI_Win_start(epoch.targetGroup, 0, m_window);
            transfer(epoch, layout, offset, places);
            MPI_Win_complete(m_window);
        }
        if (!epoch.origins.empty())
            MPI_Win_wait(m_window);
        break;
    case Sync::Lock:
        // A passive target learns nothing from the lock, so the sender says when the data is ready, or has arrived.
        if (!m_puts)
            notify(epoch.origins, epoch.targets);
        for (const int target : epoch.targets)
            MPI_Win_lock(MPI_LOCK_SHARED, target, 0, m_window);
        transfer(epoch, layout, offset, places);
        for (const int target : epoch.targets)
            MPI_Win_unlock(target, m_window);
        if (m_puts)
            notify(epoch.targets, epoch.origins);
        break;
    }
}

void OneSided::close() const
{
    if (m_sync == Sync::Fence)
        MPI_Win_fence(MPI_MODE_NOSUCCEED, m_window);
    if (m_sync == Sync::Lock) {
        // Keeps a target inside MPI until its origins are done, then makes their puts visible to its loads.
        MPI_Barrier(m_group.comm);
        MPI_Win_lock(MPI_LOCK_SHARED, m_group.rank, 0, m_window);
        MPI_Win_unlock(m_group.rank, m_window);
    }
}

void OneSided::transfer(const Epoch& epoch, const Layout& layout, Bytes first, MessagePlaces places) const
{
    const Bytes last = first + places.offsetOf(places.count - 1);
    Bytes offset = first;
    for (const Shift& shift : epoch.shifts) {
        if (m_puts && shift.to != MPI_PROC_NULL)
            MPI_Put(m_buffers.send(offset), layout.count(), layout.type(), shift.to, offset, layout.count(),
                    layout.type(), m_window);
        else if (!m_puts && shift.from != MPI_PROC_NULL)
            MPI_Get(m_buffers.receive(offset), layout.count(), layout.type(), shift.from, offset, layout.count(),
                    layout.type(), m_window);
        offset = offset == last ? first : offset + places.stepBytes;
    }
}

void OneSided::notify(const std::vector<int>& to, const std::vector<int>& from) const
{
    std::array<MPI_Request, 16> requests{}; // A halo has at most eight partners.
    int count = 0;
    for (const int rank : from)
        MPI_Irecv(nullptr, 0, MPI_BYTE, rank, NoticeTag, m_group.comm, &requests.at(count++));
    for (const int rank : to)
        MPI_Isend(nullptr, 0, MPI_BYTE, rank, NoticeTag, m_group.comm, &requests.at(count++));
    MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
}

} // namespace mpilens
