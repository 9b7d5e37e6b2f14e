pbs_backup: copies of a live store, and what a restore does about all that has
happened since.

  $ . "$TESTDIR/../helpers.sh"
  $ backup() { shown pbs_backup "$@" > said; status=$?; sed 's/, as of .*//' said; return $status; }
  $ stop() { p=$(pid_of server); kill $p; wait_for is_dead $p; }
  $ store=$PBS_HOME/server_priv/store
  $ echo 'echo $PBS_JOBID >> "$PBS_O_WORKDIR/ran"' > mark.sh

At the time of the copy ENDS and GOES_ON are running, and the others wait.

  $ sub ENDS block.sh; sub GOES_ON block.sh; wait_started $ENDS $GOES_ON
  $ sub RUNS -h mark.sh; sub GOES -h mark.sh; sub ARRAY -h -t 1-3 mark.sh
  $ sub STAYS -a 209901010000 mark.sh; sub AFTER -W depend=afterok:$RUNS:$GOES_ON mark.sh
  $ backup copy copy; stat -c %a copy; backup check copy
  copy is sound: server *, with 7 jobs waiting, 2 running and 0 completed (glob)
  600
  copy is sound: server *, with 7 jobs waiting, 2 running and 0 completed (glob)

  $ release $ENDS 5; qrls $RUNS $(elem $ARRAY 2); qdel $GOES
  $ sub LATER block.sh; wait_started $LATER; wait_done $ENDS $RUNS $(elem $ARRAY 2)

Refusals.

  $ backup copy copy
  2> pbs_backup: copy exists
  2> hint: Choose another name, or add -f to replace it once the new copy is sound
  [1]
  $ backup copy -f $store/data.mdb; backup copy nowhere/copy; backup check nothing; backup check ok.sh
  2> pbs_backup: PBS_HOME/server_priv/store is a store's own folder
  2> hint: Put the copy elsewhere, and best on another disk
  2> pbs_backup: cannot make nowhere/copy: No such file or directory
  2> pbs_backup: there is no store in nothing
  2> pbs_backup: the store in ok.sh is damaged: the file is cut short
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
  [1]
  $ for words in '' copy 'check -f' 'restore a b'; do brief pbs_backup $words; done
  2> pbs_backup: say copy, check or restore
  2> pbs_backup: copy needs the name of a file
  2> pbs_backup: -f is not for check
  2> pbs_backup: unexpected argument 'b'
  [2]
  $ backup restore -f copy
  2> pbs_backup: pbs_server is running in PBS_HOME
  2> hint: Stop any standby, and then the server, with qterm
  [1]
  $ stop; cksum < $store/data.mdb > before
  $ backup restore copy
  2> pbs_backup: there is already a store in PBS_HOME/server_priv/store
  2> hint: To replace it, add -f. It is then kept beside the new one
  [1]
  $ cp copy newer; printf 'format\n2\n' | mdb_load -n -T -s meta newer; backup restore -f newer
  2> pbs_backup: the store in newer has format 2, from a newer version of Capstan
  2> hint: This version reads format 1, and has left the store untouched. Run the newer pbs_backup
  [1]
  $ LC_ALL=C sed 's/mark\.sh/mork.sh/' copy > damaged; backup restore -f damaged | head -n 1
  2> pbs_backup: the store in damaged is damaged: a record does not match its checksum, in table jobs
  $ backup restore -f -n 2 copy
  2> pbs_backup: job numbers below 8 have been given out
  2> hint: Give -n that or more, or leave it out
  [1]
  $ cksum < $store/data.mdb | cmp - before; ls $PBS_HOME/server_priv | grep store
  store

A copy that is put in place by hand is no way round a restore.

  $ mkdir -p other/server_priv/store; cp copy other/server_priv/store/data.mdb
  $ run pbs_server -d other --no-tcp
  2> pbs_server: the store in WORK/other/server_priv/store is a backup
  2> hint: Its jobs may have run since. Put it in place with: pbs_backup restore
  [1]

The restore.

  $ incarnation() { mdb_dump -s meta -p $1 | sed -n '/^ incarnation$/{n;p}'; }
  $ backup restore -f copy
  copy is restored, and pbs_server may be started.
  The old store is kept as PBS_HOME/server_priv/store.replaced-* (glob)
  Jobs that were submitted since the copy are gone. Any that still run will be killed.
  The next job gets number 8.
  Completed, as the accounting log shows them ended or deleted since: 4
  Running, and to fail unless their nodes still have them: 1
  Held, as they may have run since: 4
  Delete those that have, and release the rest: xargs qrls -h o < PBS_HOME/server_priv/restore.held
  $ cat $store.replaced-*/data.mdb | cksum | cmp - before
  $ test "$(incarnation $store)" != "$(incarnation $store.replaced-*)"
  $ revive; state $ENDS $RUNS $GOES $(elem $ARRAY 2) $GOES_ON $STAYS $AFTER $(elem $ARRAY 1) $LATER
  C C C C R H H H gone
  $ attr $ENDS exit_status comment; attr $STAYS Hold_Types
  exit_status = 5
  comment = It ended after the copy from which the store was restored; see the accounting log
  Hold_Types = o
  $ wait_for eval "! ls -d $PBS_HOME/nodes/*/mom_priv/jobs/$LATER-*"
  $ finish $GOES_ON; xargs qrls -h o < $PBS_HOME/server_priv/restore.held; qrls $ARRAY
  $ sub NEW mark.sh; num $NEW; qwait $NEW $AFTER $ARRAY $GOES_ON; state $STAYS
  8
  W

Nothing has run twice, and no record has been written twice.

  $ sort ran | norm
  RUNS.HOST
  ARRAY[1].HOST
  ARRAY[2].HOST
  ARRAY[3].HOST
  AFTER.HOST
  NEW.HOST
  $ cat $PBS_HOME/server_priv/accounting/* | cut -d ';' -f 2,3 | sort | uniq -d

With the whole of server_priv lost, nothing shows what has happened since. So all
that waited is held, a run that no node has fails, and job numbers leap ahead.

  $ stop; rm -r $PBS_HOME/server_priv; backup restore copy
  copy is restored, and pbs_server may be started.
  Jobs that were submitted since the copy are gone. Any that still run will be killed.
  The next job gets number 1000007, which leaves a margin for numbers that are on no record.
  There is no accounting log to show which jobs have ended since.
  Running, and to fail unless their nodes still have them: 2
  Held, as they may have run since: 7
  Delete those that have, and release the rest: xargs qrls -h o < PBS_HOME/server_priv/restore.held
  $ revive; wait_done $ENDS $GOES_ON; attr $ENDS exit_status comment; attr $RUNS Hold_Types
  exit_status = -4
  comment = Its result was lost when the store was restored
  Hold_Types = uo
  $ wc -l < ran; wc -l < .t/started.$ENDS
  6
  1
