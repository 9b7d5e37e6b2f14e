pbs_doctor names each fault of a personal cluster, and the command that it prints mends it.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../doctor.sh"
  $ doctor() { found pbs_doctor -q "$@"; }
  $ cured() { mend && doctor; }

A sound cluster. Nothing in it is changed by the look.

  $ wait_for eval '[ $(pbsnodes | grep -c clock_offset) = 4 ]'
  $ all() { qmgr -c 'print server'; find $PBS_HOME/server_priv $PBS_HOME/nodes -printf '%p %m %s %T@\n'; }; all > before
  $ found pbs_doctor | grep -v -e '^ok disks' -e ' faults, '
  ok host: a personal cluster of 4 nodes, in DIR
  ok permissions: the modes and owners in the PBS home are right
  ok munge: commands reach this cluster without it
  ok server: * answers, and has version 6.1.3-capstan-* (glob)
  ok mom: each is running, and is registered
  ok cgroups: a cluster that runs only its owner's jobs needs none
  ok nodes: 4 of 4 are up, and none is offline
  ok clocks: the time on 4 nodes is within 2 s of the server's
  ok queues: all are enabled and started, and the default is batch
  ok scheduling: it is on
  ok output: none is kept here as undelivered
  
  $ doctor; all | diff before -

Settings that keep a job from starting.

  $ sub A -h ok.sh; qstop batch; qdisable batch; qmgr -c 'set server scheduling = false' -c 'unset server default_queue'
  $ pbsnodes -o -N 'new fan' n1; pbsnodes -o n2 n3 n4; qrls $A; doctor
  FAULT nodes: node n1 is offline, with the note: new fan
    When it is fit for jobs, run as an operator:
    run: pbsnodes -c n1
  FAULT nodes: node n2 is offline
    When it is fit for jobs, run as an operator:
    run: pbsnodes -c n2
  FAULT nodes: node n3 is offline
    When it is fit for jobs, run as an operator:
    run: pbsnodes -c n3
  FAULT nodes: node n4 is offline
    When it is fit for jobs, run as an operator:
    run: pbsnodes -c n4
  FAULT queues: queue batch is disabled, so it refuses jobs
    As an operator, run:
    run: qenable batch
  FAULT queues: queue batch is stopped, so its jobs wait
    As an operator, run:
    run: qstart batch
  FAULT queues: there is no default queue, so qsub fails without -q
    As an operator, run:
    run: qmgr -c 'set server default_queue = batch'
  FAULT scheduling: it is off, so no job starts
    As an operator, run:
    run: qmgr -c 'set server scheduling = true'
  [1]
  $ pbs_doctor | tail -n 1; state $A
  8 faults, ? warning*, 0 skipped (glob)
  Q
  $ cured; qwait $A

  $ qmgr -c 'create queue bare' -c 'create queue feed queue_type = Route'; doctor | grep FAULT; cured
  FAULT queues: queue bare has no type
  FAULT queues: queue bare is disabled, so it refuses jobs
  FAULT queues: queue bare is stopped, so its jobs wait
  FAULT queues: queue feed routes its jobs nowhere
  FAULT queues: queue feed is disabled, so it refuses jobs
  FAULT queues: queue feed is stopped, so its jobs wait
  $ qwait $(qsub -q feed ok.sh) $(qsub -q bare ok.sh)

Many nodes make one finding.

  $ for i in $(seq 10); do qmgr -c "create node far$i state = offline"; done; doctor
  FAULT nodes: the server does not hear from far1, far2, far3, far4, far5, far6, far7, far8 and 2 more
    For the cause, run there:
    run: pbs_doctor
  FAULT nodes: far1, far2, far3, far4, far5, far6, far7, far8 and 2 more are offline
    pbsnodes -ln has their notes. To bring all back, run as an operator:
    run: pbsnodes -l offline | cut -d ' ' -f 1 | xargs pbsnodes -c
  [1]
  $ eval "$(remedies | tail -n 1)"; pbsnodes -l offline; for i in $(seq 10); do qmgr -c "delete node far$i"; done

Daemons that have died, stand still, or cannot be reached. It waits for none of them.

  $ crash n2 n3; doctor
  FAULT mom: pbs_mom is not running for n2, n3
    As *, start it: (glob)
    run: pbs_local start DIR
  [1]
  $ cured; crash server; found pbs_doctor | grep -v '^ok'
  FAULT server: pbs_server is not running
    As *, start it: (glob)
    run: pbs_local start DIR
  skipped nodes: that takes an answer from the server
  skipped clocks: that takes an answer from the server
  skipped queues: that takes an answer from the server
  skipped scheduling: that takes an answer from the server
  
  1 fault, ? warning*, 4 skipped (glob)
  $ cured; kill -STOP $(pid_of server) $(pid_of n4); doctor -t 5
  FAULT server: pbs_server is process PID, but does not answer (within 5 s)
    A signal has stopped it. As *, let it go on: (glob)
    run: kill -CONT PID
  FAULT mom: the pbs_mom of n4 stands still
    A signal has stopped it. As *, let it go on: (glob)
    run: kill -CONT PID
  [1]
  $ cured; rm $PBS_HOME/server.socket; doctor
  FAULT server: pbs_server is process PID, but does not answer (No such file or directory)
    As *, restart it, which ends no job: (glob)
    run: kill -KILL PID && pbs_local start DIR
  [1]
  $ cured; qmgr -c 'delete node n3'; doctor
  FAULT mom: pbs_mom is running, but the server has no node n3
    One that was deleted stays out until a manager runs:
    run: qmgr -c 'create node n3'
  [1]
  $ mend; wait_for node_is n3 free; doctor

Variables that are wrong. Their remedies act on the shell that they are pasted into.

  $ for wrong in PBS_SERVER_USER=54321 PBS_SERVER_USER=nobody-here PBS_DEFAULT=,; do
  >   (export $wrong; doctor | sed "s/ $(id -u)\b/ UID/; s/=$(id -u)$/=UID/"; eval "$(remedies)"; doctor)
  > done
  FAULT server: the server at DIR/server.socket runs as uid UID, which is not the one expected
    If that is the user that it is meant to run as, run:
    run: export PBS_SERVER_USER=UID
  FAULT server: the server's user, 'nobody-here', is not known on this host
    PBS_SERVER_USER names it. Run this, and then pbs_doctor again:
    run: unset PBS_SERVER_USER
  FAULT server: the list of servers, ',', has an empty name
    PBS_DEFAULT names it. To go by DIR/server_name instead:
    run: unset PBS_DEFAULT

A file that hangs whoever reads it.

  $ mkdir stuck; mkfifo stuck/server_name; found env -u PBS_DEFAULT PBS_HOME=stuck pbs_doctor -q -t 1
  FAULT host: this check did not end within 1 s
    A disk, the name service or the server hangs, or is slow. Try longer:
    run: pbs_doctor -t 6
  [1]

Modes that give too much, or too little.

  $ hook=$PBS_HOME/nodes/n1/mom_priv/prologue; cp ok.sh $hook; chmod 666 $hook; chmod 755 $PBS_HOME/server_priv/store; doctor
  FAULT permissions: others than its owner can get at DIR/server_priv/store
    As its owner, run:
    run: chmod go= DIR/server_priv/store
  FAULT permissions: others than its owner can change DIR/nodes/n1/mom_priv/prologue
    As its owner, run:
    run: chmod go-w DIR/nodes/n1/mom_priv/prologue
  FAULT permissions: the mom cannot run the hook DIR/nodes/n1/mom_priv/prologue
    As its owner, run:
    run: chmod u+x DIR/nodes/n1/mom_priv/prologue
  [1]
  $ cured; qwait $(qsub -l nodes=n1 ok.sh)

A node that reports an error.

  $ printf '#!/bin/sh\n! test -e %s/sick || echo ERROR no scratch\n' $WORK > health; chmod 755 health; touch sick
  $ configure_node n2 "\$node_check_script $WORK/health" '$status_update_time 1' 2> /dev/null; doctor
  FAULT nodes: node n2 is down, and says: ERROR no scratch
    It comes back by itself once that is mended. For more, run there:
    run: momctl -d 3 -h n2
  [1]
  $ eval "$(remedies)" | grep -c 'PROBLEM.*no scratch'; rm sick; wait_for node_is n2 free; doctor
  1

Output that was kept is only a warning.

  $ mkdir gone; sub B -l nodes=n1 -j oe -o gone/out block.sh; wait_started $B; rmdir gone; finish $B; doctor
  warning output: n1 has kept 1 file that it could not deliver
    Each job's comment says why. Where scp failed, users need ssh keys, or the mom a $usecp line.
    Have their owners take them away. To see whose they are:
    run: ls -l DIR/nodes/n1/undelivered
  $ rm $PBS_HOME/nodes/n1/undelivered/*; doctor

A node whose clock is wrong. No test may set the time, so its mom is started again without the fault.

  $ cc -shared -fPIC -o wrong-clock.so "$TESTDIR/../tools/wrong_clock.c"; crash n4
  $ ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$WORK/wrong-clock.so pbs_mom -d $PBS_HOME/nodes/n4 -H n4
  $ wait_for eval 'nattr n4 status | grep -q "clock_offset_us=-[56]......[0-9][0-9],"'; doctor
  FAULT clocks: the time on n4 is 600 s from the server's
    As root on each and on the server, have the time kept by NTP:
    run: timedatectl set-ntp true
  [1]
  $ crash n4; wait_for node_is n4 down; revive; doctor

A cluster with a munged of its own, in a folder whose name a shell would split.

  $ (eval "$(pbs_local start "$(mktemp -d "$TMPDIR/a b.XXX")" --tcp)"; trap 'pbs_local stop; rm -r "$PBS_HOME"' EXIT
  >  pid=$(cat "$PBS_HOME/munge/pid"); kill $pid; wait_for is_dead $pid; doctor | sed 's/on .*: Failed.*/failed/'; cured)
  FAULT munge: MUNGE failed
    As *, start it: (glob)
    run: pbs_local start 'DIR'
  FAULT server: it cannot be asked until this host's munged works

Mistakes on its command line.

  $ brief pbs_doctor n1; brief pbs_doctor -t 0
  2> pbs_doctor: unexpected argument 'n1'
  2> pbs_doctor: * (glob)
  [2]
