#!/usr/bin/env bash
# Tries each way of installing the committed tree, as an ordinary user with sudo, on a Debian 12 that holds nothing
# else. Needs root and debootstrap. The systems are made under TMPDIR, and removed at the end.
# Usage: fresh.sh [readme] [package] [cmake]      All three by default. CCACHE_DIR, if set, seeds the compiler's cache.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
trials=" ${*:-readme package cmake} "
scratch=$(mktemp -d)
trap 'rm -rf --one-file-system "$scratch"' EXIT
cd "$scratch"

# inside SYSTEM USER LINES. Its mounts and processes end with it. A chroot would forbid the tests their namespaces.
inside() {
    # shellcheck disable=SC2016  # for the inner shell
    unshare --mount --pid --fork --kill-child bash -ec '
        mount --bind "$1" "$1" && cd "$1"
        mount -t proc none proc && mount --rbind /sys sys && mount --rbind /dev dev && mount -t tmpfs none dev/shm
        pivot_root . mnt && umount --lazy /mnt
        env -i /bin/su --login "$2" --command "set -euxo pipefail; $3"; exit' _ "$@" </dev/null
}

debootstrap --variant=minbase --include=sudo,git bookworm bare >debootstrap.log || { tail debootstrap.log && exit 1; }
cp /etc/hosts bare/etc/
apt-config dump Acquire | grep -iE 'proxy |::Check-' >bare/etc/apt/apt.conf.d/from-host || true
printf '#!/bin/sh\nexit 101\n' >bare/usr/sbin/policy-rc.d # The network is the host's, so no service may start.
chmod +x bare/usr/sbin/policy-rc.d
inside bare root 'useradd --create-home --shell /bin/bash user; echo "user ALL=NOPASSWD: ALL" >/etc/sudoers.d/user'

cp -a bare builder
git clone --quiet --bare --no-local "$checkout" builder/srv/mpilens.git
mkdir builder/home/user/.cache
[[ -z ${CCACHE_DIR:-} ]] || cp -a "$CCACHE_DIR" builder/home/user/.cache/ccache
inside builder root 'chown -R user: /srv/mpilens.git /home/user'

# With mpilens on PATH, and no checkout anywhere.
# shellcheck disable=SC2016  # for the inner shell
works='prefix=$(dirname "$(dirname "$(command -v mpilens)")")
    mpilens run pingpong --budget 1 -o run.mpilens --plot run.png | grep Latency
    head -c 4 run.png | grep -q PNG
    mpilens report run.mpilens -o run.pdf
    mpilens handout 11 -o homework.lesson
    test -s "$prefix/lib/mpilens/libmpilens-recorder.so"
    test -s "$prefix/share/doc/mpilens/docs/guide/teach.png"
    tar tzf "$prefix/share/mpilens/engine-sources.tar.gz" app/engine.cpp
    test -s "$prefix/share/man/man1/mpilens.1.gz"'

inside builder user 'git clone --quiet file:///srv/mpilens.git; cd mpilens; ./dev run; test -s build/pingpong.png'
[[ $trials != *" readme "* ]] || inside builder user 'cd mpilens; ./dev test'

if [[ $trials == *" package "* ]]; then
    inside builder user 'cd mpilens; ./dev package'
    cp builder/home/user/mpilens/build/packages/*.deb bare/srv/
    inside bare user 'sudo apt-get update -qq
        sudo apt-get install -y -qq --no-install-recommends /srv/mpilens-engine_*.deb >/dev/null
        if dpkg-query --show "libqt*"; then exit 1; fi
        mpirun -np 2 mpilens-engine ring --budget 1 >ring.out
        sudo apt-get install -y -qq --no-install-recommends /srv/mpilens_*.deb >/dev/null
        mpilens show ring.out >/dev/null'
    inside bare user "$works"
    # The window must find its platform plug-in, and so still be open when the time is up.
    # shellcheck disable=SC2016  # for the inner shell
    inside bare user 'sudo apt-get install -y -qq --no-install-recommends xvfb xauth >/dev/null
        xvfb-run -a timeout 5 mpilens run.mpilens || status=$?; test "${status:-0}" = 124'
fi

if [[ $trials == *" cmake "* ]]; then
    # shellcheck disable=SC2016  # for the inner shell
    inside builder user 'git clone --quiet file:///srv/mpilens.git plain
        cmake -S plain -B plain/build -DMPILENS_TESTS=OFF
        cmake --build plain/build --parallel "$(nproc)" >/dev/null
        cmake --install plain/build --prefix ~/.local
        rm -rf plain mpilens'
    inside builder user "$works"
fi
echo "These work on a bare Debian 12:$trials"
