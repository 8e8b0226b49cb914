#!/usr/bin/env bash
# The CPU time of 1000 curves with their ratios to a baseline, over that of 100, for 'mpilens plot' and in the window.
# The curves are in one file, in two files, or in a file each. Usage: ratios.sh [TURNS]
responsive=$(realpath "$(dirname "$0")/../../build/tests/bin/bench_responsive")
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"

# Writes a run of COUNT series, each with 30 sizes and 10 rounds. Usage: run_of COUNT SEED
run_of() {
    awk -v count="$1" -v seed="$2" 'BEGIN {
        srand(seed)
        print "{\"mpilens\":\"start\",\"version\":1,\"benchmark\":\"pingpong\"}"
        for (id = 0; id < count; id++) {
            printf "{\"mpilens\":\"series\",\"id\":%d,\"name\":\"pingpong distance=%d\",\"benchmark\":\"pingpong\",", id, id
            printf "\"ranks\":2,\"settings\":{\"distance\":\"%d\"}}\n", id
            for (round = 0; round < 10; round++) {
                bytes = repetitions = seconds = ""
                for (size = 0; size < 30; size++) {
                    comma = size ? "," : ""
                    n = int(size + 1.6 ^ size)
                    bytes = bytes comma n
                    repetitions = repetitions comma 10
                    seconds = seconds comma (1e-6 + n / 1e10) * (1 + (id + seed) % 50 / 50 + rand() / 20)
                }
                printf "{\"mpilens\":\"samples\",\"series\":%d,\"round\":%d,\"bytes\":[%s],", id, round, bytes
                printf "\"repetitions\":[%s],\"seconds\":[%s]}\n", repetitions, seconds
            }
        }
        print "{\"mpilens\":\"end\",\"status\":\"complete\"}"
    }'
}

for count in 100 1000; do
    mkdir {one,two,each}-$count
    run_of $count 1 >one-$count/a.mpilens
    for file in 1 2; do run_of $((count / 2)) $file >two-$count/$file.mpilens; done
    for ((file = 0; file < count; file++)); do run_of 1 $file >each-$count/$file.mpilens; done
done

TIMEFORMAT='%U %S'
for layout in one two each; do
    for ((turn = 0; turn < ${1:-3}; turn++)); do
        for count in 100 1000; do
            { time mpilens plot $layout-$count/* --ratio -o figure.png &>/dev/null; } 2>&1 |
                awk '{ print $1 + $2 }' >>$layout-$count.plot
            "$responsive" ratios "$PWD/$layout-$count" >>$layout-$count.window
        done
    done
    for front in plot window; do
        few=$(cut -d' ' -f1 $layout-100.$front | median)
        many=$(cut -d' ' -f1 $layout-1000.$front | median)
        echo "$layout, $front: 100 curves $few s, 1000 curves $many s, ratio $(awk "BEGIN { printf \"%.1f\", $many / $few }")"
    done
    echo "$layout: the window closes in $(cut -d' ' -f2 $layout-1000.window | median) s while it works on 1000 curves"
done
