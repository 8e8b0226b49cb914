#!/usr/bin/env bash
# Alternates calibrations with replays of kernels on 2 ranks, and sets each kernel's median predicted time against its
# median measured time. Fails if the median error for compute and MPI is over 15%.
# The kernels' sizes are fixed here, most of them between the calibrated ones, and a prediction sees only its profile.
# usage: tests/bench/schedule-accuracy.sh [TURNS]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
export XDG_DATA_HOME=$scratch

# Enough calls to take 50 ms or more over shared memory.
jq -n '
    def calls: 0.14 / (2e-7 + . / 6e9) | ceil;
    def mpi: {name: "mpi", kb_collective: 0, n_collective: 0, kb_pairwise: 0, n_pairwise: 0};
    [64, 200, 700, 1800, 3000, 6000, 20000, 50000, 160000, 450000, 1300000, 4194304] as $sizes |
    {tag: "KRONOS-KSCHEDULE-MAGIC", version: 3, created: "2026-01-01T00:00:00Z", jobs: [{metadata: {}, num_procs: 2, frames: [
        [(5e7, 1e8, 2e8) | {name: "cpu", flops: .}],
        [$sizes[] | mpi + {n_pairwise: calls, kb_pairwise: (calls * . / 1024 | ceil)}],
        [$sizes[] | mpi + {n_collective: calls, kb_collective: (calls * . / 1024 | ceil)}],
        [{name: "file-read", kb_read: 2000000, n_read: 20000, mmap: false},
         {name: "file-read", kb_read: 2000000, n_read: 1000, mmap: true},
         {name: "file-read", kb_read: 200000, n_read: 100, mmap: true, invalidate: true},
         {name: "file-write", kb_write: 200000, n_write: 400, n_files: 2},
         {name: "file-write", kb_write: 100000, n_write: 20000, n_files: 20},
         {name: "fs_metadata", n_mkdir: 5000}]]}]}' >schedule

for turn in $(seq "${1:-7}"); do
    mpilens schedule profile --budget 3 -o profile 2>/dev/null
    mpilens schedule replay schedule --profile profile --json >"turn-$turn" 2>/dev/null
done

jq -rs '
    def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
    def percent: . * 1000 | round / 10 | tostring;
    (map(.rows | map(select(.level == "kernel"))) | transpose |
     map({frame: .[0].frame, seconds: (map(.measured_s) | median), predicted: (map(.predicted_s) | median)} |
         . + {error: (.predicted / .seconds - 1)}) | group_by(.frame)) as $frames |
    ($frames[:3] | add | map(select(.seconds >= 0.05) | .error | fabs)) as $errors |
    ($frames | to_entries[] | ["compute", "messages", "broadcasts", "I/O"][.key] + " errors (%): " +
        (.value | map(.error | percent) | join(" "))),
    "each turn alone, compute and MPI (%): " + (map(.accuracy.compute_and_mpi.median_error | percent) | join(" ")),
    "I/O: median error " + ($frames[3] | map(.error | fabs) | median | percent) + "%",
    "compute and MPI: median error \($errors | median | percent)% over \($errors | length) kernels",
    if ($errors | median) > 0.15 then "the target is missed\n" | halt_error(1) else empty end' turn-*
