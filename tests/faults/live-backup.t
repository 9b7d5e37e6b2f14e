A backup beside a busy server.

  $ . "$TESTDIR/../helpers.sh"
  $ store=$PBS_HOME/server_priv/store

Each copy is of one moment: it is sound, and has every job that was acknowledged
before it began.

  $ touch ids; for i in 1 2; do
  >   (for j in $(seq 200); do test -e enough || echo "true $i $j" | qsub -o /dev/null -j oe >> ids; done) &
  > done
  $ for i in $(seq 15); do
  >   known=$(wc -l < ids)
  >   pbs_backup copy -f copy | awk -v known=$known '$7 + $10 + $13 >= known { print $2, $3 }'
  >   pbs_backup check | cut -d ' ' -f 2,3
  > done | uniq -c
       30 is sound:
  $ touch enough; wait; xargs -r qwait < ids

One that is stopped while it holds its snapshot does not hold up the server.

  $ cc -D_GNU_SOURCE -shared -fPIC -o stop.so "$TESTDIR/../tools/stop_at_write.c"
  $ stalled() {
  >   ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$WORK/stop.so pbs_backup copy "$@" &
  > }
  $ readers() { mdb_stat -r $store | awk -v pid=$1 '$1 == pid && $3 != "-"' | wc -l; }
  $ stalled -w 600 stalled; pid=$!; wait_for grep -q '^State:.T' /proc/$pid/status; readers $pid
  1
  $ cycle

Once it is killed its snapshot is freed, and pages are used again: 300 commits
would otherwise add at least 900 of them.

  $ kill -KILL $pid; wait $pid 2> /dev/null; cycle; readers $pid; test -e stalled
  0
  [1]
  $ pages() { mdb_stat -e $store | sed -n 's/ *Number of pages used: //p'; }
  $ before=$(pages); seq 300 | sed 's/^/set server keep_completed = 1000/' | qmgr
  $ test $(($(pages) - before)) -lt 450

Nobody need kill it.

  $ stalled -w 1 stalled; wait $! 2> /dev/null
  [137]
