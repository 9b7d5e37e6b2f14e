The design's table of requests, with the scheduler placing the jobs.

  $ . "$TESTDIR/../helpers.sh"
  $ echo 'cat $PBS_NODEFILE' > nodes.sh
  $ try() { sub J -l "$1" -o nodefile -j oe nodes.sh && qwait $J && shape nodefile; }

  $ run qsub -l nodes=6 ok.sh
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot locate feasible nodes)
  2> hint: nodes=6 exceeds this cluster's 4 nodes. Ask for procs=6, or have an administrator run: qmgr -c 'set server resources_available.nodect = 8'
  [190]
  $ try procs=6; try ncpus=2; try nodes=4; try nodes=1+n1+n2+n3
  2+2+2
  2
  1+1+1+1
  1+1+1+1
  $ qmgr -c 'set server resources_available.nodect = 8'; try nodes=6
  2+2+2

node_match_policy. Under flexible, a job doubles up only if it must.

  $ sub A -l nodes=2:ppn=2 block.sh; wait_started $A; try nodes=2; try nodes=4
  1+1
  2+2
  $ qmgr -c 'set server node_match_policy = pack'; try nodes=2
  2
  $ qmgr -c 'set server node_match_policy = exactnode'; try procs=4
  2+2
  $ sub B -l nodes=4 -o nodefile nodes.sh; state $B
  Q
  $ finish $A; qwait $B; shape nodefile
  1+1+1+1
  $ run qsub -l nodes=6 ok.sh | tail -n 1
  2> hint: The job could never run: it needs 6 x 1 CPU, and the nodes have room for 4 x 1 CPU under node_match_policy = exactnode. pbsnodes shows what the nodes have
  $ qmgr -c 'unset server node_match_policy'

Memory is counted: mem over the whole job, pmem for each CPU.

  $ qmgr -c 'set node @default resources_available.mem = 4gb'
  $ run qsub -l mem=5gb ok.sh | tail -n 1
  2> hint: The job could never run: it needs 5gb of memory on one node (mem or pmem), and the most that any node has is 4gb of memory. pbsnodes shows what the nodes have
  $ refused qsub -l nodes=1:ppn=2,pmem=3gb ok.sh
  refused
  $ try nodes=4:ppn=2,mem=16gb; try procs=4,pmem=3gb
  2+2+2+2
  1+1+1+1
  $ sub C -l nodes=n1,mem=3gb block.sh; wait_started $C
  $ sub D -l nodes=n1,mem=2gb ok.sh; try nodes=n1,mem=1gb; state $D; why $D
  1
  Q
  Not Running: waiting for other jobs to end: it needs 2gb of memory on n1, which has 1gb of memory free
  $ finish $C; qwait $D

On a queue, resources_available caps what its running jobs use together.

  $ qmgr -c 'set queue batch resources_available.nodect = 3'
  $ sub E -l nodes=2 block.sh; sub F -l nodes=2 ok.sh; try nodes=1; state $E $F; why $F
  1
  R Q
  Not Running: running jobs leave too little of the queue's resources_available.nodect of 3
  $ run qsub -z -l nodes=4 ok.sh
  2> warning: the job will wait until an administrator raises a limit: it needs more than the queue's resources_available.nodect of 3
  $ finish $E; qwait $F
