qwait blocks until jobs have completed, and returns their status.

  $ . "$TESTDIR/../helpers.sh"

  $ sub A block.sh; sub B block.sh; wait_started $A $B
  $ (qwait $A $B; echo $? > status) &
  $ release $B 9; wait_done $B; test -e status
  [1]
  $ release $A 0; wait; cat status; ls block.sh.o* | norm
  9
  block.sh.oA
  block.sh.oB

A status that the script did not choose comes with its reason.

  $ sub C block.sh; wait_started $C; qsig -s HUP $C; run qwait $C
  2> qwait: C.HOST: killed by signal 1
  [129]
  $ sub D -l walltime=1 block.sh; run qwait $(num $D)
  2> qwait: D.HOST: Job killed: walltime * exceeded limit 1 (glob)
  [125]
  $ sub E -h ok.sh; qdel -m 'wrong input' $E; run qwait $E
  2> qwait: E.HOST: Deleted by USER@HOST: wrong input
  [125]

It answers for a job that qstat has forgotten.

  $ mkqueue brief keep_completed=0; sub F -q brief fail.sh; wait_gone $F; qwait $F
  [1]
  $ run qwait 999999
  2> qwait: Unknown Job Id Error 999999.HOST
  2> hint: There is no job 999999.HOST, nor any record of one
  [153]
