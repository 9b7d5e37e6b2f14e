qhist and tracejob answer for jobs that have ended, before and after keep_completed.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr -c 'set server keep_completed=0'; mkqueue other keep_completed=300
  $ echo 'exit $PBS_ARRAYID' > task.sh; echo 'kill -KILL $$' > die.sh
  $ sub A -N "caf$(printf '\351')" -l walltime=10:00,mem=100mb,nodes=1:ppn=2 -h fail.sh; qrls $A; wait_done $A
  $ job B -q other ok.sh; sub C -l walltime=1 block.sh; sub D -W depend=afterok:$C ok.sh; sub E -t 0-2 task.sh
  $ job F die.sh; sub G block.sh; sub H -h ok.sh; wait_started $G; qdel $G; wait_done $C $D $E $G
  $ brief_list() { qhist "$@" | sed 1d | norm | awk '{ print $1, $7, $8 }' | sort; }
  $ ids() { brief_list "$@" | sed 's/\..*//' | paste -s -d ' '; }
  $ brief_list | tee before
  A.HOST failed 1
  B.HOST succeeded 0
  C.HOST walltime -11
  D.HOST aborted -
  E[].HOST failed 1
  F.HOST killed 265
  G.HOST deleted 271
  $ wait_gone $G; state $B; crash server; revive; brief_list | diff before -
  C

Why each ended, and what it used of what it asked for.

  $ qhist $A $C $D | norm | tr -s ' '
  Job ID Name User Queue Ended Outcome Exit Walltime/asked Mem/asked CPUs/asked Why
  A.HOST caf\xe9 USER batch ??-?? ??:?? failed 1 00:00:0?/00:10:00 */100mb */2 Its script exited with status 1 (glob)
  C.HOST block.sh USER batch * walltime -11 00:00:0?/00:00:01 */1 Job killed: walltime * exceeded limit 1 (glob)
  D.HOST ok.sh USER batch * aborted - -/- -/- -/1 * afterok:C.HOST can never be met* (glob)
  $ qhist -f $A | grep -E '^ *(outcome|walltime|mem) '
      outcome      failed
      walltime     00:00:0? used of 00:10:00 asked (0%) (glob)
      mem          * used of 100mb asked (*%) (glob)
  $ qhist -F json $A $D | python3 -c 'import json, sys
  > for job in json.load(sys.stdin): print(ascii(job["name"]), job["exit_status"], job["asked"]["mem"], job["used"]["mem"] is None)'
  'caf\ufffd' 1 104857600 False
  'ok.sh' None None True

Selecting.

  $ ids -q other; ids -s failed; ids -s deleted,0; ids -t $E; ids -t -s 2; ids -u $ME -N die.sh; ids -u root; ids -n 1 $A $C
  B
  A C D E[] F
  B G
  E[0] E[1] E[2]
  E[2]
  F
  
  C
  $ ids -S 1h -E today; ids --since yesterday --until "$(date '+%F %R')"; ids -E 1h; ids -S 2999-01-01; qhist -F json -u root
  A B C D E[] F G
  A B C D E[] F G
  
  
  []

Errors.

  $ run qhist $H 999
  2> qhist: job H.HOST has not ended
  2> hint: qstat shows it, and qwait waits for it
  2> qhist: Unknown Job Id Error 999
  2> hint: The history has no job 999
  [153]
  $ brief qhist -S 2026-02-30; brief qhist -S 7; brief qhist -s lost
  2> qhist: illegal -S value '2026-02-30': a time is like 2h, today, 14:30 or 2026-12-24
  2> qhist: illegal -S value '7': a time is like 2h, today, 14:30 or 2026-12-24
  2> qhist: illegal -s value 'lost': it takes exit statuses, or succeeded,failed,walltime,cput,memory,killed,aborted,deleted
  [2]

tracejob has TORQUE's layout.

  $ trace() { tracejob "$@" | norm | sed -E 's,^[0-9]{2}/[0-9]{2}/[0-9]{4} [0-9:]{8},TIME,; s/^TIME\.[0-9]{3}/TIME.MS/'; }
  $ trace -v $(num $A)
  Job: A.HOST
  
  TIME.MS S    enqueuing into batch, state 1 hop 1
  TIME.MS S    Job Queued at request of USER@HOST, owner = USER@HOST, job name = caf\xe9, queue = batch
  TIME  A    queue=batch
  TIME.MS S    Holds u released at request of USER@HOST
  TIME.MS L    Job Run
  TIME.MS S    Job Run on n?/0-1 (glob)
  TIME  A    user=USER group=* start_count=1 * (glob)
  TIME.MS M    Started, pid = * (glob)
  TIME.MS S    Exit_status=1 resources_used.cput=0 * (glob)
  TIME  A    user=USER group=* Exit_status=1 * (glob)
  
  $ trace -a -l -m -f job_usage $G | sed 1,4d; trace -a -s $H
  TIME.MS S    Job Run on * (glob)
  TIME.MS S    Job deleted at request of USER@HOST
  TIME.MS S    Job killed: deleted by USER@HOST
  
  Job: H.HOST
  
  TIME.MS L    Not Running: held since it was submitted (qrls -h u releases it)
  
  $ tracejob -q 999
  [153]
