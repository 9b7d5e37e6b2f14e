The site's prologues, epilogues and health check.

  $ . "$TESTDIR/../helpers.sh"
  $ hook() { file=$PBS_HOME/nodes/$1/mom_priv/$2; printf '#!/bin/sh\n%s\n' "$3" > $file; chmod 755 $file; }
  $ unhook() { rm $PBS_HOME/nodes/*/mom_priv/*logue*; }

Each runs in its turn, and its output is the job's. None gets the user's variables.

  $ for name in prologue prologue.user epilogue.user epilogue epilogue.precancel; do hook n1 $name "echo $name \$# \$SECRET"; done
  $ for name in prologue.parallel prologue.user.parallel epilogue.user.parallel epilogue.parallel; do
  >   hook n2 $name "echo $name \$# on \$PBS_NODENUM of \$PBS_MSHOST"
  > done
  $ printf '#!/bin/sh\necho own $#\n' > own; chmod +x own; echo 'echo script' > t.sh
  $ job A -l nodes=n1+n2,prologue=own,epilogue=own -v SECRET=1 -o out t.sh; grep parallel out; grep -v parallel out
  prologue.parallel 7 on 1 of n1
  prologue.user.parallel 7 on 1 of n1
  epilogue.user.parallel 10 on 1 of n1
  epilogue.parallel 10 on 1 of n1
  prologue 8
  prologue.user 8
  own 8
  script
  own 11
  epilogue.user 11
  epilogue 11
  $ sub B -l nodes=n1 -o out block.sh; wait_started $B; qdel $B; wait_done $B; tail -n 3 out
  epilogue.precancel 11
  epilogue.user 11
  epilogue 11

The script waits for the other nodes' prologues. The epilogue still runs if the keeper is killed.

  $ unhook; hook n2 prologue.parallel ": > $WORK/begun; until [ -e $WORK/go ]; do sleep 0.1; done"; hook n1 epilogue 'echo epilogue ${10}'
  $ sub C -l nodes=n1+n2 -o out block.sh; wait_file begun; cycle; test -e .t/started.$C
  [1]
  $ touch go; wait_started $C; kill -KILL $(awk '/^PPid/ { print $2 }' /proc/$(val $C session_id)/status); wait_done $C; cat out
  epilogue -4

Status 1 aborts the job, which says why. qdel ends a prologue that hangs.

  $ unhook; hook n1 prologue 'echo no entry >&2; exit 1'; job D -l nodes=n1 -e err ok.sh; attr $D exit_status; cat err
  exit_status = -2
  no entry
  
  =>> PBS: job could not start on n1: its prologue exited with status 1
  $ hook n1 prologue "echo \$\$ > $WORK/pid; exec sleep 300"; sub E -l nodes=n1 ok.sh; wait_for test -s pid
  $ qdel $E; wait_done $E; attr $E exit_status; is_dead $(cat pid)
  exit_status = 271
  $ job F -l prologue=/no/such,nodes=n2 ok.sh 2> /dev/null; attr $F exit_status; why $F
  exit_status = -2
  Job could not start on n2: cannot run /no/such: No such file or directory

Neither turning one user away nor their choice of output takes a node offline. A signal that comes
during the prologue is kept for the script.

  $ hook n1 prologue 'exit 1'; for i in 1 2 3; do job J -l nodes=n1 ok.sh; done; nattr n1 state
  state = free
  $ hook n1 prologue 'echo hello'; job J -l nodes=n1 -k d -o /dev/full ok.sh; attr $J exit_status
  exit_status = 0
  $ rm begun go; hook n1 prologue ": > $WORK/begun; until [ -e $WORK/go ]; do sleep 0.1; done"
  $ sub J -l nodes=n1 block.sh; wait_file begun; qsig -s KILL $J; touch go; wait_done $J; attr $J exit_status
  exit_status = 265

A node whose prologue keeps failing is taken offline with a note, and the job goes elsewhere.

  $ unhook; job G -l nodes=n1 ok.sh; hook n1 prologue 'exit 2'; job H ok.sh; attr $H exit_status exec_host start_count
  exit_status = 0
  exec_host = n2/0
  start_count = 4
  $ nattr n1 state note
  state = offline
  note = its prologue failed 3 times in a row; last, job could not start on n1: its prologue exited with status 2

So is one that fails as another node of a job, or whose prologue hangs or can be changed by others.

  $ qmgr -c 'set server prologue_failure_limit = 1'; unhook; configure_node n3 '$prologalarm 1'
  $ hook n3 prologue.parallel 'exec sleep 300'; hook n4 prologue.parallel true; chmod o+w $PBS_HOME/nodes/n4/mom_priv/prologue.parallel
  $ sub I -l nodes=n2+n3 -r n block.sh; sub N -l nodes=n2+n4 ok.sh
  $ wait_for node_is n3 offline; wait_for node_is n4 offline; wait_state $I Q; test -e .t/started.$I
  [1]
  $ for node in n3 n4; do shown nattr $node note | cut -d : -f 2-; done
   PBS_HOME/nodes/n3/mom_priv/prologue.parallel did not end within 1 s ($prologalarm)
   PBS_HOME/nodes/n4/mom_priv/prologue.parallel is not run, because others than the mom's user can change it
  $ unhook; pbsnodes -c n1 n3 n4; wait_started $I; finish $I; qwait $N; attr $I exit_status
  exit_status = 0

A job that a node cannot start for another cause goes elsewhere at once, and the node stays in use.

  $ configure_node n1 '$tmpdir /no/such'; job K ok.sh; attr $K exec_host start_count; nattr n1 state
  exec_host = n2/0
  start_count = 2
  state = free

A health check that says ERROR marks its node down until it no longer does.

  $ hook n2 health "cat $WORK/health"; echo fine > health
  $ configure_node n2 "\$node_check_script $PBS_HOME/nodes/n2/mom_priv/health" '$status_update_time 1'
  $ echo 'ERROR disk is full, really' > health; wait_for node_is n2 down; nattr n2 status | grep -o 'message=[^,]*'
  message=ERROR disk is full; really
  $ sub L -l nodes=n2 ok.sh; cycle; why $L
  Not Running: nodes that it needs are down or offline: n2 (see pbsnodes -l -n)
  $ qmgr -c 'set server down_on_error = false'; wait_done $L; qmgr -c 'unset server down_on_error'; nattr n2 state
  state = down
  $ revive
  warning: node n2 is down for its health check; pbsnodes shows the message
  $ echo fine > health; wait_for node_is n2 free

With jobstart it runs before each job, and one that it stops has not begun.

  $ configure_node n2 '$node_check_interval 0,jobstart'; echo 'ERROR no licence' > health
  $ sub M -l nodes=n2 -r n block.sh; wait_for node_is n2 down; wait_state $M Q; why $M | sed 's/.*It was/It was/'
  It was requeued: job could not start on n2: its health check says: ERROR no licence
  $ echo fine > health; wait_started $M; finish $M; cat .t/started.$M
  started
