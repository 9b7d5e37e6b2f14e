pbs_selftest on a cluster with faults gives the cause, and leaves no job and no file.

  $ . "$TESTDIR/../helpers.sh"
  $ mkdir home s; export HOME=$WORK/home PBS_SELFTEST_DIR=s; echo 'echo success' > s/rm_script.lib
  $ show() { norm < said | sed -E 's/[0-9]+\.HOST/JOB/g'; qselect -s QHWRE; ls -A home; }
  $ selftest() { pbs_selftest "$@" > said 2>&1; echo "status $?"; show; }

Nodes that are down or offline. With fewer nodes asked for, the others pass.

  $ crash n2; wait_for node_is n2 down; pbsnodes -o -N 'bad disk' n3; selftest
  status 1
  Every node [via Capstan]  FAILED
      Not enough free nodes.
      n2 is down
      n3 is offline
      n3 has the note: bad disk
  lib [via Capstan]  SKIPPED
      The nodes must pass first.
  $ selftest --nodes 2
  status 0
  Every node [via Capstan]  PASSED
  lib [via Capstan]  PASSED
  $ revive; pbsnodes -c n3

A node on which tasks fail is named.

  $ mkdir broken; printf '#!/bin/sh\n%s "$@" | grep -vx 2\n' "$(command -v pbsdsh)" > broken/pbsdsh; chmod +x broken/pbsdsh
  $ job A -l nodes=n1+n2+n3+n4 -j oe -o out -- sh -c "PATH=$WORK/broken:\$PATH sh $(dirname "$(pbs_detect test)")/../selftest/pbs_script.shell"
  $ cat out; attr $A exit_status
  n3 ran no task
  exit_status = 1

A queue that is stopped or disabled, and a server that does not schedule.

  $ qstop batch; selftest shell
  status 1
  Every node [via Capstan]  FAILED
      Job JOB was in state Q: Not Running: queue batch is stopped (qmgr -c 'set queue batch started = true' starts it)
  $ mkqueue other; selftest --queue other shell; qstart batch
  status 0
  Every node [via Capstan]  PASSED
  $ qdisable batch; selftest shell; qenable batch
  status 1
  Every node [via Capstan]  FAILED
      qsub: submit error (Queue is not enabled)
      hint: An administrator can open it with: qmgr -c 'set queue batch enabled = true'
      The job was refused.
  $ qmgr -c 'set server scheduling = false'; selftest shell; qmgr -c 'set server scheduling = true'
  status 1
  Every node [via Capstan]  FAILED
      Job JOB was in state Q: Not Running: scheduling is off (qmgr -c 'set server scheduling = true' turns it on)

A job that never starts, and one that hangs and ignores SIGTERM.

  $ printf '#PBS -h\n' > s/rm_script.held; selftest --timeout 5 held
  status 1
  held [via Capstan]  FAILED
      No result within 5 s.
      Job JOB was in state H: Not Running: held since it was submitted (qrls -h u releases it)
  $ echo "trap '' TERM; echo stuck; echo \$\$ > $WORK/pid; exec sleep 300" > s/rm_script.hang
  $ selftest --timeout 8 hang; is_dead $(cat pid)
  status 1
  hang [via Capstan]  FAILED
      No result within 8 s.
      Job JOB was still running.
      stdout: stuck
      stderr: =>> PBS: job killed: deleted by USER@HOST

Ctrl-C ends the whole run, by that signal. Even SIGKILL leaves no job.

  $ start() { rm pid; env --default-signal=INT pbs_selftest hang lib > said 2>&1 & wait_for test -s pid; }
  $ start; kill -INT $!; wait $!; echo "status $?"; show; is_dead $(cat pid)
  status 130
  hang [via Capstan]  FAILED
      Interrupted by SIGINT.
      Job JOB was still running.
      stdout: stuck
      stderr: =>> PBS: job killed: deleted by USER@HOST
  $ start; kill -KILL $!; wait $! 2> /dev/null; wait_done $(qselect -s RE); is_dead $(cat pid) && rm -r home/*

A node that went down meanwhile is named. Without a server the job cannot be deleted, and that is said.

  $ start; crash n4; wait_for node_is n4 down; kill $!; wait $! 2> /dev/null; revive; wait_done $(qselect -s RE); show | grep -v 'stdout:\|stderr:\|may be left'
  hang [via Capstan]  FAILED
      Interrupted by SIGTERM.
      Job JOB was still running.
      n4 is down
  $ start; crash server; kill $!; wait $! 2> /dev/null; revive; left=$(qselect -s R); qdel -W 0 $left; wait_done $left; show | grep -v hint:
  hang [via Capstan]  FAILED
      Interrupted by SIGTERM.
      qstat: cannot connect to server * (glob)
      Job JOB may be left: see qstat, and qdel -p.

No nodes, and no server.

  $ for node in n1 n2 n3 n4; do qmgr -c "delete node $node"; done; selftest
  status 1
  pbs_selftest: the cluster has no nodes
  hint: Start pbs_mom on each, and it registers by itself
  $ PBS_DEFAULT=$WORK/nowhere PBS_CONNECT_TIMEOUT=0 run pbs_selftest
  2> pbs_selftest: cannot count the nodes: cannot connect to server WORK/nowhere (No such file or directory)
  2> hint: Check that pbs_server is running, and that PBS_DEFAULT or the server_name file names the right server
  [1]
