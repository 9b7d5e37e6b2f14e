Who a node or a user is does not rest on host names. A refusal names its real cause.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts
  $ know() { _known=$1; shift; printf '%s\n' '127.0.0.1 localhost' "$@" > $_known.hosts; on $_known mount --bind $_known.hosts /etc/hosts; }

Each host has its own name on 127.0.1.1, as Debian sets it up. The server cannot look its nodes up at
all, and one of them has a full name.

  $ on node2 hostname node2.cluster.test; know head '127.0.1.1 head' '10.0.0.4 login'
  $ for host in node1 node2 login; do know $host "127.0.1.1 $host.cluster.test $host" '10.0.0.1 head.cluster.test head'; done
  $ start_cluster '$source_login_batch false'; work_from_login; pbsnodes -l all | cut -d ' ' -f 1
  node1
  node2.cluster.test

Short and full names are the same node, and the same server. A job can submit another.

  $ echo 'pbsdsh -o hostname | sort; qsub -h -N inner ok.sh' > t.sh
  $ job A -d $D -l nodes=node1+node2 -j oe -o out t.sh; cat out; pbsnodes node1.cluster.test node2 | grep ^node
  node1
  node2.cluster.test
  1.head
  node1
  node2.cluster.test
  $ at login alice env PBS_DEFAULT=head.cluster.test qdel 1.head.cluster.test; state 1
  C

A node that gets its full name is still the same node, and keeps its job.

  $ sub B -l nodes=node1 block.sh; wait_started $B; crash_on node1; on node1 hostname node1.cluster.test; revive_on node1
  $ release $B 3; outcome $B; pbsnodes -l all | wc -l
  1 run, status 3, QSE
  2

With quite another name it would disown its jobs, so its mom starts only when they have ended.

  $ sub C -l nodes=node1 block.sh; wait_started $C; crash_on node1; on node1 hostname renamed; shown revive_on node1
  2> pbs_mom: PBS_HOME/shared/node1.home/mom_priv/jobs has jobs of node node1, and this mom would be renamed
  2> hint: If the host was renamed, run it with -H node1 until those have ended
  [1]
  $ revive_on node1 -H node1; release $C 4; outcome $C; wait_for eval '! ls node1.home/mom_priv/jobs | grep ^[0-9]'
  1 run, status 4, QSE
  $ crash_on node1; revive_on node1; wait_for node_is renamed free

The server's host is renamed, and so is the user's. The job is still theirs.

  $ sub E -l nodes=node2 block.sh; sub F -h ok.sh; wait_started $E; crash_on head
  $ on head hostname chief; on login hostname desk; know head '127.0.1.1 chief'; revive_on head
  $ qdel $F; release $E 5; outcome $E
  1 run, status 5, QSE

A host whose clock is ten minutes slow is told so, and so is its mom.

  $ cc -shared -fPIC -o wrong-clock.so "$TESTDIR/../tools/wrong_clock.c"; LD_PRELOAD=$D/wrong-clock.so munge_on slow $D/key
  $ at login alice env PBS_MUNGE_SOCKET=$D/slow.munge qstat
  qstat: MUNGE on desk: Rewound credential
  hint: The two hosts' clocks are minutes apart. Set them right
  [173]
  $ crash_on node2; at node2 root env PBS_MUNGE_SOCKET=$D/slow.munge pbs_mom
  $ wait_for grep 'clocks are minutes apart' node2.home/mom_logs/pbs_mom.log

A name that cannot be looked up is named.

  $ at login alice env PBS_DEFAULT=absent PBS_CONNECT_TIMEOUT=0 qstat 2>&1 | head -n 1
  qstat: cannot connect to server absent (Name or service not known)

  $ remove_hosts
