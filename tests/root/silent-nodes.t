A node is cut off for so long that it counts as down.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts nft list ruleset || exit 80
  $ make_hosts; start_cluster '$source_login_batch false'; work_from_login
  $ at head root qmgr -c 'set server node_check_rate = 3'; crash_on head; revive_on head
  $ is_down() { pbsnodes -l down | grep $1; }

Its jobs run on, and stay R. One that is deleted, even twice, is killed when the node is back, and is
not run again.

  $ sub A -l nodes=node1 block.sh; sub B -l nodes=node1 block.sh; wait_started $A $B
  $ partition node1; wait_for is_down node1; state $A $B; why $A
  R R
  Node node1 is down; the job will be accounted for when it is back
  $ qdel $B; qdel $B
  warning: node node1 is down; job 1 will be killed when it is back
  warning: node node1 is down; job 1 will be killed when it is back
  $ job C ok.sh; attr $C exec_host
  exec_host = node2/0
  $ heal; outcome $B; release $A 3; outcome $A
  1 run, status 271, QSDE
  1 run, status 3, QSE

A job's second node hears the server, but is not heard, while data goes there and back.

  $ cat > both.sh <<'END'
  > n=0; until [ -e enough ]; do n=$((n + 1)); seq -f "$n %g" 200; sleep 0.1; done | tee in | pbs_tmrsh node2 cat > back
  > END
  $ sub F -d $D -l nodes=node1+node2 both.sh; wait_for test -s back
  $ filter from node2 drop; wait_for is_down node2; touch enough; state $F
  R
  $ heal; qwait $F; cmp in back; attr $F start_count
  start_count = 1

Its first node is heard, but hears nothing, when the script ends. No CPU stays booked.

  $ { echo "pbsdsh -h node2 sh -c 'sleep 300 & echo \$! > $D/left'"; cat block.sh; } > leave.sh
  $ sub E -l nodes=node1+node2 leave.sh; wait_started $E; filter to node1 drop; release $E 4; wait_for is_down node1
  $ heal; outcome $E; is_dead $(cat left); wait_for both_nodes_are_free; pbsnodes -a | grep 'jobs ='
  1 run, status 4, QSE
  [1]

  $ remove_hosts
