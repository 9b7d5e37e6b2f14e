A keeper that dies, a node that restarts, and a mom that hangs.

  $ . "$TESTDIR/../helpers.sh"
  $ { echo 'echo $PPID $$ > "$PBS_O_WORKDIR/pids.$PBS_JOBID"; echo written'; cat block.sh; } > tell.sh

If its keeper is killed, a job's processes are killed too, its output is
delivered, and it is not run again.

  $ sub A -o out -e err tell.sh; wait_started $A; read keeper script < pids.$A
  $ kill -KILL $keeper; wait_done $A; is_dead $script; attr $A exit_status start_count
  exit_status = -4
  start_count = 1
  $ cat out; anynode < err
  written
  =>> PBS: job killed: its keeper on node nX died

A restart of a node ends all its processes and changes its boot id. A job that
is rerunnable runs again, with its first output set aside; another fails.

  $ sub B -l nodes=n1 -o b.out tell.sh; sub C -l nodes=n1 -r n -o c.out tell.sh; wait_started $B $C
  $ crash n1; kill -KILL $(cat pids.$B pids.$C); echo other > $PBS_HOME/nodes/n1/mom_priv/jobs/.id
  $ revive; wait_done $C; attr $C exit_status; why $C; cat c.out
  exit_status = -4
  Node n1 was restarted while the job ran
  written
  $ wait_for is $B start_count 2; test -e b.out
  [1]
  $ cat $PBS_HOME/nodes/n1/undelivered/$B.OU
  written
  $ finish $B; attr $B exit_status; cat b.out
  exit_status = 0
  written

A mom that hangs with its socket open delays no command, and is marked down.

  $ qmgr -c 'set server node_check_rate = 3'; crash n2; revive
  $ kill -STOP $(pid_of n2); job D -l nodes=n1 ok.sh; wait_for node_is n2 down
  $ sub E -l nodes=n2 ok.sh; state $E
  Q
  $ kill -CONT $(pid_of n2); qwait $E

A node has one mom. A second that takes its name is refused, and does not pass
for a restart of the node when the first is away.

  $ sub F -l nodes=n3 block.sh; wait_started $F; pbs_mom -d "$WORK/twin" -H n3
  $ refusals() { grep -c 'Another pbs_mom is connected as n3' $PBS_HOME/server_logs/pbs_server.log; }
  $ wait_for eval 'test $(refusals) -ge 3'; crash n3; wait_for node_is n3 down
  $ before=$(refusals); wait_for eval 'test $(refusals) -gt $before'
  $ kill $(cat twin/mom_priv/mom.lock); revive; finish $F; attr $F exit_status start_count
  exit_status = 0
  start_count = 1

A delivery that hangs can be ended with qdel, and the output is kept.

  $ mkfifo stuck; exec 3<> stuck; echo 'head -c 1000000 /dev/zero' > flood.sh
  $ sub G -l nodes=n4 -j oe -o stuck flood.sh; wait_state $G E; qdel $G; wait_done $G; exec 3>&-
  $ wc -c < $PBS_HOME/nodes/n4/undelivered/$G.OU; attr $G exit_status
  1000000
  exit_status = 0

A later qdel can shorten the delay that an earlier one gave.

  $ { echo "trap '' TERM"; cat block.sh; } > deaf.sh
  $ sub H deaf.sh; wait_started $H; qdel -W 100000 $H; qdel $H; wait_done $H
