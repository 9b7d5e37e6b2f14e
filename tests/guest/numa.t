A job's CPUs and memory are close together. CPUs 0-1 are in NUMA node 0, and 2-3 in node 1.

  $ cat /sys/devices/system/node/node*/cpulist
  0-1
  2-3
  $ eval "$(pbs_local start "$TMPDIR/numa" 2> /dev/null)"; . "$TESTDIR/../guest/helpers.sh"
  $ confinement n1; nattr n1 np
  cgroup-v2
  np = 4

A job of two CPUs gets a whole NUMA node, though a lower CPU is free in the other.

  $ sub A -l ncpus=1 block.sh; wait_started $A; allowed $A
  cpus 0, memory 0
  $ sub B -l ncpus=2 block.sh; wait_started $B; allowed $B
  cpus 2-3, memory 1
  $ sub C -l ncpus=1 block.sh; wait_started $C; allowed $C
  cpus 1, memory 0
  $ finish $A $B $C

A job that spans both has the memory of both. So has one that asks for more than is beside its CPUs.

  $ sub D -l ncpus=3 block.sh; wait_started $D; allowed $D; finish $D
  cpus 0-2, memory 0-1
  $ sub E -l ncpus=2,mem=1200mb block.sh; wait_started $E; allowed $E; finish $E
  cpus 0-1, memory 0-1

This mom shares its cgroup, and so works in a branch of the top. There systemd turns off the
controllers that no unit needs, but neither a running job nor a later one loses its limits.

  $ sub F -l ncpus=2 block.sh; wait_started $F; cells
  /capstan/CELL
  $ systemd-run -q --scope -p AllowedCPUs=0-3 true; systemctl daemon-reload
  $ wait_for eval '! grep -w cpuset /sys/fs/cgroup/system.slice/cgroup.subtree_control'
  $ sub G -l ncpus=2 block.sh; wait_started $G; allowed $F; allowed $G; finish $F $G
  cpus 0-1, memory 0
  cpus 2-3, memory 1
  $ cells; pbs_local stop "$PBS_HOME" > /dev/null 2>&1
