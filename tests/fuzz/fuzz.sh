#!/usr/bin/env bash
# Runs libFuzzer on one target or all, until the time is up or an input fails. './dev fuzz' builds it first.
# Usage: fuzz.sh [TARGET|all] [SECONDS] [LIBFUZZER FLAG or SEED FOLDER...]
set -euo pipefail
cd "$(dirname "$0")/../.."

declare -A seeds=([records]="tests/fixtures/runs tests/fixtures/cluster" [readers]=tests/fixtures/formats [tables]=""
    [schedules]="tests/fixtures/schedule resources/schedules" [sizes]="" [workspaces]="" [limits]="" [lessons]=resources/lessons
    [recordings]=tests/fixtures/recording [submissions]=tests/fixtures/submissions)
targets=("${1:-all}")
[[ ${targets[0]} != all ]] || targets=("${!seeds[@]}")
[[ -v seeds[${targets[0]}] ]] || { echo "fuzz: the targets are ${!seeds[*]}" >&2 && exit 2; }

for target in "${targets[@]}"; do
    mkdir -p "build/fuzz/corpus/$target" build/fuzz/failures
    [[ ! -d tests/fixtures/fuzz/$target ]] || seeds[$target]+=" tests/fixtures/fuzz/$target"
    # shellcheck disable=SC2086  # the seeds are several folders
    MPILENS_FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 build/fuzz/bin/fuzz \
        -max_total_time="${2:-600}" -max_len=6000 -timeout=20 -rss_limit_mb=2048 -print_final_stats=1 \
        -dict=tests/fuzz/words.dict -artifact_prefix="build/fuzz/failures/$target-" \
        "build/fuzz/corpus/$target" ${seeds[$target]} "${@:3}"
done
