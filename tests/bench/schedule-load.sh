#!/usr/bin/env bash
# Times 'schedule show' on 100,000 and a million kernels, interleaved with Python's json.loads of the smaller file.
# Fails past twice Python's time, past 12 times the smaller file's, or past 1 GB.
# usage: tests/bench/schedule-load.sh [MPILENS]
set -euo pipefail
mpilens=${1:-$(dirname "$0")/../../build/bin/mpilens}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# Jobs of 25 frames of four kernels, each job after the one before.
generate() {
    awk -v jobs=$(($1 / 100)) 'BEGIN {
        printf "{\"tag\": \"KRONOS-KSCHEDULE-MAGIC\", \"version\": 3, \"created\": \"2026-01-01T00:00:00Z\", \"jobs\": ["
        for (j = 0; j < jobs; j++) {
            printf "%s{\"metadata\": {\"job_name\": \"job-%d\", \"workload_name\": \"w%d\"}, \"num_procs\": %d, \"depends\": [%s], \"frames\": [",
                j ? ", " : "", j, j % 10, 2 + j % 63, j ? j - 1 : ""
            for (f = 0; f < 25; f++) {
                printf "%s[{\"name\": \"cpu\", \"flops\": %d}, ", f ? ", " : "", 1e9 * rand()
                printf "{\"name\": \"mpi\", \"kb_collective\": %.1f, \"n_collective\": %d, \"kb_pairwise\": %.1f, \"n_pairwise\": %d}, ",
                    1e4 * rand(), 1 + 99 * rand(), 1e4 * rand(), 1 + 999 * rand()
                printf "{\"name\": \"file-read\", \"kb_read\": %d, \"n_read\": %d, \"mmap\": false}, ", 1e4 * rand(), 1 + 99 * rand()
                printf "{\"name\": \"file-write\", \"kb_write\": %d, \"n_write\": %d, \"n_files\": 1}]", 1e4 * rand(), 1 + 99 * rand()
            }
            printf "]}"
        }
        print "]}"
    }'
}

generate 100000 >"$folder/small"
generate 1000000 >"$folder/large"
for _ in 1 2 3 4 5; do
    python3 -c 'import json, sys, time
text = open(sys.argv[1]).read()
start = time.perf_counter()
json.loads(text)
print(time.perf_counter() - start)' "$folder/small" >>"$folder/python.times"
    for size in small large; do
        start=$EPOCHREALTIME
        env time -o "$folder/peak" -f %M "$mpilens" schedule show "$folder/$size" --metric kb_read --per process >"$folder/output"
        awk -v from="$start" -v to="$EPOCHREALTIME" 'BEGIN { print to - from }' >>"$folder/$size.times"
        grep -q '00000 kernels' "$folder/output"
    done
done

median() { sort -g "$folder/$1.times" | sed -n 3p; }
awk -v python="$(median python)" -v small="$(median small)" -v large="$(median large)" -v peak="$(<"$folder/peak")" \
    -v bytes="$(stat -c %s "$folder/small")" 'BEGIN {
    printf "json.loads alone, %.1f MB: %.3f s\n", bytes / 1e6, python
    printf "100,000 kernels, whole command: %.3f s, %.2f times that\n", small, small / python
    printf "1,000,000 kernels: %.3f s, %.1f times the last, %.0f MB at the peak\n", large, large / small, peak * 1024 / 1e6
    exit (small > 2 * python || large > 12 * small || peak * 1024 > 1e9)
}'
