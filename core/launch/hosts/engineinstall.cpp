#include "core/launch/hosts/engineinstall.h"

#include "core/base/text.h"
#include "core/launch/failure.h"
#include "core/launch/hosts/hosts.h"
#include "core/launch/hosts/shell.h"
#include "core/launch/launchcheck.h"
#include "core/launch/mcaparameters.h"
#include "core/launch/mpirun.h"
#include "core/result/records.h"
#include "core/result/runsetup.h"

#include <QFile>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <dlfcn.h>

#include <filesystem>

namespace mpilens
{
namespace
{

constexpr std::string_view orSiteProgram = "Or run the site's own benchmark, such as OSU's, with --program.";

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

/// Sets $mpicxx to the compiler that belongs to the site's MPI library. Debian gives each library's a suffix.
std::string findCompiler(const Settings& launcher, const SiteFacts& facts)
{
    if (launcher.has("mpicxx"))
        return fmt::format("mpicxx=$(type -P -- {})\n", shellPath(launcher.text("mpicxx")));
    if (libraryNamed(facts.mpi.name) == RunSetup::Library::CrayMpich)
        return "mpicxx=$(type -P CC)\n";
    const char* suffix = libraryNamed(facts.mpi.name) == RunSetup::Library::OpenMpi ? "openmpi" : "mpich";
    // Any other on PATH would belong to another library, if this one's folder is known.
    return fmt::format("mpicxx=$(type -P -- {0}/mpicxx.{1} {0}/mpicxx {0}/mpiicpx {0}/mpic++ {2} | head -n 1)\n",
                       shellWord(facts.mpiTools), suffix,
                       facts.mpi.folders.empty() ? fmt::format("mpicxx.{} mpicxx", suffix) : "");
}

void buildEngine(const Site& site, const Settings& launcher, const SiteFacts& facts, const InstallProgress& progress)
{
    const std::string compiler = findCompiler(launcher, facts);
    const std::string missing(trimmed(
        runScript(site, compiler + R"sh([ -n "$mpicxx" ] || echo mpicxx; type -P make >/dev/null || echo make)sh")
            .out));
    if (!missing.empty())
        throw RunError("the engine must be built on {} for {}, and there is no {} for it. Load the development modules "
                       "in the host's set-up lines, or name MPI's C++ compiler with --mpicxx. {}",
                       site.name(), facts.mpi.text(), joined(split(missing, '\n'), " and no "), orSiteProgram);
    progress("building the engine, which takes a minute or two", 0.02);
    // Two installations may run at once, so each has a folder of its own.
    const std::string own = fmt::format("build-{:08x}", QRandomGenerator::system()->generate());
    upload(site, facts.engineFolder + '/' + own, "sources.tar.gz",
           installedFile(besideProgram("../share/mpilens/engine-sources.tar.gz")));
    // Not every wrapper tells the program where its library is.
    std::string searchPath;
    if (const auto& folders = facts.mpi.folders; !folders.empty() && folders.front() != "/usr/lib" &&
                                                 folders.front() != "/usr/lib64" &&
                                                 shellWord(folders.front()) == folders.front())
        searchPath = "export LDFLAGS=\"$LDFLAGS \""
                     "-Wl,--enable-new-dtags,-rpath," +
                     folders.front() + '\n';
    // make would expand the path of the compiler, so a script holds it. At most four compilers, since a login node is
    // shared. "set -m" gives them a process group to stop together. A Boost that passes the Makefile's check may still
    // fail, as when its headers and libraries differ in version.
    const std::string script =
        fmt::format(R"sh({0}[[ $mpicxx == /* ]] || mpicxx=$PWD/$mpicxx
cd {1}/{2} && tar xmzf sources.tar.gz || exit
trap 'rm -rf ../{2}' EXIT
printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$mpicxx" >mpicxx && chmod u+x mpicxx
build() {{ MAKEFLAGS= make -j $(($(nproc) < 4 ? $(nproc) : 4)) MPICXX=./mpicxx "$@"; }}
set -m -o pipefail
{{ build || {{ grep -q ':= boost' config.mk && rm -f config.mk control.o && build BOOST=no; }}; }} 2>&1 </dev/null 3<&- |
    tee ../build.log | grep --line-buffered '^compiled' &
job=$! group=$(jobs -p %+)
set +m
{{ while read -r -t {3} -u 3 _; do :; done; kill -- -$group; }} >/dev/null 2>&1 &
watch=$!
wait $job
[ ! -e mpilens-engine ] || mv {4} .. 2>/dev/null
mv mpilens-engine .. 2>/dev/null
status=$?
kill $watch 2>/dev/null
grep -i -m 3 -A 2 -E 'error[: ]|undefined ref' ../build.log >&2
exit $status
)sh",
                    compiler + searchPath, shellWord(facts.engineFolder), own, silenceSeconds, recorderFileName);
    const auto result = runScript(site, script, {}, Interruption::Allowed, [&](const std::string& output) {
        static const QRegularExpression line(R"(compiled one of (\d+))");
        const QString text = QString::fromStdString(output);
        const int parts = line.match(text).captured(1).toInt();
        if (const auto done = std::min<qsizetype>(text.count(line), parts); done > 0)
            progress(fmt::format("building the engine: {} of {} parts are compiled", done, parts),
                     static_cast<double>(done) / (parts + 1));
    });
    if (result.status != 0)
        throw RunError("the engine cannot be built on {}. Load what is needed in the host's set-up lines; the whole "
                       "log is {}/build.log there. {}{}",
                       site.name(), facts.engineFolder, orSiteProgram, quotedOutput(result.err));
}

/// Loading the site's library is not enough: under a launcher that mpilens does not know, the copy may still start as
/// separate one-rank jobs.
bool copyWorks(const Site& site, const Settings& launcher, const SiteFacts& facts)
{
    const std::string folder = shellWord(facts.engineFolder);
    upload(site, facts.engineFolder, "copy", installedFile(besideProgram("mpilens-engine")));
    if (const auto library = fmtLibrary(); !library.empty())
        upload(site, facts.engineFolder, shellWord(library.filename()), installedFile(library));
    runScript(site, fmt::format("chmod u+x {}/copy", folder));
    Settings options = launcher;
    options.set("engine", facts.engineFolder + "/copy");
    const SiteFacts withCopy = inspectSite(site, options);
    const bool works = !withCopy.engine.mpi.empty() && facts.mpi.mismatchWith(withCopy.engine).empty() &&
                       (!facts.mpi.name.empty() ||
                        (canTryRanks(facts) && problemOf([&] { tryTwoRanks(site, options, withCopy); }).empty()));
    if (const std::string recorder = recorderBeside({}, besideProgram("mpilens-engine")); works && !recorder.empty())
        upload(site, facts.engineFolder, recorderFileName, installedFile(recorder));
    runScript(site, fmt::format("cd {} && {}", folder, works ? "mv copy mpilens-engine" : "rm -f copy libfmt*"));
    return works;
}

} // namespace

std::string recorderBeside(const Site& site, const std::string& engine)
{
    const std::string script = fmt::format(R"sh(folder=$(dirname "$(readlink -f -- {0})")
for file in "$folder"/{{,../lib/mpilens/}}{1}; do [ -f "$file" ] && readlink -f -- "$file" && break; done)sh",
                                           shellPath(engine), recorderFileName);
    return std::string(trimmed(runScript(site, script).out));
}

bool canTryRanks(const SiteFacts& facts)
{
    return facts.launcherKind != LauncherKind::Srun || facts.inAllocation;
}

std::string tryTwoRanks(const Site& site, const Settings& launcher, const SiteFacts& facts)
{
    PlannedLaunch launch{defaultBenchmark().name, 2};
    launch.launcher.values = {{"oversubscribe", {"true"}}, {"bind-to", {"none"}}};
    for (const char* option : {"mca", "env", "wrapper", "launcher-arg", "pmi"})
        if (launcher.has(option))
            launch.launcher.values[option] = launcher.list(option);
    requireKnownParameters(launch.launcher, facts);
    launch.engine.values = {{"sizes", {"8"}}, {"rounds", {"3"}}, {"budget", {"5"}}};
    const auto result = runScript(site, supervised(shellCommand(launchCommand(launch, facts))));
    RecordReader reader(site.name(), applyCatalogue);
    for (const auto& line : split(result.out + '\n' + result.err, '\n'))
        reader.read(line);
    const auto& launches = reader.run().launches;
    if (launches.size() == 1 && launches.front().ending == Ending::Complete) {
        launch.launcher.values.merge(restrictedTo(hostOptions(), launcher).values);
        if (const auto failure = checkLaunch(launch, launches.front(), facts.mpi, {}).failure)
            throw RunError("{}", failure->message);
        return "exchanged messages with " + launches.front().environment.mpiAndTransport();
    }
    if (!reader.refusal().empty())
        throw RunError("{}", reader.refusal());
    throw RunError("{}", explainFailure(reader.run().log, result.status));
}

std::string installEngine(const Site& site, const Settings& launcher, SiteFacts& facts, bool mustBuild,
                          const InstallProgress& progress)
{
    if (launcher.has("engine") || launcher.has("program")) {
        requireProgram(facts, site, launcher);
        return facts.program + ", which the host's options name";
    }
    if (!mustBuild && !facts.program.empty())
        return facts.program + ", which was there already";
    // The local engine is among those that this machine has been searched for.
    const bool mayCopy = !mustBuild && !site.destination.empty();
    if (mayCopy)
        progress("copying the engine", 0);
    const bool copied = mayCopy && copyWorks(site, launcher, facts);
    if (!copied)
        buildEngine(site, launcher, facts, progress);
    Settings options = launcher;
    options.set("engine", facts.engineFolder + "/mpilens-engine");
    facts = inspectSite(site, options);
    if (facts.engine.mpi.empty())
        throw RunError("the engine was built as {}, but does not start there.{}", facts.program,
                       quotedOutput(runScript(site, shellWord(facts.program) + " --version").err));
    if (const auto mismatch = facts.mpi.mismatchWith(facts.engine); !mismatch.empty() && !launcher.has("wrapper"))
        throw RunError("the engine that was built {}. Check the set-up lines and LD_LIBRARY_PATH, or name that "
                       "library's compiler with --mpicxx.",
                       mismatch);
    return (copied ? "copied to " : "built as ") + facts.program;
}

} // namespace mpilens
