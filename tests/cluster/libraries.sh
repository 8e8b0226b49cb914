#!/bin/bash
# Tries MPI libraries for real, on two nodes in network namespaces that have never seen mpilens. It needs root.
# usage: tests/cluster/libraries.sh LAUNCHER...
# Each is the path of a library's mpirun or mpiexec. MPICXX names the compiler for one that has none, such as Intel MPI's
# runtime alone, for which MPICH's serves. It prints a row for each, and fails if anything did.
set -uo pipefail
here=$(dirname "$(readlink -f "$0")")
PATH=${MPILENS_BIN:-$here/../../build/bin}:$PATH

if [[ ${1:-} != --inside ]]; then
    (($#)) || exec sed -n '2,5s/^# //p' "$0"
    exec unshare --mount --net bash "$0" --inside "$@"
fi
shift

folder=$(mktemp -d)
cd "$folder" || exit
bash "$here/cluster.sh" up /bin/bash node-a node-b || exit
export HOME=$folder/home TMPDIR=$folder/tmp XDG_CONFIG_HOME=$folder/config XDG_DATA_HOME=$folder/data
nodes=()
trap 'disown -a; kill -KILL "${nodes[@]}"; sleep 1; rm -rf "$folder" 2>/dev/null' EXIT
for node in node-a node-b; do
    bash "$here/cluster.sh" node $node ssh &
    nodes+=($!)
    until grep -qs listening $node-sshd.log; do sleep 0.1; done
done

failures=0
# Runs mpilens, whose output must match a pattern, and prints a cell.
try() {
    local pattern=$1
    shift
    if timeout 900 mpilens "$@" >output 2>&1 && grep -q -E -- "$pattern" output &&
        ! grep -E 'unequal-variables|placement-ignored|inert-setting|but the site' output >&2; then
        printf ' ok |'
    else
        printf ' FAILED |'
        { echo && echo "mpilens $*" && head -n 40 output; } >&2
        failures=$((failures + 1))
    fi
}

# Records a program at the current place. One that hangs is stopped, so that the other libraries are still tried.
record() {
    rm -f run.mpirec
    timeout 120 mpilens record "${place[@]}" -o run.mpirec -- "$@" </dev/null &>record.log || cat record.log >&2
}

echo '| Library | Nodes | First curve | pingpong | allreduce | put and get | pairs | io | ab | ialltoallv | atomic | threads | clock | persistent | partitioned | record | Fortran |'
echo '| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |'
for launcher; do
    bin=${launcher%/*}
    host=(--ssh node-a --mpirun "$launcher" --replace)
    [[ $bin == /usr/bin ]] || host+=(--setup "export PATH=$bin:\$PATH")
    [[ ! -e $bin/impi_info ]] || host+=(--setup "export I_MPI_ROOT=${bin%/*} {FI_PROVIDER,LD_LIBRARY}_PATH=${bin%/*}/lib")
    [[ -e $bin/mpicxx ]] || host+=(--mpicxx "${MPICXX:-mpicxx}")
    mpilens host add site "${host[@]}" 2>/dev/null

    start=$SECONDS
    first=$(try 'complete' run pingpong --host site --install --sizes 8 --rounds 3)
    first="$((SECONDS - start)) s,$first"
    name=$(sed -n 's/.*complete, 1 launch, \([^,]*\), .*/\1/p' output)
    if [[ $first == *FAILED* ]]; then
        echo "| $launcher | 1 | $first"
        failures=$((failures + 1))
        continue
    fi
    # The programs to record. A runtime without compilers runs those that MPICH's have built.
    suffix=
    [[ $launcher != *.mpich ]] || suffix=.mpich
    compiler=$bin/mpicxx$suffix
    [[ -e $compiler ]] || compiler=${MPICXX:-mpicxx}
    flags=(-g "-Wl,-rpath,${bin%/*}/lib")
    OMPI_CXX=g++ MPICH_CXX=g++ "$compiler" -std=c++20 "${flags[@]}" "$here/../recorded/recorded.cpp" -o recorded
    for binding in 77 90 2008; do
        rm -f ring$binding
        OMPI_FC=gfortran MPICH_FC=gfortran "${compiler/mpicxx/mpif90}" "${flags[@]}" -w -DBINDING=$binding \
            -fallow-argument-mismatch "$here/../fixtures/recording/ring.F90" -o ring$binding 2>/dev/null
    done
    for count in 1 2; do
        place=(--host site)
        one_sided=()
        route='on node-a, through shared memory'
        if ((count == 2)); then
            # Namespaces share a kernel, so UCX would take them for one node and try shared memory. Both nodes bind their
            # rank to the first core, which is the same one.
            place+=(--nodes 'node-a,node-b' --bind-to none)
            case $name in
            'Open MPI v4'*) one_sided=(--mca osc=pt2pt) ;;
            'Open MPI'*) ;;
            Intel*) place+=(--env FI_PROVIDER=tcp) ;;
            *) place+=(--env 'UCX_TLS=self,tcp') ;;
            esac
            route='on 2 hosts, through TCP over eth0'
        fi
        brief=("${place[@]}" --sizes '8,64KiB' --rounds 3 --deadline 120)
        printf '| %s | %d | %s' "$name" $count "$first"
        first=' |'
        try "complete.*$route" run pingpong "${brief[@]}"
        try "complete.*$route" run allreduce "${brief[@]}"
        try "complete.*$route" run pingpong --mode put,get --sync fence,pscw,lock "${brief[@]}" "${one_sided[@]}"
        try "complete.*$route" run pairs "${place[@]}"
        try "complete.*$route" run io --lattice 4 --passes 1 "${place[@]}"
        try 'slower' ab pingpong "${place[@]}" --sizes 256KiB --paired on --new='--layout vector --stride 8'
        try "complete.*$route" run ialltoallv --counts skewed "${brief[@]}"
        try "complete.*$route" run atomic "${brief[@]}" "${one_sided[@]}"
        try "complete.*$route" run stream --threads 2 --window 2 --repetitions 1 "${brief[@]}"
        try "complete.*$route" run neighbor-alltoall --start clock --arrival late-rank --delay 50ms "${brief[@]}"
        if [[ $name == 'Open MPI v4'* ]]; then
            printf ' not in MPI 3 | not in MPI 3 |'
        else
            try "complete.*$route" run scatterv --mode persistent --counts skewed "${brief[@]}"
            try "complete.*$route" run pingpong --mode partitioned "${brief[@]}"
        fi
        record "$PWD/recorded" messages
        try '^ +0 +1 +117 +11.3 KiB' breakdown run.mpirec
        # Each interface that could be compiled must give 20 sends of 800 B, from its own line.
        cell=' no compiler |'
        for ring in ring*[0-9]; do
            [[ -e $ring && $cell != *FAILED* ]] || continue
            record "$PWD/$ring"
            cell=$(try 'MPI_Isend +(MAIN__|ring) \(ring.F90:28\) +20 +15.6 KiB' breakdown run.mpirec)
        done
        [[ $cell != *FAILED* ]] || failures=$((failures + 1))
        echo "$cell"
    done
done
((failures == 0))
