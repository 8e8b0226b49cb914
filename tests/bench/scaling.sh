#!/usr/bin/env bash
# How rank 0's work, memory and output grow with the number of ranks, which share this machine's cores.
# Work is the instructions that Callgrind counts in the engine itself, so that waiting in MPI does not count. Memory is
# the peak resident set. Usage: scaling.sh ["BENCHMARK AND OPTIONS"...]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
have valgrind && have /usr/bin/time || exit
cat >on-rank-0 <<'END'
#!/bin/sh
[ "$OMPI_COMM_WORLD_RANK" = 0 ] || exec "$@"
exec $TOOL "$@"
END
chmod +x on-rank-0
fixed='--sizes 8,1KiB,16KiB --rounds 3 --repetitions 1 --warm-up 0'
(($#)) || set -- "pingpong $fixed" "allreduce $fixed" "alltoallv $fixed" \
    "bcast --start clock --arrival late-root --delay 0.1s --sizes 8 --rounds 3 --warm-up 0" 'pairs --size 1KiB --samples 1 --retest 0'

for line; do
    echo "$line"
    for ranks in ${RANKS:-8 32 128}; do
        # shellcheck disable=SC2206 # The options are meant to be split.
        run=(mpilens run $line -n "$ranks" --oversubscribe --budget 600 --wrapper "$PWD/on-rank-0" -o run.mpilens)
        "${run[@]}" --env "TOOL=/usr/bin/time -f %M -o $PWD/memory" >/dev/null 2>&1
        "${run[@]}" --env "TOOL=valgrind --tool=callgrind --compress-strings=no --callgrind-out-file=$PWD/calls" >/dev/null 2>&1
        # The cost line after a "calls=" line is that of the function called.
        work=$(awk '/^ob=/ { own = /mpilens-engine/ } /^calls=/ { getline; next } own && /^[-+*0-9]/ { sum += $2 }
                    END { printf "%.2f", sum / 1e6 }' calls)
        printf '  %4d ranks: %8s million instructions, %6.1f MiB, %7d bytes of records\n' "$ranks" "$work" \
            "$(awk '{ print $1 / 1024 }' memory)" "$(wc -c <run.mpilens)"
    done
done
