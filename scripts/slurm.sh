#!/usr/bin/env bash
# A private one-node Slurm on 127.0.0.1, with all its files in one folder and no accounting (so no sacct).
#
#   scripts/slurm.sh start DIR    then: export SLURM_CONF=DIR/slurm.conf
#   scripts/slurm.sh down DIR     stop the controller alone; jobs go on, and `start` brings it back
#   scripts/slurm.sh stop DIR     cancel the jobs and stop everything
#
# Needs Debian's slurmctld, slurmd, slurm-client and munge. The node claims 16 CPUs and two GPUs, whatever it has.
set -euo pipefail
PATH=$PATH:/usr/sbin

[[ $# == 2 && $1 =~ ^(start|down|stop)$ ]] || { echo "Usage: $0 start|down|stop DIR" >&2; exit 2; }
mkdir -p "$2"
dir=$(cd "$2" && pwd)
export SLURM_CONF=$dir/slurm.conf

configure() {
    local ports user
    # NoInAddrAny makes the daemons listen on the address of the host's name, so that has to be loopback.
    ports=$(python3 -c '
import socket, sys
if not socket.gethostbyname(socket.gethostname()).startswith("127."):
    sys.exit("The name of this host does not resolve to loopback, so Slurm would listen on the network.")
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in held))') || exit 1
    read -ra ports <<<"$ports"
    user=$(id -un)
    mkdir -p "$dir/state" "$dir/spool"
    (umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
    printf 'Name=gpu File=%s\n' /dev/null /dev/zero >"$dir/gres.conf"
    cat >"$SLURM_CONF" <<CONF
ClusterName=private${ports[0]}
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${ports[0]}
SlurmdPort=${ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$dir/munge.socket
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=5
GresTypes=gpu
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=16000 Gres=gpu:2
PartitionName=main Nodes=node Default=YES
PartitionName=short Nodes=node MaxTime=10
CONF
}

# A process id is trusted only while its command line names this folder.
running() { [[ -f $dir/$1.id ]] && grep -qaF "$dir/" "/proc/$(<"$dir/$1.id")/cmdline" 2>/dev/null; }

launch() {
    running "$1" && return
    setsid "$@" </dev/null >>"$dir/$1.log" 2>&1 &
    echo $! >"$dir/$1.id"
}

within() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}

gone() { ! running "$1"; }
ready() { [[ $(timeout 5 sinfo -h -p main -o %t 2>/dev/null) =~ ^(idle|mix|alloc)$ ]]; }
empty() { [[ -z $(timeout 5 squeue -h 2>/dev/null) ]]; }

end() {
    running "$1" || return 0
    kill "$(<"$dir/$1.id")"
    within 10 gone "$1" || kill -9 "$(<"$dir/$1.id")"
}

stop() {
    if running slurmctld; then
        timeout 5 scancel --user "$(id -un)" || true
        within 10 empty || true
    fi
    end slurmd
    end slurmctld
    end munged
}

start() {
    [[ -f $SLURM_CONF ]] || configure
    # --force: munged wants a socket that every user can reach, and this one may lie in a private folder.
    launch munged --foreground --force --socket "$dir/munge.socket" --key-file "$dir/munge.key" \
        --pid-file "$dir/munged.pid" --seed-file "$dir/munged.seed"
    within 5 test -S "$dir/munge.socket" || return 1
    launch slurmctld -D -f "$SLURM_CONF"
    launch slurmd -D -N node -f "$SLURM_CONF"
    within 20 ready
}

case $1 in
start)
    start || { tail -n 5 "$dir"/*.log >&2; stop; exit 1; }
    echo "export SLURM_CONF=$SLURM_CONF"
    ;;
down) end slurmctld ;;
stop) stop ;;
esac
