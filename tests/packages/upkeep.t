Jobs are confined in a unit of their own, which cannot be restarted by mistake.

  $ . "$TESTDIR/helpers.sh"; use_cluster
  $ overfill head
  exit_status = -10
  $ sub B -l mem=100mb block.sh; wait_started $B; sub H -h ok.sh; script=$(val $B session_id)
  $ cgroup_of $(main pbs_mom); cgroup_of $(keeper_of $B); cgroup_of $script
  /system.slice/pbs_mom.service
  /system.slice/pbs_jobs.service/capstan-daemons
  /system.slice/pbs_jobs.service/CELL
  $ systemctl restart pbs_jobs 2>&1 | grep -c refused
  1

`limits` are those of the running job. `undisturbed` says whether both daemons are new, and the jobs are as they were.

  $ cell=/sys/fs/cgroup$(cut -d : -f 3 /proc/$script/cgroup)
  $ limits() { grep -qx $script $cell/cgroup.procs && cat $cell/memory.max $cell/cpuset.cpus | xargs; }
  $ old="$(main pbs_server) $(main pbs_mom)"
  $ undisturbed() {
  >   for pid in $old; do wait_for is_dead $pid; done
  >   wait_for systemctl is-active pbs_server; wait_for systemctl is-active pbs_mom; wait_for node_is head free
  >   old="$(main pbs_server) $(main pbs_mom)"
  >   echo "$(state $B $H), run $(val $B start_count), limits $(limits)"
  > }

The job outlasts a restart of the daemons, their crash, and an upgrade.

  $ systemctl restart pbs_mom pbs_server; undisturbed
  R H, run 1, limits 104857600 0
  $ kill -KILL $old; undisturbed
  R H, run 1, limits 104857600 0
  $ install_all; undisturbed
  R H, run 1, limits 104857600 0

It outlasts a removal too, and a purge, and keeps its limits meanwhile.

  $ quietly dpkg --remove capstan-server capstan-mom capstan-client
  $ systemctl is-active pbs_server pbs_mom | xargs; limits
  inactive inactive
  104857600 0
  $ install_all; undisturbed
  R H, run 1, limits 104857600 0
  $ quietly dpkg --purge capstan-server capstan-mom capstan-client; limits
  104857600 0

A job that ends while nothing is installed has its result kept.

  $ release $B 7; wait_file block.sh.o$(num $B); install_all
  $ wait_done $B; attr $B exit_status start_count; qrls $H; wait_done $H; attr $H exit_status; cells
  exit_status = 7
  start_count = 1
  exit_status = 0

If the jobs' unit is lost, it comes back, and jobs are confined again.

  $ mom=$(main pbs_mom); kill $(cat /sys/fs/cgroup/system.slice/pbs_jobs.service/idle/cgroup.procs)
  $ wait_for is_dead $mom; wait_for systemctl is-active pbs_mom; wait_for node_is head free
  $ sub C -l mem=100mb block.sh; wait_started $C; control $C memory.max; finish $C
  104857600

Without cgroups, jobs stay in the mom's unit, and outlast its restart too.

  $ echo '$confinement plain' > $PBS_HOME/mom_priv/config; systemctl restart pbs_mom
  $ wait_for eval 'confinement head | grep plain'; sub P block.sh; wait_started $P; cgroup_of $(val $P session_id)
  /system.slice/pbs_mom.service
  $ systemctl restart pbs_mom; finish $P; attr $P exit_status start_count; rm $PBS_HOME/mom_priv/config
  exit_status = 0
  start_count = 1

The daemons go on writing to their logs after those are rotated.

  $ logrotate --force /etc/logrotate.d/capstan-*; systemctl stop pbs_mom pbs_server
  $ for log in $PBS_HOME/*_logs/*.log; do zgrep -q ' version ' $log.1.gz && grep -o 'pbs_.*: stopped' $log; done
  pbs_mom: stopped
  pbs_server: stopped

A store that has gone missing is reported, and not replaced by an empty one.

  $ mv $PBS_HOME/server_priv/store aside; systemctl start pbs_server 2> /dev/null
  [1]
  $ wait_for eval 'journalctl -u pbs_server | grep "there is no store"'; systemctl stop pbs_server
  $ mv aside $PBS_HOME/server_priv/store; systemctl reset-failed; systemctl start pbs_server pbs_mom
