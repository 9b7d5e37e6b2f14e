Parallel environments, on three idle nodes of 4 CPUs.

  $ . "$TESTDIR/../sge.sh"
  $ qmgr -c 'set node n1,n2,n3 np = 4'; qmgr -c 'delete node n4'
  $ mkpe smp '$pe_slots'; mkpe fill '$fill_up'; mkpe round '$round_robin'; mkpe three 3
  $ try() { gsub J "$@" block.sh && lay $J && stop $J; }

Each rule lays 6 slots out in its own way.

  $ for pe in fill round three; do try -pe $pe 6; done; try -pe round 7; try -pe smp 3
  n1 4, n2 2
  n1 2, n2 2, n3 2
  n1 3, n2 3
  n1 3, n2 2, n3 2
  n1 3

What a rule can never start is accepted and waits, and holds up no other job. -w e refuses it.

  $ gsub A -pe smp 6 ok.sh; gsub B -pe three 4 ok.sh; cycle; why $A; why $B
  warning: the job is accepted to wait, in case the cluster is changed. The job could never run: it needs 6 CPUs on one node (ppn or ncpus), and the most that any node has is 4 CPUs. pbsnodes shows what the nodes have
  warning: the job is accepted to wait, in case the cluster is changed. The job could never run: parallel environment three puts exactly 3 slots on each node, which cannot add up to 4
  Not Running: the nodes as they now are cannot hold it: it needs 6 CPUs on one node (ppn or ncpus), and the most that any node has is 4 CPUs
  Not Running: parallel environment three puts exactly 3 slots on each node, which cannot add up to 4
  $ replies qrun $B
  2> qrun: Resource temporarily unavailable B.HOST
  2> hint: The job cannot start: parallel environment three puts exactly 3 slots on each node, which cannot add up to 4
  [2]
  $ run sge qsub -w e -pe fill 13 ok.sh
  2> Unable to run job: error: no suitable queues.
  2> hint: The job could never run: it needs 13 x 1 CPU, and the nodes have room for 12 x 1 CPU. pbsnodes shows what the nodes have
  2> Exiting.
  [1]
  $ sge qsub -w v -pe fill 12 ok.sh; PBS_HINTS=off sge qsub -w v -pe three 4 ok.sh
  verification: found suitable queue(s)
  verification: no suitable queues
  [1]

Waiting jobs follow a change of the rule.

  $ qconf -mattr pe allocation_rule 2 three >/dev/null; qwait $B; qdel $A; qconf -mattr pe allocation_rule 3 three >/dev/null

A range takes the most that fit.

  $ try -pe smp 2-; try -pe fill -100; try -pe three 2-8; try -pe fill 2,5,16
  n1 4
  n1 4, n2 4, n3 4
  n1 3, n2 3
  n1 4, n2 1
  $ gsub A -pe round 5 block.sh; lay $A; try -pe smp 2-4; try -pe fill 2-12
  n1 2, n2 2, n3 1
  n3 3
  n1 2, n2 2, n3 3

It is measured anew when the job runs again.

  $ gsub B -pe fill 1-12 block.sh; wait_started $B.$SERVER; res $B pe_granted; stop $A; qrerun $B
  Resource_List.pe_granted = 7
  $ wait_for is $B Resource_List.pe_granted 12; stop $B

It stays within the queue's limits, and off the CPUs that a waiting job has reserved.

  $ mkqueue small resources_max.ncpus=5; try -q small -pe fill 2-
  n1 4, n2 1
  $ gsub A -pe smp 4 -l h_rt=600 block.sh; gsub B -pe fill 10 -l h_rt=600 block.sh
  $ gsub C -pe fill 1- -l h_rt=6000 block.sh; gsub D -pe fill 1- -l h_rt=60 block.sh
  $ wait_started $C.$SERVER $D.$SERVER; state $B; res $C pe_granted; res $D pe_granted; showstart $B | grep -c 'Earliest start'; stop $B $A $C $D
  Q
  Resource_List.pe_granted = 2
  Resource_List.pe_granted = 6
  1

An environment's slots cap its jobs together, through a restart too.

  $ mkpe few '$fill_up' 5; gsub A -pe few 3 block.sh; gsub B -pe few 3 block.sh; gsub C -pe few 1-4 block.sh
  $ wait_started $C.$SERVER; res $C pe_granted; crash server; revive; why $B
  Resource_List.pe_granted = 2
  Not Running: running jobs leave 0 of the 5 slots of parallel environment few
  $ go $A; wait_started $B.$SERVER; stop $B $C

A queue with a pe_list takes only those. A job that names no queue goes to one that takes its environment.

  $ qmgr -c 'set queue batch pe_list = "smp,three"'; run sge qsub -q batch -pe fill 2 ok.sh
  2> Unable to run job: Access to queue is denied.
  2> hint: Queue batch does not take parallel environment fill: its pe_list is smp,three
  2> Exiting.
  [1]
  $ says -pe fill 2 -b y 'echo $QUEUE $PE'; says -pe '*' 6 -b y 'echo $QUEUE $PE'; qmgr -c 'unset queue batch pe_list'
  small fill
  batch three

The gang matrix keeps to the rules too.

  $ mkqueue gang time_sharing=true; for pe in fill round three; do try -q gang -pe $pe 6; done; try -q gang -pe smp 2-
  n1 4, n2 2
  n1 2, n2 2, n3 2
  n1 3, n2 3
  n1 4

The job is told of its slots, and a PBS script can ask for them too.

  $ says -pe fill 5 -b y 'echo $PE $NSLOTS $NHOSTS; cat $PE_HOSTFILE'
  fill 5 2
  n1 4 batch@n1 UNDEFINED
  n2 1 batch@n2 UNDEFINED
  $ echo 'echo $PE $NSLOTS $PBS_NP ${JOB_ID-none}' > pbs.sh; job J -l pe=round,pe_slots=2-3 -o out pbs.sh; cat out
  round 3 3 none
  $ run qsub -l pe=smp,nodes=2 ok.sh
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.pe)
  2> hint: A job in a parallel environment gives its size in pe_slots=, and not in nodes=, select=, ncpus=, procs= or slots=
  [168]

A range stays within its consumer's limit in a resource plan, and takes the site's own metrics once.

  $ qmgr -c 'create resource licence; set server resources_available.licence = 1'
  $ qmgr -c 'create plan shared limit.lab = ncpus=5'; mkqueue planned resource_plan=shared
  $ gsub J -q planned -A lab -pe fill 2-12 -l licence=1 block.sh; lay $J; sattr resources_assigned.licence; stop $J
  n1 4, n2 1
  resources_assigned.licence = 1

MPI launches as in any job, although Open MPI finds all the signs of Grid Engine.

  $ for mpi in openmpi mpich; do mpicc.$mpi -o ranks.$mpi "$TESTDIR/../tools/ranks.c"; done
  $ cc -shared -fPIC -o settled.so "$TESTDIR/../tools/settled_group.c"
  $ for launch in 'LD_PRELOAD=./settled.so mpirun.openmpi ./ranks.openmpi' 'mpiexec.mpich -n $NSLOTS ./ranks.mpich'; do
  >   SGE_ROOT=$WORK says -cwd -pe round 4 -b y "$launch" | sort | sed 's/ on [^ ]*//; s/ confined//'
  > done
  rank 0 of 4 sums 6 under n1
  rank 1 of 4 sums 6 under n1
  rank 2 of 4 sums 6 under n2
  rank 3 of 4 sums 6 under n3
  rank 0 of 4 sums 6 under n1
  rank 1 of 4 sums 6 under n1
  rank 2 of 4 sums 6 under n2
  rank 3 of 4 sums 6 under n3
