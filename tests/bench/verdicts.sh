#!/usr/bin/env bash
# How often a default 'ab' of a ping-pong from 8 B to 1 MiB is right, and whether taking turns changes the times.
# Needs jq, and './dev build slowdown'. Usage: verdicts.sh [TRIALS] [FLAG FOR ab...]
slowdown=$(readlink -f "$(dirname "$0")/../../build/tests/bin/libslowdown.so")
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
trials=${1:-20}
shift || true

# Both sides carry the library, so that only its waiting differs.
for share in 0 0.1; do
    printf '#!/bin/sh\nSLOWDOWN=%s LD_PRELOAD=%s exec mpilens-engine "$@"\n' $share "$slowdown" >"engine-$share"
    chmod +x "engine-$share"
done
pingpong=(pingpong --sizes 8:1MiB)

for ((trial = 0; trial < trials; trial++)); do
    timed equal-seconds mpilens ab "${pingpong[@]}" -o equal --json "$@" 2>/dev/null >>equal.json
    timed slowed-seconds mpilens ab "${pingpong[@]}" -o slowed --json "$@" \
        --base='--engine ./engine-0' --new='--engine ./engine-0.1' 2>/dev/null >>slowed.json
    # A launch alone right before and after each pair, since the machine drifts far more than pairing could change it.
    for ((repeat = 0; repeat < 3; repeat++)); do
        mpilens run "${pingpong[@]}" --refine off --rounds 20 -o before.mpilens &>/dev/null
        mpilens ab "${pingpong[@]}" --rounds 20 --launches 1 -o pair &>/dev/null
        mpilens run "${pingpong[@]}" --refine off --rounds 20 -o after.mpilens &>/dev/null
        mpilens compare --base before.mpilens after.mpilens --new pair-base.mpilens --json 2>/dev/null >>moved.json
    done
    # The size of a queue that a ping-pong never fills makes no difference.
    for paired in on off; do
        mpilens run "${pingpong[@]}" --refine off --sweep-mca btl_vader_free_list_max=512,513 --paired $paired \
            -o sweep.mpilens &>/dev/null
        column_of sweep.mpilens time_s | awk '$1 in first { print log($2 / first[$1]) ^ 2 } { first[$1] = $2 }' >>sweep-$paired
    done
done

for kind in equal slowed; do
    echo "$kind: $(jq -r .verdict $kind.json | sort | uniq -c | xargs) of $trials;" \
        "median $(jq '.series[0].new_launches' $kind.json | median) pairs and $(median <$kind-seconds) s," \
        "longest $(sort -n $kind-seconds | tail -1) s"
done
jq -rs '[.[].sizes[].ratio - 1 | . * .] | "equal: ratios are \(add / length | sqrt * 1000 | round / 10)% RMS from 1"' \
    equal.json
echo "slowed: median ratio from 32 KiB $(jq '.sizes[] | select(.bytes >= 32768).ratio' slowed.json | median);" \
    "$(jq '.sizes[] | select(.bytes < 32768 and (.verdict == "slower" or .verdict == "faster")).bytes' slowed.json |
        wc -l) smaller sizes called different"
for paired in on off; do
    awk -v paired=$paired '{ sum += $1; if ($1 > most) most = $1 }
        END { printf "equal curves of a sweep, --paired %s: %.1f%% RMS apart, at most %.2f times\n",
              paired, 100 * sqrt(sum / NR), exp(sqrt(most)) }' sweep-$paired
done
echo "taking turns over alone, median ratio: $(jq '.sizes[].ratio' moved.json | median) over all sizes; by size:"
for bytes in $(jq '.sizes[].bytes' moved.json | sort -nu); do
    echo "  $bytes B: $(jq --argjson n "$bytes" '.sizes[] | select(.bytes == $n).ratio' moved.json | median)"
done
