#!/usr/bin/env bash
# Medians with the window open over those without it, from default runs that take turns. Needs a DISPLAY, such as
# xvfb-run gives. Usage: window.sh [TURNS]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
export XDG_CONFIG_HOME=$scratch

for ((turn = 0; turn < ${1:-20}; turn++)); do
    mpilens run pingpong -o plain.mpilens >/dev/null 2>&1
    rm -f window.mpilens
    mpilens run pingpong --gui -o window.mpilens 2>/dev/null &
    until tail -n 1 window.mpilens 2>/dev/null | grep -q '"end"'; do sleep 1; done
    kill $!
    wait $! || true
    join <(column_of window.mpilens time_s | sort) <(column_of plain.mpilens time_s | sort) | awk '{ print $1, $2 / $3 }' >turn
    # A machine that changed state between the two runs shows it as a factor of two or more at 1 KiB.
    if awk '$1 == 1024 { exit !($2 > 1 / 1.5 && $2 < 1.5) }' turn; then cat turn >>ratios; fi
done
echo "$(grep -c '^1024 ' ratios) turns had both runs in the same machine state"
for size in 8 1024 65536 1048576 4194304; do
    echo "$size B: window / none = $(awk -v size=$size '$1 == size { print $2 }' ratios | median)"
done
echo "all sizes: $(cut -d' ' -f2 ratios | median)"
