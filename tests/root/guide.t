The user's guide, followed to the letter on a machine that has only Capstan installed.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../manual/machines.sh"
  $ unshare --net --uts --pid --fork true || exit 80
  $ make_machines head
  $ follow doc/guide.md --as alice@head
  $ remove_machines
