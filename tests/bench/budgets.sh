#!/usr/bin/env bash
# The wall time of runs that ask for far more than their budget holds, less that of the same launch with next to nothing
# to measure. Usage: budgets.sh
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"

# Usage: check BUDGET "BENCHMARK AND OPTIONS" "OPTIONS THAT COST TIME" "OPTIONS FOR NEXT TO NOTHING"
check() {
    rm -f idle whole
    # shellcheck disable=SC2086 # The options are meant to be split.
    {
        timed idle mpilens run $2 $4 --budget 0.01 -o run.mpilens >/dev/null 2>&1 || true
        timed whole mpilens run $2 $3 --budget "$1" -o run.mpilens >/dev/null 2>errors || echo "FAILED: $(cat errors)"
    }
    printf '%5.2f of a budget of %2s s (%5.2f s, start-up %4.2f s), %3d points: %s\n' \
        "$(paste whole idle | awk -v budget="$1" '{ print ($1 - $2) / budget }')" "$1" "$(cat whole)" "$(cat idle)" \
        "$(column_of run.mpilens time_s | wc -l)" "$2 $3"
}

check 1 'stream --mode put,get --sync fence,pscw,lock --layout contiguous,vector,resized' '' '--sizes 8'
check 20 'stream --mode put --layout vector' '--sizes 1MiB' '--sizes 8'
check 2 'alltoall -n 33 --oversubscribe --algorithm library,pairwise,bruck' '' '--sizes 8'
check 1 'pingpong' '--repetitions 10000000' '--sizes 8'
check 1 'pingpong' '--sizes 8:2GiB' '--sizes 8'
check 1 'stream' '--goal 30s' '--sizes 8'
check 1 'loggp --burst 1000' '' '--sizes 8'
check 1 'ialltoall -n 8 --oversubscribe' '--sizes 8:16MiB' '--sizes 8'
check 1 'bcast --start clock --arrival late-root' '--delay 0.1s' '--sizes 8'
check 1 'pairs -n 6 --oversubscribe' '--size 32MiB --samples 50' '--size 8'
check 1 'redistribute' '--sizes 1MiB:256MiB' '--sizes 64KiB'
check 2 'io' '' '--lattice 4 --passes 1'
