#!/bin/bash
# Remakes resources/recordings with the mpilens on PATH, in about two minutes on an otherwise idle machine.
#
#     tests/learn/record.sh [local] [link] [switch]
#
# "link" and "switch" need root. They build the tests' cluster in namespaces of their own, which nothing else sees.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
out=$(realpath "$here/../../resources/recordings")
cluster=$here/../cluster/cluster.sh

# record NAME 'HOW IT WAS MADE' BENCHMARK OPTION...
record() {
    local file=$out/$1.mpilens bin
    bin=$(dirname "$(realpath "$(command -v mpilens)")")
    mpilens run "${@:3}" -o "$file" >/dev/null
    sed -i -e "s|$bin/||g" -e "s|$out/||g" "$file"
    echo "How it was made: $2" >>"$file"
}

bisect=(bisect -n 8 --pairs '1,2,4' --traffic stream --window 2 --sizes 8KiB:128KiB --refine off --rounds 7)
growing=(-n '2,4,8' --sizes '64,1KiB,16KiB,256KiB' --rounds 7)
noise=(pingpong --sizes 8 --goal 500us --rounds 80 --launches 5)

on_this_machine() {
    local shm='Two ranks on two cores of one machine, through shared memory.'
    local tcp='Two ranks on two cores of one machine, through TCP on the loopback interface.'
    record shared-memory "$shm" pingpong
    record tcp "$tcp" pingpong --mca btl=self,tcp
    record protocols-shared-memory "$shm" pingpong --mode blocking,ssend --sizes 64:256KiB --refine steps
    record protocols-tcp "$tcp" pingpong --mode blocking,ssend --sizes 64:256KiB --refine steps --mca btl=self,tcp
    record buffers "$shm" pingpong --buffers reuse,touch,cold --sizes 1KiB:16MiB --refine off --rounds 11
    record overlap-shared-memory "$shm" overlap --mode nonblocking,blocking --sizes 1KiB:256KiB --refine off --rounds 11
    record noise-idle "$shm No load was added." "${noise[@]}"
    timeout 60 sha256sum /dev/zero &
    record noise-busy "$shm A third process computed all the while." "${noise[@]}"
    kill $!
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
    if [[ $1 == link ]]; then
        record link "The two nodes $made" pingpong --sizes 0:512KiB --refine off --rounds 9 "${two[@]}"
        record bisect-one-link "Four ranks on each node, and every pair across. The two nodes $made" "${bisect[@]}" "${two[@]}"
    else
        record bisect-switch "One rank on each node. The eight nodes $made" "${bisect[@]}" "${eight[@]}"
        record bcast-switch "One rank on each node. The eight nodes $made" bcast --algorithm linear,binomial "${growing[@]}" "${eight[@]}"
        record allreduce-switch "One rank on each node. The eight nodes $made" allreduce --algorithm ring,recursive-doubling "${growing[@]}" "${eight[@]}"
    fi
}

(($# > 0)) || set -- local link switch
if [[ $1 == --inside ]]; then
    in_cluster "$2"
    exit
fi
for part in "$@"; do
    if [[ $part == local ]]; then
        on_this_machine
        continue
    fi
    folder=$(mktemp -d)
    # The end of the first process of a PID namespace ends every daemon in it.
    (cd "$folder" && HOME=$folder/home unshare --mount --net --pid --fork --mount-proc bash "$here/record.sh" --inside "$part")
    rm -rf "$folder"
done
