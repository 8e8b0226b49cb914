#!/bin/bash
# Builds a test cluster in the current folder. The caller has made a mount and a network namespace of its own, so
# nothing here is seen outside, or reaches anything outside. See cluster.h.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

cover() {
    cat >"etc/${1##*/}"
    mount --bind "etc/${1##*/}" "$1"
}

accounts() {
    # root's password is "open sesame", and its login shell is $1.
    local hash
    hash=$(perl -e 'print crypt("open sesame", q($6$mpilens))')
    { echo "root:$hash:0:0::$PWD/home:$1" && grep -v ^root: /etc/passwd; } | cover /etc/passwd
    cover /etc/shadow </dev/null
    printf '%s: files\n' passwd group shadow hosts | cover /etc/nsswitch.conf
}

keys() {
    ssh-keygen -q -t ed25519 -N '' -f etc/host_key
    ssh-keygen -q -t ed25519 -N '' -f home/.ssh/id_ed25519
    cp home/.ssh/id_ed25519.pub home/.ssh/authorized_keys
    echo "node-* $(cat etc/host_key.pub)" >home/.ssh/known_hosts
    echo 'Authorised use only.' >etc/banner
    cat >etc/sshd_config <<EOF
HostKey $PWD/etc/host_key
PidFile none
PermitRootLogin yes
StrictModes no
UsePAM no
Banner $PWD/etc/banner
SetEnv TMPDIR=$PWD/tmp "LSAN_OPTIONS=${LSAN_OPTIONS:-}"
EOF
    cat >home/.ssh/config <<EOF
Host behind
    HostName node-b
    ProxyJump node-a
    RemoteCommand tmux
    RequestTTY force
Host keyless stranger
    HostName node-a
    PubkeyAuthentication no
Host stranger
    HostKeyAlias stranger
EOF
    echo 'printf "Quota: 3 of 10 GB"; echo "Maintenance on Friday" >&2' | tee home/.bashrc home/.cshrc >home/.profile
}

network() {
    local number=1 name
    echo "127.0.0.1 localhost" >etc/names
    echo "10.77.0.1 $(hostname)" >>etc/names
    ip link set lo up
    ip link add hub type bridge
    ip link set hub up
    ip link add uplink type veth peer name laptop
    ip link set uplink master hub up
    ip address add 10.77.0.1/24 dev laptop
    ip link set laptop up
    # Otherwise the bridge, which is in the laptop's namespace too, would answer for it.
    ip link set hub arp off
    for name in "$@"; do
        number=$((number + 1))
        ip netns add "$name"
        ip link add "$name" type veth peer name eth0 netns "$name"
        ip link set "$name" master hub up
        ip -n "$name" address add "10.77.0.$number/24" dev eth0
        ip -n "$name" link set lo up
        ip -n "$name" link set eth0 up
        echo "10.77.0.$number $name" >>etc/names
    done
    cover /etc/hosts <etc/names
}

slurm() {
    mkdir -p etc/slurm spool/node-a spool/node-b
    cat >etc/slurm/slurm.conf <<EOF
ClusterName=test
SlurmctldHost=node-a
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmUser=root
StateSaveLocation=$PWD/spool
SlurmdSpoolDir=$PWD/spool/%n
SlurmctldPidFile=$PWD/spool/slurmctld.pid
SlurmdPidFile=$PWD/spool/%n.pid
TmpFS=$PWD/spool/%n
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=2
NodeName=node-a,node-b CPUs=2 CoresPerSocket=2
PartitionName=main Nodes=ALL Default=YES
PartitionName=closed Nodes=ALL State=DOWN
EOF
    # Nothing here uses control groups, but slurmd gives up if it cannot tell which kind there is.
    echo CgroupPlugin=cgroup/v1 >etc/slurm/cgroup.conf
    mount --bind etc/slurm /etc/slurm
}

case $1 in
up)
    mkdir -p etc tmp home/.ssh
    mount -t tmpfs run /run
    mkdir /run/sshd
    # Open MPI names its shared memory after the host and a process id, which are the same in every test cluster.
    mount -t tmpfs shm /dev/shm
    accounts "$2"
    keys
    network "${@:3}"
    slurm
    ;;
node)
    # When this process is killed, so is everything on the node.
    exec ip netns exec "$2" unshare --uts --pid --fork --kill-child --mount-proc bash "$0" daemons "$2" "$3"
    ;;
daemons)
    hostname "$2"
    if [[ $3 == slurm ]]; then
        [[ $2 != node-a ]] || slurmctld -D 2>slurmctld.log &
        slurmd -D 2>"$2-slurmd.log" &
    fi
    /usr/sbin/sshd -D -f "$PWD/etc/sshd_config" -E "$PWD/$2-sshd.log" &
    wait
    ;;
throttle)
    # A larger burst would flatter short messages.
    tc qdisc add dev "$2" root tbf rate "$3" burst 4k latency 400ms
    tc -n "$2" qdisc add dev eth0 root tbf rate "$3" burst 4k latency 400ms
    ;;
isolate) ip link set uplink nomaster ;;
esac
