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

A default is shown when asked for. A setting without effect is kept, with a warning.

  $ qmgr -c 'list server node_match_policy' | sed -n 's/^.node/node/p'
  node_match_policy = flexible
  $ run qmgr -c 'set server scheduler_iteration = 600'; sattr scheduler_iteration
  2> warning: scheduler_iteration has no effect: Capstan acts on events, and polls nothing
  scheduler_iteration = 600

On a terminal it edits lines: the up arrow recalls the last one, Ctrl-A goes to
its start, and Ctrl-D deletes there. Ctrl-C abandons a line.

  $ python3 "$TESTDIR/../tools/type_at_prompt.py" 'Qmgr: ' 'c q one\n' 'c q two\n' '\x1b[A\x01\x04d\n' '\x03' 'quit\n' -- qmgr > screen
  $ qstat -Qf | grep ^Queue
  Queue: batch
  Queue: one
