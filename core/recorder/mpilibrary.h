// The MPI library that the program has loaded. The recorder is not linked with it, and looks up all that it uses.
#pragma once

#include <mpi.h>

namespace mpilens::recorder
{

/// The definition that the program would have called without the recorder, or null. It is also found in a library that
/// was loaded with local visibility, as mpi4py's is.
void* nextDefinition(const char* symbol);

/// What the recorder itself asks of MPI. None of it communicates.
struct MpiLibrary {
    decltype(&PMPI_Comm_rank) commRank;
    decltype(&PMPI_Comm_size) commSize;
    decltype(&PMPI_Comm_test_inter) commTestInter;
    decltype(&PMPI_Comm_group) commGroup;
    decltype(&PMPI_Comm_remote_group) commRemoteGroup;
    decltype(&PMPI_Comm_get_parent) commGetParent;
    decltype(&PMPI_Comm_create_keyval) commCreateKeyval;
    decltype(&PMPI_Comm_get_attr) commGetAttr;
    decltype(&PMPI_Comm_set_attr) commSetAttr;
    decltype(&PMPI_Win_create_keyval) winCreateKeyval;
    decltype(&PMPI_Win_get_attr) winGetAttr;
    decltype(&PMPI_Win_set_attr) winSetAttr;
    decltype(&PMPI_Win_get_group) winGetGroup;
    decltype(&PMPI_Group_size) groupSize;
    decltype(&PMPI_Group_translate_ranks) groupTranslateRanks;
    decltype(&PMPI_Group_free) groupFree;
    decltype(&PMPI_Topo_test) topoTest;
    decltype(&PMPI_Cartdim_get) cartdimGet;
    decltype(&PMPI_Cart_shift) cartShift;
    decltype(&PMPI_Graph_neighbors_count) graphNeighborsCount;
    decltype(&PMPI_Dist_graph_neighbors_count) distGraphNeighborsCount;
    decltype(&PMPI_Type_size_x) typeSize;
    decltype(&PMPI_Get_count) getCount;
    decltype(&PMPI_Get_elements_x) getElements;
    decltype(&PMPI_Test_cancelled) testCancelled;
    decltype(&PMPI_Get_library_version) getLibraryVersion;
    decltype(&PMPI_Query_thread) queryThread;
    MPI_Comm world;
    MPI_Comm nullComm;
    MPI_Datatype byte;
    MPI_Op noOp;

    /// Fills in the members. Returns false if the library's binary interface is not the one in our mpi.h.
    bool find();
};

inline MpiLibrary mpi{};

#ifdef OPEN_MPI
constexpr const char* builtFor = "Open MPI";
#else
constexpr const char* builtFor = "MPICH and its relatives";
#endif

} // namespace mpilens::recorder
