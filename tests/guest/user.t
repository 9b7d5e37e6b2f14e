An ordinary user's cluster has cgroups if systemd delegates one to it.

  $ . "$TESTDIR/../guest/helpers.sh"
  $ qstat() { as alice qstat "$@"; }; pbsnodes() { as alice pbsnodes "$@"; }

`begin` runs a cluster as a service of alice's, and turns to it. It lasts until `end`.

  $ mkfifo -m 666 over
  $ begin() {
  >   rm -f exports
  >   systemd-run -q --unit cluster --uid alice --same-dir -E PATH "$@" "$(command -v pbs_local)" \
  >     run -- sh -c 'export -p | grep " PBS_" > new; mv new exports; cat over'
  >   wait_file exports && . ./exports
  > }
  $ end() { timeout $PATIENCE sh -c ': > over'; wait_for test ! -e /sys/fs/cgroup/system.slice/cluster.service; }

She gets the controllers that user@.service does.

  $ begin -p 'Delegate=pids memory cpu'; confinement n1
  cgroup-v2

The daemons step aside into a child of the service, and the jobs are next to that.

  $ sub A -l ncpus=1,mem=100mb block.sh; wait_started $A
  $ cgroup_of $(pid_of n1); cgroup_of $(keeper_of $A); cgroup_of $(val $A session_id)
  /system.slice/cluster.service/capstan-daemons
  /system.slice/cluster.service/capstan-daemons
  /system.slice/cluster.service/CELL
  $ cells
  /system.slice/cluster.service/CELL

Memory is limited, and the job starts on its own CPU.

  $ control $A memory.max; allowed $A
  104857600
  cpus 0, memory * (glob)
  $ finish $A; overfill n1
  exit_status = -10
  $ cells; end

If the cgroup is not delegated to her, she gets plain processes.

  $ begin; confinement n1
  plain
  $ sub B block.sh; wait_started $B; cells; finish $B; attr $B exit_status; end
  exit_status = 0
