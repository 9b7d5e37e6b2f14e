OSCAR tests as a user without rights, and looks for the commands in /opt/pbs/bin and not on PATH.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; mkqueue workq; prefix=$(dirname "$(command -v qsub)")/..
  $ as_tester() {
  >   unshare --mount sh -ec 'mount --no-mtab -t tmpfs none /opt; cp -R "$0" /opt/pbs; exec "$@"' "$prefix" \
  >     setpriv --reuid bob --regid bob --init-groups env PATH=/usr/bin:/bin "$@"
  > }
  $ as_tester /opt/pbs/bin/qmgr -c 'l s' | grep -c default_queue
  1
  $ as_tester /opt/pbs/bin/qmgr -c 'l q workq' > listed; echo $?; head -n 1 listed
  0
  Queue workq
  $ cp "$(pbs_detect test)" .; echo 'pbsdsh -s echo Hello' > script
  $ as_tester ./pbs_test 4 1 script Hello; xargs < script.out; stat -c '%U %s' script.err
  Capstan test  PASSED
  Hello Hello Hello Hello
  bob 0
  $ as_tester /opt/pbs/bin/pbs_detect test; as_tester /opt/pbs/bin/pbs_selftest --workdir . shell
  /opt/pbs/share/capstan/oscar/pbs_test
  Every node [via Capstan]  PASSED
