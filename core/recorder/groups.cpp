#include "core/recorder/groups.h"

#include <cstdlib>
#include <new>

namespace mpilens::recorder
{
namespace
{

Group world;
int commKey = 0;
int windowKey = 0;

/// Asking MPI for an attribute costs as much as all the rest of recording a call, so the last answer is kept. Like all
/// that the recorder counts, it is guarded by the tally's lock. Freeing any group makes it stale.
struct {
    MPI_Comm comm;
    Group* group;
    int freed;
} lastAnswer;
std::atomic<int> freedGroups = 0;

template <typename Handle>
int doNotCopy(Handle /*handle*/, int /*key*/, void* /*state*/, void* /*value*/, void* /*copy*/, int* copied)
{
    *copied = 0;
    return MPI_SUCCESS;
}

template <typename Handle>
int releaseAttribute(Handle /*handle*/, int /*key*/, void* value, void* /*state*/)
{
    ++freedGroups;
    static_cast<Group*>(value)->release();
    return MPI_SUCCESS;
}

/// It takes over `peers`.
Group* newGroup(MPI_Group peers)
{
    int size = 0;
    mpi.groupSize(peers, &size);
    void* memory = std::calloc(1, sizeof(Group) + size * sizeof(int));
    if (memory == nullptr) {
        mpi.groupFree(&peers);
        return nullptr;
    }
    auto* group = new (memory) Group{.references = 1, .peers = peers, .size = size, .localSize = size};
    group->worldRanks = reinterpret_cast<int*>(group + 1);
    return group;
}

void findNeighbours(MPI_Comm comm, Group& group)
{
    constexpr int mostAxes = 32;
    int topology = MPI_UNDEFINED;
    int axes = 0;
    int unused = 0;
    mpi.topoTest(comm, &topology);
    if (topology == MPI_GRAPH)
        mpi.graphNeighborsCount(comm, group.rank, &group.destinations);
    else if (topology == MPI_DIST_GRAPH)
        mpi.distGraphNeighborsCount(comm, &unused, &group.destinations, &unused);
    else if (topology == MPI_CART && mpi.cartdimGet(comm, &axes) == MPI_SUCCESS)
        group.destinations = 2 * axes;
    for (int axis = 0; axis < axes && axis < mostAxes; ++axis) {
        int below = 0;
        int above = 0;
        mpi.cartShift(comm, axis, 1, &below, &above);
        group.absentNeighbours |= std::uint64_t{(below == MPI_PROC_NULL ? 1U : 0U) | (above == MPI_PROC_NULL ? 2U : 0U)}
                                  << 2 * axis;
    }
}

Group* attachGroup(MPI_Comm comm)
{
    int isInter = 0;
    MPI_Group peers{};
    mpi.commTestInter(comm, &isInter);
    (isInter != 0 ? mpi.commRemoteGroup : mpi.commGroup)(comm, &peers);
    Group* group = newGroup(peers);
    if (group == nullptr)
        return nullptr;
    group->isInter = isInter != 0;
    mpi.commRank(comm, &group->rank);
    mpi.commSize(comm, &group->localSize);
    if (!group->isInter)
        findNeighbours(comm, *group);
    mpi.commSetAttr(comm, commKey, group);
    return group;
}

} // namespace

int Group::worldRankOf(int peer)
{
    if (peer < 0 || peer >= size)
        return noPeer;
    if (this == &world)
        return peer;
    if (worldRanks[peer] == 0) {
        int translated = MPI_UNDEFINED;
        mpi.groupTranslateRanks(peers, 1, &peer, world.peers, &translated);
        worldRanks[peer] = (translated == MPI_UNDEFINED ? noPeer : translated) + 2;
    }
    return worldRanks[peer] - 2;
}

void Group::hold()
{
    if (this != &world)
        ++references;
}

void Group::release()
{
    if (this == &world || --references > 0)
        return;
    mpi.groupFree(&peers);
    std::free(this);
}

void prepareGroups()
{
    mpi.commGroup(mpi.world, &world.peers);
    mpi.commRank(mpi.world, &world.rank);
    mpi.commSize(mpi.world, &world.size);
    world.localSize = world.size;
    mpi.commCreateKeyval(doNotCopy<MPI_Comm>, releaseAttribute<MPI_Comm>, &commKey, nullptr);
    mpi.winCreateKeyval(doNotCopy<MPI_Win>, releaseAttribute<MPI_Win>, &windowKey, nullptr);
}

Group& worldGroup()
{
    return world;
}

Group* groupOf(MPI_Comm comm)
{
    if (comm == mpi.world)
        return &world;
    if (const int freed = freedGroups;
        lastAnswer.group == nullptr || lastAnswer.comm != comm || lastAnswer.freed != freed) {
        Group* group = nullptr;
        int found = 0;
        mpi.commGetAttr(comm, commKey, static_cast<void*>(&group), &found);
        lastAnswer = {comm, found != 0 ? group : attachGroup(comm), freed};
    }
    return lastAnswer.group;
}

Group* groupOfWindow(MPI_Win window)
{
    Group* group = nullptr;
    int found = 0;
    mpi.winGetAttr(window, windowKey, static_cast<void*>(&group), &found);
    if (found != 0)
        return group;
    MPI_Group peers{};
    mpi.winGetGroup(window, &peers);
    group = newGroup(peers);
    if (group != nullptr)
        mpi.winSetAttr(window, windowKey, group);
    return group;
}

} // namespace mpilens::recorder
