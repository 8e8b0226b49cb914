// The tool, library, fabric and kind of memory that a run used, as far as its records or its log say. Advice asks these
// types, so that it never names the flags of another library or tool.
#pragma once

#include <string_view>

namespace mpilens
{

struct Launch;
struct Run;
struct Series;

struct RunSetup {
    /// Unknown is also that of a hand-made table, of an export, and of a log in which several tools ran.
    enum class Tool { Unknown, Mpilens, Osu, Imb, NcclTests, Ior, Perftest, Fabtests, UcxPerftest, UccPerftest };
    /// What moved the data. The last five are not MPI libraries.
    enum class Library { Unknown, OpenMpi, Mpich, IntelMpi, Mvapich, CrayMpich, Nccl, Verbs, Libfabric, Ucx, Ucc };
    /// For Tcp, the run chose it. The others were there, which does not prove that they were used.
    enum class Fabric { Unknown, Tcp, Rdma, Efa, Slingshot };

    Tool tool = Tool::Unknown;
    Library library = Library::Unknown;
    Fabric fabric = Fabric::Unknown;
    bool deviceMemory = false;

    bool operator==(const RunSetup&) const = default;
};

/// The library that a version text names, such as "Open MPI v4.1.4".
RunSetup::Library libraryNamed(std::string_view version);

/// From the environment that the engine recorded.
RunSetup setupOf(const Launch& launch);

/// From the tool's name and the lines of the log, or else what all the run's launches share. A log that names two
/// libraries names none.
RunSetup setupOf(const Run& run);

/// `setup`, with what one series says of itself.
RunSetup setupOf(const Series& series, RunSetup setup);

} // namespace mpilens
