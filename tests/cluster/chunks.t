PBS Pro's requests, exclusive nodes, and queues that are tied to nodes.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr -c 'set node @default resources_available.mem = 4gb'
  $ echo 'echo $(cat $PBS_NODEFILE) / ${NCPUS--} ${OMP_NUM_THREADS--}' > where.sh
  $ try() { sub J -o where -j oe "$@" where.sh && qwait $J && cat where; }
  $ hint() { run qsub "$@" ok.sh | sed -n 's/^2> hint: //p'; }

The node file has a line for each rank, and the job shows its totals.

  $ try -l select=2:ncpus=2
  n1 n2 / 2 2
  $ try -l select=1:ncpus=2:mpiprocs=2:mem=1gb:host=n3+2:ncpus=1:mem=3gb
  n3 n3 n1 n2 / 1 1
  $ attr $J exec_host; res $J nodect ncpus mem mpiprocs
  exec_host = n3/0-1+n1/0+n2/0
  Resource_List.nodect = 3
  Resource_List.ncpus = 4
  Resource_List.mem = 7gb
  Resource_List.mpiprocs = 4
  $ try -l select=1:ncpus=2:ompthreads=1 -v OMP_NUM_THREADS=9; try -l select=1 -v OMP_NUM_THREADS=9
  n1 / 1 1
  n1 / 1 9
  $ try -l nodes=1:ppn=2
  n1 n1 / - -
  $ qmgr -c 'set node n4 gpus = 2'; try -l select=2:ngpus=1; attr $J exec_gpus Resource_List.ngpus
  n4 n4 / 1 1
  exec_gpus = n4-gpu/0+n4-gpu/1
  Resource_List.ngpus = 2

Chunks share nodes unless place says otherwise, so there may be more of them than nodes.

  $ try -l select=6; try -l select=3,place=scatter; try -l nodes=2,place=pack
  n1 n1 n2 n2 n3 n3 / 1 1
  n1 n2 n3 / 1 1
  n1 n1 / - -
  $ hint -l select=5,place=vscatter; hint -l select=3,place=pack
  The job could never run: it needs 5 x 1 CPU, and the nodes have room for 4 x 1 CPU under place=scatter. pbsnodes shows what the nodes have
  The job could never run: it needs 3 CPUs on one node (ppn or ncpus), and the most that any node has is 2 CPUs. pbsnodes shows what the nodes have

qalter replaces a size of any form, with its totals.

  $ sub J -h -l select=2:mem=1gb ok.sh; qalter -l select=3 $J; res $J ncpus mem
  Resource_List.ncpus = 3
  Resource_List.mem unset
  $ qalter -l nodes=2 $J; res $J select ncpus; qalter -l select=2:mem=1gb $J; res $J nodes
  Resource_List.select unset
  Resource_List.ncpus unset
  Resource_List.nodes unset
  $ run qalter -l mem=3gb $J | tail -n 1
  2> hint: mem=3gb is for the whole job, whose select=2:mem=1gb adds up to mem=2gb. Give it in each chunk, after a colon

An exclusive job waits for an idle node, and keeps others off it, also after a restart.

  $ sub A -l nodes=n1 block.sh; sub B -l select=1:host=n1,place=excl block.sh; wait_started $A; why $B
  Not Running: waiting for other jobs to end: it needs nodes that no other job is using
  $ try -n; try -l naccesspolicy=singlejob
  n2 / - -
  n2 / - -
  $ finish $A; wait_started $B; crash server; revive; attr $B exec_host; nattr n1 state
  exec_host = n1/0
  state = job-exclusive
  $ sub C -l nodes=n1 ok.sh; state $C; finish $B; qwait $C
  Q

Where time is shared, it has its nodes to itself in its turns.

  $ mkqueue gang; qmgr -c 'set queue gang time_sharing = true'
  $ try -q gang -l select=3,place=scatter
  n1 n2 n3 / 1 1
  $ sub A -q gang -l nodes=n1 block.sh; sub B -q gang -n -l nodes=n1 block.sh; sub C -q gang -l nodes=n1 block.sh
  $ wait_state $C R; for job in $A $B $C; do val $job gang_row; done
  0
  1
  0
  $ finish $A $B $C; qwait $A $B $C

Defaults for chunks and for their place.

  $ mkqueue pro; qmgr -c 'set queue pro resources_default.place = scatter, default_chunk.mem = 1gb'
  $ qmgr -c 'set server default_chunk.mem = 2gb, default_chunk.mpiprocs = 2'
  $ try -q pro -l select=1+1:mem=3gb; res $J mem
  n1 n1 n2 n2 / 1 1
  Resource_List.mem = 4gb
  $ qmgr -c 'unset server default_chunk.mem, default_chunk.mpiprocs'

A queue is tied to nodes by a property, by acl_hosts that control no access, or by a default
that names a host. No form of request gets past that.

  $ qmgr -c 'set node n2 properties = fat'; mkqueue tied
  $ qmgr -c 'set queue tied resources_default.neednodes = fat'; try -q tied -l procs=2
  n2 n2 / - -
  $ qmgr -c 'unset queue tied resources_default.neednodes'
  $ mkqueue stout features_required=fat; try -q stout -l nodes=2
  n2 n2 / - -
  $ qmgr -c 'set queue tied acl_hosts = "n3,n4.example.org"'; try -q tied -l select=4; try -q tied -l nodes=n4
  n3 n3 n4 n4 / 1 1
  n4 / - -
  $ hint -q tied -l nodes=n1; hint -q tied -l queue_nodes=n1
  The job could never run: no one node is n1 and n3|n4.example.org|n4. pbsnodes shows what the nodes have
  Resource_List.queue_nodes is worked out by the server, and cannot be set
  $ qmgr -c 'set queue tied time_sharing = true'; try -q tied -l nodes=2
  n3 n4 / - -
  $ qmgr -c 'unset queue tied acl_hosts, time_sharing'
  $ qmgr -c 'set queue tied resources_default.nodes = n3'; try -q tied; try -q tied -l nodes=1:ppn=2
  n3 / - -
  n3 n3 / - -

The tie and the defaults are those of the queue where the job ends up.

  $ qmgr -c 'create queue door queue_type = Route, route_destinations = pro, enabled = true, started = true'
  $ qmgr -c 'set queue pro default_chunk.ncpus = 2, hostlist = "n2,n4"'; try -q door -l select=2; res $J ncpus
  n2 n4 / 2 2
  Resource_List.ncpus = 4
  $ sub J -h -q pro -l select=2 -o where where.sh; qmove batch $J; qrls $J; qwait $J; cat where; res $J ncpus mem
  n1 n1 / 1 1
  Resource_List.ncpus = 2
  Resource_List.mem unset

A program instead of a script, waiting for the end, and the first of two directives.

  $ qsub -W block=true -o out -- sh -c 'printf "%s|" "$@"; echo; exit 4' - 'a b' -l '$HOME' > id
  [4]
  $ cat out; state $(cat id)
  a b|-l|$HOME|
  C
  $ printf '#PBS -N one -l walltime=60\n#PBS -N two -l walltime=90,mem=1gb\n' > twice.pbs
  $ J=$(PBS_DIALECT=pro qsub -h -- twice.pbs); attr $J Job_Name; res $J walltime mem
  Job_Name = one
  Resource_List.walltime = 00:01:00
  Resource_List.mem = 1gb
  $ PBS_DIALECT=pbs run qsub -z -h twice.pbs
  2> warning: PBS_DIALECT=pbs has no effect: it takes torque, pro or sge
