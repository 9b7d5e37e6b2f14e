Jobs survive a restart of the server or of their mom.

  $ . "$TESTDIR/../helpers.sh"

A job that ends while the server is down keeps its status, and qwait rides out
the outage. Running jobs still hold their CPUs afterwards.

  $ sub A -l nodes=n1 block.sh; sub B -l nodes=n2:ppn=2 block.sh; wait_started $A $B
  $ sub C -l nodes=n2 ok.sh
  $ (qwait $A; echo $? > waited) &
  $ wait_for eval 'ls -l /proc/$(cat /proc/$!/task/$!/children | tr -d " ")/fd | grep -q socket'
  $ crash server; release $A 3; wait_file block.sh.o$(num $A)
  $ revive; wait; cat waited
  3
  $ state $A $B $C; attr $A exit_status
  C R Q
  exit_status = 3
  $ finish $B; qwait $C

The mom is killed. The job goes on, and the next mom takes it up.

  $ sub D -l nodes=n1 block.sh; wait_started $D
  $ crash n1; wait_for node_is n1 down; state $D; why $D
  R
  Node n1 is down; the job will be accounted for when it is back
  $ revive; release $D 5; qwait $D
  [5]
  $ attr $D start_count; has $D session_id
  start_count = 1
  session_id set

With both gone, the limit is still enforced and the output delivered.

  $ sub E -l nodes=n1,walltime=2 -e err block.sh; wait_started $E
  $ crash n1 server; wait_file err; cat err
  =>> PBS: job killed: walltime * exceeded limit 2 (glob)
  $ revive; wait_done $E; attr $E exit_status
  exit_status = -11

qdel succeeds while the node is down, and takes effect when it is back.

  $ sub F -l nodes=n1 block.sh; wait_started $F; crash n1; wait_for node_is n1 down
  $ run qdel $F
  2> warning: node n1 is down; job * will be killed when it is back (glob)
  $ crash server; revive; wait_done $F; attr $F exit_status start_count
  exit_status = 271
  start_count = 1

A job whose order never reached its mom runs once, when the mom is back.

  $ kill -STOP $(pid_of n3); sub G -l nodes=n3 -r n block.sh; state $G
  R
  $ crash n3; revive; finish $G; attr $G exit_status start_count; cat .t/started.$G
  exit_status = 0
  start_count = 1
  started

Settings, queues and nodes are stored, and job numbers are never reused.

  $ mkqueue other max_running=3; qmgr -c 'set server comment = "a b"'
  $ qmgr -c 'set node n2 properties = fast, np = 3; delete node n4'; pbsnodes -o -N 'bad disk' n3
  $ sub H -h ok.sh; qdel -p $H
  $ qmgr -c 'print server; print node @default' > before
  $ crash server; revive; crash server n4; revive
  $ qmgr -c 'print server; print node @default' | diff before -
  $ sub I -h ok.sh; echo $(( $(num $I) - $(num $H) ))
  1

The deleted node stays out until it is created again.

  $ wait_for grep -q 'Node n4 was deleted' $PBS_HOME/nodes/n4/mom_logs/pbs_mom.log
  $ pbsnodes -l all | cut -c 1-2 | paste -s -d ' '
  n1 n2 n3
  $ qmgr -c 'create node n4'; wait_for node_is n4 free
