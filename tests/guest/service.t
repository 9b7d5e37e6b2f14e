Root's mom as a service with Delegate=yes keeps its jobs within the service's cgroup.

  $ . "$TESTDIR/../guest/helpers.sh"
  $ start_mom() {
  >   systemd-run -q --unit mom "$@" -E PBS_DEFAULT "$(command -v pbs_mom)" -D -d $PBS_HOME/nodes/n1 -H n1
  >   wait_for eval '! nattr n1 state | grep down'
  > }
  $ stop_mom n1; echo '$bind_cpus true' >> $PBS_HOME/nodes/n1/mom_priv/config
  $ start_mom -p Delegate=yes; confinement n1
  cgroup-v2
  $ sub A -l nodes=n1,mem=100mb block.sh; wait_started $A
  $ cgroup_of $(pid_of n1); cgroup_of $(keeper_of $A); cgroup_of $(val $A session_id)
  /system.slice/mom.service/capstan-daemons
  /system.slice/mom.service/capstan-daemons
  /system.slice/mom.service/CELL
  $ cells
  /system.slice/mom.service/CELL

The limits outlast a reload of systemd, and a job that is killed for memory does not take the service along.

  $ systemctl daemon-reload; control $A memory.max; allowed $A
  104857600
  cpus 0, memory 0
  $ finish $A; overfill n1
  exit_status = -10
  $ cells; systemctl is-active mom
  active
  $ systemctl stop mom; wait_for eval 'nattr n1 state | grep down'

With $cgroup_root, jobs and keepers live in that cgroup, outside the service. Here it is one that
systemd delegates, and which a process in a child keeps in being.

  $ root=/sys/fs/cgroup/system.slice/jobs.service
  $ systemd-run -q --unit jobs -p Delegate=yes sh -c "mkdir $root/idle; echo 0 > $root/idle/cgroup.procs; exec sleep infinity"
  $ wait_for grep . $root/idle/cgroup.procs
  $ echo "\$cgroup_root $root" >> $PBS_HOME/nodes/n1/mom_priv/config
  $ start_mom; confinement n1
  cgroup-v2
  $ sub B -l nodes=n1,mem=100mb block.sh; wait_started $B
  $ cgroup_of $(pid_of n1); cgroup_of $(keeper_of $B); cgroup_of $(val $B session_id)
  /system.slice/mom.service
  /system.slice/jobs.service/capstan-daemons
  /system.slice/jobs.service/CELL
  $ control $B memory.max; allowed $B
  104857600
  cpus 0, memory 0

So a job runs on while systemd restarts the service, and kills all that is in it.

  $ mom=$(pid_of n1); systemctl restart mom; is_dead $mom
  $ finish $B; attr $B exit_status; overfill n1
  exit_status = 0
  exit_status = -10
  $ cells; systemctl stop mom jobs
