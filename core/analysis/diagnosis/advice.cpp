#include "core/analysis/diagnosis/advice.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace mpilens::diagnosis
{
namespace
{

using Tool = RunSetup::Tool;
using Library = RunSetup::Library;
using Fabric = RunSetup::Fabric;

/// mpilens takes a parameter of Open MPI as one word, and mpirun as two.
std::string mcaFlag(const RunSetup& setup, const std::string& name, const std::string& value)
{
    return fmt::format("--mca {}{}{}", name, setup.tool == Tool::Mpilens ? '=' : ' ', value);
}

std::string inBrackets(const std::string& flags)
{
    return flags.empty() ? "" : " (" + flags + ')';
}

/// The settings that avoid the usual transport. TCP cannot reach GPU memory in most libraries.
std::string otherTransportFlags(const RunSetup& setup)
{
    if (setup.library == Library::Nccl)
        return "NCCL_PROTO=Simple, then NCCL_P2P_DISABLE=1, then NCCL_NET=Socket";
    if (setup.deviceMemory || setup.fabric == Fabric::Tcp)
        return {};
    switch (setup.library) {
    case Library::OpenMpi:
        return mcaFlag(setup, "pml", "ob1") + ' ' + mcaFlag(setup, "btl", "self,tcp");
    case Library::IntelMpi:
        return "I_MPI_FABRICS=ofi FI_PROVIDER=tcp";
    case Library::Libfabric:
        return "-p tcp";
    case Library::Ucx:
    case Library::Ucc:
        return "UCX_TLS=self,tcp";
    default:
        return {};
    }
}

std::string adviceOnSharedMemory(const RunSetup& setup)
{
    const std::string writable = "Check that /dev/shm is writable";
    switch (setup.library) {
    case Library::OpenMpi:
        return fmt::format("Look for a btl or UCX_TLS setting in the MPI installation's files, and check that /dev/shm "
                           "is writable. To force shared memory: {} {}.",
                           mcaFlag(setup, "pml", "ob1"), mcaFlag(setup, "btl", "self,vader"));
    case Library::IntelMpi:
        return writable + ", and set I_MPI_FABRICS=shm:ofi. I_MPI_DEBUG=5 prints what was chosen.";
    case Library::Mpich:
        return writable + ", and that MPIR_CVAR_NOLOCAL is not set.";
    case Library::Mvapich:
        return writable + ", and that MVP_NOLOCAL is not set, or for MVAPICH2 that MV2_USE_SHARED_MEM is not 0.";
    default:
        return writable + ", and that no setting of the library turns shared memory off.";
    }
}

std::string iterationFlag(Tool tool)
{
    switch (tool) {
    case Tool::Osu:
    case Tool::Ior:
        return "-i";
    case Tool::Imb:
        return "-iter";
    case Tool::Fabtests:
        return "-I";
    case Tool::NcclTests:
    case Tool::Perftest:
    case Tool::UcxPerftest:
    case Tool::UccPerftest:
        return "-n";
    default:
        return {};
    }
}

std::string adviceOnForcingAlgorithm(const RunSetup& setup, Operation operation)
{
    const std::string name = operation == Operation::None ? "<collective>" : nameOf(operation);
    switch (setup.library) {
    case Library::OpenMpi:
        return fmt::format("Choose another algorithm with {} {}; 'ompi_info --param coll tuned --level 9' lists them.",
                           mcaFlag(setup, "coll_tuned_use_dynamic_rules", "1"),
                           mcaFlag(setup, "coll_tuned_" + name + "_algorithm", "N"));
    case Library::IntelMpi:
        return fmt::format("Choose another algorithm with I_MPI_ADJUST_{}=N.",
                           operation == Operation::ReduceScatter ? "REDUCE_SCATTER" : upperCase(name));
    case Library::Mpich:
        return fmt::format("Choose another algorithm with MPIR_CVAR_{}_INTRA_ALGORITHM.", upperCase(name));
    case Library::CrayMpich:
        return "'man intro_mpi' lists the variables that choose another algorithm.";
    case Library::Nccl:
        return "Choose another algorithm with NCCL_ALGO, or another protocol with NCCL_PROTO.";
    case Library::Ucc:
        return "Choose another algorithm with UCC_TL_UCP_TUNE; 'ucc_info -A' lists them.";
    default:
        return "The library's manual names the settings that choose another algorithm.";
    }
}

} // namespace

std::string adviceOnCorruption(const RunSetup& setup)
{
    const std::string tell = " Tell the system administrator.";
    if (setup.library == Library::Verbs)
        return "Repeat the run between other nodes and ports, to find out whether the memory, the adapter or the link "
               "is at fault." +
               tell;
    return fmt::format("Repeat the run over another transport{} and on other {}, to find out whether the library, the "
                       "memory or the link is at fault.{}{}",
                       inBrackets(otherTransportFlags(setup)), setup.deviceMemory ? "GPUs and nodes" : "nodes",
                       setup.deviceMemory ? " Check the GPUs' memory error counters." : "", tell);
}

std::string adviceOnStall(const RunSetup& setup)
{
    return fmt::format(
        "Repeat the run on other, idle nodes{}. If the problem persists, look for lost packets in the port counters, "
        "for an MTU that differs along the path, for a low limit on locked memory (ulimit -l), and for processes that "
        "share a core.",
        setup.library == Library::Verbs ? "" : ", and over another transport" + inBrackets(otherTransportFlags(setup)));
}

std::string adviceOnTransport(const RunSetup& setup, bool oneNode)
{
    if (oneNode)
        return adviceOnSharedMemory(setup);
    const bool efa = setup.fabric == Fabric::Efa;
    switch (setup.library) {
    case Library::OpenMpi:
        return fmt::format(
            "Check that MPI was built for the fabric (ompi_info). Ask for it with {}, which fails with a "
            "reason if it cannot be used.",
            efa || setup.fabric == Fabric::Slingshot ? mcaFlag(setup, "pml", "cm") + ' ' + mcaFlag(setup, "mtl", "ofi")
                                                     : mcaFlag(setup, "pml", "ucx"));
    case Library::IntelMpi:
        return fmt::format("I_MPI_DEBUG=5 prints the libfabric provider that was chosen. Ask for the fabric's with "
                           "FI_PROVIDER{}.",
                           efa ? "=efa" : "; fi_info lists them");
    case Library::Mpich:
        return "Check that MPICH was built for the fabric: mpichversion prints its device. Then look at FI_PROVIDER "
               "for "
               "ch4:ofi, or at UCX_TLS for ch4:ucx.";
    case Library::Mvapich:
        return "Check that MVAPICH was built for the fabric: 'mpiname -a' prints its device.";
    case Library::CrayMpich:
        return "MPICH_OFI_VERBOSE=1 prints the libfabric provider that was chosen.";
    case Library::Nccl:
        return "NCCL_DEBUG=INFO prints the network that was chosen.";
    case Library::Libfabric:
        return fmt::format("Ask for the fabric's provider with -p{}.", efa ? " efa" : "; fi_info lists them");
    case Library::Ucx:
    case Library::Ucc:
        return "'ucx_info -d' lists the transports and devices. Choose among them with UCX_TLS and UCX_NET_DEVICES.";
    default:
        return "Check that the library was built for the fabric, and that no setting chooses TCP.";
    }
}

std::string adviceOnProtocolLimit(const RunSetup& setup)
{
    if (setup.library == Library::Nccl)
        return "NCCL_PROTO and NCCL_ALGO override NCCL's choice of protocol and algorithm.";
    if (setup.library == Library::Verbs)
        return "The MTU (-m) and, for sends and writes, the inline size (-I) set where the adapter changes how it "
               "sends.";
    if (setup.library == Library::Ucx || setup.library == Library::Ucc)
        return "UCX_RNDV_THRESH moves the limit of the eager protocol.";
    if (setup.deviceMemory)
        return "GPU buffers have limits of their own, at which the library changes from copying through the host to "
               "direct transfers; its manual names them.";
    if (setup.fabric == Fabric::Efa)
        return "Between nodes, FI_EFA_INTER_MAX_MEDIUM_MESSAGE_SIZE and FI_EFA_INTER_MIN_READ_MESSAGE_SIZE move the "
               "limits of EFA's protocols.";
    if (setup.fabric == Fabric::Slingshot)
        return "Between nodes, FI_CXI_RDZV_THRESHOLD moves the limit of the eager protocol.";
    switch (setup.library) {
    case Library::OpenMpi:
        return fmt::format("To move the eager limit: {} on a node, {} over TCP, or UCX_RNDV_THRESH.",
                           mcaFlag(setup, "btl_vader_eager_limit", "N"), mcaFlag(setup, "btl_tcp_eager_limit", "N"));
    case Library::Mvapich:
        return "To move the eager limit of MVAPICH2: MV2_SMP_EAGERSIZE on a node, or MV2_IBA_EAGER_THRESHOLD between "
               "nodes. From version 3, the UCX or libfabric device sets it.";
    case Library::IntelMpi:
    case Library::CrayMpich:
    case Library::Libfabric:
        return "Between nodes, the libfabric provider sets the eager limit; 'fi_info -e' lists its variables.";
    case Library::Mpich:
        return "Between nodes, MPICH's device sets the eager limit: UCX_RNDV_THRESH moves it for ch4:ucx, and 'fi_info "
               "-e' lists the variables for ch4:ofi.";
    default:
        return "Most libraries have a setting that moves the eager limit.";
    }
}

std::string adviceOnAlgorithm(const RunSetup& setup, Operation operation)
{
    if (!canBeRemeasured(setup))
        return adviceOnForcingAlgorithm(setup, operation);
    const std::string name = operation == Operation::None ? "COLLECTIVE" : replaced(nameOf(operation), "_", "-");
    return fmt::format("'mpilens tune {} -o FOLDER' looks for a better algorithm, and checks it. {}", name,
                       adviceOnForcingAlgorithm(setup, operation));
}

std::string adviceOnBinding(const RunSetup& setup)
{
    const auto withFlags = [](const std::string& flags) {
        return fmt::format("Bind each process to a core of its own{}.", inBrackets(flags));
    };
    // mpilens passes its own flag on in the words of each launcher.
    if (setup.tool == Tool::Mpilens)
        return withFlags("--bind-to core");
    switch (setup.library) {
    case Library::OpenMpi:
        return withFlags("mpirun --bind-to core");
    case Library::IntelMpi:
        return withFlags("I_MPI_PIN_DOMAIN=core");
    case Library::Mpich:
        return withFlags("mpiexec -bind-to core");
    case Library::Verbs:
    case Library::Libfabric:
    case Library::Ucx:
        return withFlags("taskset -c");
    case Library::Nccl:
        return "Give each process cores of its own, near its GPU.";
    default:
        return withFlags({});
    }
}

std::string adviceOnSpreading(const RunSetup& setup)
{
    std::string flags = "srun --ntasks-per-node=1";
    if (setup.library == Library::OpenMpi)
        flags.insert(0, "mpirun --map-by node, or ");
    else if (setup.library != Library::Unknown)
        flags.insert(0, "mpiexec -ppn 1, or ");
    return fmt::format("Spread the ranks ({}).", flags);
}

std::string adviceOnRankCount(const RunSetup& setup)
{
    if (setup.tool == Tool::NcclTests)
        return "Use several GPUs (-g), or several processes. If you started several and each printed its own table, "
               "build nccl-tests with MPI=1, against the MPI library whose launcher you use.";
    return fmt::format("Run on at least two ranks{}. If you started several and each ran alone, the launcher does not "
                       "belong to the MPI library that the program was built with.",
                       setup.tool == Tool::Mpilens ? " (-n 2)" : "");
}

std::string adviceOnDuration(const RunSetup& setup)
{
    if (setup.tool == Tool::Mpilens)
        return "Measure for longer (--budget) on an idle machine.";
    return fmt::format("Measure again with more iterations{} on an idle machine.",
                       inBrackets(iterationFlag(setup.tool)));
}

std::string adviceOnSizes(const RunSetup& setup, Bytes largest)
{
    const auto withFlags = [](const std::string& flags) { return "Measure a wider range, such as " + flags + '.'; };
    switch (setup.tool) {
    case Tool::Mpilens:
        return withFlags(fmt::format("--sizes 0:{}MiB", largest / mebibyte));
    case Tool::Osu:
        return withFlags(fmt::format("-m 1:{}", largest));
    case Tool::Imb:
        return withFlags(fmt::format("-msglog 0:{}", std::countr_zero(static_cast<std::uint64_t>(largest))));
    case Tool::NcclTests:
        return withFlags(fmt::format("-b 8 -e {}M -f 2", std::max<Bytes>(largest / mebibyte, 1024)));
    case Tool::Perftest:
        return "Measure all sizes, with -a. Over a UD connection they end at the MTU; over RC (-c RC) they go on.";
    case Tool::Fabtests:
        return "Measure all sizes, with -S all.";
    case Tool::UcxPerftest:
        return fmt::format("Run once for each size (-s), from a few bytes to {}.", formatBytes(largest));
    case Tool::UccPerftest:
        return fmt::format("Measure from one element (-b 1) up to about {} (-e, in elements).", formatBytes(largest));
    default:
        return fmt::format("Measure a wider range, from a few bytes to {}.", formatBytes(largest));
    }
}

std::string adviceOnColdBuffers(const RunSetup& setup)
{
    const std::string shows = " shows how much of the peak is due to the cache.";
    if (setup.tool == Tool::Mpilens)
        return "Running with --buffers reuse,cold" + shows;
    if (setup.tool == Tool::Imb)
        return "Running with -off_cache -1" + shows;
    return "A run that does not reuse its buffers" + shows;
}

bool canBeRemeasured(const RunSetup& setup)
{
    return !setup.deviceMemory && setup.library < Library::Nccl;
}

} // namespace mpilens::diagnosis
