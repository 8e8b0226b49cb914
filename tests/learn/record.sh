#!/bin/bash
# Remakes resources/recordings with the mpilens on PATH, in about two minutes on an otherwise idle machine.
#
#     [ONLY=REGEX] tests/learn/record.sh [local] [program] [link] [switch]
#
# "link" and "switch" need root. They build the tests' cluster in namespaces of their own, which nothing else sees.
# ONLY chooses recordings by name. A run is repeated until it is steady, and its values are never edited.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
out=$(realpath "$here/../../resources/recordings")
cluster=$here/../cluster/cluster.sh
bin=$(dirname "$(realpath "$(command -v mpilens)")")
most_attempts=12
PATH=$PATH:/usr/sbin:/sbin

# record NAME 'HOW IT WAS MADE' BENCHMARK OPTION...
# A run is refused if 'mpilens diagnose' raises one of the findings in $unwanted.
record() {
    [[ $1 =~ ${ONLY:-.} ]] || return 0
    local scratch attempt file
    scratch=$(mktemp -d)
    file=$scratch/$1.mpilens
    for ((attempt = 1; attempt <= most_attempts; ++attempt)); do
        mpilens run "${@:3}" -o "$file" &>"$scratch/log" || { cat "$scratch/log" >&2 && return 1; }
        if ! mpilens diagnose "$file" --json | grep -E "\"id\": *\"($unwanted)\"" >/dev/null; then
            sed -e "s|$bin/||g" -e "s|$scratch/||g" "$file" >"$out/$1.mpilens"
            echo "How it was made: $2" >>"$out/$1.mpilens"
            echo "$1: kept attempt $attempt"
            rm -r "$scratch"
            return
        fi
    done
    echo "$1: none of $most_attempts runs was steady, so the earlier recording stays." >&2
    rm -r "$scratch"
}

unwanted='drift|noisy'
bisect=(bisect -n 8 --pairs '1,2,4' --traffic stream --window 2 --sizes 8KiB:128KiB --refine off --rounds 21)
growing=(-n '2,4,8' --sizes '64,1KiB,16KiB,256KiB')
noise=(pingpong --sizes 8 --goal 500us --rounds 80 --launches 5)
overlap=(overlap --mode 'nonblocking,blocking' --refine off --rounds 11)

on_this_machine() {
    local shm='Two ranks on two cores of one machine, through shared memory.'
    local tcp='Two ranks on two cores of one machine, through TCP on the loopback interface.'
    record shared-memory "$shm" pingpong
    record tcp "$tcp" pingpong --mca btl=self,tcp
    record one-protocol-tcp "$tcp The eager limit was raised, so that one protocol sent all sizes." \
        pingpong --sizes 0:512KiB --refine off --rounds 21 --mca btl=self,tcp --mca btl_tcp_eager_limit=1048576 \
        --mca btl_tcp_max_send_size=1048576
    record protocols-shared-memory "$shm" pingpong --mode blocking,ssend --sizes 64:256KiB --refine steps
    record protocols-tcp "$tcp" pingpong --mode blocking,ssend --sizes 64:256KiB --refine steps --mca btl=self,tcp
    # Sizes near that of a cache scatter on any machine.
    unwanted=drift record buffers "$shm" pingpong --buffers reuse,touch,cold --sizes 1KiB:16MiB --refine off --rounds 11
    record overlap-shared-memory "$shm" "${overlap[@]}" --sizes 8KiB:256KiB
    # Noise is the subject of these two, so the first run is kept.
    unwanted=none record noise-idle "$shm No load was added." "${noise[@]}"
    timeout 60 sha256sum /dev/zero &
    unwanted=none record noise-busy "$shm A third process computed all the while." "${noise[@]}"
    kill $!
}

a_program() {
    local scratch rows
    scratch=$(mktemp -d)
    (cd "$here" && mpicc -O1 -g "-fdebug-prefix-map=$here=." -o "$scratch/triangle" triangle.c)
    for rows in blocks cyclic; do
        (cd "$scratch" && mpilens record -n 2 -o triangle.mpirec -- ./triangle "$rows" >/dev/null)
        sed -e "s|$(dirname "$bin")/||g" -e "s|$scratch/||g" "$scratch/triangle.mpirec" >"$out/triangle-$rows.mpirec"
    done
    rm -r "$scratch"
}

in_cluster() {
    local nodes=(node-{a,b,c,d,e,f,g,h}) node
    local sharing=(--bind-to none --mca mpi_yield_when_idle=1 --mca 'btl=self,tcp' --budget 60)
    local made
    made="were network namespaces on one machine with $(nproc) cores, each joined to a bridge by a link that tc limited to 100 Mbit/s each way, after a burst of 4 KiB."
    local two=(--nodes 'node-a,node-b' "${sharing[@]}") eight
    eight=(--nodes "$(IFS=,; echo "${nodes[*]}")" "${sharing[@]}")
    bash "$cluster" up /bin/bash "${nodes[@]}"
    for node in "${nodes[@]}"; do
        bash "$cluster" node "$node" plain &
        bash "$cluster" throttle "$node" 100mbit
    done
    for node in "${nodes[@]}"; do
        until ssh "$node" true &>/dev/null; do sleep 0.1; done
    done
    # Ranks that share cores always scatter on short messages.
    unwanted=drift
    most_attempts=3
    if [[ $1 == link ]]; then
        record link "The two nodes $made" pingpong --sizes 0:1MiB --refine off --rounds 9 "${two[@]}"
        record bisect-one-link "Four ranks on each node, and every pair across. The two nodes $made" "${bisect[@]}" "${two[@]}"
        # A link saves up its burst while the ranks compute, which would pass for overlap.
        for node in node-a node-b; do
            tc qdisc change dev "$node" root tbf rate 100mbit burst 1600 latency 400ms
            tc -n "$node" qdisc change dev eth0 root tbf rate 100mbit burst 1600 latency 400ms
        done
        record overlap-link "The two nodes ${made/4 KiB/one packet}" "${overlap[@]}" --sizes 16KiB:256KiB "${two[@]}"
    else
        made="One rank on each node. The eight nodes $made"
        record bisect-switch "$made" "${bisect[@]}" "${eight[@]}"
        record bcast-switch "$made" bcast --algorithm linear,binomial "${growing[@]}" --rounds 7 "${eight[@]}"
        # The reply of a rendezvous would queue behind the data that goes the other way.
        eight+=(--mca btl_tcp_eager_limit=1048576)
        record allreduce-switch "$made The eager limit was raised for the allreduce." allreduce --algorithm ring,recursive-doubling "${growing[@]}" --rounds 15 "${eight[@]}"
        record alltoall-switch "$made The eager limit was raised above all sizes." \
            alltoall -n 8 --algorithm pairwise,bruck --sizes 8,32,128,512,2KiB,8KiB,32KiB --rounds 15 "${eight[@]}"
    fi
}

(($# > 0)) || set -- local program link switch
if [[ $1 == --inside ]]; then
    in_cluster "$2"
    exit
fi
for part in "$@"; do
    case $part in
    local) on_this_machine ;;
    program) a_program ;;
    *)
        folder=$(mktemp -d)
        # The end of the first process of a PID namespace ends every daemon in it.
        (cd "$folder" && HOME=$folder/home unshare --mount --net --pid --fork --mount-proc bash "$here/record.sh" --inside "$part")
        rm -rf "$folder"
        ;;
    esac
done
