A name that the server cannot look up quickly delays only those who have it.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts; holding_calls start_cluster; export PBS_CONNECT_TIMEOUT=120
  $ serve() { at $1 $2 timeout 120 sh -c 'qwait $(qsub -o /dev/null -e /dev/null ok.sh)' && echo "$2@$1 is served"; }
  $ at_door() { [ $(on head ss -Htn state established dst $1 | wc -l) -ge $2 ]; }
  $ all_are_up() { [ "$(at head bob pbsnodes -l up | wc -l)" = 2 ]; }

A user's. All their connections, more than the server has threads, share one look-up.

  $ : > $HELD_CALLS/uid.61001; serve login alice > slow & slow=$!; wait_for held uid.61001 1
  $ PBS_HOME=$D/head.home crowd --as alice knocks 200; serve login bob; serve head bob; held uid.61001 1; cat slow
  bob@login is served
  bob@head is served
  $ rm $HELD_CALLS/uid.61001; wait $slow; cat slow
  alice@login is served

A host's. Jobs go on running on that host meanwhile.

  $ : > $HELD_CALLS/host.10.0.0.2; (for i in $(seq 70); do at node1 alice qstat -B > /dev/null & done; wait) & slow=$!
  $ wait_for at_door 10.0.0.2 72; wait_for held host.10.0.0.2 1; serve node2 alice; serve login alice; held host.10.0.0.2 1
  alice@node2 is served
  alice@login is served

A mom needs neither its host's name nor root's.

  $ : > $HELD_CALLS/uid.0; mom=$(cat node1.home/mom_priv/mom.lock); kill $mom; wait_for is_dead $mom; wait_for eval '! all_are_up'
  $ at node1 root pbs_mom; wait_for all_are_up; rm $HELD_CALLS/*; wait $slow

A look-up that fails is no proof that the user is unknown.

  $ : > $HELD_CALLS/broken.uid.61002; at login bob qstat; rm $HELD_CALLS/*; serve login bob
  qstat: Resource temporarily unavailable
  hint: The server cannot look up uid 61002: Input/output error
  bob@login is served

  $ remove_hosts
