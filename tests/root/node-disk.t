A node's disk is full. It takes no jobs until there is room, and those that it has lose no result.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; qsub() { as alice qsub "$@"; }
  $ spool=$PBS_HOME/nodes/n1/mom_priv/jobs; crash n1; mount -t tmpfs -o size=4m,mode=711 none $spool || exit 80
  $ revive; pbsnodes -o n3 n4
  $ fill() { cat /dev/zero >> $spool/filler 2> /dev/null; :; }
  $ message() { nattr n1 status | grep -o 'message=[^,]*'; }

The spool fills while the node is idle. Only the jobs that were on their way there have a failed start.

  $ fill; sub A -t 1-12 -r n -o /dev/null -e /dev/null ok.sh; qwait $A; nattr n1 state; message
  state = down
  message=ERROR the spool's disk is full
  $ qstat -f -t $A | awk '/start_count/ { starts += $3 } END { print (starts > 12 && starts <= 14 ? "one or two" : starts) }'
  one or two

A mom can start on it. Work resumes unaided.

  $ sub B -l nodes=n1 ok.sh; crash n1; revive 2> /dev/null; nattr n1 state; state $B
  state = down
  Q
  $ rm $spool/filler; qwait $B; attr $B start_count
  start_count = 1

A job fills it with its output. What fitted is delivered, and the job says that there may have been more.

  $ echo 'echo first; head -c 8000000 /dev/zero; exit 3' > flood.sh
  $ job C -l nodes=n1 -j oe -o out flood.sh; attr $C exit_status; why $C; head -n 1 out
  exit_status = 3
  The spool of node n1 was full, so the job's output may be incomplete
  first

It fills during a run. The end record has room of its own, and so outlasts the keeper and the mom.

  $ { echo 'echo $PPID > $PBS_O_WORKDIR/keeper; echo written'; cat block.sh; } > tell.sh
  $ sub E -l nodes=n1 -k d -j oe -o e.out tell.sh; wait_started $E; crash n1; fill; release $E 4; wait_for is_dead $(cat keeper)
  $ revive 2> /dev/null; wait_done $E; attr $E exit_status start_count; cat e.out; rm $spool/filler
  exit_status = 4
  start_count = 1
  written

Without that room, the keeper holds the result until the server has it.

  $ sub F -l nodes=n1 -k d -j oe -o f.out tell.sh; wait_started $F
  $ crash n1; rm $spool/$F-*/end.new; fill; release $F 5; wait_file $spool/$(basename $spool/$F-*)/end.new; is_dead $(cat keeper)
  [1]
  $ revive 2> /dev/null; wait_done $F; attr $F exit_status; wait_for is_dead $(cat keeper); rm $spool/filler
  exit_status = 5

The output's own disk is full, or its folder is removed. The output is kept, here in the spool, because
that is a disk of its own.

  $ mkdir small; mount -t tmpfs -o size=4k,mode=1777 none small; echo full > small/filler
  $ sub G -l nodes=n1 -j oe -o small/out tell.sh; finish $G; shown why $G; ls -A small; umount small
  Cannot write PBS_HOME/shared/small/out: No space left on device, so stdout is kept on n1 as PBS_HOME/nodes/n1/mom_priv/jobs/undelivered.G.HOST.OU
  filler
  $ install -d -o alice gone; sub H -l nodes=n1 -j oe -o gone/out tell.sh; wait_started $H; rmdir gone; finish $H
  $ crash n1; revive; as alice cat $spool/undelivered.$G.OU $spool/undelivered.$H.OU
  written
  written

  $ crash n1; umount -l $spool
