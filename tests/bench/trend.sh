#!/usr/bin/env bash
# How the time of 'trend' grows from 500 runs to 5000, and how long a search of such a history takes.
# Given another build's folder of programs, it times that one's search too. Usage: trend.sh [OTHER/bin]
example=$(readlink -f "$(dirname "$0")/../../resources/examples/shared-memory.mpilens")
other=${1:+$(readlink -f "$1")}
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
export XDG_DATA_HOME=$PWD/data
runs=data/mpilens/runs
mkdir -p few $runs

for ((night = 0; night < 5000; night++)); do
    printf -v day '%(%F)T' $((1300000000 + night * 86400))
    sed "1s/\"started\":\"[^T]*/\"started\":\"$day/" "$example" >$runs/$night.mpilens
    ((night >= 500)) || cp $runs/$night.mpilens few
done

for ((turn = 0; turn < 3; turn++)); do
    timed few-seconds mpilens trend few >/dev/null
    timed all-seconds mpilens trend $runs >/dev/null
    rm -f data/mpilens/history-index.json
    timed first-seconds mpilens history absent 2>/dev/null
    timed later-seconds mpilens history absent 2>/dev/null
    [[ -z $other ]] || timed other-seconds "$other/mpilens" history absent 2>/dev/null
done
echo "trend: $(median <few-seconds) s for 500 runs, and $(median <all-seconds) s for 5000;" \
    "ratio $(paste all-seconds few-seconds | awk '{ print $1 / $2 }' | median)"
echo "a search that matches nothing: $(median <first-seconds) s without an index, and then $(median <later-seconds) s"
[[ -z $other ]] || echo "the other build's search: $(median <other-seconds) s"
