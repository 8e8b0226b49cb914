#!/usr/bin/env bash
# Runs the commands of docs/guide as they are printed, and remakes that folder's pictures from them, in about six minutes.
# It needs root, an idle machine, the packages of './dev test', openbox and ImageMagick, and on PATH osu_latency,
# osu_allreduce and IMB-MPI1. The cluster is the tests' own, in namespaces that nothing else sees.
# Usage: guides.sh [GUIDE...]      All by default. "figure" needs the files of "measure".
set -euo pipefail
here=$(dirname "$(realpath "$0")")
guides=$(realpath "$here/../../docs/guide")
cluster=$here/../cluster/cluster.sh

if [[ ${1:-} != --inside ]]; then
    for program in osu_latency osu_allreduce IMB-MPI1 lmp Xvfb openbox xdotool import; do
        command -v "$program" >/dev/null || { echo "missing from PATH: $program" >&2 && exit 2; }
    done
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    cd "$folder"
    # The end of the first process of a PID namespace ends every daemon in it.
    unshare --mount --net --pid --fork --mount-proc bash "$here/guides.sh" --inside "$@"
    exit
fi
shift

# Two nodes under Slurm behind the name "login", and six with links of 200 Mbit/s.
start_cluster() {
    local node
    bash "$cluster" up /bin/bash node-a node-b node-{1..6}
    printf 'Host login\n    HostName node-a\n' >>home/.ssh/config
    # Eight nodes share the cores, so ranks that wait must give way.
    echo "export OMPI_MCA_mpi_yield_when_idle=1 PATH=$(printf %q "$PATH")" | tee home/.bashrc >home/.profile
    for node in node-a node-b node-{1..6}; do
        bash "$cluster" node "$node" "$([[ $node == node-[ab] ]] && echo slurm || echo ssh)" &
        until grep -qs listening "$node-sshd.log"; do sleep 0.1; done
        [[ $node == node-[ab] ]] || bash "$cluster" throttle "$node" 200mbit
    done
}

start_display() {
    Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten unix 3>display &>/dev/null &
    until [[ -s display ]]; do sleep 0.1; done
    DISPLAY=:$(<display)
    export DISPLAY
    openbox &>/dev/null &
}

open_window() {
    rm -f "$XDG_DATA_HOME/mpilens/last.mpiws"
    command mpilens "$@" &
    window_process=$!
    window=$(xdotool search --sync --onlyvisible --pid "$window_process" | tail -1)
    xdotool windowactivate --sync "$window"
    sleep 3
}

close_window() {
    kill "$window_process"
    wait "$window_process" || true
}

photograph() {
    xdotool mousemove 0 0
    sleep 1
    import -window "$window" "$guide.png"
}

# click X Y [TEXT]: clicks at this place in the window, and types the text there.
click() {
    xdotool mousemove --window "$window" "$1" "$2" click 1 type -- "${3:-}"
    sleep 1.5
}

enter() {
    xdotool type -- "$1"
    xdotool key Return
    sleep 2
}

# Takes the place of the program. A guide's command that opens the window gives that guide's picture.
mpilens() {
    [[ $1 != marks ]] || hand_in_homework
    [[ -f $1 ]] || { command mpilens "$@" && return 0 || return; }
    open_window "$@"
    photograph
    close_window
}

tune_in_the_window() {
    open_window
    xdotool key ctrl+6
    click 180 201 16KiB:256KiB
    click 180 313 "--nodes node-[1-6] --bind-to none"
    xdotool key ctrl+r
    until compgen -G "$XDG_DATA_HOME/mpilens/tunings/*/report.html" >/dev/null; do sleep 1; done
    photograph
    close_window
}

hand_in_homework() {
    mkdir handed-in
    open_window week1-students.lesson
    click 330 295 # The prediction
    enter 2
    click 933 55 # The first recording
    photograph
    click 330 556 '1.46 ms'
    xdotool click --repeat 30 --delay 20 5
    click 266 735 # Hand in
    enter 'Student A'
    enter handed-in/a.mpianswers
    close_window
}

PATH=$(realpath "$here/../../build/bin"):$PATH
# Paths show in the pictures, so they must not be random.
mount --bind . /mnt && cd /mnt
export HOME=$PWD/home TMPDIR=$PWD/tmp XDG_CONFIG_HOME=$PWD/config XDG_DATA_HOME=$PWD/data XDG_RUNTIME_DIR=$PWD
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
start_cluster
start_display
cd home
cp "$here/../fixtures/recording/fluid.lammps" in.melt

(($# > 0)) || set -- measure old-results figure accept tune program teach
for guide in "$@"; do
    echo "== $guide"
    # shellcheck disable=SC2016,SC1090  # the backquotes are Markdown's
    source <(sed -n '/^```sh$/,/^```$/{/^```/!p}' "$guides/$guide.md")
    [[ $guide != tune ]] || tune_in_the_window
    # Few colours keep the pictures small, since the manual is built into the program.
    grep -oP '^!\[.*\]\(\K[^)]+' "$guides/$guide.md" | while read -r picture; do
        convert "$picture" -resize '1400x>' +dither -colors 255 -strip "PNG8:$guides/$picture"
    done
done
echo "Every command of these guides ran: $*"
