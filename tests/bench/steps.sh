#!/usr/bin/env bash
# How often a default run finds Open MPI's shared-memory step exactly, with how many sizes, and how long it takes
# beside a default osu_latency. Usage: steps.sh [RUNS] [EAGER_LIMIT]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
runs=${1:-10}
limit=${2:-4096}
osu=$(if have osu_latency; then echo yes; fi)

found=0
for ((run = 0; run < runs; run++)); do
    timed ours mpilens run pingpong ${2:+--mca "btl_vader_eager_limit=$limit"} -o run.mpilens >/dev/null 2>&1
    [[ -z $osu || -n ${2:-} ]] || timed osu mpirun -np 2 osu_latency >/dev/null
    if grep "\"below\":$((limit - 56)),\"above\":$((limit - 55))," run.mpilens | grep -o '"ratio":[0-9.]*' | cut -d: -f2 >>ratios; then
        found=$((found + 1))
    fi
    column_of run.mpilens time_s | wc -l >>sizes
done
echo "step at $((limit - 56)) B found in $found of $runs runs, median ratio $(median <ratios); at most $(sort -n sizes | tail -1) sizes"
echo "mpilens: median $(median <ours) s"
[[ ! -f osu ]] || echo "osu_latency: median $(median <osu) s; median ratio $(paste ours osu | awk '{ print $1 / $2 }' | median)"
