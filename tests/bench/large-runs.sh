#!/usr/bin/env bash
# Times, in CPU seconds and interleaved, the export of a million samples beside Python's json.loads of the file's lines,
# and 'compare' of two jobs on different hosts at 10,000 and 100,000 ranks.
# Fails if the export is the slower, or if ten times the ranks take more than 15 times as long or print more lines.
# usage: tests/bench/large-runs.sh [MPILENS]
set -euo pipefail
mpilens=${1:-$(dirname "$0")/../../build/bin/mpilens}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# usage: generate ROUNDS RANKS HOST-PREFIX     A ping-pong of 40 sizes with 3% noise, and 32 ranks on each host.
generate() {
    awk -v rounds="$1" -v ranks="$2" -v host="$3" 'BEGIN {
        printf "{\"mpilens\":\"start\",\"version\":1,\"benchmark\":\"pingpong\",\"environment\":{\"hosts\":["
        for (h = 0; h * 32 < ranks; h++) printf "%s{\"name\":\"%s%d\",\"cpus\":32,\"cores\":32}", h ? "," : "", host, h
        printf "],\"ranks\":["
        for (r = 0; r < ranks; r++)
            printf "%s{\"host\":\"%s%d\",\"cpus\":\"%d\",\"cores\":\"%d\"}", r ? "," : "", host, int(r / 32), r % 32, r % 32
        print "]}}\n{\"mpilens\":\"series\",\"id\":0,\"name\":\"pingpong\",\"benchmark\":\"pingpong\",\"ranks\":2}"
        for (round = 0; round < rounds; round++) {
            bytes = repetitions = seconds = comma = ""
            for (i = 0; i < 40; i++) {
                n = i + int(1.45 ^ i)
                bytes = bytes comma n
                repetitions = repetitions comma 10
                seconds = seconds comma sprintf("%.6g", (1e-6 + n / 1e10) * (0.95 + 0.1 * rand()))
                comma = ","
            }
            printf "{\"mpilens\":\"samples\",\"series\":0,\"round\":%d,\"bytes\":[%s],\"repetitions\":[%s],\"seconds\":[%s]}\n",
                round, bytes, repetitions, seconds
        }
        print "{\"mpilens\":\"end\",\"status\":\"complete\"}"
    }'
}

# usage: timed NAME ARGUMENT...
timed() {
    local name=$1 TIMEFORMAT='%U %S'
    shift
    { time "$mpilens" "$@" >"$folder/$name.out" 2>/dev/null; } 2>&1 | awk '{ print $1 + $2 }' >>"$folder/$name.times"
}

generate 25000 2 a >"$folder/samples"
for ranks in 10000 100000; do
    generate 10 $ranks a >"$folder/base$ranks"
    generate 11 $ranks b >"$folder/new$ranks"
done
for _ in 1 2 3 4 5; do
    python3 -c 'import json, sys, time
lines = open(sys.argv[1]).readlines()
start = time.process_time()
for line in lines:
    json.loads(line)
print(time.process_time() - start)' "$folder/samples" >>"$folder/python.times"
    timed export export "$folder/samples"
    for ranks in 10000 100000; do
        timed "compare$ranks" compare --base "$folder/base$ranks" --new "$folder/new$ranks"
    done
done
[[ $(grep -c ',25000,' "$folder/export.out") == 40 ]]

median() { sort -g "$folder/$1.times" | sed -n 3p; }
awk -v python="$(median python)" -v export="$(median export)" -v small="$(median compare10000)" -v large="$(median compare100000)" \
    -v smallLines="$(wc -l <"$folder/compare10000.out")" -v largeLines="$(wc -l <"$folder/compare100000.out")" 'BEGIN {
    printf "json.loads alone: %.3f s\n", python
    printf "export of a million samples, whole command: %.3f s, %.2f times that\n", export, export / python
    printf "compare of 10,000 ranks: %.3f s and %d lines\n", small, smallLines
    printf "compare of 100,000 ranks: %.3f s and %d lines, %.1f times the last\n", large, largeLines, large / small
    exit (export >= python || large > 15 * small || largeLines > smallLines)
}'
