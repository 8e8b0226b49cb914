// The calls that MPI 4 added. They are looked up in the library that is loaded, because Open MPI 5 has them while it
// calls itself MPI 3.1, and because an engine may run with a newer library than it was built with.
#pragma once

#include <mpi.h>

#include <string>

namespace mpilens
{

/// Throws InputError, naming the call and the option that needs it, if the library lacks it.
void* mpi4Function(const std::string& name, std::string_view option);

/// Sends and receives contiguous messages in equal partitions.
class PartitionedCalls
{
public:
    /// Throws as mpi4Function does.
    explicit PartitionedCalls(int partitions);

    void initSend(const char* data, MPI_Count bytes, int to, int tag, MPI_Comm comm, MPI_Request* request) const
    {
        m_sendInit(data, m_partitions, bytes / m_partitions, MPI_BYTE, to, tag, comm, MPI_INFO_NULL, request);
    }

    void initReceive(char* data, MPI_Count bytes, int from, int tag, MPI_Comm comm, MPI_Request* request) const
    {
        m_receiveInit(data, m_partitions, bytes / m_partitions, MPI_BYTE, from, tag, comm, MPI_INFO_NULL, request);
    }

    /// For a send that has been started.
    void markReady(MPI_Request request) const
    {
        for (int partition = 0; partition < m_partitions; ++partition)
            m_ready(partition, request);
    }

private:
    int m_partitions;
    int (*m_sendInit)(const void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Info, MPI_Request*);
    int (*m_receiveInit)(void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm, MPI_Info, MPI_Request*);
    int (*m_ready)(int, MPI_Request);
};

} // namespace mpilens
