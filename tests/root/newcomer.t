An administrator at a terminal gets the guide's steps wrong, and is told each time what to do.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../manual/machines.sh"
  $ unshare --net --uts --pid --fork true || exit 80
  $ make_machines head node1
  $ typed() { login $1 $2 "script -qec '$3' /dev/null" < /dev/null | tr -d '\r'; }
  $ name_server() { login root node1 "mkdir -p /var/spool/capstan; echo $1 > /var/spool/capstan/server_name"; }
  $ stop_mom() { login root node1 'momctl -s' > /dev/null; }

The node comes first: with no server's name, a wrong one, and no server yet.

  $ typed root node1 pbs_mom
  pbs_mom: cannot connect to server: none is configured
  hint: Put the server's host name in /var/spool/capstan/server_name
  $ name_server haed; typed root node1 pbs_mom; stop_mom
  warning: no link to server haed, and trying again: Name or service not known
  $ name_server head; typed root node1 pbs_mom
  warning: no link to server head, and trying again: Connection refused
  $ typed root node1 pbs_mom; stop_mom
  pbs_mom: another pbs_mom is running in /var/spool/capstan
  hint: Process * holds mom_priv/mom.lock. Stop it first, or name another home with -d (glob)

The server is started on the wrong host, without a store, and twice.

  $ typed root node1 pbs_server | sed -n 1p
  pbs_server: this host is set to use the server head, by PBS_DEFAULT or /var/spool/capstan/server_name. A node needs only pbs_mom
  $ typed root head pbs_server
  pbs_server: there is no store in /var/spool/capstan/server_priv/store
  hint: For a new cluster, make one with: pbs_server -t create
  $ login root head 'echo head > /var/spool/capstan/server_name'; typed root head 'pbs_server -t create'
  $ typed root head pbs_server | sed -n 1p
  pbs_server: another pbs_server is running in /var/spool/capstan

There is no queue, and then no node.

  $ login alice head 'echo id | qsub' 2>&1 | tail -n 1
  hint: Name a queue with -q, or have an administrator run: qmgr -c 'set server default_queue = QUEUE'
  $ login root head 'qmgr -c "create queue batch queue_type = e, enabled = y, started = y; set server default_queue = batch"'
  $ login alice head 'echo id | qsub' 2>&1 | tail -n 1
  hint: The job could never run: there are no nodes. A host becomes one when pbs_mom is started on it

A firewall is in the way.

  $ partition node1; typed root node1 pbs_mom; heal; stop_mom
  warning: no link to the server yet, and still trying. Check that no firewall blocks its port, and see mom_logs/pbs_mom.log

The key is copied, but munged is not restarted. When it is, the mom that was left trying joins.

  $ login root head 'scp /etc/munge/munge.key node1:/etc/munge/'; typed root node1 pbs_mom
  warning: no link to server head, and trying again: MUNGE on node1: Invalid credential (Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed)
  $ login root node1 'service munge restart' > /dev/null; wait_for eval 'login root head "pbsnodes -l free" | grep node1'

A mom that joins says nothing, and its node is there when it returns.

  $ stop_mom; wait_for eval 'login root head "pbsnodes -l down" | grep node1'
  $ typed root node1 pbs_mom; login root head 'pbsnodes -l all'
  node1                free

Scheduling is still off. Then nothing says that /home is shared, and the user cannot ssh.

  $ login alice head 'echo id | qsub -j oe; qstat -s | tail -n 1'
  0.head
     Not Running: scheduling is off (qmgr -c 'set server scheduling = true' turns it on)
  $ login root head 'qmgr -c "set server scheduling = true"'; typed alice head 'qwait 0'
  qwait: 0.head: Scp to head:/home/alice/STDIN.o0 failed: *, so stdout is kept on node1 as /var/spool/capstan/undelivered/0.head.OU (glob)

A program that reads qwait is not told, and nobody is when all is well.

  $ login alice head 'qwait 0; echo id | qsub -k oe'; typed alice head 'qwait 1'
  1.head

  $ remove_machines
