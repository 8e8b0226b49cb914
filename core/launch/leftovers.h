// Clears up after a launcher that was killed before it could.
#pragma once

namespace mpilens
{

/// Removes the session folder of the Open MPI 4 mpirun that had this process id, and its ranks' shared memory.
void removeLeftovers(long long launcher);

} // namespace mpilens
