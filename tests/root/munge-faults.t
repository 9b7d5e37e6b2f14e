munged is down, hangs or has the wrong key: on the server's host, on a node, and on a user's. The
error names the host and the cause, running jobs go on, and no daemon needs a restart afterwards.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts; start_cluster; (umask 077; head -c 128 /dev/urandom > other.key)
  $ stop_munge() { for host; do pid=$(cat $host.munge.pid); kill $pid; wait_for is_dead $pid; done; }
  $ rekey() { key=$1; shift; stop_munge "$@"; for host; do munge_on $host $D/$key; done; }
  $ ask() { at $1 alice qstat -B 2>&1 > /dev/null | sed 's/\(MUNGE on [a-z0-9]*\): Failed .*/\1: Failed/'; }
  $ redial() { pid=$(cat $1.home/mom_priv/mom.lock); kill $pid; wait_for is_dead $pid; : > $1.home/mom_logs/pbs_mom.log; at $1 root pbs_mom; }
  $ mom_says() { wait_for grep -q "no link to server head.*$2" $1.home/mom_logs/pbs_mom.log; }
  $ all_are_up() { [ "$(at login alice pbsnodes -l up | wc -l)" = 2 ]; }
  $ A=$(at login alice qsub -l nodes=node1 block.sh); wait_file $WORK/.t/started.$A

Down. On the server's own host, commands need no MUNGE.

  $ stop_munge head; ask login; ask head; redial node1; mom_says node1 'MUNGE on head: Failed'
  qstat: MUNGE on head: Failed
  hint: Start the munged that PBS_MUNGE_SOCKET names. For a cluster made by pbs_local, run: pbs_local start
  $ grep -c -m 1 'refused a connection from .*: MUNGE on head' head.home/server_logs/pbs_server.log
  1
  $ munge_on head $D/key; wait_for all_are_up
  $ stop_munge login node1; ask login; redial node1; mom_says node1 'MUNGE on node1: Failed'; ask node2
  qstat: MUNGE on login: Failed
  hint: Start the munged that PBS_MUNGE_SOCKET names. For a cluster made by pbs_local, run: pbs_local start
  $ munge_on login $D/key; munge_on node1 $D/key; wait_for all_are_up

The wrong key.

  $ rekey other.key head; ask login; redial node1; mom_says node1 'Both hosts need the same'
  qstat: MUNGE on login: Invalid credential
  hint: Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed
  $ rekey key head; wait_for all_are_up
  $ rekey other.key login node1; ask login; redial node1; mom_says node1 'MUNGE on node1: Invalid credential'; ask node2
  qstat: MUNGE on login: Invalid credential
  hint: Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed
  $ rekey key login node1; wait_for all_are_up

Hung. MUNGE's library takes seconds to give up, so several wait together. Those who are in line for one
of the server's threads are told too.

  $ kill -STOP $(cat login.munge.pid node1.munge.pid); ask login > own & redial node1; ask node2
  $ mom_says node1 'The munged on node1 does not answer'; wait $!; cat own
  qstat: MUNGE on login: Failed
  hint: The munged on login does not answer. Restart it
  $ kill -CONT $(cat login.munge.pid node1.munge.pid); wait_for all_are_up
  $ kill -STOP $(cat head.munge.pid); (for i in $(seq 16); do ask login > heard.$i & done; ask head; wait); sort heard.* | uniq -c
       16 hint: The munged on head does not answer. Restart it
       16 qstat: MUNGE on head: Failed
  $ kill -CONT $(cat head.munge.pid); wait_for all_are_up

  $ release $A; at login alice qwait $A; wc -l < $WORK/.t/started.$A
  1
  $ remove_hosts
