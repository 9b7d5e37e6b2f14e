Programs drive the server through libtorque. tests/tools/ifl_probe.c says how these lines read.

  $ . "$TESTDIR/../helpers.sh"
  $ ifl() { run ifl-probe "$@" | sed -E "s/(^|\(|server )$SERVER\b/\1HOST/"; }
  $ submit() { _as=$1; shift; label $_as "$(ifl-probe submit "$@")"; }

Connecting. The name that pbs_default() gives will do, and a failure is an error's number negated.

  $ ifl connect - , connect '' , connect '*'
  handle 1, server = HOST
  handle 1, server = HOST
  handle 1, server = HOST
  $ PBS_CONNECT_TIMEOUT=0 ifl connect "$WORK/no-socket" , jobs
  handle -15036, server = HOST
  connect: 15036
  jobs: 15004

An empty list is no error. An error outlasts pbs_disconnect(), as Open OnDemand expects.

  $ ifl jobs , jobs 999999 , disconnect
  none
  jobs: 15001 Unknown Job Id Error (HOST has no job 999999. qstat lists those that it has, and qhist those that have ended)
  0
  disconnect: 15001
  $ ifl server - default_queue , queues '' queue_type started , queues nowhere , nodes n2 np state
  HOST default_queue=batch
  batch queue_type=Execution started=True
  queues: 15020 Unknown queue (There is no queue 'nowhere'. The queues are: batch)
  n2 state=free np=2

Attributes that only another PBS has are passed over, with a warning.

  $ ifl nodes n1 np exec_vnode , nodes n1 exec_vnode , server quickly scheduling
  n1 np=2
  nodes: warning: a node has no attribute exec_vnode
  n1
  nodes: warning: a node has no attribute exec_vnode
  HOST scheduling=True
  server: warning: the extension 'quickly' has no effect on this call

A submission needs nothing but a script. Paths start at PBS_O_WORKDIR.

  $ printf '#!/bin/sh\necho "$A|$B|$C|$PBS_O_WORKDIR"\n' >show.sh; mkdir logs
  $ submit A show.sh - && wait_done $A && norm <show.sh.o$(num $A)
  |||WORK
  $ C=passed submit B show.sh "batch@$SERVER" Job_Name=b@c Output_Path=out Error_Path=:. Resource_List.walltime=60 \
  >   "Variable_List=A=x\\,y=z,B=1,2,PBS_O_WORKDIR=$WORK/logs" Variable_List=C
  $ wait_done $B && norm <logs/out && ls logs | norm
  x,y=z|1,2|passed|WORK/logs
  b@c.eB
  out
  $ ifl jobs $B - job_state exit_status Resource_List.walltime Output_Path
  B.HOST job_state=C Output_Path=HOST:WORK/logs/out Resource_List/walltime=00:01:00 exit_status=0
  $ ifl submit missing.sh - , submit ok.sh nowhere , submit ok.sh - Resource_List.nodes=9 \
  >   , submit ok.sh - interactive=1 , submit ok.sh batch@elsewhere.invalid
  submit: 15044 (qsub) cannot access script file (missing.sh: No such file or directory)
  submit: 15020 Unknown queue (There is no queue 'nowhere'. The queues are: batch)
  submit: 15038 Job exceeds queue resource limits MSG=cannot locate feasible nodes (The job could never run: it needs 9 x 1 CPU, and the nodes have room for 8 x 1 CPU. pbsnodes shows what the nodes have)
  submit: 15031 No support for requested service (Only qsub -I submits an interactive job)
  submit: 15031 No support for requested service (This connection is to the server HOST, and not to elsewhere.invalid)

Times are seconds since the epoch. A date as for qsub -a, which pbs-drmaa gives, does too.

  $ TZ=UTC submit W ok.sh - Execution_Time=203701020304.05
  $ ifl jobs $W - job_state Execution_Time , delete $W 'not wanted' , jobs $W - comment
  W.HOST job_state=W Execution_Time=2114478245
  W.HOST comment=Deleted by USER@HOST: not wanted

exec_host and a node's jobs have an entry for each CPU.

  $ submit R block.sh - Resource_List.nodes=n1:ppn=2+n2:ppn=1 && wait_started $R
  $ ifl jobs $R - exec_host , nodes '' jobs , locate $R
  R.HOST exec_host=n1/0+n1/1+n2/0
  n1 jobs=0/R.HOST,1/R.HOST
  n2 jobs=0/R.HOST
  n3
  n4
  HOST
  $ ifl count nodes , count nodes=n1 , count nodes=rare , count nodes=2:ppn=2 , count cpus
  3 available, 1 allocated, 0 reserved, 0 down: yes; 1 of 4 in use
  0 available, 1 allocated, 0 reserved, 0 down: no; 1 of 4 in use
  0 available, 0 allocated, 0 reserved, 0 down: never; 1 of 4 in use
  count: 15031 No support for requested service (Nodes are counted by their properties. qsub --dry-run says whether a request fits)
  count: 15202 parameter could not be used (Only nodes can be counted)

Signals, messages and reruns. A rerun returns when the job has left its nodes.

  $ ifl signal $R suspend , jobs $R - job_state , signal $R resume , signal $R NOSUCH , signal $R SIGCONT
  R.HOST job_state=S
  signal: 15015 Unknown/illegal signal name ('NOSUCH' is not a signal. kill -l lists them)
  $ ifl message $R 1 hello , message $R 4 hello , checkpoint $R
  message: 15004 Invalid request (A message goes to MSG_OUT, MSG_ERR or both)
  checkpoint: 15031 No support for requested service (Capstan takes no checkpoints)
  $ wait_for eval "qpeek $R | grep -q hello"
  $ ifl hold $R s - , rerun $R , jobs $R - job_state , nodes n1 jobs
  hold: warning: job * keeps running; the hold applies if it is requeued (glob)
  R.HOST job_state=H
  n1

Holding, altering, moving and ordering.

  $ mkqueue other; submit H ok.sh - Hold_Types=u
  $ ifl alter $H - Job_Name=renamed Resource_List.walltime=5:00 Variable_List=A=1 , move $H other \
  >   , jobs $H - Job_Name queue Resource_List , order $H $R , jobs other - Job_Name
  H.HOST Job_Name=renamed queue=other Resource_List/walltime=00:05:00
  R.HOST Job_Name=block.sh
  $ vars $H A
  A = 1
  $ ifl alter $H - Resource_List.walltime=soon , alter $H - Resource_List.neednodes , hold $A - -
  alter: 15016 Illegal attribute or resource value for Resource_List.walltime (walltime takes a duration such as 1:30:00, 5400 or 90m, not 'soon')
  hold: 15018 Request invalid for state of job (The job is completed, so it cannot be held)

Selecting, as qselect does.

  $ ifl select - job_state==H , select - job_state!=CH , select - "User_List==$ME" Job_Name=renamed \
  >   , select - destination==other , select - 'Resource_List.walltime>=2:00' , selstat - User_List==nobody
  H.HOST
  R.HOST
  H.HOST
  R.HOST
  H.HOST
  none
  $ ifl select - job_state==Z , select - Priority+=1 , select - colour==red
  select: 15016 Illegal attribute or resource value for job_state (It cannot be compared with 'Z' in that way)
  select: 15004 Invalid request (The operator for Priority is no comparison)
  select: 15002 Undefined attribute colour (There is no job attribute named 'colour'. For a list, see: man pbs_job_attributes)

Arrays are listed as their tasks, unless they are to be summarized, and take ranges.

  $ submit T ok.sh other job_array_request=1-3 Hold_Types=u
  $ ifl delete $T array_range=2 , jobs $T - job_state , jobs $T summarize_arrays job_state
  T[1].HOST job_state=H
  T[2].HOST job_state=C
  T[3].HOST job_state=H
  T[].HOST job_state=H
  $ ifl release $T - array_range=3 && wait_done $(elem $T 3)
  $ ifl alter $T slot_limit=1 , jobs $T summarize_arrays job_array_request , delete $T - , delete $H delpurge=1 , jobs $H
  T[].HOST job_array_request=1-3%1
  jobs: 15001 Unknown Job Id Error (HOST has no job H.HOST. qstat lists those that it has, and qhist those that have ended)

pbs_manager() creates (0), deletes (1), sets (2) and unsets (3) the server (0), queues (1) and nodes (3).

  $ ifl manage 0 1 made queue_type=e resources_max.walltime=60 acl_users=a , manage 2 1 made acl_users+=b \
  >   , queues made acl_users resources_max , manage 3 1 made acl_users , queues made acl_users \
  >   , manage 1 1 made , manage 1 1 made
  made acl_users=a,b resources_max/walltime=00:01:00
  made
  manage: 15020 Unknown queue (There is no queue 'made'. The queues are: batch, other)
  $ ifl manage 2 3 '' properties=all , manage 2 3 n4 properties+=last , manage 2 3 :last state+=offline note=mending \
  >   , nodes '' state properties note , manage 2 3 n4 state-=offline
  n1 state=free properties=all
  n2 state=free properties=all
  n3 state=free properties=all
  n4 state=offline properties=all,last note=mending
  $ ifl manage 2 0 - max_running=7 , server - max_running , manage 2 0 - max_running==7 , manage 4 0 -
  HOST max_running=7
  manage: 15004 Invalid request (A change takes SET, UNSET, INCR or DECR)
  manage: 15004 Invalid request (pbs_manager() creates, deletes, sets and unsets. pbs_statque() and its like list)

The server answers for the resource monitor.

  $ ifl monitor n1 opsys , monitor n1 colour , monitor n9 opsys
  opsys=linux
  linux
  colour=? 15201
  ? 15201
  monitor: 15064

A child and several threads can share a handle.

  $ ifl share , nodes n1 np
  the child ended with 0
  n1 np=2

A connection survives a restart.

  $ cat >restart.sh <<END
  > pid=\$(cat "$PBS_HOME/server_priv/server.lock"); kill -KILL \$pid
  > while grep -qs '^State:.[RSDT]' /proc/\$pid/status; do sleep 0.05; done
  > pbs_local start "$PBS_HOME" >/dev/null
  > END
  $ ifl jobs $R - job_state , shell 'sh restart.sh' , jobs $R - job_state , shell 'sh restart.sh' , delete $R -
  R.HOST job_state=H
  R.HOST job_state=H
  $ ifl terminate 7 , terminate 2 && wait_for is_dead $(pid_of server)
  terminate: 15004 Invalid request (The manner is SHUT_IMMEDIATE, SHUT_DELAY or SHUT_QUICK)
  $ PBS_CONNECT_TIMEOUT=0 ifl connect - | tail -n 1; revive
  connect: 15036

The log, and the precautions for daemons.

  $ ifl log probe.log , log nowhere/probe.log | grep -v '^2> '; cut -d ';' -f 2- probe.log.1 probe.log
  0
  -1
  0002;probe;Svr;Log;Log opened
  0008;probe;Job;1.head;before the roll
  0001;probe;Svr;probe;Unknown queue (15020) in main, two\nlines
  0002;probe;Svr;Log;Log closed
  $ ifl safe /bin/sh , safe "$WORK/missing"; [ $(ifl-probe safe "$WORK/ok.sh" 2>/dev/null) != 0 ]
  0
  2
  2> WORK/missing is not safe for root to use: No such file or directory
  $ printf '# comment\nA=1\nHOME\nUNSET\n' >env; ifl environment env
  2
  A=1
  HOME=HOME
