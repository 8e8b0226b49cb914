#include "core/result/runsetup.h"

#include "core/base/text.h"
#include "core/result/prose.h"
#include "core/result/run.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>

namespace mpilens
{
namespace
{

using Tool = RunSetup::Tool;
using Library = RunSetup::Library;
using Fabric = RunSetup::Fabric;

/// Words in lower case, and what they show.
template <typename Fact>
using Sign = std::pair<std::string_view, Fact>;

constexpr Sign<Tool> toolSigns[] = {{"osu", Tool::Osu},
                                    {"imb", Tool::Imb},
                                    {"nccl-tests", Tool::NcclTests},
                                    {"ior", Tool::Ior},
                                    {"perftest", Tool::Perftest},
                                    {"fabtests", Tool::Fabtests},
                                    {"ucx_perftest", Tool::UcxPerftest},
                                    {"ucc_perftest", Tool::UccPerftest}};

/// "Intel MPI" alone is no sign, since the Intel MPI Benchmarks run on any library.
constexpr Sign<Library> librarySigns[] = {{"open mpi", Library::OpenMpi},
                                          {"openmpi", Library::OpenMpi},
                                          {"ompi", Library::OpenMpi},
                                          {"-mca ", Library::OpenMpi},
                                          {"mpirun noticed that", Library::OpenMpi},
                                          {"hpcx", Library::OpenMpi},
                                          {"pml_ucx", Library::OpenMpi},
                                          {"help-mpi-", Library::OpenMpi},
                                          {"intel(r) mpi library", Library::IntelMpi},
                                          {"mpi startup()", Library::IntelMpi},
                                          {"i_mpi_", Library::IntelMpi},
                                          {"impi", Library::IntelMpi},
                                          {"intelmpi", Library::IntelMpi},
                                          {"oneapi/mpi", Library::IntelMpi},
                                          {"mpi/intel64", Library::IntelMpi},
                                          {"mvapich", Library::Mvapich},
                                          {"mv2_", Library::Mvapich},
                                          {"mpirun_rsh", Library::Mvapich},
                                          {"[error_sighandler]", Library::Mvapich},
                                          {"cray mpich", Library::CrayMpich},
                                          {"cray-mpich", Library::CrayMpich},
                                          {"cray/pe/mpich", Library::CrayMpich},
                                          {"mpich error [rank", Library::CrayMpich},
                                          {"mpich_ofi_", Library::CrayMpich},
                                          {"mpich_gpu_support_enabled", Library::CrayMpich},
                                          {"mpich", Library::Mpich}};

constexpr Sign<Fabric> fabricSigns[] = {{"provider=tcp", Fabric::Tcp},
                                        {"provider: tcp", Fabric::Tcp},
                                        {"provider=sockets", Fabric::Tcp},
                                        {"provider: sockets", Fabric::Tcp},
                                        {"ucx_tls=tcp", Fabric::Tcp},
                                        {"btl tcp", Fabric::Tcp},
                                        {"btl=tcp", Fabric::Tcp},
                                        {"btl self,tcp", Fabric::Tcp},
                                        {"btl=self,tcp", Fabric::Tcp},
                                        {"using network socket", Fabric::Tcp},
                                        // Linux names an EFA device rdmap<bus>s<slot>.
                                        {"efa", Fabric::Efa},
                                        {"provider=efa", Fabric::Efa},
                                        {"provider: efa", Fabric::Efa},
                                        {"rdmap", Fabric::Efa},
                                        {"cxi", Fabric::Slingshot},
                                        {"provider=cxi", Fabric::Slingshot},
                                        {"provider: cxi", Fabric::Slingshot},
                                        {"mlx", Fabric::Rdma},
                                        {"hfi", Fabric::Rdma},
                                        {"provider: verbs", Fabric::Rdma},
                                        {"provider=verbs", Fabric::Rdma},
                                        {"provider: psm2", Fabric::Rdma},
                                        {"provider=psm2", Fabric::Rdma},
                                        {"infiniband", Fabric::Rdma}};

/// In the command lines of OSU, perftest and UCX's and UCC's tests.
constexpr std::string_view deviceMemorySigns[] = {"-d cuda", "-d rocm",    "-d openacc", "-m cuda",
                                                  "-m rocm", "--use_cuda", "--use_rocm", "-mem_alloc_type device"};

bool isLowerLetter(char c)
{
    return c >= 'a' && c <= 'z';
}

/// Where the lower-case text holds the words, and not just as part of a longer one or in a list of exclusions.
std::size_t firstMention(std::string_view text, std::string_view words)
{
    for (auto at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1)) {
        const char before = at > 0 ? text[at - 1] : ' ';
        const char after = at + words.size() < text.size() ? text[at + words.size()] : ' ';
        const bool joinsBefore = isLowerLetter(before) || isDigit(before) || before == '^';
        if (!joinsBefore && !(isLowerLetter(after) && isLowerLetter(words.back())))
            return at;
    }
    return std::string_view::npos;
}

bool mentions(std::string_view text, std::string_view words)
{
    return firstMention(text, words) != std::string_view::npos;
}

/// Gathers the signs in lines of text.
class SetupSigns
{
public:
    void read(std::string_view line)
    {
        const std::string text = lowerCase(line);
        const auto shows = [&](std::string_view words) {
            const auto at = firstMention(text, words);
            return at != std::string_view::npos && !isInProse(line, at, words.size());
        };
        // A library's own complaint still shows the library, but not the device that it could not find.
        const auto affirms = [&](std::string_view words) { return shows(words) && !hasNegation(line); };
        for (const auto& [words, library] : librarySigns)
            if (shows(words))
                m_libraries.insert(library);
        Fabric chosen = Fabric::Unknown;
        for (const auto& [words, fabric] : fabricSigns) {
            // Linux keeps every RDMA device under /dev/infiniband, EFA's too.
            if (!affirms(words) || (words == "infiniband" && text.find("/infiniband") != std::string::npos))
                continue;
            // In a list of transports, TCP is only the last resort.
            const auto rest = std::string_view(text).substr(firstMention(text, words) + words.size());
            if (const auto list = rest.substr(0, rest.find(' '));
                fabric == Fabric::Tcp && list.starts_with(',') && list != ",self")
                continue;
            m_fabrics.insert(fabric);
            if (fabric == Fabric::Tcp || words.starts_with("provider"))
                chosen = *m_chosenFabrics.insert(fabric).first;
        }
        // OSU's last two arguments say where the buffers are.
        const bool osuOnDevice =
            affirms("osu_") && (text.ends_with(" d d") || text.ends_with(" d h") || text.ends_with(" h d"));
        const bool onDevice = osuOnDevice || std::ranges::any_of(deviceMemorySigns, affirms);
        m_deviceMemory |= onDevice;
        if (std::ranges::any_of(std::array{"mpirun -", "mpiexec -", "srun -", "mpirun ./", "mpirun osu_"}, shows)) {
            m_launchedFabrics.insert(chosen);
            m_launchedOnDevice.insert(onDevice);
        }
    }

    Library library() const
    {
        auto named = m_libraries;
        // The libraries that derive from MPICH use its name too.
        if (named.size() > 1 && !named.contains(Library::OpenMpi))
            named.erase(Library::Mpich);
        return named.size() == 1 ? *named.begin() : Library::Unknown;
    }

    /// A setting that chooses a fabric outweighs the names of devices. Signs that disagree show none.
    Fabric fabric() const
    {
        const auto& named = m_chosenFabrics.empty() ? m_fabrics : m_chosenFabrics;
        return named.size() == 1 && m_launchedFabrics.size() < 2 ? *named.begin() : Fabric::Unknown;
    }

    /// Of devices that are all known to be there. A machine with EFA or Slingshot has it for MPI.
    Fabric mainFabric() const
    {
        for (const Fabric fabric : {Fabric::Efa, Fabric::Slingshot, Fabric::Rdma})
            if (m_fabrics.contains(fabric))
                return fabric;
        return Fabric::Unknown;
    }

    bool deviceMemory() const { return m_deviceMemory && m_launchedOnDevice.size() < 2; }

private:
    std::set<Library> m_libraries;
    std::set<Fabric> m_fabrics;
    std::set<Fabric> m_chosenFabrics;
    bool m_deviceMemory = false;
    /// What each launcher's command says. Where they differ, nothing holds for the whole log.
    std::set<Fabric> m_launchedFabrics;
    std::set<bool> m_launchedOnDevice;
};

Tool toolNamed(const std::string& names)
{
    std::set<Tool> tools;
    for (const std::string& name : split(lowerCase(names), ',')) {
        const auto* known = std::ranges::find_if(
            toolSigns, [&](const auto& sign) { return name.starts_with(sign.first) && mentions(name, sign.first); });
        if (name != "mpilens")
            tools.insert(known == std::end(toolSigns) ? Tool::Unknown : known->second);
    }
    return tools.size() == 1 ? *tools.begin() : Tool::Unknown;
}

/// These tools use MPI at most to start.
Library libraryTestedBy(Tool tool)
{
    constexpr std::pair<Tool, Library> tested[] = {{Tool::NcclTests, Library::Nccl},
                                                   {Tool::Perftest, Library::Verbs},
                                                   {Tool::Fabtests, Library::Libfabric},
                                                   {Tool::UcxPerftest, Library::Ucx},
                                                   {Tool::UccPerftest, Library::Ucc}};
    const auto* found = std::ranges::find(tested, tool, &std::pair<Tool, Library>::first);
    return found == std::end(tested) ? Library::Unknown : found->second;
}

} // namespace

Library libraryNamed(std::string_view version)
{
    SetupSigns signs;
    signs.read(version);
    return signs.library();
}

RunSetup setupOf(const Launch& launch)
{
    if (launch.maskedSetup)
        return *launch.maskedSetup;
    const Environment& environment = launch.environment;
    // Variables do not show the library: a site may set those of several.
    const Library library = environment.transports.empty() ? libraryNamed(environment.mpi) : Library::OpenMpi;
    SetupSigns devices;
    for (const std::string& device : environment.fabrics)
        devices.read(device);
    const bool unnamedFabric = !environment.fabrics.empty() && devices.mainFabric() == Fabric::Unknown;
    return {Tool::Mpilens, library, unnamedFabric ? Fabric::Rdma : devices.mainFabric()};
}

RunSetup setupOf(const Run& run)
{
    if (run.maskedSetup)
        return *run.maskedSetup;
    if (!run.launches.empty() && run.dataRows == 0) {
        RunSetup shared = setupOf(run.launches.front());
        for (const Launch& launch : run.launches) {
            const RunSetup own = setupOf(launch);
            shared.library = own.library == shared.library ? own.library : Library::Unknown;
            shared.fabric = own.fabric == shared.fabric ? own.fabric : Fabric::Unknown;
        }
        return shared;
    }
    SetupSigns signs;
    for (const std::string& line : run.log)
        signs.read(line);
    const Tool tool = toolNamed(run.tool);
    const Library tested = libraryTestedBy(tool);
    return {tool, tested == Library::Unknown ? signs.library() : tested, signs.fabric(), signs.deviceMemory()};
}

RunSetup setupOf(const Series& series, RunSetup setup)
{
    if (series.setting("library") == "nccl" || series.setting("library") == "rccl")
        setup.library = Library::Nccl;
    if (series.settings.contains("provider")) {
        SetupSigns provider;
        provider.read("provider=" + series.setting("provider"));
        setup.fabric = provider.fabric();
    }
    setup.deviceMemory = series.traits.deviceMemory || (setup.deviceMemory && !series.settings.contains("memory"));
    return setup;
}

} // namespace mpilens
