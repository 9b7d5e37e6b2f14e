Routing, qmove and qorder, beyond what TORQUE's transcripts have.

  $ . "$TESTDIR/../helpers.sh"
  $ route() { qmgr -c "create queue $1 queue_type=route, route_destinations=\"$2\", enabled=y, started=y"; }
  $ mkqueue small started=false max_queuable=1 resources_max.walltime=60 resources_default.mem=1mb
  $ route front back,nosuch; route back front,small

A refusal says what each destination holds against the job. Routes may run in a circle.

  $ run qsub -q front -l walltime=61 ok.sh
  2> qsub: submit error (Job rejected by all possible destinations (check syntax, queue resources, ...))
  2> hint: No destination of queue front takes it. small: The job's walltime is 00:01:01, and the queue's resources_max.walltime is 00:01:00; nosuch: There is no queue 'nosuch'
  [193]

Jobs wait their turn for a full destination, through a restart. A held one is not routed.

  $ sub A -q front ok.sh; sub H -h -q front ok.sh; sub B -q front ok.sh; sub C -q front ok.sh; why $B | cut -d . -f 1
  Not Running: waiting for a destination of queue front to take it
  $ crash server; revive; qdel $A; for job in $H $B $C; do val $job queue; done | xargs
  front small front
  $ qstart small; wait_done $B $C; val $H queue; qrls $H; wait_done $H; attr $H queue exit_status
  front
  queue = small
  exit_status = 0

One that waits too long, or that no longer has anywhere to go, is ended.

  $ qdisable small; sub D -q front ok.sh; qmgr -c 'set queue front route_lifetime = 1'; sub E -q front ok.sh; wait_done $E; why $E
  Deleted because no destination took it within its queue's route_lifetime
  $ qmgr -c 'set queue back route_destinations = front'; wait_done $D; why $D | cut -d . -f 1
  Deleted because it has nowhere to go: No destination of queue front takes it

An array is routed and moved whole. A default that the user has since set stays.

  $ mkqueue idle started=false resources_default.mem=2mb resources_default.walltime=10; mkqueue other started=false; route feed idle
  $ sub F -q feed -h -t 1-9 ok.sh; qrls $F; attr $F queue Resource_List.mem; qalter -l mem=3mb $F; qalter -p 1 $(elem $F 2)
  queue = idle
  Resource_List.mem = 2mb
  $ qmove other $F; for job in $F $(elem $F 1) $(elem $F 2); do echo $(attr $job queue Resource_List.mem Resource_List.walltime); done | uniq -c
        3 queue = other Resource_List.mem = 3mb Resource_List.walltime unset
  $ qattr other total_jobs
  total_jobs = 9

Where there is no room for all of it, its tasks go on one by one.

  $ mkqueue narrow max_user_queuable=2; route funnel narrow; sub L -q funnel -t 1-1000000 block.sh
  $ queues() { for i; do val $(elem $L $i) queue; done | xargs; }; queues 1 2 3 4; finish $(elem $L 1); queues 3 4; val $L queue
  narrow narrow funnel funnel
  narrow funnel
  narrow
  $ qdel $L; wait_done $L; job L -q funnel -t 1-5 ok.sh; why $L
  Of its 5 tasks, 5 succeeded, 0 failed and 0 never ran
  $ qstop narrow; qmgr -c 'set queue narrow max_user_queuable = 900000'; sub L -q funnel -t 1-1000000 ok.sh; queues 1000 1001; qdel $L
  narrow funnel

A start makes room under queued_jobs_threshold. A job may join others that wait in the next routing queue.

  $ mkqueue few started=false 'queued_jobs_threshold=[o:PBS_ALL=1]'; route second few; route first second; qstop first second
  $ sub M -q first block.sh; sub N -q second block.sh; qstart first; val $M queue; qstart second; val $M queue; val $N queue
  second
  few
  second
  $ qstart few; wait_started $M $N; finish $M $N

qorder changes the order in which jobs are listed and started.

  $ echo "echo \$PBS_JOBID >> $WORK/order" > t.sh; qalter -p 0 $F; qhold $F
  $ sub G -q other -l nodes=4:ppn=2 t.sh; sub I -q other -l nodes=4:ppn=2 t.sh; qorder $G $I; qorder $F $G; crash server; revive
  $ qstat other | awk 'NR > 2 { print $1 }' | norm | xargs; qstart other; wait_done $G $I; norm < order | xargs; qdel $F
  G.HOST I.HOST F[].HOST
  G.HOST I.HOST

So it does for arrays of which some tasks have ended.

  $ mkqueue pair; sub J -q pair -h -t 1-2 ok.sh; sub K -q pair -h -t 1-2 ok.sh; qdel $(elem $J 1) $(elem $K 1); qorder $J $K
  $ crash server; revive; qstat -t pair | awk 'NR > 2 { print $1, $5 }' | norm | xargs
  K[1].HOST C K[2].HOST H J[1].HOST C J[2].HOST H

Neither qorder nor qmove takes another server's job or queue for one of its own.

  $ sub X -q pair -h ok.sh; sub Y -q pair -h ok.sh; far=$WORK/far/server.socket
  $ pbs_server -D -d "$WORK/far" -t create -H far --no-tcp 2> /dev/null & wait_for test -S "$far"
  $ run qorder $X $(num $Y)@$far
  2> qorder: Capstan swaps no job with one of another server, such as far
  [183]
  $ run qmove batch@$far $X
  2> qmove: Capstan moves no job to another server, such as far
  [183]
  $ qterm "$far"; wait $!
  $ qselect -q pair | tail -n 2 | norm | xargs; qorder $X $Y@$PBS_DEFAULT; qselect -q pair | tail -n 2 | norm | xargs
  X.HOST Y.HOST
  Y.HOST X.HOST
