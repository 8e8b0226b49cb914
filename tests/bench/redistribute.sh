#!/usr/bin/env bash
# A 2048 x 2048 tensor from rows to columns on two ranks: the best kernel, and its first call, beside CTF's best and
# beside a memcpy of one rank's 16 MiB, taking turns. Usage: redistribute.sh [TURNS]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
flags=(-n 2048 -idx ij -prl1_idx i -prl2_idx j -prl1 2 -prl2 2 -niter 21)
ctf=$(if have bench_redistribution; then echo yes; fi)
least() { sort -g | head -n 1; }

for ((turn = 0; turn < ${1:-5}; turn++)); do
    mpirun -np 2 mpilens-engine bench_redistribution "${flags[@]}" >out
    column_of out time_s | cut -d' ' -f2 | least >>best
    sed -n 's/^# first call.*: //p' out | least >>cold
    mpilens run memcpy --sizes 16MiB -o copy >/dev/null 2>&1
    column_of copy time_s | cut -d' ' -f2 >>memcpy
    [[ -z $ctf ]] || { mpirun -np 2 bench_redistribution "${flags[@]}" >out && column_of out time_s | cut -d' ' -f2 | least >>ctf; }
done
ratio() { paste "$1" "$2" | awk '{ print $1 / $2 }' | median; }
echo "best kernel $(median <best) s, first call $(median <cold) s, memcpy $(median <memcpy) s; best / memcpy = $(ratio best memcpy)"
[[ -z $ctf ]] || echo "CTF's best $(median <ctf) s; best / CTF = $(ratio best ctf), first call / CTF = $(ratio cold ctf)"
