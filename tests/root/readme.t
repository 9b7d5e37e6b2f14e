The README, followed to the letter by a user who has Capstan only in her home.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../manual/machines.sh"
  $ unshare --net --uts --pid --fork true || exit 80
  $ make_machines head
  $ login alice head 'cp -R /usr/local .local'; on head mount -t tmpfs none /usr/local
  $ follow README.md --as alice@head
  not run: they build Capstan and run these very tests. .ci/run runs both
  not run: it builds Capstan. The test puts the build under test in ~/.local instead
  $ remove_machines
