#include "core/recorder/mpilibrary.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>

namespace mpilens::recorder
{
namespace
{

/// A program may hold its own copy of a library's variable, and then only that copy counts.
void* variableNamed(const char* symbol)
{
    void* global = dlsym(RTLD_DEFAULT, symbol);
    return global != nullptr ? global : nextDefinition(symbol);
}

template <typename Function>
bool lookUp(Function& function, const char* symbol)
{
    function = reinterpret_cast<Function>(nextDefinition(symbol));
    return function != nullptr;
}

} // namespace

void* nextDefinition(const char* symbol)
{
    void* found = dlsym(RTLD_NEXT, symbol);
    Dl_info own{};
    link_map* module = nullptr;
    if (found != nullptr || dladdr1(&mpi, &own, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
        return found;
    while (found == nullptr && (module = module->l_next) != nullptr) {
        if (void* handle = dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD)) {
            found = dlsym(handle, symbol);
            dlclose(handle);
        }
    }
    // The library that holds it must stay loaded, since its address is kept. The one that led to it need not.
    if (Dl_info holder{}; found != nullptr && dladdr(found, &holder) != 0)
        dlopen(holder.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return found;
}

bool MpiLibrary::find()
{
    const bool isOpenMpi = variableNamed("ompi_mpi_comm_world") != nullptr;
#ifdef OPEN_MPI
    const bool matches = isOpenMpi;
    // Its predefined handles are addresses of variables, which would have to exist when the recorder is loaded.
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, variable) static_cast<type>(variableNamed(#variable))
#else
    const bool matches = !isOpenMpi;
#endif
    world = MPI_COMM_WORLD;
    nullComm = MPI_COMM_NULL;
    byte = MPI_BYTE;
    noOp = MPI_NO_OP;
    // MPI 5's standard binary interface has other handles than either.
    Dl_info library{};
    return matches && lookUp(commRank, "PMPI_Comm_rank") && dladdr(reinterpret_cast<void*>(commRank), &library) != 0 &&
           std::strstr(library.dli_fname, "libmpi_abi") == nullptr && lookUp(commSize, "PMPI_Comm_size") &&
           lookUp(commTestInter, "PMPI_Comm_test_inter") && lookUp(commGroup, "PMPI_Comm_group") &&
           lookUp(commRemoteGroup, "PMPI_Comm_remote_group") && lookUp(commGetParent, "PMPI_Comm_get_parent") &&
           lookUp(commCreateKeyval, "PMPI_Comm_create_keyval") && lookUp(commGetAttr, "PMPI_Comm_get_attr") &&
           lookUp(commSetAttr, "PMPI_Comm_set_attr") && lookUp(winCreateKeyval, "PMPI_Win_create_keyval") &&
           lookUp(winGetAttr, "PMPI_Win_get_attr") && lookUp(winSetAttr, "PMPI_Win_set_attr") &&
           lookUp(winGetGroup, "PMPI_Win_get_group") && lookUp(groupSize, "PMPI_Group_size") &&
           lookUp(groupTranslateRanks, "PMPI_Group_translate_ranks") && lookUp(groupFree, "PMPI_Group_free") &&
           lookUp(cartShift, "PMPI_Cart_shift") && lookUp(topoTest, "PMPI_Topo_test") &&
           lookUp(cartdimGet, "PMPI_Cartdim_get") && lookUp(graphNeighborsCount, "PMPI_Graph_neighbors_count") &&
           lookUp(distGraphNeighborsCount, "PMPI_Dist_graph_neighbors_count") && lookUp(typeSize, "PMPI_Type_size_x") &&
           lookUp(getCount, "PMPI_Get_count") && lookUp(getElements, "PMPI_Get_elements_x") &&
           lookUp(testCancelled, "PMPI_Test_cancelled") && lookUp(getLibraryVersion, "PMPI_Get_library_version") &&
           lookUp(queryThread, "PMPI_Query_thread");
}

} // namespace mpilens::recorder
