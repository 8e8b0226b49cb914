#!/usr/bin/env bash
# The time of a frame in this build over that in another, from runs of bench_responsive that take turns.
# Usage: frames.sh OTHER-BUILD-FOLDER [TURNS]
declare -A builds=([this]=$(realpath "$(dirname "$0")/../../build") [other]=$(realpath "${1:?Name a build folder.}"))
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"

for ((turn = 0; turn < ${2:-5}; turn++)); do
    for build in this other; do
        "${builds[$build]}/tests/bin/bench_responsive" >output
        for curves in 5 100; do
            grep "^a frame of $curves " output | grep -o '[0-9.]* ms,' | cut -d' ' -f1 >>$build-$curves
        done
    done
done
for curves in 5 100; do
    ratio=$(paste this-$curves other-$curves | awk '{ print $1 / $2 }' | median)
    echo "$curves curves: this $(median <this-$curves) ms, other $(median <other-$curves) ms, ratio $ratio"
done
