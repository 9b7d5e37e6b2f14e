Bad input gets an error that names the cause, and a hint. It changes nothing.

  $ . "$TESTDIR/../helpers.sh"
  $ sub A -h -l walltime=60 ok.sh
  $ everything() { qmgr -c 'print server; print node @default'; qstat -f; }
  $ everything > before

Requests.

  $ run qsub -l nodes=2:ppn=x ok.sh
  2> qsub: submit error (Illegal attribute or resource value for Resource_List.nodes)
  2> hint: nodes takes a count or a name, then options, as in 2:ppn=4:fast+n7, not '2:ppn=x': 'ppn=x' needs a whole number from 1 to 65535
  [168]
  $ run qsub -l waltime=60 ok.sh
  2> qsub: submit error (Unknown resource type Resource_List.waltime)
  2> hint: There is no resource named 'waltime'. Did you mean walltime?
  [189]
  $ run qsub -l nodes=1:fastnet ok.sh | tail -n 1
  2> hint: The job could never run: no node has the name or property 'fastnet'. pbsnodes shows what the nodes have
  $ run qsub -q long ok.sh
  2> qsub: submit error (Unknown queue)
  2> hint: There is no queue 'long'. The queues are: batch
  [172]
  $ qmgr -c 'set queue batch resources_max.walltime = 1h'; run qsub -l walltime=0 ok.sh | head -n 1
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot satisfy queue max walltime requirement)
  $ qmgr -c 'unset queue batch resources_max'
  $ refused qsub -l nodes=1,feature=$(seq -f p%g -s : 1500) ok.sh
  refused

Commands on jobs say what is wrong, and their status tells of every job.

  $ for c in qhold qrls 'qalter -N x' 'qmove batch'; do $c 999 2>&1 | head -n 1 | norm; done
  qhold: Unknown Job Id Error 999.HOST
  qrls: Unknown Job Id Error 999.HOST
  qalter: Unknown Job Id Error 999.HOST
  qmove: Unknown Job Id Error 999.HOST
  $ qselect -r x 2>&1 | head -n 1; qsub -l procs=9 ok.sh 2> /dev/null
  qselect: * (glob)
  [190]

Scripts.

  $ run qsub missing.sh
  2> qsub: script file 'missing.sh' cannot be loaded - No such file or directory
  2> hint: Check its name and folder; qsub was run in WORK
  [1]
  $ brief qsub /bin/true
  2> qsub: file must be an ascii script
  [1]
  $ yes '# filler' | head -c 17000000 | run qsub
  2> qsub: script file '-' cannot be loaded - File too large
  2> hint: A script may have up to 16 MiB. Put its data in a file of its own
  [1]

Attributes. Of several changes, all are made or none.

  $ run qmgr -c 'set server comment = x, keep_complete = 5'
  2> qmgr obj= svr=default: Undefined attribute keep_complete
  2> hint: There is no server attribute named 'keep_complete'. Did you mean keep_completed?
  [2]
  $ run qmgr -c 'set server keep_completed -= 301'
  2> qmgr obj= svr=default: Illegal attribute or resource value for keep_completed
  2> hint: keep_completed takes a number of seconds, not '-1'
  [2]
  $ brief qmgr -c 'set server default_queue = nosuch'
  2> qmgr obj= svr=default: Unknown queue
  [2]
  $ run qmgr -c 'set server acl_users = two words'
  2> qmgr: Syntax error at: words
  2> hint: Put a value that has blanks in quotes, and commas between attributes
  [2]
  $ brief qalter -N other -l nodes=9 $A
  2> qalter: Job exceeds queue resource limits MSG=cannot locate feasible nodes A.HOST
  [190]
  $ brief pbsnodes -o nosuch
  2> pbsnodes: Unknown node nosuch
  [1]

Messages that no command sends: an unknown type, a submission that is cut short,
one that claims 4 GB, and a node's. The link stays open, and a status request is answered.

  $ status=16:000000000000000000000000000000000000000000000000
  $ wire-probe 999: 18:00000000 18:00000000ffffffff 67: $status | norm
  15005 Unknown request
  15033 Batch protocol error
  15033 Batch protocol error
  15007 Unauthorized Request
  done
  $ wire-probe node $status 65:0000000000000000 | norm
  15007 Unauthorized Request
  15064 Unknown node

A frame past the limit closes that link, and no other.

  $ wire-probe raw:ffffffff $status $status | cut -d ' ' -f 1
  15033
  15036

  $ everything | diff before -

A server that is down never looks like an unknown job.

  $ crash server; export PBS_CONNECT_TIMEOUT=0
  $ shown qstat $A
  2> qstat: cannot connect to server PBS_HOME/server.socket (Connection refused)
  2> hint: That cluster is stopped. Start it with: pbs_local start PBS_HOME
  [188]
  $ for c in 'qsub ok.sh' "qdel $A" "qwait $A" "qrun $A" pbsnodes 'qmgr -c l\ s'; do eval $c 2>&1 | grep -c -e 'cannot connect to server' -e ^hint; done | uniq
  2
  $ echo 'list server' | qmgr 2> /dev/null
  [2]
  $ revive; everything | diff before -
