# shellcheck shell=bash
# Starts a one-node Slurm that keeps everything in a new folder, and enters that. Needs root, and namespaces of its own for the
# network and the host name.

daemons=()
folder=$(mktemp -d)
chmod 755 "$folder" # munged insists
cd "$folder" || exit

finish() {
  local status=$?
  stop_slurm
  if ((status)); then tail --lines=20 ./*.log ./*.out >&2; fi
  rm -rf "$folder"
}
trap finish EXIT

# expect WHAT COMMAND...
expect() {
  if "${@:2}"; then echo "ok      $1"; else echo "FAILED  $1" && exit 1; fi
}

queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm() {
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # name lookup fails without a second address
  hostname localhost
  mkdir state spool
  export SLURM_CONF=$PWD/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
# A requeued job waits until its credential has expired.
AuthInfo=socket=$PWD/munge.sock,cred_expire=5
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=16384
PartitionName=test Nodes=localhost Default=YES State=UP
END
  (umask 077 && head -c 64 /dev/urandom >munge.key)
  munged --foreground --socket="$PWD/munge.sock" --key-file="$PWD/munge.key" --pid-file="$PWD/munged.pid" \
    --seed-file="$PWD/munged.seed" >munged.log 2>&1 &
  daemons+=($!)
  await "munged to start" test -S munge.sock
  slurmctld -D -c >slurmctld.log 2>&1 &
  daemons+=($!)
  slurmd -D -N localhost >slurmd.log 2>&1 &
  daemons+=($!)
  await "the node to come up" node_is_idle
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

stop_slurm() {
  ((${#daemons[@]})) || return 0
  timeout 10 scancel --partition=test 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
}

# await WHAT COMMAND...
await() {
  local deadline=$((SECONDS + 900))
  until "${@:2}"; do
    if ((SECONDS > deadline)); then
      echo "gave up waiting for $1" >&2
      return 1
    fi
    sleep 0.2
  done
}
