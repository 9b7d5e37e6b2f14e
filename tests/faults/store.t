The store: a failed commit, and stores that must not be used or overwritten.

  $ . "$TESTDIR/../helpers.sh"

While commits fail, nothing is acknowledged and nothing starts. The server
restarts from the store, and the request then acts once.

  $ echo 'echo ran >> "$PBS_O_WORKDIR/ran"' > mark.sh
  $ prlimit --pid $(pid_of server) --fsize=8192:
  $ qsub mark.sh > id &
  $ wait_for grep -q 'restarting from the store' $PBS_HOME/server_logs/pbs_server.log
  $ cat id; test -e ran
  [1]
  $ prlimit --pid $(pid_of server) --fsize=unlimited:
  $ wait; qwait $(cat id); cat ran; qselect | wc -l
  ran
  1

The rest uses a server of its own.

  $ export PBS_HOME=$WORK/home PBS_DEFAULT=$WORK/home/server.socket
  $ start() { run pbs_server --no-tcp "$@" < /dev/null; }
  $ stop() { p=$(pid_of server); kill $p; wait_for is_dead $p; }
  $ start
  2> pbs_server: there is no store in WORK/home/server_priv/store
  2> hint: For a new cluster, make one with: pbs_server -t create
  [1]
  $ start -t create -H head; qmgr -c 'create queue q; set server next_job_number = 50'
  $ start
  2> pbs_server: another pbs_server is running in WORK/home
  2> hint: Process * holds server_priv/server.lock. Stop it first, or name another home with -d (glob)
  [1]
  $ stop

-t create does not overwrite a store unasked.

  $ untouched() { (cd home/server_priv/store && cksum ./*) > $1; }
  $ untouched before; start -t create; untouched after; cmp before after
  2> pbs_server: there is already a store in WORK/home/server_priv/store
  2> hint: Leave out -t create to use it. To start over without its jobs, queues and nodes, add -f

Asked, it keeps the old one aside, and goes on with its job numbers.

  $ start -t create -f
  2> warning: the old store is kept as WORK/home/server_priv/store.replaced-* (glob)
  $ qstat -Q; sattr next_job_number
  next_job_number = 50
  $ run qmgr -c 'set server next_job_number = 7'
  2> warning: next_job_number stays 50: job numbers are never reused
  $ stop; cp -R home/server_priv/store good

A store from a newer version is refused, untouched.

  $ printf 'format\n2\n' | mdb_load -T -s meta home/server_priv/store
  $ untouched before; start; untouched after; cmp before after
  2> pbs_server: the store in WORK/home/server_priv/store has format 2, from a newer version of Capstan
  2> hint: This version reads format 1, and has left the store untouched. Run the newer pbs_server

So is one that is cut short, empty, or not a store.

  $ for size in 12288 4096 0 noise; do
  >   cp good/data.mdb home/server_priv/store/
  >   truncate -s $size home/server_priv/store/data.mdb 2> /dev/null || yes | head -c 50000 > home/server_priv/store/data.mdb
  >   untouched before; start | tail -n 1; untouched after; cmp before after
  > done
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
