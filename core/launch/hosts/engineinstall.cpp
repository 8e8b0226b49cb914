#include "core/launch/hosts/engineinstall.h"

#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/mpirun.h"
#include "core/result/records.h"

#include <QFile>

#include <dlfcn.h>

#include <filesystem>

namespace mpilens
{
namespace
{

constexpr std::string_view orSiteProgram = "Or run the site's own OSU or IMB binary with --program.";

QByteArray installedFile(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::ReadOnly))
        throw RunError("cannot read {}: {}. Install mpilens again.", file.fileName().toStdString(),
                       file.errorString().toStdString());
    return file.readAll();
}

void upload(const Site& site, const std::string& folder, const std::string& name, const QByteArray& bytes)
{
    // It is written under a temporary name and renamed, since a running engine may have the old file mapped.
    const auto result =
        runScript(site,
                  fmt::format("mkdir -p {0} && cd {0} && {{ cat <&3 >.$$ && mv -f .$$ {1} || ! rm -f .$$; }}",
                              shellWord(folder), name),
                  bytes);
    if (result.status != 0)
        throw RunError("cannot write to {} on {}. Free some space there.{}", folder, site.name(),
                       quotedOutput(result.err));
}

/// Few clusters have libfmt, so it is copied to the engine's folder. The path is empty if libfmt is linked statically.
std::filesystem::path fmtLibrary()
{
    Dl_info found{};
    dladdr(reinterpret_cast<void*>(&fmt::report_system_error), &found);
    const std::filesystem::path path = found.dli_fname;
    return path.filename().string().starts_with("libfmt") ? path : "";
}

/// Loading is not enough: an engine for another MPI library may load, and then start as separate one-rank jobs.
bool engineWorks(const Site& site, const Settings& launcher, SiteFacts facts, const std::string& engine)
{
    facts.program = engine;
    const auto result = runScript(site, fmt::format("chmod -f u+x {0}; {0} --version", shellWord(engine)));
    if (result.status != 0 || !canTryRanks(facts))
        return result.status == 0;
    try {
        tryTwoRanks(site, launcher, facts);
        return true;
    } catch (const RunError&) {
        return false;
    }
}

void requireBuildTools(const Site& site)
{
    const auto result = runScript(site, R"sh(type -P cmake >/dev/null || echo 'CMake (3.21 or later)'
type -P make >/dev/null || echo make
type -P "${CXX:-c++}" >/dev/null || echo 'a C++20 compiler'
type -P mpicxx >/dev/null || echo "MPI's development files (mpicxx)"
)sh");
    if (const std::string missing(trimmed(result.out)); !missing.empty())
        throw RunError("the engine must be built on {}, which lacks {}. Load them in the host's set-up lines. {}",
                       site.name(), joined(split(missing, '\n'), ", "), orSiteProgram);
}

std::string buildProblem(const std::string& log)
{
    const auto contains = [&](const char* text) { return log.find(text) != std::string::npos; };
    if (contains("or higher is required"))
        return "CMake is older than 3.21";
    if (contains("Could NOT find Boost") || contains("BoostConfig.cmake") || contains("\"Boost\""))
        return "Boost 1.71 or later, with its MPI and Serialization libraries, is missing";
    if (contains("Could NOT find MPI"))
        return "CMake cannot compile a program with this MPI library";
    if (contains("CXX20") || contains("span: No such file") || contains("std::ranges"))
        return "the compiler is too old for C++20";
    if (contains("@GLIBCXX_") || contains("@CXXABI_"))
        return "Boost or MPI was built with a newer compiler than the one in use";
    if (contains("undefined reference") && (contains("boost::mpi::") || contains("ompi_")))
        return "its Boost.MPI was built for another MPI library, and one for this library is missing";
    return "the build failed";
}

void buildEngine(const Site& site, const std::string& folder)
{
    requireBuildTools(site);
    upload(site, folder, "sources.tar.gz", installedFile(besideProgram("../share/mpilens/engine-sources.tar.gz")));
    // At most four compilers, since a login node is shared. "set -m" gives them a process group to stop together.
    const std::string script =
        fmt::format(R"sh(cd {} && rm -rf build && mkdir build && tar xmzf sources.tar.gz -C build || exit
set -m
{{ cmake -S build -B build/out -DMPILENS_ENGINE_ONLY=ON -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
      -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON -DMPI_CXX_COMPILER="$(type -P mpicxx)" &&
  cmake --build build/out --parallel $(($(nproc) < 4 ? $(nproc) : 4)); }} >build.log 2>&1 </dev/null 3<&- &
job=$!
set +m
{{ while read -r -t {} -u 3 _; do :; done; kill -- -$job; }} >/dev/null 2>&1 &
watch=$!
wait $job && mv build/out/bin/mpilens-engine . && rm -rf build sources.tar.gz
status=$?
kill $watch 2>/dev/null
grep -i -m 3 -A 2 -E 'error|undefined ref|could not find' build.log >&2
exit $status
)sh",
                    shellWord(folder), silenceSeconds);
    if (const auto result = runScript(site, script); result.status != 0)
        throw RunError("the engine cannot be built on {}: {}. Load what is needed in the host's set-up lines; the "
                       "whole log is {}/build.log there. {}{}",
                       site.name(), buildProblem(result.err), folder, orSiteProgram, quotedOutput(result.err));
}

} // namespace

bool canTryRanks(const SiteFacts& facts)
{
    return facts.launcherKind != LauncherKind::Srun || facts.inAllocation;
}

std::string tryTwoRanks(const Site& site, const Settings& launcher, const SiteFacts& facts)
{
    PlannedLaunch launch{defaultBenchmark().name, 2};
    launch.launcher.values = {{"oversubscribe", {"true"}}, {"bind-to", {"none"}}};
    if (launcher.has("mca"))
        launch.launcher.values["mca"] = launcher.list("mca");
    launch.engine.values = {{"sizes", {"8"}}, {"rounds", {"3"}}, {"budget", {"5"}}};
    const auto result = runScript(site, supervised(shellCommand(launchCommand(launch, facts))));
    RecordReader reader(site.name(), applyCatalogue);
    for (const auto& line : split(result.out + '\n' + result.err, '\n'))
        reader.read(line);
    const auto& launches = reader.run().launches;
    if (launches.size() == 1 && launches.front().ending == Ending::Complete)
        return "exchanged messages with " + launches.front().environment.mpiName();
    if (!reader.refusal().empty())
        throw RunError("{}", reader.refusal());
    throw RunError("{}", explainFailure(reader.run().log, result.status));
}

std::string installEngine(const Site& site, const Settings& launcher, SiteFacts& facts, bool mustBuild,
                          const std::function<void(const std::string&)>& progress)
{
    if (launcher.has("engine")) {
        requireProgram(facts, site, launcher);
        return facts.program + ", which the host's options name";
    }
    if (!mustBuild && !facts.program.empty() && engineWorks(site, launcher, facts, facts.program))
        return facts.program + ", which was there already";
    facts.program = facts.engineFolder + "/mpilens-engine";
    if (!mustBuild) {
        progress("copying the local engine");
        upload(site, facts.engineFolder, "copy", installedFile(besideProgram("mpilens-engine")));
        if (const auto library = fmtLibrary(); !library.empty())
            upload(site, facts.engineFolder, shellWord(library.filename()), installedFile(library));
        const bool kept = engineWorks(site, launcher, facts, facts.engineFolder + "/copy");
        runScript(site, fmt::format("cd {} && {}", shellWord(facts.engineFolder),
                                    kept ? "mv copy mpilens-engine" : "rm copy"));
        if (kept)
            return "copied to " + facts.program;
    }
    progress(
        fmt::format("{}building it there, which takes a minute or two", mustBuild ? "" : "the copy does not run; "));
    buildEngine(site, facts.engineFolder);
    return "built as " + facts.program;
}

} // namespace mpilens
