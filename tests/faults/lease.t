Under down_requeue_time a silent node's jobs go elsewhere, and never run in two places.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr -c 'set server down_requeue_time = 3'; pbsnodes -o n2 n3 n4
  $ cat > ticks.sh <<END
  > echo \$\$ >> $WORK/pids.\$PBS_JOBID
  > until [ -s $WORK/.t/release.\$PBS_JOBID ]; do echo \$\$ >> $WORK/ticks.\$PBS_JOBID; sleep 0.05; done
  > END
  $ runs() { [ "$(uniq ticks.$1 | wc -l)" -ge $2 ]; }

A's first run is frozen before its second begins. B is not rerunnable, and goes on.

  $ sub A ticks.sh; sub B -r n ticks.sh; wait_for runs $A 1; wait_for runs $B 1
  $ kill -STOP $(pid_of n1); pbsnodes -c n2; wait_for runs $A 2; attr $A exec_host start_count; attr $B job_state start_count
  exec_host = n2/0
  start_count = 2
  job_state = R
  start_count = 1
  $ ticks=$(wc -l < ticks.$B); wait_for eval '[ $(wc -l < ticks.$B) -gt $((ticks + 5)) ]'; uniq ticks.$A | wc -l
  2
  $ tracejob $A | grep -c 'requeued: node n1 was silent for longer than down_requeue_time'
  1

When the node is back, what is left of that run is killed.

  $ kill -CONT $(pid_of n1); wait_for is_dead $(head -n 1 pids.$A); finish $A $B; attr $A exit_status; attr $B exit_status
  exit_status = 0
  exit_status = 0

An order that waits in a stopped mom's socket is not carried out late, and no CPU stays booked.

  $ wait_for node_is n1 free; pbsnodes -o n2; kill -STOP $(pid_of n1); sub C ticks.sh; attr $C exec_host
  exec_host = n1/0
  $ pbsnodes -c n2; wait_for runs $C 1; nattr n1 state jobs; kill -CONT $(pid_of n1); wait_for node_is n1 free
  state = down
  jobs unset
  $ job D -l nodes=n1 ok.sh; wait_for eval '! ls $PBS_HOME/nodes/n1/mom_priv/jobs | grep ^[0-9]'; wc -l < pids.$C
  1

While the server is away for longer than the lease, the job is frozen. Then it goes on where it was.

  $ crash server; wait_for grep "job $C is frozen" $PBS_HOME/nodes/n2/mom_logs/pbs_mom.log
  $ revive; finish $C; attr $C exit_status start_count; wc -l < pids.$C
  exit_status = 0
  start_count = 2
  1
