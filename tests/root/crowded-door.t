When users have taken all the connections that they may, moms and administrators still get in. The
server here may have 1000 files open.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"; shared_folder
  $ [ "$(ulimit -Hn)" -ge 4096 ] || exit 80
  $ holding_calls pbs_local start "$PBS_HOME/tcp" --nodes 1 --ppn 1 --tcp > exports; . ./exports
  $ server=$(pid_of server); prlimit --pid $server --nofile=1000:; qmgr -c 'set server operators = carol'
  $ echo 'carol:x:61004:61002::/:/bin/sh' | grep -vxFf /etc/passwd >> /etc/passwd
  $ cat > others <<END
  > #!/bin/sh
  > . "$TESTDIR/../helpers.sh"
  > for user in "\$@"; do setpriv --reuid \$user --regid bob --clear-groups timeout 120 qstat -B > /dev/null && echo \$user is served; done
  > crash n1; wait_for node_is n1 down; revive; nattr n1 state
  > END
  $ chmod +x others; export PBS_HINTS=off
  $ quiet() { [ $(ls /proc/$server/fd | wc -l) -lt 50 ]; }

  $ crowd connections alice bob -- ./others carol root; wait_for quiet
  248 A user may have 248 connections at once, and alice has. End some commands that are waiting; one qwait takes many jobs
  124 The server has descriptors for 372 connections of users, and all are taken. An administrator can raise its limit on open files
  carol is served
  root is served
  state = free

To say that one is a node is no way round.

  $ crowd --as alice false-nodes -- ./others bob; wait_for quiet
  248 A user may have 248 connections at once, and alice has. End some commands that are waiting; one qwait takes many jobs
  bob is served
  state = free

Connections that never say who they are make way, the oldest first. So they keep nobody out, even from
the same address.

  $ crowd silent 127.0.0.1 600 42 -- ./others bob; wait_for quiet
  42 At most 558 connections from 127.0.0.1 may be in the handshake at once, and this was the oldest
  the oldest
  bob is served
  state = free
  $ crowd --as alice silent socket 600 42 -- ./others bob; wait_for quiet
  42 At most 558 connections from uid 61001 on this host may be in the handshake at once, and this was the oldest
  the oldest
  bob is served
  state = free

Nor do they from several addresses, when they take all that the server has.

  $ crowd silent 127.0.0.2 559 1 -- python3 "$TESTDIR/../tools/crowd.py" silent 127.0.0.3 559 1 -- ./others bob | tail -n 4
  * The server has descriptors for 744 connections, and all are taken. An administrator can raise its limit on open files (glob)
  the oldest
  bob is served
  state = free
  $ wait_for quiet

The log does not grow with them.

  $ [ $(grep -c 'refused a connection' $PBS_HOME/server_logs/pbs_server.log) -lt 200 ]

An address has 4 of the threads that wait for MUNGE, however many of its connections want one.

  $ : > $HELD_CALLS/munge; hold() { crowd greetings $1 100 -- sh -c "until [ -e go ]; do sleep 0.1; done" & }
  $ hold 127.0.0.2; wait_for held munge 4; hold 127.0.0.3; wait_for held munge 8
  $ rm $HELD_CALLS/munge; touch go; wait; as bob qstat

  $ test $(pid_of server) = $server; pbs_local stop > /dev/null
