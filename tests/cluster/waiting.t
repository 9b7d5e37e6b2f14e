Every waiting job says why, and starts on the event that ends its wait.

  $ . "$TESTDIR/../helpers.sh"

  $ qmgr -c 'set server scheduling = false'; sub A ok.sh; why $A
  Not Running: scheduling is off (qmgr -c 'set server scheduling = true' turns it on)
  $ qmgr -c 'set queue batch started = false; set server scheduling = true'; why $A
  Not Running: queue batch is stopped (qmgr -c 'set queue batch started = true' starts it)
  $ qhold $A; why $A
  Not Running: held by USER@HOST (qrls -h u releases it)
  $ qrls $A; qalter -a 203601021530 $A; why $A
  Not Running: waiting until Wed Jan  2 15:30:00 2036
  $ qalter -a 202001010000 $A; qmgr -c 'set queue batch started = true'; qwait $A; why $A
  Job started on * (glob)

  $ sub B -l nodes=3:ppn=2 block.sh; sub C -l nodes=2:ppn=2 ok.sh; why $C
  Not Running: waiting for other jobs to end: it needs 4 CPUs, and the nodes have 2 CPUs free
  $ pbsnodes -o n2 n3 n4; why $C
  Not Running: nodes that it needs are down or offline: n2, n3, n4 (see pbsnodes -l -n)
  $ qmgr -c 'set node @default np = 1'; why $C
  Not Running: the nodes as they now are cannot hold it: it needs 2 CPUs on one node (ppn or ncpus), and the most that any node has is 1 CPU
  $ qmgr -c 'unset node @default np'; pbsnodes -c n2 n3 n4

  $ qmgr -c 'set queue batch max_user_run = 1'; sub D ok.sh; why $D
  Not Running: the queue's max_user_run of 1 is reached
  $ qmgr -c 'set server max_running = 1; unset queue batch max_user_run'; why $D
  Not Running: the server's max_running of 1 is reached
  $ finish $B; qwait $C $D

Jobs start by their queue's priority, then their own, then in the order of submission.

  $ qmgr -c 'set server scheduling = false'; mkqueue urgent priority=10
  $ echo 'echo $PBS_JOBNAME >> $PBS_O_WORKDIR/order' > mark.sh
  $ { qsub -N third mark.sh; qsub -N fourth -l nodes=2 mark.sh; qsub -N second -p 5 mark.sh; qsub -N first -q urgent mark.sh; } > ids
  $ qmgr -c 'set server scheduling = true'; xargs qwait < ids; paste -s -d ' ' order
  first second third fourth

qhold's status tells of a bad id before a good one. qrls says when there is nothing to release, and
qselect -l compares values, not their spelling.

  $ sub E -a 203601010000 -l walltime=1:00:00,mem=1gb ok.sh; run qrls $E | sed 's/job [0-9]*/job E/'; qhold 999 $E 2> /dev/null
  2> warning: job E has no 'u' hold: its Hold_Types is n
  [153]
  $ for l in walltime.eq.3600 mem.gt.900mb mem.lt.1024mb; do qselect -s H -l $l | wc -l; done | xargs; qdel all
  1 1 0

A job that qrun has put on one node twice can be deleted.

  $ sub F -h -l nodes=2 block.sh; qalter -a 203601010000 -h n $F; qrun -H n1+n1 $F; wait_started $F; qdel $F; wait_done $F; nattr n1 jobs
  jobs unset

A table of jobs does not carry their environments.

  $ for i in $(seq 20); do BIG=$(printf %040000d $i) qsub -zh -v BIG ok.sh; done
  $ sent() { sed -n 's/^wchar: //p' /proc/$(pid_of server)/io; }
  $ for flag in -a -f; do before=$(sent); qstat $flag > /dev/null; echo $(($(sent) - before > 400000)); done | xargs
  0 1
