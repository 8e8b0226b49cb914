// Removes the temporary files of an mpirun that was killed before it could do so.
#pragma once

namespace mpilens
{

/// Removes the session folder of the Open MPI 4 mpirun that had this process id, and its ranks' shared memory.
void removeMpirunFiles(long long launcher);

} // namespace mpilens
