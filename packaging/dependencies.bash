# Sourced by ./dev, in the top folder. Chooses between apt and conda-forge, and installs what is missing.
# shellcheck disable=SC2034  # ./dev uses the lists

build_packages=(g++ cmake ninja-build ccache mold qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev
    qt6-qpa-plugins libgl-dev libboost-mpi-dev libboost-serialization-dev libopenmpi-dev openmpi-bin
    nlohmann-json3-dev libsimdjson-dev libpugixml-dev zlib1g-dev libcli11-dev libfmt-dev libgtest-dev libgmock-dev librapidcheck-dev
    fonts-dejavu-core fonts-inter make)
test_packages=(openssh-client libpmix-dev iproute2 tcsh xdotool xvfb xauth poppler-utils locales bash-completion
    groff-base mpich libmpich-dev libpmi2-0 gfortran python3-mpi4py lammps hpcc)
# These start services. slurm-client does so through munge, which it depends on.
server_packages=(openssh-server slurmctld slurmd slurm-client)
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19 libc6-dbg)
packaging_packages=(dpkg-dev file lintian desktop-file-utils appstream)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck jq git)

# The preset "conda" names these two folders too.
conda_environment=$PWD/build/conda-env
conda_tree=$PWD/build/conda

say() {
    printf 'dev: %s\n' "$1" >&2
    (($# == 1)) || printf '     %s\n' "${@:2}" >&2
}

fail() {
    say "$@"
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# Prints those of the packages that are not installed. A renamed package counts, since it provides its old name.
missing() {
    local package installed
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides} \n' | grep '^installed ' | tr , ' ')
    for package in "$@"; do
        [[ $installed == *" $package "* ]] || echo "$package"
    done
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

may_use_apt() {
    have apt-get && have dpkg-query || return 1
    ((EUID != 0)) || return 0
    have sudo || return 1
    sudo -n -l apt-get &>/dev/null || { [[ -t 0 ]] && sudo -v && sudo -l apt-get >/dev/null; }
}

# Exits if the packages cannot be installed.
install_missing() {
    local packages
    mapfile -t packages < <(missing "$@")
    ((${#packages[@]})) || return 0
    may_use_apt || fail "this needs packages that only root can install:" "apt-get install ${packages[*]}"
    say "installing ${packages[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

is_recent_qt() {
    [[ $1 == [0-9]* ]] && dpkg --compare-versions "$1" ge 6.4
}

apt_has_installed() {
    have dpkg-query && [[ -z $(missing "${build_packages[@]}") ]] &&
        is_recent_qt "$(dpkg-query -W -f '${Version}' qt6-base-dev)"
}

apt_offers() {
    is_recent_qt "$(LC_ALL=C apt-cache policy qt6-base-dev | sed -n 's/^ *Candidate: //p')" &&
        apt-get install --simulate --no-install-recommends "${build_packages[@]}" &>/dev/null
}

apt_can_install() {
    # A fresh machine has no package lists yet.
    may_use_apt && { apt_offers || { as_root apt-get update -qq && apt_offers; }; }
}

# Creates the environment afresh if environment.yml has changed, or if the checkout has moved, which breaks it.
update_environment() {
    local wanted stamp=$conda_environment/made-from tool verb=create
    wanted=$(echo "$conda_environment" && cat environment.yml)
    [[ ! -f $stamp || $(<"$stamp") != "$wanted" ]] || return 0
    for tool in micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}"; do
        have "$tool" || continue
        say "installing the packages of environment.yml in $conda_environment, with $tool"
        # Packages keep their files' old dates, so ninja would not notice that a header has changed.
        rm -rf "$conda_environment" "$conda_tree"
        mkdir -p build
        # conda's update also creates. Its create takes "nodefaults" for the name of a channel, in conda 26.7.
        [[ ${tool##*/} != conda ]] || verb=update
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "$tool" env "$verb" --quiet --prefix "$conda_environment" --file environment.yml >&2
        echo "$wanted" >"$stamp"
        return
    done
    fail "the compiler and libraries cannot be installed. Do one of these:" \
        "- Put micromamba, mamba or conda on PATH. They need no root, and ./dev does the rest." \
        "- Where apt has Qt 6.4 or later, as Debian 12 does, leave MPILENS_PACKAGES unset and have root run:" \
        "  apt-get install --no-install-recommends ${build_packages[*]}" \
        "- Provide the libraries yourself and use CMake, as docs/install.md describes."
}

use_apt() {
    apt_has_installed || apt_can_install ||
        fail "$1 needs Debian's packages, with Qt 6.4 or later, and root or sudo to install those that are missing." \
            "'./dev run', './dev build' and './dev test' also work with conda-forge; see docs/install.md."
    install_missing "${build_packages[@]}"
    preset=default tree=$PWD/build
}

use_conda() {
    update_environment
    # The packages have the environment's path built in, so this is all the activation that they need.
    export PATH=$conda_environment/bin:$PATH
    preset=conda tree=$conda_tree
}

# Provides what the build needs, and sets preset and tree, the folder that the preset builds in.
provide_build_packages() {
    case ${MPILENS_PACKAGES:-} in
    apt) use_apt MPILENS_PACKAGES=apt ;;
    conda) use_conda ;;
    '')
        # Once there is an environment, sudo is not tried again at every call.
        if apt_has_installed || { [[ ! -f $conda_environment/made-from ]] && apt_can_install; }; then
            use_apt ./dev
        else
            use_conda
        fi
        ;;
    *) fail "'$MPILENS_PACKAGES' is not a valid value for MPILENS_PACKAGES. Give apt or conda, or leave it unset." ;;
    esac
}

# For a subcommand that conda-forge cannot serve. The arguments are the packages that it needs beyond the build's.
provide_debian_packages() {
    local command="'./dev $1'"
    [[ ${MPILENS_PACKAGES:-} != conda ]] || fail "$command needs Debian's packages, but MPILENS_PACKAGES is conda."
    use_apt "$command"
    install_missing "${@:2}"
}

accepts_servers() {
    say "the tests of runs over SSH and under Slurm need an SSH server and Slurm, so apt is about to install:" \
        "    $*" \
        "Debian starts these as system services, now and at every boot, and sshd then accepts logins on port 22." \
        "The tests do not use those services. They start private copies, and only when run as root." \
        "'./dev test quick' needs none of these packages."
    [[ -t 0 ]] || return 0
    local answer
    read -r -p "Install them? Otherwise those tests are skipped. [y/N] " answer && [[ $answer == [yY]* ]]
}

# With the argument "quick", leaves the servers out. A test skips itself if something that it needs is absent.
provide_test_packages() {
    [[ $preset != conda ]] || return 0
    local packages servers=()
    mapfile -t packages < <(missing "${test_packages[@]}")
    [[ ${1:-} == quick ]] || mapfile -t servers < <(missing "${server_packages[@]}")
    ((${#packages[@]} + ${#servers[@]})) || return 0
    if ! may_use_apt; then
        say "only root can install these, so the tests that need them are skipped:" "${packages[*]} ${servers[*]}"
        return
    fi
    ((${#servers[@]} == 0)) || accepts_servers "${servers[@]}" || servers=()
    install_missing "${packages[@]}" "${servers[@]}"
}
