With --notify a daemon stays in the foreground, and tells systemd when it is ready.

  $ . "$TESTDIR/../helpers.sh"

`manager SOCKET` stands in for systemd, and writes what it is told to the file `told`.

  $ manager() {
  >   rm -f listening told
  >   timeout $PATIENCE python3 -c 'if True:
  >     import socket, sys
  >     own = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
  >     own.bind(sys.argv[1].replace("@", "\0"))
  >     open("listening", "w")
  >     print(own.recv(100).decode())' "$1" > told &
  >   wait_file listening
  > }

By then the server answers. It is the process that was started, and it logs to its file.

  $ crash server; manager notices
  $ NOTIFY_SOCKET=notices pbs_server --notify --no-tcp 2> errors & server=$!
  $ wait_for grep . told; cat told; PBS_CONNECT_TIMEOUT=0 sattr default_queue
  READY=1
  default_queue = batch
  $ test $(pid_of server) = $server; grep -c 'is serving' $PBS_HOME/server_logs/pbs_server.log; cat errors
  2

So does a mom, here through a socket in the abstract namespace.

  $ crash n1; manager @capstan-test-$$
  $ NOTIFY_SOCKET=@capstan-test-$$ pbs_mom --notify -d $PBS_HOME/nodes/n1 -H n1 2> errors & mom=$!
  $ wait_for grep . told; cat told errors; test $(pid_of n1) = $mom
  READY=1
  $ wait_for node_is n1 free; job A -l nodes=n1 ok.sh; attr $A exit_status
  exit_status = 0

Being stopped is a success.

  $ kill $mom; wait $mom
  $ kill $server; wait $server
  $ revive

One that cannot start says why, and never says that it is ready.

  $ manager second
  $ NOTIFY_SOCKET=second pbs_server --notify --no-tcp 2>&1 | head -n 1
  pbs_server: another pbs_server is running in * (glob)
  $ python3 -c 'import socket; socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"nothing", "second")'
  $ wait_for grep . told; cat told
  nothing

  $ env -u NOTIFY_SOCKET pbs_server --notify
  pbs_server: --notify has nobody to tell: NOTIFY_SOCKET is not set
  hint: It is for a unit of systemd with Type=notify
  [1]
  $ NOTIFY_SOCKET=absent pbs_server --notify
  pbs_server: cannot reach NOTIFY_SOCKET, absent: No such file or directory
  [1]
  $ brief pbs_mom -D --notify
  2> pbs_mom: -D and --notify conflict
  [2]

The unit's --cgroup-root is only a default, which gives way to the mom's configuration.

  $ crash n2
  $ start_mom() { pbs_mom --cgroup-root /no/cgroup -d $PBS_HOME/nodes/n2 -H n2 -c "$1" 2>&1 | grep -v '^hint'; }
  $ start_mom /dev/null
  pbs_mom: this mom cannot use cgroup-v2: (/no/cgroup is not a cgroup of v2|cgroup v2 is not mounted) (re)
  $ echo '$cgroup_root /no/other' > other; start_mom other
  pbs_mom: this mom cannot use cgroup-v2: (/no/other is not a cgroup of v2|cgroup v2 is not mounted) (re)
  $ echo '$confinement plain' > plain; start_mom plain; wait_for node_is n2 free

The server's unit makes a store with the queue batch in a new home, and only there.

  $ prefix=$(dirname "$(dirname "$(command -v qsub)")")
  $ sed -E "s#'[^']*/(s?bin/[a-z_]+)'#$prefix/\1#" $prefix/libexec/capstan/pbs_first_start > pbs_first_start
  $ PBS_HOME=$PWD/new run sh pbs_first_start; ls new
  Made a store in WORK/new, with the queue batch
  server_priv
  $ pbs_server -d new --no-tcp
  $ (export PBS_DEFAULT=$PWD/new; sattr default_queue scheduling; qattr batch enabled started; qterm)
  default_queue = batch
  scheduling = True
  enabled = True
  started = True
  $ wait_for is_dead $(cat new/server_priv/server.lock)
  $ rm -r new/server_priv/store; PBS_HOME=$PWD/new sh pbs_first_start; test ! -e new/server_priv/store
