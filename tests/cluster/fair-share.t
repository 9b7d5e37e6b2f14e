Fair share and the predictions of run times outlast a crash of the server.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr -c 'set server fairshare = difference, weight_fairshare_account = 100, weight_queue_time = 0, predict_walltime = True'
  $ qmgr -c 'set account DEFAULT fairshare_target = 50'
  $ usage() { diagnose -f | awk -v name=$1 '{ sub(/\*$/, "", $1) } $1 == name { print $2 }'; }
  $ priority() { checkjob $1 | awk '/^StartPriority/ { print $2 }'; }

  $ sub A -A busy -l procs=8,walltime=1:00:00 block.sh; wait_started $A; finish $A; usage busy
  100.00
  $ qstop batch; sub B -A busy -l procs=8,walltime=1:00:00 block.sh; sub C -A idle -l procs=8,walltime=1:00:00 block.sh
  $ crash server; revive; usage busy; usage idle
  100.00
  0.00
  $ for job in $B $C; do priority $job; done
  -5000
  5000

The user's last run took seconds, so the next is expected to.

  $ qmgr -c 'set server weight_walltime = 60'; test $(priority $C) -gt 5050 -a $(priority $C) -lt 9000

The later job starts first. What it uses while the server is down counts, and once it has ended it
is charged no more.

  $ qstart batch; wait_started $C; state $B; qdel $B
  Q
  $ crash server; revive; finish $C; before=$(usage idle); test $before != 0.00
  $ crash server; revive; test $(usage idle) = $before
