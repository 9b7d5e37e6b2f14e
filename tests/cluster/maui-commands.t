Maui's commands for jobs and nodes, and qsub --dry-run.

  $ . "$TESTDIR/../maui.sh"
  $ qmgr -c 'set server node_allocation = last'

A runs, B is reserved at A's limit, and C would delay B. Two CPUs are free for that hour.

  $ sub A -l procs=6,walltime=1:00:00 block.sh; sub B -l procs=8,walltime=1:00:00 block.sh
  $ sub C -l procs=2,walltime=2:00:00 block.sh; steady showbf
  backfill window (user: 'me' group: 'me' partition: ALL) Day Mon DD hh:mm:ss
    2 procs available for       1:00:00
  $ steady showbf -S -v | sed -E 's/^( +n1 +2) +[0-9]+/\1      M/'
  backfill window (user: 'me' group: 'me' partition: ALL) Day Mon DD hh:mm:ss
              HostName Procs Memory    Disk    Swap   Time Available
            ---------- ----- ------ ------- -------   --------------
                    n1     2      M       -       -          1:00:00
  node n2 is unavailable (state 'Busy')
  node n3 is unavailable (state 'Busy')
  node n4 is unavailable (state 'Busy')
  $ for wish in '-d 30:00 -r 2 -n 1' '-d 1:10:00' '-r 3' '-n 2' '-f gpu' '-m <1'; do steady showbf $wish | sed 1d; done
    2 procs available for       1:00:00
  no procs available
  no procs available
  no procs available
  no procs available
  no procs available

A dry run says what D and E will do, and uses up no job number.

  $ steady qsub --dry-run -l procs=1,walltime=30:00 block.sh
  The job would be accepted into queue batch, for 1 CPU and a walltime of 00:30:00.
  It would start now, on n1/0.
  $ steady qsub --dry-run -l procs=1,walltime=2:00:00 block.sh
  The job would be accepted into queue batch, for 1 CPU and a walltime of 2:00:00.
  It would start in 2:00:00, at Day Mon DD hh:mm:ss, on n3/0.
  $ steady qsub --dry-run -h -I
  The job would be accepted into queue batch, for 1 CPU and no walltime.
  No start can be foreseen: held since it was submitted (qrls -h u releases it).
  $ steady qsub --dry-run -I -l procs=8
  The job would be accepted into queue batch, for 8 CPUs and no walltime.
  It would start in 4:00:00, at Day Mon DD hh:mm:ss, on n1/0-1+n2/0-1+n3/0-1+n4/0-1.
  $ sub D -l procs=1,walltime=30:00 block.sh; sub E -l procs=1,walltime=2:00:00 block.sh; steady showq
  ACTIVE JOBS--------------------
  JOBNAME            USERNAME      STATE  PROC   REMAINING            STARTTIME
  3                        me    Running     1    00:30:00  Day Mon DD hh:mm:ss
  0                        me    Running     6     1:00:00  Day Mon DD hh:mm:ss
       2 Active Jobs       7 of    8 Processors Active (87.50%)
                           4 of    4 Nodes Active      (100.00%)
  IDLE JOBS----------------------
  JOBNAME            USERNAME      STATE  PROC     WCLIMIT            QUEUETIME
  1                        me       Idle     8     1:00:00  Day Mon DD hh:mm:ss
  2                        me       Idle     2     2:00:00  Day Mon DD hh:mm:ss
  4                        me       Idle     1     2:00:00  Day Mon DD hh:mm:ss
  3 Idle Jobs
  BLOCKED JOBS----------------
  JOBNAME            USERNAME      STATE  PROC     WCLIMIT            QUEUETIME
  Total Jobs: 5   Active Jobs: 2   Idle Jobs: 3   Blocked Jobs: 0
  $ steady showq -i
             JobName    Priority  XFactor  Q      User    Group  Procs     WCLimit     Class      SystemQueueTime
                   1*          0      1.0  -        me       me      8     1:00:00     batch  Day Mon DD hh:mm:ss
                   2           0      1.0  -        me       me      2     2:00:00     batch  Day Mon DD hh:mm:ss
                   4           0      1.0  -        me       me      1     2:00:00     batch  Day Mon DD hh:mm:ss
  Jobs: 3  Total Backlog:  14.00 ProcHours  (1.75 Hours)
  $ steady showq -r | sed -E 's/DEF .{6}/DEF ------/'
             JobName  S Par  Effic  XFactor  Q      User    Group    MHost Procs   Remaining            StartTime
                   3+ R DEF ------      1.0  -        me       me       n1     1    00:30:00  Day Mon DD hh:mm:ss
                   0  R DEF ------      1.0  -        me       me       n2     6     1:00:00  Day Mon DD hh:mm:ss
    2 Jobs       7 of     8 Processors Active (87.50%)
  $ showq -u nobody | grep 'Active (\|Total'
       0 Active Jobs       7 of    8 Processors Active (87.50%)
  Total Jobs: 0   Active Jobs: 0   Idle Jobs: 0   Blocked Jobs: 0

C starts after B, and not when B takes the whole machine.

  $ steady showstart $C
  job 2 requires 2 procs for 2:00:00
  Earliest start in          2:00:00 on Day Mon DD hh:mm:ss
  Earliest completion in     4:00:00 on Day Mon DD hh:mm:ss
  Best Partition: DEFAULT
  $ steady checkjob $C
  checking job 2
  AName: block.sh
  State: Idle
  Creds:  user:me  group:me  class:batch
  WallTime: 00:00:00 of 2:00:00
  SubmitTime: Day Mon DD hh:mm:ss
    (Time Queued  Total: 00:00:00)
  Total Tasks: 2
  Resources:  procs=2  walltime=2:00:00
  StartCount: 0
  Flags:       RESTARTABLE
  StartPriority:  0
  job cannot run: waiting for other jobs to end: it needs 2 CPUs, and the nodes have 1 CPU free
  remedy: Enough running jobs end, and those before it have started
  Earliest start in          2:00:00 on Day Mon DD hh:mm:ss
  Earliest completion in     4:00:00 on Day Mon DD hh:mm:ss
  $ steady checkjob $B | sed -n '/^Reservation/,$p'
  Reservation '1' (1:00:00 -> 2:00:00  Duration: 1:00:00)
  Reserved Nodes:
  [n1:2][n2:2][n3:2][n4:2]
  StartPriority:  0
  job cannot run: waiting for other jobs to end: it needs 8 CPUs, and the nodes have 1 CPU free
  remedy: Its own reservation begins, by Day Mon DD hh:mm:ss
  Earliest start in          1:00:00 on Day Mon DD hh:mm:ss
  Earliest completion in     2:00:00 on Day Mon DD hh:mm:ss
  $ steady checkjob $D | sed -n '/^StartTime/,/^StartPriority/p'
  StartTime: Day Mon DD hh:mm:ss
  Total Tasks: 1
  Resources:  procs=1  walltime=00:30:00
  Allocated Nodes:
  [n1:1]
  StartCount: 1
  Flags:       BACKFILL RESTARTABLE
  Reservation '3' (00:00:00 -> 00:30:00  Duration: 00:30:00)
  StartPriority:  0
  $ steady showres
  Reservations
  ReservationID       Type S       Start         End    Duration    N/P    StartTime
  3                    Job R    00:00:00    00:30:00    00:30:00    1/1    Day Mon DD hh:mm:ss
  0                    Job R    00:00:00     1:00:00     1:00:00    3/6    Day Mon DD hh:mm:ss
  1                    Job I     1:00:00     2:00:00     1:00:00    4/8    Day Mon DD hh:mm:ss
  3 reservations located
  $ steady checknode n1 | grep -v '^Opsys\|^Load' | sed 's/  MEM: .*//' | tr -s ' '
  checking node n1
  State: Running
  Configured Resources: PROCS: 2
  Dedicated Resources: PROCS: 1
  Features: [NONE]
  Reservations:
   Job '3'(x1) 00:00:00 -> 00:30:00 (00:30:00)
   Job '1'(x2) 1:00:00 -> 2:00:00 (1:00:00)
  JobList: 3

A dry run fails as the submission does.

  $ for bad in '-l nodes=6' '-q none' '-l walltime=soon' '-W depend=afterok:99'; do
  >   qsub $bad ok.sh > real 2>&1; real=$?; qsub --dry-run $bad ok.sh > dry 2>&1; echo $real $?; diff real dry
  > done
  190 190
  172 172
  168 168
  208 208
  $ printf '#PBS --dry-run\ntrue\n' | brief qsub
  2> qsub: that option cannot be given in a directive
  [2]

setspri puts C first, and 0 puts it back.

  $ setspri 5 $C; showq -i | awk '/batch/ { print $1, $2 }'
  job system priority adjusted
  2* 1000000005
  1 0
  4 0
  $ setspri 0 $C; showq -i | awk '/batch/ { print $1, $2 }'
  job system priority adjusted
  1* 0
  2 0
  4 0
  $ brief setspri 1001 $E
  2> setspri: a system priority is a whole number from 0 to 1000, not '1001'
  [2]

Blocked jobs. releasehold leaves a dependency alone.

  $ qdel $B $C $E; sub H -h ok.sh; sub W -h -W depend=afterok:$A ok.sh; steady showq -b
             JobName      User               Reason
                   5        me held since it was submitted (qrls -h u releases it)
                   6        me held since it was submitted (qrls -h su releases it)
  $ steady showstart $H
  2> ERROR:  cannot determine earliest start time for job '5': held since it was submitted (qrls -h u releases it)
  [1]
  $ steady releasehold -a $H $W; wait_done $H; attr $W Hold_Types
  job holds adjusted
  job holds adjusted
  2> warning: job 6 still waits for other jobs; releasehold -s would end that
  Hold_Types = s
  $ releasehold -s $W; wait_done $W; finish $A $D
  job holds adjusted

A job whose start failed is deferred until releasehold.

  $ for n in 1 2 3 4; do (umask 022; printf '#!/bin/sh\nexit 2\n' > $PBS_HOME/nodes/n$n/mom_priv/prologue); done
  $ chmod 755 $PBS_HOME/nodes/*/mom_priv/prologue; sub F -l nodes=n1 ok.sh
  $ wait_for eval "checkjob $F | grep 'Holds: *Defer'"; rm $PBS_HOME/nodes/*/mom_priv/prologue
  $ releasehold -b ALL; wait_done $F; attr $F exit_status
  job holds adjusted
  exit_status = 0

An array's waiting tasks share a row, however many they are.

  $ sub M -t 1-1000000 -l nodes=1:ppn=2,walltime=10:00 block.sh; qhold -t 11-20 $M; steady showq | grep '\[\|Total'
  8[1]                     me    Running     2    00:10:00  Day Mon DD hh:mm:ss
  8[2]                     me    Running     2    00:10:00  Day Mon DD hh:mm:ss
  8[3]                     me    Running     2    00:10:00  Day Mon DD hh:mm:ss
  8[4]                     me    Running     2    00:10:00  Day Mon DD hh:mm:ss
  8[](999986)              me       Idle     2    00:10:00  Day Mon DD hh:mm:ss
  8[](10)                  me       Hold     2    00:10:00  Day Mon DD hh:mm:ss
  Total Jobs: 1000000   Active Jobs: 4   Idle Jobs: 999986   Blocked Jobs: 10
  $ steady showstart $M | head -n 2; qdel $M; wait_done $M
  job 8[] requires 2 procs for 00:10:00
  Earliest start in         00:00:00 on Day Mon DD hh:mm:ss

Priorities: 1000 for the user, 10 for each of the 75 points over the target, and 100 for each CPU.

  $ qmgr -c 'set server fairshare = difference, weight_fairshare_user = 10, weight_cpus = 100, weight_queue_time = 0'
  $ qmgr -c "set user $ME Priority = 1000, fairshare_target = 25"; echo 'sleep 1' | qsub -z -W block=true
  $ sub A -l procs=8 block.sh; sub B -l procs=2 ok.sh; sub C -l procs=8 ok.sh; steady diagnose -p
  diagnosing job priority information (partition: ALL)
  Job                    PRIORITY*   Cred(  User)    FS(  User)   Res( Proc)
               Weights   --------       1(     1)     1(    10)     1(  100)
  12                         1050    39.2(1000.0)  29.4(-750.0)  31.4(800.0)
  11                          450    51.3(1000.0)  38.5(-750.0)  10.3(200.0)
  Percent Contribution   --------    44.4(  44.4)  33.3(  33.3)  22.2( 22.2)
  * indicates system prio set on job
  $ steady diagnose -f user | tr -s ' '
  FairShare Information
  Depth: 8 intervals Interval Length: 12:00:00 Decay Rate: 1.00
  FS Policy: DEDICATEDPS
  FSInterval % Target 0
  FSWeight ------- ------- 1.0000
  TotalUsage 100.00 ------- 0.0
  USER
  -------------
  me* 100.00 25.00 100.00

QOS, and text that must stay text.

  $ qmgr -c "create qos hi; set user $ME qos_list = hi"
  $ sub Q -W x=QOS:hi -A "$(printf 'a\302\2332J')" -N "$(printf 'b\377')" ok.sh; steady checkjob $Q | grep 'AName\|Creds'
  AName: b\xff
  Creds:  user:me  group:me  account:a\xc2\x9b2J  class:batch  qos:hi
  $ brief qsub -W x=QOS:none ok.sh
  2> qsub: submit error (Unauthorized Request )
  [159]
  $ qdel $B $C $Q; finish $A

A forecast sees all jobs, however large their records are together.

  $ sub A -l procs=8,walltime=1:00:00 block.sh; wide=$(printf '%060000d' 0)
  $ for i in $(seq 40); do last=$(qsub -F $wide -l procs=8,walltime=1:00:00 ok.sh); done
  $ steady showstart $last | grep start
  Earliest start in       1:16:00:00 on Day Mon DD hh:mm:ss
  $ qdel $(qselect -s Q)

Long forecasts whose callers have gone hold up no other.

  $ sub B -t 0-999999 -l walltime=10 ok.sh; sub C -W depend=afteranyarray:$B ok.sh
  $ for i in 1 2 3 4 5; do timeout 0.3 showstart $C > /dev/null; done; timeout 10 showstart $A | grep -c Earliest
  2
  $ qdel $C $B; finish $A

Mistakes.

  $ for command in checkjob showstart releasehold 'setspri 1' checknode; do brief $command 999; echo $?; done
  2> ERROR:  cannot locate job '999'
  1
  2> ERROR:  cannot locate job '999'
  1
  2> ERROR:  cannot locate job '999'
  1
  2> ERROR:  cannot locate job '999'
  1
  2> ERROR:  cannot locate node '999'
  1
  $ for command in 'showq -p x' 'showq -i -r' 'diagnose -j' diagnose 'setspri -r 1 1' checkjob; do brief $command; done
  2> showq: -p is not supported: this version of Capstan has no partitions; node properties and a queue's hostlist divide a cluster
  2> showq: -i and -r cannot be given together
  2> diagnose: -j is not supported: this version of Capstan has no such report in diagnose; use checkjob
  2> diagnose: -p or -f is needed
  2> setspri: -r is not supported: this version of Capstan has no relative system priority; qalter -p adds to a job's priority
  2> checkjob: no job is named
  [2]
