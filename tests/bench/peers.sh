#!/usr/bin/env bash
# One-way times in µs beside the peers on PATH, taking turns; each figure is the median over the turns.
# OSU, IMB and mpptest reuse separate buffers; NetPIPE sends on what it received. Usage: peers.sh [TURNS]
# shellcheck source=tests/bench/workbench.sh
source "$(dirname "$0")/workbench.sh"
sizes=(8 1024 65536 1048576 4194304)
list=$(IFS=, && echo "${sizes[*]}")
printf '%s\n' "${sizes[@]}" >lengths
peers=()
for peer in osu_latency IMB-MPI1 mpptest NPopenmpi; do
    ! have "$peer" || peers+=("$peer")
done

measure() {
    case $1 in
    reuse | forward) mpilens run pingpong --sizes "$list" --buffers "$1" --rounds 100 -o result >/dev/null ;;
    osu_latency) for size in "${sizes[@]}"; do mpirun -np 2 osu_latency -m "$size:$size" -i $((size > 65536 ? 200 : 5000)); done >result ;;
    IMB-MPI1) mpirun -np 2 IMB-MPI1 -msglen lengths PingPong >result ;;
    mpptest) mpirun -np 2 mpptest -sizelist "$list" -sample_reps 6 >result ;;
    NPopenmpi) for size in "${sizes[@]}"; do mpirun -np 2 NPopenmpi -p 0 -l "$size" -u "$size" -o np.out >/dev/null && cat np.out; done >result ;;
    esac
}

for ((turn = 0; turn < ${1:-5}; turn++)); do
    for tool in reuse "${peers[@]}" forward; do
        measure "$tool" 2>/dev/null
        column_of result time_s >>"$tool.time_s"
        [[ $tool != reuse && $tool != forward ]] || for name in min_s mean_s; do column_of result $name >>"$tool.$name"; done
    done
done
printf '%-20s' bytes && printf '%10s' "${sizes[@]}" && echo
for file in reuse.{min,time,mean}_s {osu_latency,IMB-MPI1,mpptest}.time_s forward.{min,time,mean}_s NPopenmpi.time_s; do
    [[ -f $file ]] || continue
    printf '%-20s' "${file%_s}"
    for size in "${sizes[@]}"; do
        printf '%10s' "$(awk -v size="$size" '$1 == size { print $2 * 1e6 }' "$file" | median)"
    done
    echo
done
