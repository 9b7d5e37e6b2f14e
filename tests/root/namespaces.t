A server, two moms and a client, each on a host of its own, over TCP with MUNGE.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts

The moms need only the server's name. They register by themselves.

  $ start_cluster
  $ at login alice pbsnodes -l all
  node1                free
  node2                free
  $ on node1 ss -Hltu; on head ss -Hlt | grep -q :15001

A job runs as its user, and can itself reach the server.

  $ cat > job.sh <<'END'
  > echo $(id -un) on $(hostname) from $PBS_O_HOST: $(cat $PBS_NODEFILE)
  > qselect -s R
  > END
  $ at login alice qsub -l nodes=2:ppn=2 -o out -j oe job.sh
  0.head
  $ at login alice qwait 0; cat out; stat -c %U out
  alice on node1 from login: node1 node1 node2 node2
  0.head
  alice

Neither user can delete, or see, the other's job.

  $ echo 'exec sleep 300' > long.sh
  $ at login alice qsub long.sh; at login bob qsub long.sh
  1.head
  2.head
  $ at login bob qdel 1
  qdel: Unauthorized Request  1.head
  hint: That is another user's job. Only its owner, an operator or a manager may act on it
  [159]
  $ at login alice env USER=bob LOGNAME=bob qdel 2 2> /dev/null
  [159]
  $ at login bob qselect
  2.head
  $ at head root qstat | awk 'NR > 3 { print $1, $3, $5 }'
  1.head alice R
  2.head bob R

Root is a manager only on the server's host. Others are named with their host.

  $ at login root qdel 1 2> /dev/null
  [159]
  $ at head root qmgr -c 'set server managers = bob@login'
  $ at node1 bob qdel 1 2> /dev/null
  [159]
  $ at login bob qdel 1 2; at login alice qwait 1
  qwait: 1.head: Job killed: deleted by bob@login
  [143]

A manager who loads another host's lists stays one until that qmgr ends.

  $ printf 'set server %s\n' 'managers = root@old' 'acl_host_enable = true' 'acl_hosts = old' 'comment = loaded' > dump
  $ at login bob qmgr -a < dump; at login bob qstat 2> /dev/null
  warning: as managers and acl_hosts now are, bob@login stops being a manager when this qmgr ends
  [162]
  $ at head root qmgr -c 'set server acl_user_hosts = bob@login'; at login bob qmgr -c 'list server comment' | grep -c loaded
  1
  $ at head root qmgr -c 'unset server acl_host_enable, acl_user_hosts'

The server's acl_groups, and submit_hosts.

  $ at head root qmgr -c 'set server acl_groups = capstan-lab, acl_group_enable = true'
  $ at login alice qstat -B > /dev/null; at login bob qstat -B 2> /dev/null
  [159]
  $ at head root qmgr -c 'unset server acl_group_enable; set server submit_hosts = login'
  $ at login alice qsub -zh ok.sh; at node1 alice qsub -zh ok.sh 2>&1 | tail -n 1
  hint: node1 may not submit jobs. A manager can change that with: qmgr -c 'set server allow_node_submit = true'
  $ at head root qmgr -c 'set server submit_hosts = other, allow_node_submit = true'
  $ at node1 alice qsub -zh ok.sh; at login alice qsub -zh ok.sh 2> /dev/null
  [162]

The exceptions to those, by user, by group and by node.

  $ may() { for user in alice bob; do at $1 $user qsub -zh ok.sh 2> /dev/null; echo $?; done | xargs; }
  $ at head root qmgr -c 'set server authorized_users = bob@login'; may login
  162 0
  $ at head root qmgr -c 'unset server authorized_users; set server acl_group_hosts = capstan-lab@login'; may login
  0 162
  $ at head root qmgr -c 'set server node_submit_exceptions = node2'; may node1; may node2
  0 0
  162 162

A mom that is neither root nor the server's user is refused.

  $ install -d -o alice own.home; echo head > own.home/server_name
  $ at login alice pbs_mom -d own.home
  $ wait_for grep -q 'must run as root or as the server.s own user, not as alice' own.home/mom_logs/pbs_mom.log

So is a server that is not the expected user, and a host with another key or no munged.

  $ at login alice env PBS_SERVER_USER=bob qstat
  qstat: the server at head runs as uid 0, which is not the one expected
  hint: If that is right, put 0 in PBS_SERVER_USER, or in the file server_user in the PBS home
  [173]
  $ (umask 077; head -c 128 /dev/urandom > other.key); munge_on stranger $D/other.key
  $ at login alice env PBS_MUNGE_SOCKET=$D/stranger.munge qstat
  qstat: MUNGE on login: Invalid credential
  hint: Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed
  [173]
  $ at login alice env PBS_MUNGE_SOCKET=$D/none qstat
  qstat: MUNGE on login: * (glob)
  hint: Start the munged that PBS_MUNGE_SOCKET names. * (glob)
  [173]

  $ remove_hosts
