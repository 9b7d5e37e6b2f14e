Preemption on live nodes, by suspension and by requeueing.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr <<END
  > create qos top Priority = 3, flags = preemptor
  > create qos middle Priority = 2, flags = preemptee
  > create qos weak Priority = 1, flags = preemptor
  > create qos bottom flags = preemptee
  > set user DEFAULT qos_list = "top,middle,weak,bottom"
  > set server preempt_policy = suspend
  > END
  $ echo "echo \$\$ > $WORK/pid.\$PBS_JOBID; . $WORK/block.sh" > known.sh
  $ is_stopped() { grep -q '^State:.T' /proc/$(cat pid.$1)/status; }

A suspended job's processes stop, and the plan has it end later by as much as its preemptor may take.

  $ sub A -l procs=8,walltime=1:00:00,qos=middle known.sh; wait_started $A
  $ sub B -l procs=2,walltime=2:00:00,qos=top block.sh; wait_started $B; wait_for is_stopped $A; state $A; why $A
  S
  Preempted by job B.HOST; it goes on when its CPUs are free
  $ showres | awk '$3 == "S" && $2 == "Job" { print ($6 ~ /^(3:00:0|2:59:5)/) }'
  1
  $ run qsig -s resume $A
  2> qsig: Resource temporarily unavailable A.HOST
  2> hint: It was preempted by job B.HOST, and goes on by itself when its CPUs are free
  [198]

The CPUs that it leaves idle go to no job that could not have preempted it. A crash changes nothing.

  $ sub C -l procs=2,walltime=60,qos=weak block.sh; sub D -l procs=2,walltime=60 block.sh; state $C $D
  Q Q
  $ crash server; revive; sub E -l procs=2,walltime=60,qos=top block.sh; wait_started $E; state $A $B $C $D
  S R Q Q

It goes on when the last borrower has gone, and can be deleted while it is stopped.

  $ qdel $C $D $B; wait_done $B; state $A
  S
  $ finish $E; wait_state $A R; wait_for eval '! is_stopped $A'
  $ sub B -l procs=2,walltime=60,qos=top block.sh; wait_for is_stopped $A; qdel $A; wait_done $A; state $B
  R
  $ finish $B

Of an array, only as many tasks stop as it takes, the youngest first.

  $ sub A -t 0-3 -l procs=2,qos=bottom block.sh; sub B -t 0-1 -l procs=2,qos=top block.sh
  $ tasks() { for i in 0 1 2 3; do state $(elem $A $i); done | xargs; }; tasks
  R R S S
  $ qdel $B; wait_done $B; tasks; qdel $A; wait_done $A
  R R R R

Requeued jobs may be slow to go. Those that have gone stay out, even if the preemptor's QOS has no
reservations; and a short job that fits into the delay is not displaced for nothing.

  $ qmgr -c 'set server preempt_policy = requeue, kill_delay = 200; set qos top flags += no_reservation'
  $ echo "trap '' TERM; . $WORK/block.sh" > slow.sh
  $ sub A -l procs=4,walltime=1:00:00,qos=bottom block.sh; sub B -l procs=4,walltime=1:00:00,qos=bottom slow.sh
  $ wait_started $A $B; sub C -l procs=8,walltime=60,qos=top block.sh; wait_state $A Q; why $B
  Being killed: preempted by job C.HOST
  $ sub D -l procs=2,walltime=60,qos=bottom block.sh; wait_started $D; crash server; revive; cycle; state $A $C $D
  Q Q R
  $ release $B; wait_started $C; state $A $D; for job in $A $D; do val $job start_count; done
  Q Q
  1
  1
  $ finish $C; wait_state $A R; finish $A $B $D; val $A start_count
  2

One that has gone waits for its preemptor, even if it would fit into the delay.

  $ sub A -l procs=4,walltime=60,qos=bottom block.sh; sub B -l procs=4,walltime=1:00:00,qos=bottom slow.sh
  $ wait_started $A $B; sub C -l procs=8,walltime=60,qos=top block.sh; wait_state $A Q; why $A | sed 's/\. It.*//'
  Not Running: job C.HOST comes first, and jobs are being requeued for it
  $ release $B; finish $C $A $B

A job whose first node is down cannot be requeued, so an older one goes instead.

  $ sub A -l nodes=n3:ppn=2+n4:ppn=2,qos=bottom block.sh; sub B -l nodes=n1:ppn=2+n2:ppn=2,qos=bottom block.sh
  $ wait_started $A $B; crash n1; wait_for eval 'nattr n1 state | grep -q down'
  $ sub C -l procs=2,qos=top block.sh; wait_started $C; state $A $B
  Q R
  $ revive; finish $C $A $B

A QOS that does not exist is not passed over in silence.

  $ run qsub -l qos=tpo ok.sh
  2> qsub: submit error (Unauthorized Request )
  2> hint: There is no QOS tpo. This job may have: top,middle,weak,bottom
  [159]
  $ qmgr -c 'delete qos weak'; run qsub -z -h -l qos=weak ok.sh
  2> warning: qos=weak has no effect: there is no such QOS
