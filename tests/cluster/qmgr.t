qmgr, beyond what TORQUE does.

  $ . "$TESTDIR/../helpers.sh"

What print writes can be read back, whatever a value holds.

  $ qmgr <<'END'
  > set server comment = "it's; a "'"quoted"'" # note, \"
  > set queue batch acl_users = ann, bob, max_running += 2, resources_max.mem = 1gb
  > set queue batch resources_max.mem += 512mb; set node n1 note = 'bad disk', state += offline
  > END
  $ qmgr -c 'print server; print node n1' > saved
  $ sattr comment; qattr batch acl_users max_running resources_max.mem
  comment = it's; a "quoted" # note, \
  acl_users = ann,bob
  max_running = 2
  resources_max.mem = 1536mb
  $ pbs_local run -- sh -c 'qmgr < saved 2> /dev/null; qmgr -c "print server; print node n1"' | diff saved -

Statements are taken as they are pasted and typed. What is in quotes stays as it is.

  $ printf '\357\273\277Qmgr: set\302\240queue batch comment = \342\200\234a \342\200\223 b\342\200\235 # why\r\ns q batch priority = \342\200\2235,resources_max.mem = 4 G , resources_max.walltime=24h\r\n' | qmgr -a
  $ qattr batch Priority resources_max.mem resources_max.walltime; qmgr -c 'p q batch comment' | grep -c "\"a $(printf '\342\200\223') b\""
  Priority = -5
  resources_max.mem = 4gb
  resources_max.walltime = 24:00:00
  1

Every -c is carried out, and a name in any case works on the active set. A queue without a type
keeps to the columns of qstat -Q.

  $ qmgr -c 'create queue bare' -c 'active queue bare' -c 'set queue priority = 3'; qattr bare Priority
  Priority = 3
  $ qstat -Q bare | awk 'END { print NF, $12 }'; qmgr -c 'delete queue bare'
  13 -

A default is shown when asked for. A setting without effect is kept, with a warning.

  $ qmgr -c 'list server node_match_policy' | sed -n 's/^.node/node/p'
  node_match_policy = flexible
  $ run qmgr -c 'set server scheduler_iteration = 600'; sattr scheduler_iteration
  2> warning: scheduler_iteration has no effect: it is for scheduler = external
  scheduler_iteration = 600

On a terminal it edits lines: the up arrow recalls the last one, Ctrl-A goes to
its start, and Ctrl-D deletes there. Ctrl-C abandons a line.

  $ python3 "$TESTDIR/../tools/type_at_prompt.py" 'Qmgr: ' 'c q one\n' 'c q two\n' '\x1b[A\x01\x04d\n' '\x03' 'quit\n' -- qmgr > screen
  $ qstat -Qf | grep ^Queue
  Queue: batch
  Queue: one
