#!/usr/bin/env bash
# Runs a command beside a private one-node Slurm, in namespaces that have no network but loopback.
# Usage, as root: unshare --net --mount --pid --fork --mount-proc slurm_sandbox.sh FOLDER COMMAND...
# The daemons die with the PID namespace. Job records go to FOLDER/jobs.txt. FOLDER/more.conf may add settings.
set -euo pipefail
state=$1
shift
node=$(hostname -s)

ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm's name lookups need an address besides 127.0.0.1
mkdir -p "$state"/{controller,node}
mount --bind "$state" /etc/slurm # job steps do not inherit SLURM_CONF
mkdir -p /run/munge
mount -t tmpfs -o mode=755 tmpfs /run/munge

# The priority plugin is for sshare, which Snakemake asks about the account.
cat >"$state/slurm.conf" <<CONF
ClusterName=sandbox
SlurmUser=root
SlurmctldHost=$node(127.0.0.1)
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=16000
PartitionName=unused Nodes=ALL Default=YES State=DOWN
PartitionName=compute Nodes=ALL State=UP
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
PriorityType=priority/multifactor
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
JobCompType=jobcomp/filetxt
JobCompLoc=$state/jobs.txt
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
CONF
cat "$state/more.conf" >>"$state/slurm.conf" 2>/dev/null || true

mungekey --create --keyfile=/run/munge/key
munged --key-file=/run/munge/key --log-file=/run/munge/log --seed-file=/run/munge/seed
slurmctld
slurmd
timeout 60 bash -c 'until sinfo --noheader --partition compute --format %t | grep -qx idle; do sleep 1; done'
"$@"
