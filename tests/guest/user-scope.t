An ordinary user's cluster has cgroups if systemd delegates one to it.

  $ . "$TESTDIR/../guest/helpers.sh"
  $ qstat() { as alice qstat "$@"; }; pbsnodes() { as alice pbsnodes "$@"; }

`begin` runs a cluster of alice's through a command, and turns to it. It lasts until `end`.

  $ mkfifo -m 666 over
  $ begin() {
  >   rm -f exports
  >   as alice "$@" pbs_local run -- sh -c 'export -p | grep " PBS_" > new; mv new exports; cat over' &
  >   wait_file exports && . ./exports
  > }
  $ end() { timeout $PATIENCE sh -c ': > over'; wait $!; }

Her service manager gets the controllers that user@.service does, which leave out cpuset.

  $ export XDG_RUNTIME_DIR=/run/alice
  $ systemd-run -q --unit alice --uid alice -p Type=notify -p 'Delegate=pids memory cpu' \
  >   -p RuntimeDirectory=alice -E XDG_RUNTIME_DIR /lib/systemd/systemd --user
  $ begin systemd-run -q --user --scope --unit cluster -p Delegate=yes; confinement n1
  cgroup-v2

The daemons step aside into a child of the scope, and the jobs are next to that.

  $ sub A -l ncpus=1,mem=100mb block.sh; wait_started $A
  $ cgroup_of $(pid_of n1); cgroup_of $(keeper_of $A); cgroup_of $(val $A session_id)
  /system.slice/alice.service/app.slice/cluster.scope/capstan-daemons
  /system.slice/alice.service/app.slice/cluster.scope/capstan-daemons
  /system.slice/alice.service/app.slice/cluster.scope/CELL
  $ cells
  /system.slice/alice.service/app.slice/cluster.scope/CELL

Memory is limited. Without cpuset the job still starts on its own CPU.

  $ control $A memory.max; control $A cgroup.controllers; allowed $A
  104857600
  cpu memory
  cpus 0, memory 0-1
  $ finish $A; overfill n1
  exit_status = -10
  $ cells; end
  $ wait_for test ! -e /sys/fs/cgroup/system.slice/alice.service/app.slice/cluster.scope
  $ systemctl stop alice

With no cgroup of her own she gets plain processes, whether she shares root's or is alone in it.

  $ begin env; confinement n1
  plain
  $ sub B block.sh; wait_started $B; cells; finish $B; attr $B exit_status; end
  exit_status = 0
  $ as() { user=$1; shift; systemd-run -q --scope setpriv --reuid $user --regid $user --init-groups "$@"; }
  $ begin env; confinement n1; end
  plain
