Stores whose pages are sound, and whose content is not.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../fixtures/fixtures.sh"
  $ cluster=$PBS_HOME; export PBS_HOME=$WORK/home PBS_DEFAULT=$WORK/home/server.socket; store=home/server_priv/store
  $ load_store good; renew() { rm -rf home; cp -R good home; }

try makes a change, and prints what pbs_server says of the result. pbs_backup must
say the same, and neither may touch it.

  $ reason() { "$@" 2>&1 | sed -n '1s/.* is damaged: //p'; }
  $ try() {
  >   renew; eval "$1"; cat $store/data.mdb 2> /dev/null | cksum > before
  >   reason pbs_server --no-tcp | tee said
  >   for verb in check 'copy copy'; do reason pbs_backup $verb | diff said -; done
  >   cat $store/data.mdb 2> /dev/null | cksum | cmp - before; test ! -e copy
  > }
  $ try ": > $store/data.mdb"
  the file is cut short
  $ try "rm $store/data.mdb"
  data.mdb is missing
  $ run pbs_server -t create --no-tcp < /dev/null | head -n 1
  2> pbs_server: there is already a store in WORK/home/server_priv/store
  $ reload() { rm $store/*; sed "$1" $FORMAT_1/store.dump | mdb_load $store; }
  $ for table in meta jobs history; do try "reload 's/^database=$table\$/database=other/'"; done
  a table is missing
  a table is missing
  a table is missing

A record that is gone, or is not as it was written.

  $ for table in jobs history; do try "reload '/^database=$table\$/,/^DATA=END/{/^HEADER=END/{n;N;d}}'"; done
  records are missing, or are not the ones that were last written, in table jobs
  records are missing, or are not the ones that were last written, in table history
  $ try "printf 'junk\njunk\n' | mdb_load -T -s queues $store"
  a record does not match its checksum, in table queues

Records that were written properly, and do not agree.

  $ probe() { store-probe $store "$@"; }
  $ try 'probe blobs delete 0'
  a script or an environment that is in use is missing, in table blob_uses
  $ try 'probe blob_uses delete 0'
  the script or the environment of job * is not kept for it (glob)
  $ try 'probe queues delete 3'
  the record of job 7 is not whole, in table jobs
  $ try 'probe nodes delete 1'
  Unknown node (There is no node 'n2'.*), in table jobs (glob)
  $ try 'probe jobs delete 10'
  the record of job 12 is not whole, in table jobs
  $ try 'probe jobs copy 10 11'; try 'probe jobs copy 12 11'
  array 12 does not agree with its tasks
  array 12 does not agree with its tasks
  $ try 'probe jobs garble 0'
  a record cannot be decoded, in table jobs
  $ try 'probe settings delete 0'
  it has job 13, but its next number is 0
  $ try 'probe settings delete 5'
  it has no settings

The thorough check finds what would take a start too long.

  $ renew; probe blobs copy 0 1; reason pbs_backup check
  a script or an environment does not match its hash, in table blobs
  $ renew; probe history garble 0; reason pbs_backup check
  a record cannot be decoded, in table history

Damage under a running server ends it, with the reason in its log.

  $ renew; pbs_server --no-tcp; server=$(pid_of server); truncate -s 8192 $store/data.mdb
  $ PBS_CONNECT_TIMEOUT=0 qmgr -c 'create queue late' 2> /dev/null & asker=$!
  $ wait_for is_dead $server; { kill $asker; wait; } 2> /dev/null
  $ grep -c 'is damaged' home/server_logs/pbs_server.log
  2

pbs_local passes the refusal on, and makes no new store.

  $ export PBS_HOME=$cluster PBS_DEFAULT=$cluster/server.socket; store=$cluster/server_priv/store
  $ crash server; mv $store/data.mdb kept; shown pbs_local start $PBS_HOME; ls $store
  2> pbs_server: the store in PBS_HOME/server_priv/store is damaged: data.mdb is missing
  2> hint: It has been left untouched. Restore a sound copy with pbs_backup
  2> pbs_local: pbs_server did not start
  lock.mdb
  $ shown env --ignore-signal=CHLD pbs_local start $PBS_HOME | tail -n 1
  2> pbs_local: pbs_server did not start
  $ LC_ALL=C sed 's/Execution/Exekution/g' kept > $store/data.mdb; shown pbs_local start $PBS_HOME | head -n 1
  2> pbs_server: the store in PBS_HOME/server_priv/store is damaged: a record does not match its checksum, in table queues
  $ mv kept $store/data.mdb; revive; cycle
