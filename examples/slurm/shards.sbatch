#!/usr/bin/env bash
# Runs `nqueens ARGUMENT...` in K shards, one for each task of a Slurm array:
#
#     sbatch --array=0-63 --gpus=1 --time=4:00:00 shards.sbatch 64 count 29 --run q29 --device cuda
#
# A task saves and requeues itself just before its time limit, as often as it takes, and a few times after a fault.
# If the limit is too short to save anything, the task ends, and its log says what limit is needed.
# Under PreemptMode=REQUEUE, Slurm requeues it after pre-emption.
# A task that is cancelled stays so: submit its number again, with the same K.
# Two cores feed a GPU. To count on the CPU, give sbatch more with --cpus-per-task.
#
#SBATCH --job-name=nqueens
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

nqueens=${NQUEENS:-nqueens}
margin=${NQUEENS_MARGIN:-30} # seconds before the time limit
retries=${NQUEENS_RETRIES:-3}

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=0-LAST [OPTION...] shards.sbatch K count N --run DIR [OPTION...]" >&2
  exit 2
fi
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
arguments=("${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$1")
# SLURM_RESTART_COUNT would also count the time limits.
faults=.nqueens-faults-$task

ask_slurm() { SLURM_TIME_FORMAT=%s squeue --noheader --jobs "$task" --format "$1"; }

# The controller may time out when a whole array asks at once.
insist() {
  local pause
  for pause in 1 2 4 8; do
    "$@" && return
    sleep "$pause"
  done
  "$@"
}

end=$(insist ask_slurm %e) || end=${SLURM_JOB_END_TIME:-}
deadline=""
if [[ $end =~ ^[0-9]+$ ]]; then
  now=$(date +%s)
  deadline=$((end - margin > now ? end - margin : now + 1))
  arguments+=(--time-limit "$((deadline - now))s")
fi

# The command's messages say whether it saved anything, so they pass through a file.
log=$(mktemp) || exit 1
trap 'rm -f "$log"' EXIT

# Under proctrack/cgroup, the default, only this script gets SIGTERM. bash runs a trap at once only during `wait`.
ended="" command=""
trap 'ended=yes; kill -TERM $command 2>/dev/null' TERM
# A scheduler's warning brings the time limit forward.
trap 'deadline=0; kill -TERM $command 2>/dev/null' USR1 USR2 XCPU
"$nqueens" "${arguments[@]}" 2>"$log" &
command=$!
(trap '' TERM USR1 USR2 XCPU && exec tail --lines=+1 --follow --sleep-interval=0.2 --pid=$command "$log" >&2) &
while kill -0 $command 2>/dev/null; do wait $command; done
wait $command
status=$?
wait

timed_out_saying() { ((status == 3)) && [[ -n $deadline ]] && (($(date +%s) >= deadline)) && grep -q "$1" "$log"; }

# A task that has had no SIGTERM is still running, unless Slurm says otherwise.
# A fault that verify finds is its result, which a second attempt would settle and so hide.
if ((status == 0 || status == 2)) || [[ -n $ended || $2-$status == verify-1 ]] || { state=$(ask_slurm %T) && [[ $state != RUNNING ]]; }; then
  rm -f "$faults"
  exit $status
elif timed_out_saying "nothing new is saved\|does not resume"; then
  echo "task $task: giving up, since the next attempt would get no further. Submit it with a longer --time" >&2
  rm -f "$faults"
  exit $status
elif timed_out_saying "values so far are saved"; then
  echo "task $task: requeued at its time limit" >&2
  rm -f "$faults"
elif echo "$status" >>"$faults" && (($(wc -l <"$faults") <= retries)); then
  echo "task $task: requeued after status $status" >&2
else
  echo "task $task: giving up after $retries retries" >&2
  rm -f "$faults"
  exit $status
fi
insist scontrol requeue "$task"
