Dependencies, beyond what TORQUE's transcripts have.

  $ . "$TESTDIR/../helpers.sh"
  $ outcome() { for j; do wait_done $j; test -n "$(val $j start_time)" && echo ran || why $j; done; }

A job may wait for one that has already ended. What can never be met is refused.

  $ job GOOD ok.sh; job BAD fail.sh; sub A -W depend=afterok:$GOOD,afterany:$BAD,afternotok:$BAD,after:$GOOD ok.sh; outcome $A
  ran
  $ run qsub -W depend=afterok:$BAD ok.sh
  2> qsub: submit error (Invalid Job Dependency)
  2> hint: afterok:BAD.HOST can never be met: that job has failed
  [208]

So it may when that job is only in the history, and from a routing queue.

  $ qmgr -c 'create queue feed queue_type=route, route_destinations=batch, enabled=y, started=y'; qdel -p $GOOD $BAD
  $ sub B -q feed -W depend=afterok:$GOOD ok.sh; sub C -q feed -W depend=afterok:$BAD ok.sh; outcome $B $C
  ran
  Deleted because its dependency afterok:BAD.HOST can never be met: that job has failed
  $ sub S -h -t 1-9 ok.sh; qdel -p $S; sub T -W depend=afternotok:$(elem $S 4) ok.sh; outcome $T
  ran

A job that is deleted before it runs has not succeeded. That, and the waiting, outlast a restart.

  $ sub D -h ok.sh; sub E -W depend=afterok:$D ok.sh; sub F -W depend=after:$E ok.sh; sub G -W depend=afternotok:$D ok.sh; why $E
  Not Running: waiting for other jobs (depend = afterok:D.HOST)
  $ crash server; revive; qdel $D; outcome $E $F $G
  Deleted because its dependency afterok:D.HOST can never be met: that job has ended without running
  Deleted because its dependency after:E.HOST can never be met: that job has ended without running
  ran

Arrays and jobs mix, and a job that `after` has let go is left alone when the other ends.

  $ sub H -h block.sh; sub I -t 1-3 -W depend=after:$H ok.sh; sub J -W depend=afterok:$(num $I):$H ok.sh; sub K -W depend=after:$H block.sh
  $ sub L -W depend=afternotok:$I ok.sh; qrls $H; wait_started $K; wait_done $I; attr $J depend; release $H; outcome $J $L; state $K; finish $K
  depend = afterok:H.HOST
  ran
  Deleted because its dependency afternotok:I[].HOST can never be met: too many of its tasks have succeeded
  R

Cycles are refused, however they are made.

  $ sub M -h -W depend=on:1 ok.sh; sub N -t 1-2 -W depend=afterok:$M ok.sh; sub O -W depend=afterany:$(elem $N 2) ok.sh
  $ for try in "qalter -W depend=afterok:$O $M" "qalter -W depend=after:$O $O" "qsub -W depend=afterok:$O,beforeok:$M ok.sh"; do
  >   $try 2>&1 | grep -c 'make a cycle'
  > done
  1
  1
  1
  $ run qsub -W depend=beforeok:$O ok.sh
  2> qsub: submit error (Invalid Job Dependency)
  2> hint: Job O.HOST expects no more jobs before it. Submit it with -W depend=on:COUNT
  [208]

A manager's own system hold outlasts the dependency.

  $ qhold -h s $O; qdel $M; wait_done $N; cycle; attr $O Hold_Types depend
  Hold_Types = s
  depend unset

qalter -h leaves dependencies alone. A kind without jobs removes those of that kind.

  $ sub P -h -t 1-6 ok.sh; sub Q -W depend=afterok:$P,afterany:$O ok.sh; qalter -h u $Q; qalter -h n $Q; qalter -W depend=afterany $Q
  $ attr $Q Hold_Types depend; qalter -W depend=afterok $Q; outcome $Q; refused qsub -W depend=afterok ok.sh
  Hold_Types = s
  depend = afterok:P[].HOST
  ran
  refused

A range of tasks can neither wait for one of its own, nor come before a job.

  $ sub R -W depend=on:1 ok.sh; for depend in afterok:$(elem $P 3) beforeok:$R; do qalter -t 1-5 -W depend=$depend $P 2>&1 | tail -n 1; done
  hint: That would make a cycle: job * would have to wait for itself (glob)
  hint: A before kind is for one task or a whole array, not for a range
