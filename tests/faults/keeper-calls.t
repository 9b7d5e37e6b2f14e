The programs of a job have limits on its keeper's socket.

  $ . "$TESTDIR/../helpers.sh"
  $ [ "$(ulimit -Hn)" -ge 8192 ] || exit 80
  $ call() { echo "python3 '$TESTDIR/../tools/crowd.py' $*" > call.sh; job C -j oe -o call.out call.sh; cat call.out; }
  $ call keeper-frames -- pbsdsh echo small frames pass
  72 a job's programs may have 128 MiB on the way to its keeper at once
  small frames pass
  $ call keeper-connections -- pbsdsh true
  4096 a job may have 4096 connections to its keeper on each node
  pbsdsh: a job may have 4096 connections to its keeper on each node
