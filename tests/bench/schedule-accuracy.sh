#!/usr/bin/env bash
# Calibrates, then replays kernels on 2 ranks. Fails if the median error for compute and MPI is over 15%.
# The kernels' sizes are fixed here, most of them between the calibrated ones, and the prediction sees only the profile.
# usage: tests/bench/schedule-accuracy.sh [MPILENS]
set -euo pipefail
mpilens=${1:-$(dirname "$0")/../../build/bin/mpilens}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
export XDG_DATA_HOME=$folder

# Enough calls to take 50 ms or more over shared memory.
jq -n '
    def calls: 0.2 / (2e-7 + . / 6e9) | ceil;
    def mpi: {name: "mpi", kb_collective: 0, n_collective: 0, kb_pairwise: 0, n_pairwise: 0};
    [64, 200, 700, 1800, 3000, 6000, 20000, 50000, 160000, 450000, 1300000, 4194304] as $sizes |
    {tag: "KRONOS-KSCHEDULE-MAGIC", version: 3, created: "2026-01-01T00:00:00Z", jobs: [{metadata: {}, num_procs: 2, frames: [
        [(2e8, 4e8, 6e8) | {name: "cpu", flops: .}],
        [$sizes[] | mpi + {n_pairwise: calls, kb_pairwise: (calls * . / 1024 | ceil)}],
        [$sizes[] | mpi + {n_collective: calls, kb_collective: (calls * . / 1024 | ceil)}],
        [{name: "file-read", kb_read: 2000000, n_read: 20000, mmap: false},
         {name: "file-read", kb_read: 2000000, n_read: 1000, mmap: true},
         {name: "file-read", kb_read: 200000, n_read: 100, mmap: true, invalidate: true},
         {name: "file-write", kb_write: 200000, n_write: 400, n_files: 2},
         {name: "file-write", kb_write: 100000, n_write: 20000, n_files: 20},
         {name: "fs_metadata", n_mkdir: 5000}]]}]}' >"$folder/schedule"

"$mpilens" schedule profile -o "$folder/profile" 2>/dev/null
"$mpilens" schedule replay "$folder/schedule" --profile "$folder/profile" --json >"$folder/result" 2>/dev/null
jq -r '(.rows | map(select(.level == "kernel")) | group_by(.frame) | to_entries[] |
        ["compute", "messages", "broadcasts", "I/O"][.key] + " errors (%): " + (.value | map(.error * 100 | round | tostring) | join(" "))),
       (.accuracy | to_entries[] | "\(.key): median error \(.value.median_error * 1000 | round / 10)% over \(.value.kernels) kernels")' "$folder/result"
jq -e '.accuracy.compute_and_mpi.median_error <= 0.15' "$folder/result" >/dev/null
