#!/usr/bin/env bash
# What 'mpilens tune allreduce' costs and gains, beside an unmodified osu_allreduce, which must be on PATH.
# Usage: tune.sh memory [TRIES]   two ranks of shared memory
#        tune.sh nodes [TRIES]    six network namespaces with links of 200 Mbit/s; it needs root
here=$(dirname "$(readlink -f "$0")")
[[ ${1:-} != nodes ]] || exec unshare --mount --net bash "$0" inside "${@:2}"
# shellcheck source=tests/bench/workbench.sh
source "$here/workbench.sh"
have osu_allreduce
osu=$(command -v osu_allreduce)

# Runs a command with and without the settings in out/, in turns. Prints each size's median ratio, tuned over default.
ratios() {
    local turns=$1 turn side size
    shift
    for ((turn = 0; turn < turns; turn++)); do
        for side in $((turn % 2)) $((1 - turn % 2)); do
            (
                # shellcheck source=/dev/null
                ((side == 0)) || . out/env.sh
                "$@"
            ) 2>/dev/null | grep '^[0-9]' >"side-$side"
        done
        paste side-0 side-1 | awk '{ print $1, $4 / $2 }'
    done >turns
    for size in $(cut -d' ' -f1 turns | sort -nu | xargs); do
        echo "$size $(awk -v size="$size" '$1 == size { print $2 }' turns | median)"
    done
}

each_algorithm_four_times() {
    for algorithm in 0 1 2 3 4 5 6 0 1 2 3 4 5 6 0 1 2 3 4 5 6 0 1 2 3 4 5 6; do
        mpirun -n 2 --mca coll_tuned_use_dynamic_rules 1 --mca coll_tuned_allreduce_algorithm $algorithm "$osu" >/dev/null
    done
}

memory() {
    local try
    for ((try = 0; try < ${1:-10}; try++)); do
        rm -rf out
        timed osu-seconds each_algorithm_four_times
        timed search-seconds mpilens run algorithms --benchmark allreduce -n 2 -o search.mpilens &>/dev/null
        timed tune-seconds mpilens tune allreduce -n 2 -o out --json >answer.json 2>/dev/null
        if [[ $(jq -r .result answer.json) == tuned ]]; then
            # This machine's drift is larger than 5%, so only launches that take turns can judge the sizes.
            mpilens ab allreduce -n 2 --sizes 8:1MiB --launches 30 -o after --json 2>/dev/null \
                --new="--mca coll_tuned_dynamic_rules_filename=$PWD/out/tuned.rules" |
                jq -r '.sizes | "ratios from \(min_by(.ratio) | "\(.ratio) at \(.bytes) B") to \(max_by(.ratio) | "\(.ratio) at \(.bytes) B")"'
        else
            echo "no rule, so nothing changes"
        fi
    done
    echo "OSU $(median <osu-seconds) s; the search $(paste search-seconds osu-seconds | awk '{ print $1 / $2 }' | median)" \
        "of that, and with its checks $(paste tune-seconds osu-seconds | awk '{ print $1 / $2 }' | median)"
}

nodes() {
    local names=(node-{a..f}) list name try
    list=$(IFS=, && echo "${names[*]}")
    bash "$here/../cluster/cluster.sh" up /bin/bash "${names[@]}"
    export HOME=$PWD/home TMPDIR=$PWD/tmp XDG_CONFIG_HOME=$PWD/config XDG_DATA_HOME=$PWD/data
    started=()
    trap 'disown -a; kill -KILL "${started[@]}"; sleep 1; rm -rf "$scratch" 2>/dev/null' EXIT
    for name in "${names[@]}"; do
        bash "$here/../cluster/cluster.sh" node "$name" ssh &
        started+=($!)
        until grep -qs listening "$name-sshd.log"; do sleep 0.1; done
        bash "$here/../cluster/cluster.sh" throttle "$name" 200mbit
    done
    for ((try = 0; try < ${1:-3}; try++)); do
        rm -rf out seconds
        timed seconds mpilens tune allreduce --nodes "$list" --bind-to none --oversubscribe --mca mpi_yield_when_idle=1 \
            --sizes 64KiB:256KiB -o out --json >answer.json 2>/dev/null
        echo "tuned in $(<seconds) s: $(jq -r '[.subjects[].rules[].algorithm] | join(", ")' answer.json);" \
            "at 256 KiB the check says $(jq '.subjects[0].check[-1].speed_up * 100 | round / 100' answer.json), and OSU" \
            "$(ratios 7 mpirun -n 6 --host "$list" --bind-to none --mca mpi_yield_when_idle 1 "$osu" -m 262144:262144 |
                awk '{ printf "%.2f", 1 / $2 }') times as fast"
    done
}

case ${1:-} in
memory) memory "${@:2}" ;;
inside) nodes "${@:2}" ;;
*) sed -n '2,4s/^# //p' "$here/tune.sh" && exit 2 ;;
esac
