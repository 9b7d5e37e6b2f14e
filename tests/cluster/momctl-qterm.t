momctl diagnoses a node, also while its mom or the server is down. qterm stops the server.

  $ . "$TESTDIR/../helpers.sh"
  $ sub A -l nodes=n1 block.sh; wait_started $A; shown momctl -d 0 -h n1
  
  Host: n1   Version: 6.1.3-capstan-*   PID: * (glob)
  State:                  free
  CPUs:                   2
  Jobs on it:             0/A.HOST
  Last Msg To Server:     * seconds ago (glob)
  HomeDirectory:          PBS_HOME/nodes/n1/mom_priv
  Spool:                  PBS_HOME/nodes/n1/mom_priv/jobs (*mb free) (glob)
  job[A.HOST]  run=1  state=RUNNING
  
  diagnostics complete
  $ momctl -d 3 -h n2 | grep -oE '^ncpus:|\$ncpus 2|no local jobs|registered as n2'
  ncpus:
  $ncpus 2
  no local jobs
  registered as n2
  $ echo 'n3 np=2' > nodes; momctl -q ncpus -h n2 -f nodes
            n2:        ncpus = 'ncpus=2'
            n3:        ncpus = 'ncpus=2'

What is wrong, and what to do.

  $ problems() { shown momctl -d 0 "$@" > said; echo status $?; sed -n 's/^PROBLEM: *//p; /^job/p' said; }
  $ momctl -s -h n1; problems -h n1,n9
  shutdown request successful on n1
  status 1
  job[A.HOST]  run=1  state=RUNNING
  pbs_mom is not running. Start it with: pbs_local start
  the server has no node n9. pbsnodes -l all lists those that it has
  $ revive; run momctl -c all
  2> momctl: -c is not supported
  2> hint: A mom drops a job as soon as the server has. Use qdel, or for a job on a node that is down, qdel -p
  [2]

qterm returns when the server is gone. Jobs run on.

  $ export PBS_CONNECT_TIMEOUT=0; qterm; pbs_local status $PBS_HOME | head -n 1
  pbs_server     stopped
  $ release $A 3; wait_for eval 'momctl -d 0 -h n1 | grep -q ENDED'; problems -h n1
  status 1
  job[A.HOST]  run=1  state=ENDED (the server has yet to hear of it)
  cannot connect to server *pbs_local start PBS_HOME) (glob)
  $ revive; wait_done $A; attr $A exit_status
  exit_status = 3

Unless it is told to requeue them.

  $ sub B block.sh; wait_started $B; qterm -t immediate; revive; wait_for is $B start_count 2; finish $B
  $ brief qterm -t soon
  2> qterm: illegal -t value 'soon'
  [2]
