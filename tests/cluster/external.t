An external scheduler drives the server.

  $ . "$TESTDIR/../helpers.sh"
  $ ifl() { run ifl-probe "$@"; }
  $ qmgr -c 'set server scheduling = false'
  $ run qmgr -c 'set server scheduler_port = 1'
  2> warning: scheduler_port has no effect: it is for scheduler = external
  $ run qmgr -c 'set server scheduler = maui'
  2> qmgr obj= svr=default: Illegal attribute or resource value for scheduler
  2> hint: scheduler takes one of builtin,external, not 'maui'
  [2]
  $ qmgr -c 'set server scheduler = external'

The example in contrib needs only libtorque.

  $ objdump -p "$(command -v first-fit)" | awk '/NEEDED/ && !/san\.so|libc\.so|libm\.so|libgcc/ { print $2 }'
  libtorque.so.2
  $ first-fit 0 >sched.log 2>&1 & scheduler=$!
  $ trap 'kill $scheduler 2>/dev/null' EXIT
  $ wait_for grep -q listening sched.log
  $ qmgr -c "set server scheduler_port = $(awk '{ print $4 }' sched.log)"
  $ woken() { grep -q "woken with $1\$" sched.log; }

It is not woken while scheduling is off. The first cause is 10, a new job is 1 and an ended one 2.

  $ sub A -l nodes=3:ppn=2 block.sh; why $A; grep -c woken sched.log
  Not Running: scheduling is off (qmgr -c 'set server scheduling = true' turns it on)
  0
  [1]
  $ qmgr -c 'set server scheduling = true'; wait_started $A; sed 1d sched.log | norm
  woken with 10
  started A.HOST on n1:ppn=2+n2:ppn=2+n3:ppn=2
  $ sub B -l nodes=2:ppn=2 block.sh; wait_for woken 1; why $B
  Not Running: the external scheduler has yet to start it
  $ sub C -l procs=2 block.sh; wait_started $C; attr $C exec_host
  exec_host = n4/0-1
  $ finish $A; wait_started $B; wait_for woken 2

A change of the settings or of the nodes is 5, and the timer 3.

  $ pbsnodes -o n3; wait_for woken 5; pbsnodes -c n3
  $ qmgr -c 'set server scheduler_iteration = 1'; wait_for woken 3; qmgr -c 'unset server scheduler_iteration'

It goes on after a restart of the server, and keeps to an array's limit.

  $ crash server; revive; finish $B $C
  $ sub T -t 1-4%2 block.sh; wait_started $(elem $T 1) $(elem $T 2); state $(elem $T 3)
  H
  $ for i in 1 2 3 4; do finish $(elem $T $i); done; grep -c first-fit: sched.log
  0
  [1]

Without it nothing starts, and the server's log says once that it cannot be reached.

  $ kill $scheduler; wait $scheduler 2>/dev/null
  [143]
  $ sub D -l nodes=n1:ppn=2 block.sh; sub E -l nodes=1:ppn=2,mem=1mb block.sh
  $ wait_for grep -q 'cannot wake' "$PBS_HOME/server_logs/pbs_server.log"; state $D $E
  Q Q
  $ grep -c 'cannot wake' "$PBS_HOME/server_logs/pbs_server.log"
  1

The server checks each placement.

  $ ifl run $D n2:ppn=2 , run $D n1:ppn=1+n2:ppn=2 , run $D n9 , run $D n1/0+n1/1 , run $D n1:ppn=2 , run $E n1:ppn=2
  run: 15046 Resource temporarily unavailable (The job does not fit on those hosts: no node has the name or property 'n1')
  run: 15004 Invalid request (The host list has 3 CPUs, and the job needs 2)
  run: 15064 Unknown node (There is no node 'n9'. For a list, run: pbsnodes -l all)
  run: 15018 Request invalid for state of job (The job is running, so it cannot be started)
  run: 15046 Resource temporarily unavailable (The job does not fit on those hosts: it needs 2 CPUs, and the nodes have 0 CPUs free)
  $ pbsnodes -o n2; ifl run $E n2:ppn=2; pbsnodes -c n2
  run: 15046 Resource temporarily unavailable (Node n2 is offline)

A suspended job's CPUs can be given out. It goes on when it is told to and they are free, also
after a restart.

  $ wait_started $D; ifl signal $D suspend , nodes n1 state jobs , run $E n1:ppn=2 , nodes n1 state jobs
  n1 state=free
  n1 state=job-exclusive jobs=0/E.HOST,1/E.HOST
  $ wait_started $E; crash server; revive; ifl signal $D resume
  signal: 15046 Resource temporarily unavailable (Job E.HOST is running on its CPUs)
  $ finish $E; state $D
  S
  $ ifl signal $D resume , nodes n1 state jobs; finish $D
  n1 state=job-exclusive jobs=0/D.HOST,1/D.HOST

The scheduler sees each size as nodes=, no job in a routing queue, and only as many of an array's
tasks queued as may start.

  $ qmgr -c 'set node n1,n2 properties = fast'; mkqueue tied resources_default.neednodes=fast
  $ qmgr -c 'create queue route queue_type=route,route_destinations=batch,enabled=true'
  $ sub F -l select=2:ncpus=2:mem=1mb,place=excl ok.sh; sub G -l procs=3 ok.sh; sub H -q tied -l nodes=2:ppn=2 ok.sh
  $ sub I -l host=n3,ncpus=2 ok.sh; sub J -l ncpus=2 ok.sh; sub K -q route ok.sh; sub U -t 1-3%2 ok.sh
  $ ifl jobs - exec_queue_only job_state Resource_List x | grep -v job_state=C
  F.HOST job_state=Q Resource_List/mem=2mb Resource_List/nodes=2:ppn=2 x=NACCESSPOLICY:SINGLEJOB
  G.HOST job_state=Q Resource_List/nodes=3
  H.HOST job_state=Q Resource_List/nodes=2:ppn=2:fast
  I.HOST job_state=Q Resource_List/nodes=n3:ppn=2
  J.HOST job_state=Q Resource_List/ncpus=2
  U[1].HOST job_state=Q
  U[2].HOST job_state=Q
  U[3].HOST job_state=H
  $ sub V -t 1-2%1 block.sh; ifl run $(elem $V 1) n4 , run $(elem $V 2) n4; qdel $V
  run: 15046 Resource temporarily unavailable (Its array has as many tasks running as it may: 1)

What the server only records may be for the scheduler, and gets no warning.

  $ run sub X -l qos=high,software=solver,advres=course -W x=FLAGS:PREEMPTEE -h ok.sh

The built-in scheduler takes over again.

  $ qmgr -c 'set server scheduler = builtin'; wait_done $F $G $H $I $J $U
