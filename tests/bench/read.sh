#!/usr/bin/env bash
# Reading speed and peak memory on generated files of 10 and 100 MB. Fails below 50 MB/s on the large job log.
# With a second build, the two take turns, and it also fails unless the first reads the large CSV 1.5 times as fast.
# usage: tests/bench/read.sh [MPILENS [RELEASED-MPILENS]]
set -euo pipefail
mpilens=${1:-$(dirname "$0")/../../build/bin/mpilens}
released=${2:-}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# OSU and IMB tables in turn with a launcher's warning in each, or one CSV of raw samples.
generate() {
    awk -v kind="$1" -v limit="$2" 'BEGIN {
        if (kind == "log") {
            block = "# OSU MPI Latency Test v7.4\n# Datatype: MPI_CHAR.\n# Size       Avg Latency(us)\n"
            for (n = 1; n <= 2^22; n *= 2) block = block sprintf("%-10d%18.2f\n", n, 1 + n / 9000)
            block = block "[node7:4242] UCX WARN a device is not available\n# Benchmarking Sendrecv\n# #processes = 8\n"
            block = block "       #bytes #repetitions  t_min[usec]  t_max[usec]  t_avg[usec]   Mbytes/sec\n"
            for (n = 1; n <= 2^22; n *= 2) {
                t = 1 + n / 9000
                block = block sprintf("%13d%13d%13.2f%13.2f%13.2f%13.2f\n", n, 1000, t * 0.8, t, t * 0.9, 2 * n / t)
            }
            last = "# OSU MPI Barrier Latency Test v7.4\n# Avg Latency(us)\n2.50\n"
        } else {
            print "benchmark,bytes,time (s)"
            for (n = 1; n <= 2^22; n *= 2) block = block sprintf("pingpong,%d,%.9f\n", n, 1e-6 + n / 9e9)
            last = "barrier,0,0.000002500\n"
        }
        for (size = 0; size < limit; size += length(block)) printf "%s", block
        printf "%s", last
    }'
}

status=0
printf '%-6s %6s %8s %8s %10s %14s\n' file MB seconds MB/s 'peak MB' 'over released'
for kind in log table; do
    for megabytes in 10 100; do
        generate $kind $((megabytes * 1000000)) >"$folder/input"
        # Selecting the last series has the whole file read, and next to nothing written.
        for _ in 1 2 3; do
            for program in "$mpilens" ${released:+"$released"}; do
                env time -o "$folder/time" -f '%e %M' "$program" export "$folder/input" --series barrier >"$folder/output"
                grep -q 2.5e-06 "$folder/output"
                printf '%s ' "$(<"$folder/time")"
            done
            echo
        done >"$folder/times"
        sort -n "$folder/times" | awk -v kind=$kind -v mb=$megabytes 'NR == 2 {
            printf "%-6s %6d %8.2f %8.0f %10.0f %14s\n", kind, mb, $1, mb / $1, $2 * 1024 / 1e6, $3 ? sprintf("%.2f", $3 / $1) : "-"
            exit (mb == 100 && (kind == "log" ? mb / $1 < 50 : $3 && $3 / $1 < 1.5))
        }' || status=1
    done
done
exit $status
