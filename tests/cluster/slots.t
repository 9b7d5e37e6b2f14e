Slots, the site's own metrics and resource plans, through the real daemons.

  $ . "$TESTDIR/../helpers.sh"
  $ running() { for _a; do qselect -s R -A $_a | wc -l; done | xargs; }
  $ clear() { qdel all; wait_for eval '[ -z "$(qselect -s QRE)" ]'; }

A slot's name and values follow Symphony's rules.

  $ mkqueue app; define() { run qmgr -c "set queue app slot_definition.$1" | grep hint; }
  $ define '-x = ncpus=1'; define 'a.b = ncpus=1'; define "$(printf %033d 0) = ncpus=1"
  2> hint: '-x' cannot be a slot's name, which is 1 to 32 letters, digits, '_' or '-', with no '-' at the start
  2> hint: 'a.b' cannot be a slot's name, which is 1 to 32 letters, digits, '_' or '-', with no '-' at the start
  2> hint: '000000000000000000000000000000000' cannot be a slot's name, which is 1 to 32 letters, digits, '_' or '-', with no '-' at the start
  $ define 'x = ncpus=0.125'; define 'x = maxmem=9999999'; define 'x = ncpus=-1'; define 'x = maxmem=4gb'
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'ncpus=0.125': ncpus takes a number from 0 to below 9999999, with at most two decimals
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'maxmem=9999999': maxmem takes a number from 0 to below 9999999, with at most two decimals
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'ncpus=-1': ncpus takes a number from 0 to below 9999999, with at most two decimals
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'maxmem=4gb': maxmem takes a number from 0 to below 9999999, with at most two decimals
  $ define 'x = ncpus=0'; define 'x = ncpus=1:ncpus=2'; define 'x = ngpus=0.5'; define 'x = colour=1'
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'ncpus=0': a slot must take some of one metric
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'ncpus=1:ncpus=2': it gives ncpus twice
  2> hint: a slot takes metrics such as ncpus=0.5:maxmem=4000, not 'ngpus=0.5': GPUs are given whole
  2> hint: colour is no metric. There are ncpus, maxmem, ngpus, and the numbers and sizes that are made with: create resource NAME
  $ qmgr -c "set queue app slot_definition.$(printf %032d 0) = maxmem=9999998.99; unset queue app slot_definition"
  $ qmgr -c 'set queue app slot_definition.whole = "ncpus=1:maxmem=100", slot_definition.half = NCPUS=.50:maxmem=50'
  $ run qmgr -c 'set queue app session_type.Light = third'
  2> qmgr obj=app svr=default: Illegal attribute or resource value for session_type.Light
  2> hint: session_type.Light would name the slot third, and the queue's slots would be: whole, half
  [2]
  $ qmgr -c 'set queue app session_type.Light = half'; qmgr -c 'print queue app' | grep -e slot -e session
  set queue app slot_definition.whole = ncpus=1:maxmem=100
  set queue app slot_definition.half = ncpus=0.5:maxmem=50
  set queue app session_type.Light = half

A job has the slot that it names, else its session type's, else the default, which at first is the first.

  $ slot() { sub J -h -q app "$@" ok.sh && res $J slots slot | xargs; }
  $ slot -l slots=2; slot -l slots=2:half; slot -l slots=3,session_type=Light; slot -l session_type=Other; slot
  Resource_List.slots = 2 Resource_List.slot = ncpus=1:maxmem=100
  Resource_List.slots = 2:half Resource_List.slot = ncpus=0.5:maxmem=50
  Resource_List.slots = 3 Resource_List.slot = ncpus=0.5:maxmem=50
  Resource_List.slots = 1 Resource_List.slot = ncpus=1:maxmem=100
  Resource_List.slots = 1 Resource_List.slot = ncpus=1:maxmem=100
  $ qmgr -c 'set queue app default_slot = half'; slot -l slots=2; slot -l nodes=2
  Resource_List.slots = 2 Resource_List.slot = ncpus=0.5:maxmem=50
  Resource_List.slots unset Resource_List.slot unset
  $ qalter -l slots=2:whole $J; res $J nodes slot; qalter -l procs=2 $J; res $J slots slot; clear
  Resource_List.nodes unset
  Resource_List.slot = ncpus=1:maxmem=100
  Resource_List.slots unset
  Resource_List.slot unset
  $ for wish in slots=1:third slots=0 slots=1,nodes=1 nodes=1,session_type=Light slots=17; do run qsub -q app -l $wish ok.sh; done
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.slots)
  2> hint: Queue app has no slot named third. It has: whole, half
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.slots)
  2> hint: slots takes a count, or COUNT:NAME with a name of 1 to 32 letters, digits, '_' or '-', with no '-' at the start, not '0'
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.slots)
  2> hint: slots= gives a job's size, so it takes no nodes=, select=, ncpus= or procs=
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.session_type)
  2> hint: session_type= chooses a slot, so the job's size must be slots=
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot locate feasible nodes)
  2> hint: The job could never run: it needs 17 x 0.5 CPUs and 50mb of memory, and the nodes have room for 16 x 0.5 CPUs and 50mb of memory. pbsnodes shows what the nodes have
  [190]
  $ run qsub -l slots=1 ok.sh
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.slots)
  2> hint: Queue batch defines no slots. Ask with procs=, or have an administrator run: qmgr -c 'set queue batch slot_definition.NAME = ncpus=1:maxmem=1000'
  [168]

Two halves share a CPU. The node file has a line for each slot. It all outlasts a restart.

  $ sub A -q app -l host=n1 block.sh; sub B -q app -l host=n1 block.sh; wait_started $A $B; nattr n1 state jobs
  state = free
  jobs = 0/A.HOST,0/B.HOST
  $ crash server; revive; sub C -l nodes=n1:ppn=2 ok.sh; why $C; qattr app resources_assigned.ncpus
  Not Running: waiting for other jobs to end: it needs 2 CPUs on n1, which has 1 CPU free
  resources_assigned.ncpus = 1
  $ echo 'sort $PBS_NODEFILE | uniq -c | xargs' > lines.sh; job D -q app -l slots=3,host=n2 -o lines lines.sh; cat lines; clear
  3 n2

A resource is per node if nodes have it, and the cluster's if the server has.

  $ qmgr -c 'create resource licence; create resource scratch type = size'
  $ run qsub -l licence=1 ok.sh; run qsub -l select=1:colour=1 ok.sh
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.licence)
  2> hint: Neither the server nor any node has any licence. An administrator can set their resources_available.licence
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.select)
  2> hint: 'colour' cannot be in a chunk: it is none of the site's own metrics, which qmgr -c 'list resource' shows
  [168]
  $ qmgr -c 'set server resources_available.licence = 3; set node n3,n4 resources_available.scratch = 10gb'
  $ qmgr -c 'list resource' | grep .
  Resource licence
  \tscope = cluster (esc)
  Resource scratch
  \ttype = size (esc)
  \tscope = node (esc)
  $ qmgr -c 'set queue app slot_definition.solver = ncpus=1:licence=1:scratch=4096'
  $ sub E -q app -l slots=2:solver block.sh; sub F -l select=1:scratch=8gb block.sh; wait_started $E $F
  $ crash server; revive; sub G -l licence=2 ok.sh; sub H -l scratch=3gb ok.sh; why $G; why $H
  Not Running: waiting for other jobs to end: it needs 2 of licence, and the cluster has 1 free
  Not Running: waiting for other jobs to end: it needs 3gb of scratch on one node, and the most that any node has free is 2gb of scratch
  $ attr $E exec_host; attr $F exec_host; sattr resources_assigned.licence resources_assigned.scratch
  exec_host = n3/0-1
  exec_host = n4/0
  resources_assigned.licence = 2
  resources_assigned.scratch = 16gb
  $ run qrun -H n1 $G
  2> qrun: Resource temporarily unavailable G.HOST
  2> hint: The job does not fit: it needs 2 of licence, and the cluster has 1 free
  [2]
  $ run qsub -l licence=4 ok.sh; run qsub -l scratch=11gb ok.sh
  2> qsub: submit error (Job exceeds queue resource limits)
  2> hint: The job could never run: it needs 4 of licence, and the cluster has 3 in all
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot locate feasible nodes)
  2> hint: The job could never run: it needs 11gb of scratch on one node, and the most that any node has is 10gb of scratch. pbsnodes shows what the nodes have
  [190]
  $ finish $E; wait_done $G $H; finish $F

Limits and defaults hold for them too.

  $ mkqueue few resources_max.licence=2 max_user_res.licence=1 default_chunk.scratch=1gb
  $ run qsub -q few -l select=3:licence=1 ok.sh
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot satisfy queue max licence requirement)
  2> hint: The job's licence is 3, and the queue's resources_max.licence is 2. Change the request, or use another queue (see qstat -q)
  [190]
  $ sub I -q few -l licence=1 block.sh; sub K -q few -l licence=1 ok.sh; why $K; attr $I exec_host; clear
  Not Running: running jobs leave too little of the queue's max_user_res.licence of 1
  exec_host = n3/0
  $ run qmgr -c 'unset server resources_available.licence; delete queue few; delete resource licence'
  2> qmgr obj=licence svr=default: Invalid request
  2> hint: The resource is in use. First run: unset queue app slot_definition.solver
  [2]

The example of the DRF paper: of 9 CPUs and 18 GB, tasks of (1, 4) and of (3, 1) get 3 and 2.

  $ qmgr -c 'set node n1 np = 9, resources_available.mem = 18gb, properties = pool'
  $ run qmgr -c 'set queue app resource_plan = fair'
  2> qmgr obj=app svr=default: Unknown plan
  2> hint: Make it with: create plan fair
  [2]
  $ qmgr -c 'create plan fair resource_groups = pool; set queue app resource_plan = fair, started = false'
  $ qmgr -c 'set queue app slot_definition.a = ncpus=1:maxmem=4096, slot_definition.b = ncpus=3:maxmem=1024'
  $ for user in a b; do sub $user -q app -A $user -l slots=1:$user -t 1-9 block.sh; done; qstart app
  $ wait_started $(elem $a 3) $(elem $b 2); running a b; qmgr -c 'list plan fair' | grep .
  3 2
  Plan fair
  \tresource_groups = pool (esc)
  \tdominant_share.a = 0.6667 (esc)
  \tdominant_share.b = 0.6667 (esc)

A consumer gets back what it frees, also after a restart, and with twice the ratio it gets 4 to 1.

  $ crash server; revive; finish $(elem $b 1); wait_started $(elem $b 3); running a b
  3 2
  $ qmgr -c 'set plan fair share_ratio./a = 2'; finish $(elem $b 2); wait_started $(elem $a 4); running a b; clear
  4 1
  $ run qmgr -c 'delete plan fair'
  2> qmgr obj=fair svr=default: Invalid request
  2> hint: The plan is in use. First run: unset queue app resource_plan
  [2]

All of it is in a dump, which another server takes.

  $ qmgr -c 'print server' > dump; grep -v -e batch -e 'server managers' -e next_job dump > own
  $ pbs_local run -- sh -c 'qmgr < own; qmgr -c "print server"' | grep -e resource -e plan -e slot -e session > again
  $ grep -e resource -e plan -e slot -e session dump | diff - again; grep plan again
  # Create plans and set their attributes.
  # Create and define plan fair
  create plan fair
  set plan fair resource_groups = pool
  set plan fair share_ratio.a = 2
  set queue app resource_plan = fair
