Slots, the site's metrics and plans, where they meet defaults, preemption and changes of the settings.

  $ . "$TESTDIR/../helpers.sh"
  $ clear() { qdel all; wait_for eval '[ -z "$(qselect -s QRSE)" ]'; }
  $ mkqueue app slot_definition.half=ncpus=0.5:maxmem=50 slot_definition.whole=ncpus=1
  $ qmgr <<END
  > create qos urgent Priority = 100, flags = preemptor
  > create qos scavenger flags = preemptee
  > set user DEFAULT qos_list = "urgent,scavenger"
  > create resource licence
  > create resource scratch type = size
  > set server resources_available.licence = 1
  > set node n1 resources_available.scratch = 10gb, properties = a
  > set node n2 properties = b
  > END

A size that does not divide evenly among the slots still fits.

  $ job J -q app -l slots=3:half,scratch=10gb ok.sh; attr $J exec_host
  exec_host = n1/0-1

Defaults give way to what a slot or a chunk names, and a session type is only for jobs in slots.

  $ mkqueue usual slot_definition.half=ncpus=0.5:maxmem=50 slot_definition.whole=ncpus=1 session_type.Big=whole
  $ qmgr -c 'set queue usual resources_default.mem = 1gb, resources_default.scratch = 2gb, resources_default.session_type = Big'
  $ for wish in slots=1:half slots=1 select=1:scratch=1gb nodes=1; do
  >   sub J -h -q usual -l $wish ok.sh; res $J mem scratch session_type | sed 's/Resource_List.//' | paste -s -d ,
  > done; clear
  mem unset,scratch = 2gb,session_type = Big
  mem = 1gb,scratch = 2gb,session_type = Big
  mem = 1gb,scratch unset,session_type unset
  mem = 1gb,scratch = 2gb,session_type unset

A job preempts for a licence.

  $ sub A -l licence=1,qos=scavenger block.sh; wait_started $A
  $ job B -l licence=1,qos=urgent ok.sh; wait_for eval '[ "$(val $A start_count)" = 2 ]'; clear

A suspended half goes on beside the half that it shared its CPU with.

  $ qmgr -c 'set server preempt_policy = suspend'
  $ sub A -q app -l slots=1,host=n1 block.sh; sub B -q app -l slots=1,host=n1,qos=scavenger block.sh; wait_started $A $B
  $ sub C -q app -l slots=3,host=n1,qos=urgent block.sh; wait_started $C; state $A $B
  R S
  $ finish $C; wait_for eval '[ "$(state $B)" = R ]'; state $A; clear; qmgr -c 'unset server preempt_policy'
  R

In a plan, a victim does not start again before its preemptor, although its consumer is then the neediest.

  $ qmgr -c 'create plan fair; set queue app resource_plan = fair'
  $ sub A -q app -A high -l slots=1:whole block.sh; sub B -q app -A low -l slots=7:whole,qos=scavenger block.sh
  $ wait_started $A $B; sub C -q app -A high -l slots=2:whole,qos=urgent block.sh; wait_started $C
  $ state $B; val $B start_count; clear
  Q
  1

A requeued job keeps to the groups that its plan has by then.

  $ qmgr -c 'set plan fair resource_groups = a'; sub A -q app block.sh; wait_started $A; val $A exec_host
  n1/0
  $ qmgr -c 'set plan fair resource_groups = b'; qrerun $A; wait_for eval '[ "$(val $A start_count)" = 2 ]'; val $A exec_host
  n2/0
  $ clear; qmgr -c 'unset plan fair resource_groups'

A job that its plan will never start is warned, and leaves the plan if its queue comes to route.

  $ qmgr -c 'set plan fair share_ratio.idle = 0, limit.small = ncpus=1'
  $ sub A -q app -A idle -l nodes=1 ok.sh; sub B -q app -A small -l nodes=2 ok.sh
  warning: the job will wait until an administrator raises a limit: consumer idle has a share_ratio of 0 in plan fair
  warning: the job will wait until an administrator raises a limit: it needs more than the limit of 1 CPU for consumer small in plan fair
  $ qmgr -c 'set queue app route_destinations = batch, queue_type = Route'; wait_done $A $B; val $A queue
  batch
  $ qmgr -c 'set queue app queue_type = Execution'

A resource that no node has any longer may become the cluster's. Jobs that ran before one was counted are pointed out.

  $ qmgr -c 'unset node n1 resources_available.scratch; set server resources_available.scratch = 1gb'
  $ job J -l scratch=1gb ok.sh; qmgr -c 'list resource scratch' | grep scope
  \tscope = cluster (esc)
  $ qmgr -c 'create resource seats type = long'; sub A -l seats=2 block.sh; wait_started $A
  warning: seats=2 is not counted: no resources_available.seats is set
  $ run qmgr -c 'set server resources_available.seats = 2'; clear
  2> warning: seats is not counted for the jobs that are running already

An external scheduler heeds no plan, and places halves by the CPUs that hold them.

  $ run qmgr -c 'set server scheduler = external'; run qmgr -c 'set queue usual resource_plan = fair'
  2> warning: a resource plan's shares, limits and placement have no effect under an external scheduler
  2> warning: a resource plan's shares, limits and placement have no effect under an external scheduler
  $ sub A -q app -l slots=15:half block.sh; run ifl-probe jobs - exec_queue_only job_state Resource_List | grep job_state=Q
  A.HOST job_state=Q Resource_List/slot=ncpus=0.5:maxmem=50 Resource_List/nodes=8
  $ qrun -H n1:ppn=2+n2:ppn=2+n3:ppn=2+n4:ppn=2 $A; wait_started $A; clear
