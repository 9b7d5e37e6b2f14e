A mom that stands still or has no descriptors left, and a spool that is wiped.

  $ . "$TESTDIR/../helpers.sh"
  $ { echo 'echo $$ >> "$PBS_O_WORKDIR/pids.$PBS_JOBID"'; cat block.sh; } > tell.sh
  $ runs() { wc -l < .t/started.$1; }
  $ message() { nattr $1 status | grep -o 'message=[^,]*'; }

A mom is stopped, and is sent more than its socket holds. Commands are answered, and other nodes work.
When it goes on, one job runs once, and the one that was deleted is not left running.

  $ { cat block.sh; yes '# filler' | head -c 4000000; } > big.sh; kill -STOP $(pid_of n2)
  $ sub A -l nodes=n2 -r n big.sh; sub B -l nodes=n2 big.sh; qdel $B; job C ok.sh; state $A $B; attr $C exit_status
  R R
  exit_status = 0
  $ kill -CONT $(pid_of n2); finish $A; wait_done $B; runs $A; attr $B exit_status; nattr n2 jobs
  1
  exit_status = 271
  jobs unset

A mom can open nothing more. A job that it cannot start goes elsewhere, and the node takes no others.
One that runs is not given up, and nor is the result of one that ends.

  $ qmgr -c 'set node n1 np = 3'; sub D -l nodes=n1 block.sh; sub E -l nodes=n1 block.sh; wait_started $D $E
  $ limit=$(ulimit -Sn); prlimit --pid $(pid_of n1) --nofile=3:
  $ pbsnodes -o n2 n3 n4; sub F -r n ok.sh; wait_for node_is n1 down; pbsnodes -c n2 n3 n4; qwait $F; message n1
  message=ERROR pbs_mom has too many files open
  $ release $E 3; wait_for grep "job $E.*Too many open files" $PBS_HOME/nodes/n1/mom_logs/pbs_mom.log; state $D
  R
  $ prlimit --pid $(pid_of n1) --nofile=$limit:; wait_done $E; attr $E exit_status; finish $D; attr $D exit_status; runs $D
  exit_status = 3
  exit_status = 0
  1

A mom starts with too few descriptors for all its jobs. It still reaches the server, loses none of
them, and passes on qdel when it can.

  $ qmgr -c 'set node n1 np = 24'; printf '#!/bin/sh\necho started >> %s/.t/started.$PBS_JOBID; exec sleep 300\n' "$WORK" > idle.sh
  $ sub G -t 1-24 -l nodes=n1 -o /dev/null -e /dev/null idle.sh; wait_for eval 'test $(ls .t/started.$(num $G)\[* | wc -l) = 24'
  $ crash n1; wait_for node_is n1 down; prlimit --nofile=30: pbs_mom -d $PBS_HOME/nodes/n1 -H n1
  $ wait_for eval '! why $(elem $G 1) | grep "is down"'; qselect -s R | wc -l
  24
  $ qdel $G; wait_done $G; qstat -f -t $G | grep exit_status | uniq -c | xargs
  24 exit_status = 271

A run's order is damaged while its mom is away. The job is ended, and is not taken for one that never started.

  $ sub L -l nodes=n4 -r n tell.sh; wait_started $L; crash n4; echo noise > $(ls $PBS_HOME/nodes/n4/mom_priv/jobs/$L-*/order); revive 2> /dev/null
  $ wait_done $L; attr $L exit_status; runs $L; wait_for is_dead $(cat pids.$L)
  exit_status = -4
  1

A spool is wiped while its mom is away, which looks like a restart of the node. The old runs end.
A job that is rerunnable runs again, and another does not. So it is when all but the hidden files go.

  $ spool=$PBS_HOME/nodes/n3/mom_priv/jobs
  $ for wipe in 'rm -rf $spool' 'rm -rf $spool/*' 'mv $spool $spool.old'; do
  >   sub H -l nodes=n3 tell.sh; sub I -l nodes=n3 -r n tell.sh; wait_started $H $I; old=$(cat pids.$H pids.$I)
  >   crash n3; eval "$wipe"; revive; for pid in $old; do wait_for is_dead $pid; done
  >   wait_done $I; finish $H; echo $(runs $H) $(val $H exit_status) $(runs $I) $(val $I exit_status)
  > done
  2 0 1 -4
  2 0 1 -4
  2 0 1 -4

Under a live mom the job ends too, and says why. The node is down until its mom is restarted.

  $ sub J -l nodes=n3 -r n tell.sh; wait_started $J; rm -rf $spool; wait_done $J; is_dead $(cat pids.$J); why $J
  Job killed: its folder in the spool of node n3 was removed
  $ wait_for node_is n3 down; message n3; crash n3; revive 2> /dev/null; job K -l nodes=n3 ok.sh
  message=ERROR the spool has been removed; restart pbs_mom
