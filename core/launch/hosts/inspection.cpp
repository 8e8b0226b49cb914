#include "core/launch/hosts/inspection.h"

#include "core/base/variables.h"
#include "core/launch/hosts/shell.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

/// Where there is no mpirun, as on a Cray, Slurm's srun is the launcher.
constexpr const char* aboutLauncher = R"sh(
ask() { timeout --foreground 30 "$@" 2>&1 </dev/null | head -n 2 | tr '\n' ' '; }
launcher=$(type -P -- "${mpirun:-mpirun}")
[ -n "$launcher$mpirun" ] || [ -z "$slurm$SLURM_JOB_ID" ] || launcher=$(type -P srun)
version=$(ask "$launcher" --version)
kinds() { cat /sys/devices/system/cpu/cpu[0-9]*/topology/"$1" | sort -u | wc -l; }
printf '%s\n' "launcher=$launcher" "version=$version" "user=$EUID" "cores=$(kinds thread_siblings_list)" \
    "sockets=$(kinds physical_package_id)" "sbatch=$(type -P sbatch)" "slurm=$SLURM_JOB_ID" \
    "other=$PBS_JOBID$LSB_JOBID" "nodes=$SLURM_JOB_NUM_NODES" "export=$SLURM_EXPORT_ENV"
)sh";

/// The site's MPI is the launcher's. srun belongs to none, so there it is that of --mpicxx, or the first on PATH.
/// Intel MPI on PATH wins over --mpicxx, which then only lends its headers.
constexpr const char* aboutMpi = R"sh(
own=$launcher mpi=$version
if [[ $version == slurm* ]]; then
    own= mpi=
    IFS=: read -r -a folders <<<"$PATH"
    suffix=
    if [[ -n $mpicxx && $(ask mpiexec --version) != Intel* ]]; then
        folders=("$(dirname "$(type -P -- "$mpicxx")")")
        [[ ${mpicxx##*/} != mpicxx.* ]] || suffix=.${mpicxx##*.}
    fi
    for folder in "${folders[@]}"; do
        for name in mpirun mpiexec mpicxx; do
            [ -x "$folder/$name$suffix" ] && own=$folder/$name$suffix && break 2
        done
    done
    case $own in
    '') ;;
    *mpicxx*) [ ! -x "${own%/*}/ompi_info" ] || mpi=$(ask "${own%/*}/ompi_info" --version) ;;
    *) mpi=$(ask "$own" --version) ;;
    esac
fi
tools=$(readlink -f -- "$own") tools=${tools%/*}
if [ -n "$CRAY_MPICH_DIR" ] && [[ $version == slurm* ]] && [[ $tools == /usr/bin || -z $mpi ]]; then
    echo "cray=Cray MPICH $CRAY_MPICH_VERSION"
    tools=
fi
[[ $mpi != HYDRA* && -n $mpi ]] || [ ! -x "$tools/mpichversion" ] || echo "mpich=$("$tools/mpichversion" | head -n 1)"
libraries=
for folder in ${tools:+"${tools%/*}"/lib*}; do
    { compgen -G "$folder/libmpi*.so*" || compgen -G "$folder/*/libmpi*.so*"; } >/dev/null || continue
    echo "libraries=$(readlink -f -- "$folder")"
    libraries=${libraries:-$folder}
done
printf '%s\n' "mpi=$mpi" "tools=$tools" "pml=$OMPI_MCA_pml" "variable-list=$OMPI_MCA_mca_base_env_list$(
    grep -h -s '^ *mca_base_env_list *=' {"${tools%/*}"/etc,/etc/openmpi}/openmpi-mca-params.conf ~/.openmpi/mca-params.conf)"
if [ -n "$mca" ] && [[ $mpi == *'Open MPI'* || $mpi == *OpenRTE* ]]; then
    info=$tools/ompi_info
    [ -x "$info" ] || info=ompi_info
    "$info" --all --parsable 2>/dev/null </dev/null | grep -E '^mca:([^:]*:){2}param:[^:]*:(type|enumerator):' |
        cut -d : -f 5- | sed 's/^/mca=/'
fi
)sh";

/// An engine that was installed for another launcher serves too, if it is known which library it must load.
constexpr const char* aboutEngines = R"sh(
key=$(echo "$launcher $version $mpi $tools $CRAY_MPICH_DIR $mpicxx $(uname -m)" | cksum)
folder=${XDG_DATA_HOME:-$HOME/.local/share}/mpilens/engines/$release-${key%% *}
echo "folder=$folder"
if [ -n "$program" ]; then
    echo "program=$(type -P -- "$program")"
    engines=()
elif [ -n "$engine" ]; then
    engines=("$(type -P -- "$engine")")
else
    engines=("$ours" "$folder/mpilens-engine" "$(type -P mpilens-engine)")
    [ "${engines[2]}" != "$ours" ] || unset 'engines[2]'
    [ -z "$libraries" ] || engines+=("${folder%-*}"-*/mpilens-engine)
fi
for engine in "${engines[@]}"; do
    [ ! -x "$engine" ] || echo "engine=$engine"$'\x1f'"$(timeout --foreground 30 "$engine" \
        --version --verbose 2>/dev/null </dev/null | tr '\n' '\037')"
done
)sh";

constexpr const char* aboutSlurm = R"sh(
if [[ $version == slurm* ]]; then
    "$launcher" --mpi=list 2>&1 | grep -o -w -E 'pmix|pmi2|cray_shasta' | sed 's/^/pmi=/'
    echo "pmi-variable=$SLURM_MPI_TYPE"
    timeout --foreground 10 scontrol show config 2>/dev/null | sed -n '/(null)/d; s/^MpiDefault *= */pmi-default=/p'
    [ -n "$I_MPI_PMI_LIBRARY" ] || for file in "${launcher%/bin/*}"/lib{64,,/*-linux-gnu}/libpmi2.so{,.0}; do
        [ -e "$file" ] && echo "pmi2=$file" && break
    done
fi
[ -z "$oversubscribe" ] || [ -z "$slurm" ] ||
    echo "cpus=$(timeout --foreground 10 sinfo --noheader --exact --format=%c ${partition:+"--partition=$partition"} 2>/dev/null |
        sort -n | tail -n 1)"
)sh";

/// shellInput() keeps the earlier environment.
std::string aboutSetup()
{
    return fmt::format(R"sh(
env | grep -E '^(LD_LIBRARY_PATH=|({})[A-Za-z0-9_]*=)' | grep -v -x -F -f <(printf '%s\n' "${{mpilens_before[@]}}") |
    sed 's/=.*//; s/^/changed=/'
)sh",
                       fmt::join(tuningPrefixes, "|"));
}

} // namespace

Settings askSite(const Site& site, const Settings& launcher)
{
    std::string script = "release=" MPILENS_VERSION "\n";
    for (const char* option : {"mpirun", "mpicxx", "engine", "program", "slurm", "partition", "oversubscribe"})
        script += fmt::format("{}={}\n", option, shellPath(launcher.text(option)));
    script += fmt::format("mca={}\nours={}\n", launcher.has("mca") || launcher.has("sweep-mca") ? "yes" : "",
                          site.destination.empty() ? shellWord(besideProgram("mpilens-engine")) : "");
    script += fmt::format("{}{}{}{}{}", site.setup.empty() ? "" : aboutSetup(), aboutLauncher, aboutMpi, aboutEngines,
                          aboutSlurm);
    Settings answers;
    for (const auto& line : split(runScript(site, script).out, '\n'))
        if (const auto equals = line.find('='); equals != std::string::npos && equals + 1 < line.size())
            answers.values[line.substr(0, equals)].push_back(line.substr(equals + 1));
    return answers;
}

} // namespace mpilens
