Waiting for other jobs in Grid Engine's dialect, and the exit statuses 99 and 100.

  $ . "$TESTDIR/../sge.sh"

-hold_jid takes numbers, names and patterns, and waits for any end.

  $ gsub A -N step1 block.sh; gsub B -N step2 -t 1-2 block.sh
  $ gsub C -hold_jid step1 ok.sh; gsub D -hold_jid 'step*' ok.sh; gsub E -hold_jid $A,$B.1-2:1 ok.sh; state $C $D $E
  H H H
  $ go $A 1; qwait $C; state $D $E
  H H
  $ go "$B[1]"; go "$B[2]" 1; qwait $D $E

A job that has ended, or never was, holds nothing.

  $ gsub F -hold_jid step1,$B ok.sh; qwait $F
  $ gsub F -hold_jid 9999,nobody ok.sh; qwait $F
  warning: there is no job 9999 to wait for
  warning: there is no job nobody of yours to wait for

-hold_jid_ad ties arrays task by task. A task with a longer step waits for all that it covers.

  $ gsub A -N first -t 1-4 block.sh; gsub B -t 1-4 -hold_jid_ad first ok.sh; gsub C -t 1-4:2 -hold_jid_ad $A ok.sh
  $ go "$A[3]"; qwait "$B[3]"; state "$B[1]" "$B[4]" "$C[1]" "$C[3]"
  H H H H
  $ go "$A[4]"; qwait "$B[4]" "$C[3]"; state "$B[1]" "$C[1]"
  H H
  $ replies sge qsub -t 1-5 -hold_jid_ad first ok.sh
  2> Unable to run job: Invalid Job Dependency.
  2> hint: To wait task by task, this job and job N must be arrays with the same first and last index
  2> Exiting.
  [1]
  $ go "$A[1]"; go "$A[2]"; qwait $B $C

Status 99 runs the job again.

  $ says -r n -b y 'echo restarted $RESTARTED; exit $((RESTARTED ? 0 : 99))'
  restarted 0
  restarted 1

Status 100 leaves it in error, and its dependants held, through a restart of the server and until it is released.

  $ gsub A -b y 'test -e mended || exit 100'; gsub B -hold_jid $A ok.sh
  $ wait_state $A H; crash server; revive; state $A $B; why $A
  H H
  Not Running: held by the server, in error state (qrls -h u releases it). It was requeued: its script exited with status 100
  $ touch mended; qrls $A; qwait $A $B

To a PBS job those are statuses like any other.

  $ qwait $(echo 'exit 100' | qsub)
  [100]
