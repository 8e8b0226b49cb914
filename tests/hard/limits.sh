#!/usr/bin/env bash
# Tries each limit of docs/limits.md, at it and just past it, in 4 GiB of address space and 60 s of CPU time.
# Usage: limits.sh [REGEX of the limits to try]
# shellcheck disable=SC2317  # limit calls the other functions by name
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/../bench/workbench.sh"
export XDG_DATA_HOME=$PWD XDG_CONFIG_HOME=$PWD
only=${1:-.}
failed=0

capped() (
    ulimit -v $((4 * 1024 * 1024)) -t 60
    exec time -f '%U %S %M' -o usage mpilens "$@"
)

# limit NAME AT PAST MESSAGE FUNCTION: FUNCTION N must work for AT, and for PAST say MESSAGE without crashing.
limit() {
    local name=$1 message=$4 attempt=$5 verdict=ok status=0 cost
    [[ $name =~ $only ]] || return 0
    "$attempt" "$2" >/dev/null 2>said && ! grep -q -- "$message" said || verdict="FAILED at it: $(head -c 200 said)"
    cost=$(tail -n 1 usage | awk '{ printf "%5.1f s %5d MiB", $1 + $2, $3 / 1024 }')
    "$attempt" "$3" >/dev/null 2>said || status=$?
    [[ $status == [02] ]] && grep -q -- "$message" said || verdict="FAILED past it ($status): $(head -c 200 said)"
    printf '%-26s %-19s %s  %s\n' "$name" "$2" "$cost" "$verdict"
    [[ $verdict == ok ]] || failed=1
}

# times N TEXT [SEPARATOR]: N copies, in which any %d counts from 1.
times() {
    awk -v n="$1" -v text="$2" -v gap="${3:-}" 'BEGIN { for (i = 1; i <= n; i++) printf (i > 1 ? gap : "") text, i, i }'
}

# A plan is checked in full before the launcher is looked for, so a missing one is as far as a sound plan gets.
plan() {
    local status=0
    capped run "$@" --mpirun absent || status=$?
    return $((status == 1 ? 0 : status))
}
sizes() { plan pingpong --sizes "1:$1:1"; }
message() { plan pingpong --sizes "$1"; }
collective() { plan bcast --sizes "$1"; }
ranks() { plan halo -n "$1"; }
curves() { plan stream --window "$(seq -s, "$1")"; }
launches() { plan barrier --launches 1000 -n "$(seq -s, 2 $(($1 / 1000 + 1)))"; }
lattice() { plan io --lattice "$1"; }
limit "sizes" 10000 10001 "the limit is" sizes
limit "message bytes" $((1 << 40)) $(((1 << 40) + 1)) "above the limit" message
limit "collective bytes" 2147483647 2147483648 "32-bit" collective
limit "ranks" 1000000 1000001 "ranks" ranks
limit "curves in a launch" 1024 1025 "curves" curves
limit "launches" 10000 11000 "launches" launches
limit "lattice edge" 57 58 "lattice" lattice

start='{"mpilens":"start","version":1,"benchmark":"pingpong"}\n'
series='{"mpilens":"series","id":%d,"name":"curve %d","benchmark":"pingpong","ranks":2}\n'
file() {
    head -c "$1" <(yes "$(printf '# OSU MPI Latency Test\n# Size Latency (us)\n' && times 20 '%d000 %100d.25' '\n')") >in
    capped export in --format osu
}
folder() {
    mkdir -p many && (cd many && seq "$1" | xargs touch && printf 'size,time (us)\n8,1\n16,2\n' >./1)
    capped export many
}
columns() { (echo "size,time,$(times $(($1 - 2)) 'c%d' ,)" && times 3 "%d,$(times $(($1 - 1)) 2 ,)\n") >in && capped export in; }
points() { (echo "size,time (us)" && times "$1" '%d,%d.5\n') >in && capped export in --format osu; }
fitted() { (echo "size,time (us)" && times "$1" '%d,%d.5\n') >in && capped fit in; }
table_lines() { (echo "size,time (us)" && head -n $(($1 - 1)) <(yes 8,1)) >in && capped export in --format osu; }
file_curves() { times "$1" '# OSU MPI Latency Test\n# Size Latency (us)\n%d 1.25\n' >in && capped export in --format osu; }
seconds() { printf 'size,time (s)\n1,1\n2,2\n4,%s\n' "$1" >in && capped show in; }
recorded_curves() { (times 1 "$start" && times "$1" "$series") >in && capped show in; }
recorded_sizes() {
    (times 1 "$start$series" && times "$1" '{"mpilens":"samples","series":1,"round":0,"bytes":[%d],"seconds":[%de-9]}\n' | tac) >in
    capped show in
}
ends() {
    (times 1 "$start" && echo "{\"mpilens\":\"pair-map\",\"between\":\"nodes\",\"latency_bytes\":8,\"bandwidth_bytes\":8," \
        "\"names\":[$(times "$1" '"n%d"' ,)],\"hosts\":[$(times "$1" %d ,)]}") >in
    capped show in
}
limit "file bytes" $((256 << 20)) $(((256 << 20) + 1)) "too large" file
limit "files in a folder" 10000 10001 "more than 10000" folder
limit "table columns" 2000 2001 "more than" columns
limit "seconds" 1e9 1.1e9 "impossibly large" seconds
limit "recorded curves" 10000 10001 "more than" recorded_curves
limit "recorded sizes" 20000 20001 "more than" recorded_sizes
limit "ends of a pair map" 4096 4097 "damaged" ends
limit "points in a file" 3000000 3000001 "more than" points
limit "points in a fit" 3000000 3000001 "more than" fitted
limit "curves in a file" 500000 500001 "more than" file_curves
limit "lines of a table" 20000000 20000001 "more than" table_lines

# workspace RUNS BYTES: only the last run is ticked, and empty lines pad the file to any size but 0.
workspace() {
    printf 'size,time (us)\n8,1\n16,2\n' >run
    echo "{\"tag\":\"MPILENS-WORKSPACE\",\"version\":1,\"runs\":[$(times $(($1 - 1)) '{"file":{"relative":"run"}},')" \
        '{"file":{"relative":"run"},"series":[{"of":"time","shown":true}]}]}' >in.mpiws
    local padding=$(($2 > 0 ? $2 - $(stat -c %s in.mpiws) : 0))
    head -c "$padding" <(yes '') >>in.mpiws
    capped report in.mpiws -o in.html
}
workspace_runs() { workspace "$1" 0; }
workspace_bytes() { workspace 1 "$1"; }
limit "workspace runs" 10000 10001 "more than" workspace_runs
limit "workspace bytes" $((64 << 20)) $(((64 << 20) + 1)) "at most" workspace_bytes

schedule() {
    echo "{\"tag\":\"KRONOS-KSCHEDULE-MAGIC\",\"version\":3,\"created\":\"2026-01-01T00:00:00Z\",\"jobs\":[$1]}" >in
    capped schedule predict in --latency 1us --bandwidth 1e9 --compute-rate 1e9
}
named='"metadata":{}'
cpu='{"name":"cpu","flops":1}'
jobs() { schedule "{$named,\"repeat\":$1,\"num_procs\":1,\"frames\":[[$cpu]]}"; }
kernels() { schedule "{$named,\"repeat\":$(($1 / 50)),\"num_procs\":1,\"frames\":[[$(times 50 "$cpu" ,)]]}"; }
mpi() { schedule "{$named,\"num_procs\":$1,\"frames\":[[{\"name\":\"mpi\",\"kb_collective\":$2,\"n_collective\":$2,\"kb_pairwise\":$2,\"n_pairwise\":$2}]]}"; }
job_ranks() { mpi "$1" 1000000; }
calls() { mpi 1000 "$1"; }
flops() { schedule "{$named,\"num_procs\":1,\"frames\":[[{\"name\":\"cpu\",\"flops\":$1}]]}"; }
composites() { schedule "$(times "$1" '{"metadata":{},"job_class":"composite","params":{},"jobs":['){\"num_procs\":1,\"frames\":[[$cpu]]}$(times "$1" ']}')"; }
depth() { schedule "{\"num_procs\":1,\"frames\":[[$cpu]],\"metadata\":{\"x\":$(times $(($1 - 4)) '[')$(times $(($1 - 4)) ']')}}"; }
limit "schedule jobs" 1000000 1000001 "jobs" jobs
limit "schedule kernels" 5000000 5000050 "kernels" kernels
limit "schedule ranks" 1000000 1000001 "num_procs" job_ranks
limit "schedule calls" $((10 ** 15)) $((10 ** 15 + 1)) "n_pairwise" calls
limit "schedule flops" 9e18 9.1e18 "flops" flops
limit "schedule composites" 8 9 "deep" composites
limit "schedule depth" 64 65 "deep" depth
exit $failed
