#!/usr/bin/env bash
# The wall time of a default run over that of OSU's default run, taking turns. Usage: defaults.sh [TURNS] [BENCHMARK...]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
declare -A peers=([pingpong]=osu_latency [stream]=osu_bw [allreduce]=osu_allreduce)
turns=${1:-9}
benchmarks=("${@:2}")
((${#benchmarks[@]})) || benchmarks=(pingpong stream allreduce)

for benchmark in "${benchmarks[@]}"; do
    have "${peers[$benchmark]}" || continue
    for ((turn = 0; turn < turns; turn++)); do
        timed "$benchmark.ours" mpilens run "$benchmark" -o run.mpilens >/dev/null 2>&1
        timed "$benchmark.osu" mpirun -np 2 "${peers[$benchmark]}" >/dev/null
        grep -c '"below":4040,' run.mpilens >>"$benchmark.steps" || true
    done
    echo "$benchmark: $(median <"$benchmark.ours") s, ${peers[$benchmark]} $(median <"$benchmark.osu") s;" \
        "median ratio $(paste "$benchmark.ours" "$benchmark.osu" | awk '{ print $1 / $2 }' | median);" \
        "the step after 4040 B in $(grep -c 1 "$benchmark.steps" || true) of $turns"
done
