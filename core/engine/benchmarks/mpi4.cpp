#include "core/engine/benchmarks/mpi4.h"

#include "core/base/error.h"
#include "core/engine/survey/library.h"
#include "core/result/environment.h"

#include <dlfcn.h>

namespace mpilens
{
namespace
{

template <typename Function>
Function partitionedFunction(const std::string& name)
{
    return reinterpret_cast<Function>(mpi4Function(name, "--mode partitioned"));
}

} // namespace

void* mpi4Function(const std::string& name, std::string_view option)
{
    void* function = dlsym(RTLD_DEFAULT, name.c_str());
    if (function == nullptr)
        throw InputError("{} needs {}, a call of MPI 4, and {} does not have it. Use a library that does, such as "
                         "MPICH 4 or Open MPI 5.",
                         option, name, Environment{.mpi = libraryVersion()}.mpiName());
    return function;
}

PartitionedCalls::PartitionedCalls(int partitions)
    : m_partitions(partitions), m_sendInit(partitionedFunction<decltype(m_sendInit)>("MPI_Psend_init")),
      m_receiveInit(partitionedFunction<decltype(m_receiveInit)>("MPI_Precv_init")),
      m_ready(partitionedFunction<decltype(m_ready)>("MPI_Pready"))
{
}

} // namespace mpilens
