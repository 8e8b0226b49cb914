#!/usr/bin/env bash
# One rank's own file of 192 MiB, written and read durably, beside dd doing the same, taking turns.
# Usage: io.sh [TURNS]. The files go under TMPDIR.
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
bytes=$((32 ** 4 * 192))
head -c $bytes /dev/urandom >source
seconds_of_dd() { dd "$@" 2>&1 | sed -n 's/.* copied, \([^ ]*\) s.*/\1/p'; }

for ((turn = 0; turn < ${1:-9}; turn++)); do
    mpilens run io -n 1 --method per-rank --lattice 32 --passes 1 -o run >/dev/null 2>&1
    { read -r _ write && read -r _ read; } < <(column_of run time_s)
    echo "$(seconds_of_dd if=source of=file bs=4M conv=fdatasync) $write" >>writes
    dd if=file iflag=nocache count=0 status=none
    echo "$(seconds_of_dd if=file of=/dev/null bs=4M) $read" >>reads
    rm file
done
for kind in writes reads; do
    echo "$kind: $(awk -v n=$bytes '{ print n / $2 / 1e6 }' $kind | median) MB/s; mpilens / dd = $(awk '{ print $1 / $2 }' $kind | median)"
done
