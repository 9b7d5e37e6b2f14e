The administrator's guide, followed to the letter on three machines.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../manual/machines.sh"
  $ unshare --net --uts --pid --fork true || exit 80
  $ make_machines head node1 node2
  $ follow doc/administration.md --each node=node1,node2
  not run: it builds Capstan. The machines of the test have the build under test installed instead
  not run: the machines of the test have no systemd. make check-packages boots these units

The page on recovery goes on from there.

  $ follow doc/recovery.md
  not run: it needs Pacemaker and DRBD
  $ remove_machines
