#!/usr/bin/env bash
# What the recorder costs, and how well a recording predicts. lmp and hpcc must be on PATH.
# Usage: recording.sh calls            time added to a call; also by mpiP, if MPIP_LIBRARY names libmpiP.so
#        recording.sh lammps [PAIRS]   time added to LAMMPS
#        recording.sh links [TRIES] [hpcc]
#                                      predictions between shared memory and two throttled links; it needs root
here=$(dirname "$(readlink -f "$0")")
[[ ${1:-} != links ]] || exec unshare --mount --net bash "$0" inside "${@:2}"
# shellcheck source=tests/bench/workbench.sh
source "$here/workbench.sh"
recorder=$(mpilens record --library)
lammps=(lmp -in "$here/../fixtures/recording/fluid.lammps" -log none)

calls() {
    local library level
    for library in "$recorder" ${MPIP_LIBRARY:-}; do
        for level in "" "MPI_THREAD_MULTIPLE"; do
            echo "${library##*/} $level"
            # mpiP's -k 0 turns its call sites off.
            mpirun -n 2 -x LD_PRELOAD="$library" -x MPIP="-k 0" "$here/../../build/tests/bin/bench_recorder" $level | grep 'a call'
        done
    done
    [[ -n ${MPIP_LIBRARY:-} ]] || echo "mpiP is missing"
}

# Each pair is a plain and a recorded run, in alternating order.
lammps_overhead() {
    have lmp
    local pair side
    for ((pair = 0; pair < ${1:-100}; pair++)); do
        for side in $((pair % 2)) $((1 - pair % 2)); do
            local preload=()
            ((side == 0)) || preload=(-x LD_PRELOAD="$recorder" -x MPILENS_RECORDING="recording-$pair")
            mpirun -n 2 "${preload[@]}" "${lammps[@]}" -var steps 300 | awk '/^Loop time/ { print $4 }' >"side-$side"
        done
        paste side-0 side-1 | awk '{ print $2 / $1 }'
    done >ratios
    echo "recorded over plain: median $(median <ratios), mean" \
        "$(awk '{ s += $1; q += $1 * $1 } END { printf "%.4f +- %.4f", s / NR, 2 * sqrt((q / NR - (s / NR) ^ 2) / (NR - 1)) }' ratios)"
    mpilens breakdown recording-0 --json | jq -r '"\([.calls[].count] | add / 2) calls on a rank in \(.wall_s) s"'
    # The noise of whole runs is above 1%, so samples of the processor tell more. The writer is the rank's only thread
    # that is made after MPI_Init, and so has the highest number.
    have perf || return 0
    perf record --quiet --freq 10000 -o samples -- mpirun -n 2 -x LD_PRELOAD="$recorder" -x MPILENS_RECORDING=sampled \
        "${lammps[@]}" -var steps 3000 -screen none
    perf script -i samples -F comm,pid,tid,ip,dso | awk '$1 == "lmp" {
            split($2, id, "/"); all++; of[$2]++; if (id[2] > newest[id[1]]) newest[id[1]] = id[2]
            if (id[1] == id[2] && /libmpilens-recorder/) inside++ }
        END { for (rank in newest) writing += of[rank "/" newest[rank]]
              printf "of %d samples, %.3f%% are in the recorder and %.3f%% in its writer\n", all, 100 * inside / all, 100 * writing / all }'
}

# Prints the error of the recording $1 on the profile $2, against the run time of the recording $3.
error_of() {
    jq -n --argjson predicted "$(mpilens breakdown "$1" --profile "$2" --json | jq .predicted_s)" \
        --argjson took "$(mpilens breakdown "$3" --json | jq .wall_s)" '100 * ($predicted / $took - 1) | . * 10 | round / 10'
}

links() {
    have lmp
    have hpcc
    local name place program try rates=(150mbit 300mbit)
    bash "$here/../cluster/cluster.sh" up /bin/bash node-{a..d}
    export HOME=$PWD/home TMPDIR=$PWD/tmp XDG_CONFIG_HOME=$PWD/config XDG_DATA_HOME=$PWD/data
    started=()
    trap 'disown -a; kill -KILL "${started[@]}"; sleep 1; rm -rf "$scratch" 2>/dev/null' EXIT
    for name in node-{a..d}; do
        bash "$here/../cluster/cluster.sh" node "$name" ssh &
        started+=($!)
        until grep -qs listening "$name-sshd.log"; do sleep 0.1; done
        bash "$here/../cluster/cluster.sh" throttle "$name" "${rates[$([[ $name == node-[ab] ]] && echo 0 || echo 1)]}"
    done
    # The launcher would bind the ranks of both nodes to this machine's first core.
    local pinned="--bind-to none --wrapper $here/../cluster/pin.sh"
    declare -A places=([memory]="-n 2" [150mbit]="--nodes node-a,node-b $pinned" [300mbit]="--nodes node-c,node-d $pinned")
    sed -E 's/^[0-9]+( +Ps)/1\1/; s/^[0-9]+( +Ns)/2000\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
    for place in "${!places[@]}"; do
        # shellcheck disable=SC2086  # a place is several words
        mpilens schedule profile ${places[$place]} --name "$place" -o "$place.json" 2>/dev/null
    done
    for program in ${2:-small large}; do
        local command=(hpcc)
        [[ $program != small ]] || command=("${lammps[@]}" -var cells 10 -var steps 600)
        [[ $program != large ]] || command=("${lammps[@]}" -var cells 20 -var steps 130)
        for ((try = 0; try < ${1:-5}; try++)); do
            for place in 150mbit memory 300mbit; do
                # shellcheck disable=SC2086
                mpilens record ${places[$place]} -o "$program-$place" -- "${command[@]}" &>/dev/null </dev/null
            done
            for place in "${rates[@]}"; do
                error_of "$program-memory" "$place.json" "$program-$place" >>"$program, from memory to $place"
                error_of "$program-$place" memory.json "$program-memory" >>"$program, from $place to memory"
            done
        done
        for name in "$program, "*; do
            echo "$name: median error $(median <"$name")% of $(xargs <"$name")"
        done
        for place in memory "${rates[@]}"; do
            mpilens breakdown "$program-$place" --json |
                jq -r --arg place "$place" '"  on \($place): \(.wall_s) s, of which \([.by_rank[].compute_s] | max) s computing; \([.calls[].sent_bytes] | add / 2e6) MB sent by a rank"'
        done
    done
}

case ${1:-} in
calls) calls ;;
lammps) lammps_overhead "${@:2}" ;;
inside) links "${@:2}" ;;
*) sed -n '2,6s/^# //p' "$here/recording.sh" && exit 2 ;;
esac
