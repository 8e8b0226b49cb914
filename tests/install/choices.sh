#!/usr/bin/env bash
# Checks what ./dev installs and builds on each kind of machine. Every tool that it calls is a mock that logs the call.
set -euo pipefail
checkout=$(readlink -f "$(dirname "$0")/../..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mock() {
    rm -f "bin/$1" # It may be a link to a real program.
    printf '#!/bin/sh\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$folder" "${2:-}" >"bin/$1"
    chmod +x "bin/$1"
}

# Starts a case, on a machine with no package manager.
machine() {
    local tool
    title=$1
    rm -rf bin build
    mkdir -p bin packaging
    cp "$checkout"/{dev,environment.yml} .
    cp "$checkout/packaging/dependencies.bash" packaging
    for tool in bash cat dirname env grep mkdir nproc readlink rm sed sort tr uniq; do
        ln -s "$(command -v "$tool")" bin
    done
    mock cmake
    mock ctest
}

# shellcheck disable=SC2016  # for the mock's shell
with_conda() { mock "$1" 'mkdir -p "$5"'; }

# usage: with_apt QT_VERSION [INSTALLED_PACKAGE...]
# shellcheck disable=SC2016  # for the mocks' shell
with_apt() {
    mock apt-get
    mock apt-cache "echo '  Candidate: $1'"
    mock dpkg 'case $2 in 6.2*) exit 1 ;; esac'
    mock dpkg-query "[ -z \"\$4\" ] && echo 'installed bash ${*:2} ' || echo $1"
    mock sudo '[ "$1" = -n ] || exec "$@"'
}

dev() {
    : >calls
    PATH=$folder/bin MAMBA_EXE='' CONDA_EXE='' MPILENS_PACKAGES=${choice:-} ./dev "$@" </dev/null &>>calls ||
        echo "exit $?" >>calls
}

failed() { echo "FAILED: $title: $1" && cat calls && exit 1; }
expect() { grep -qE -- "$1" calls || failed "expected $1"; }
refute() { ! grep -qE -- "$1" calls || failed "did not expect $1"; }

# shellcheck source=packaging/dependencies.bash
source "$checkout/packaging/dependencies.bash"

machine "without a package manager, it says what to install"
dev build
expect 'micromamba, mamba or conda' && expect '^exit 1' && refute ^cmake

for tool in micromamba mamba conda; do
    machine "$tool makes the environment once for each environment.yml"
    with_conda $tool
    dev build
    expect "^$tool env (create|update)" && expect '^cmake --build --preset conda' && expect 'export PATH=.*build/conda/bin:'
    dev test
    refute "^$tool" && expect '^ctest --preset conda'
    echo '  - gdb' >>environment.yml
    dev build
    expect "^$tool env (create|update)"
done

machine "an environment that could not be made is tried again"
# shellcheck disable=SC2016  # for the mock's shell
mock conda 'mkdir -p "$5"; exit 1'
dev build
dev build
expect '^conda env (create|update)' && refute ^cmake

machine "installed packages are used, unless the variable says otherwise"
with_apt 6.4.2 "${build_packages[@]}"
with_conda conda
dev build
expect '^cmake --build --preset default' && refute '^(apt-get|sudo|conda)'
choice=conda dev build
expect '^cmake --build --preset conda'
choice=conda dev package
expect "needs Debian's packages" && expect '^exit 1'
choice=dnf dev build
expect 'not a valid value' && expect '^exit 1'

machine "apt comes before conda"
with_apt 6.4.2
with_conda conda
dev build
expect '^apt-get install -y.* qt6-base-dev' && refute ^conda

machine "apt with an old Qt is passed over"
with_apt 6.2.4
with_conda conda
choice=apt dev build
expect 'Qt 6.4 or later' && expect '^exit 1'
dev build
expect '^conda env (create|update)' && refute '^apt-get install -y'

machine "servers are announced, and left out for the quick tests"
with_apt 6.4.2 "${build_packages[@]}"
dev test quick
expect '^apt-get install -y.* poppler-utils' && refute 'slurm|openssh-server'
dev test
expect '^apt-get install -y.* openssh-server slurmctld'
[[ $(grep -m 1 -E 'system services|^apt-get install' calls) != apt-get* ]] || failed "expected the notice first"

if ((EUID != 0)); then
    machine "a sudo that the user may not use is passed over"
    with_apt 6.4.2
    with_conda conda
    mock sudo 'exit 1'
    dev build
    expect '^conda env (create|update)' && refute ^apt-get
    with_apt 6.4.2 "${build_packages[@]}"
    mock sudo 'exit 1'
    dev test
    expect 'only root can install' && expect '^ctest --preset default'
fi
