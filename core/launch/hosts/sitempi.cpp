#include "core/launch/hosts/sitempi.h"

#include "core/result/runsetup.h"

#include <fmt/format.h>

#include <algorithm>

namespace mpilens
{

bool SiteMpi::holds(const std::string& library) const
{
    return std::ranges::any_of(folders, [&](const std::string& folder) { return library.starts_with(folder + '/'); });
}

bool SiteMpi::isFileOf(const std::string& library) const
{
    using enum RunSetup::Library;
    if (libraryNamed(name) == CrayMpich)
        return library.starts_with("/opt/cray/");
    // One folder may hold several libraries. Only Open MPI's has the number 40.
    return holds(library) && (libraryNamed(name) == OpenMpi) == (library.find("/libmpi.so.40") != std::string::npos);
}

std::string SiteMpi::text() const
{
    return (name.empty() ? "an unknown MPI library" : name) + (folders.empty() ? "" : " in " + folders.front());
}

std::string SiteMpi::mismatchWith(const Environment& loaded) const
{
    using enum RunSetup::Library;
    const auto expected = libraryNamed(name);
    const auto found = libraryNamed(loaded.mpi);
    // Several libraries use MPICH's launcher as it is.
    const bool sameKind =
        expected == Unknown || found == Unknown || (expected == Mpich ? found != OpenMpi : found == expected);
    if (sameKind && (folders.empty() || loaded.library.empty() ||
                     (loaded.mpi.empty() ? isFileOf(loaded.library) : holds(loaded.library))))
        return {};
    return fmt::format("loads {}{}, but the site's MPI is {}",
                       loaded.mpi.empty() ? "another library" : loaded.mpiName(),
                       loaded.library.empty() ? "" : " from " + loaded.library, text());
}

} // namespace mpilens
