// Owners of MPI handles, which free them at the end of their scope.
#pragma once

#include "core/base/descriptor.h"

#include <mpi.h>

namespace mpilens
{

using Datatype = Handle<MPI_Datatype, MPI_Type_free>;
using CommunicatorHandle = Handle<MPI_Comm, MPI_Comm_free>;
using Group = Handle<MPI_Group, MPI_Group_free>;
using RmaWindow = Handle<MPI_Win, MPI_Win_free>;

} // namespace mpilens
