A node does not know a user, or its look-ups hang. That delays no command, and no other work.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts; start_cluster '$source_login_batch false'; work_from_login
  $ setback() { wait_for eval "why $1 | grep requeued > seen"; sed 's/.*It was //' seen; }

The user is unknown on node1. Her job goes elsewhere, or waits with the cause. Others still use the node.

  $ grep -v '^alice:' /etc/passwd > fewer; on node1 mount --bind fewer /etc/passwd
  $ job A -r n ok.sh; attr $A exit_status exec_host start_count
  exit_status = 0
  exec_host = node2/0
  start_count = 2
  $ sub B -l nodes=node1 ok.sh; setback $B
  requeued: job could not start on node1: there is no user alice
  $ at login bob qwait $(at login bob qsub -l nodes=node1 ok.sh); on node1 umount /etc/passwd; qwait $B

Reading its list of groups hangs. Such a job can be deleted, and one that waits starts when the answer comes.

  $ mkfifo stuck; on node1 mount --bind stuck /etc/group
  $ sub C -l nodes=node1 block.sh; sub E -l nodes=node1 block.sh; job F ok.sh; qdel $E; wait_done $E; attr $E exit_status
  exit_status = 271
  $ state $C; ls $WORK/.t | grep started
  R
  [1]
  $ on node1 umount -l /etc/group; exec 3<> stuck; exec 3>&-; release $C 3; outcome $C
  1 run, status 3, QSE

The server's name cannot be looked up on node1 for a while. Its job runs on, and the result waits.

  $ sub H -l nodes=node1 block.sh; wait_started $H; on node1 mount --bind stuck /etc/hosts; crash_on head; revive_on head
  $ release $H 4; job I -l nodes=node2 ok.sh; wait_for eval "ls node1.home/mom_priv/jobs/$H-*/end"; state $H
  R
  $ on node1 umount -l /etc/hosts; exec 3<> stuck; exec 3>&-; outcome $H
  1 run, status 4, QSE

An answer that does not come within $prologalarm sends the job elsewhere.

  $ crash_on node1; wait_for node_is node1 down; echo '$prologalarm 2' >> node1.home/mom_priv/config; revive_on node1; wait_for both_nodes_are_free
  $ on node1 mount --bind stuck /etc/passwd; job G -r n ok.sh; attr $G exit_status exec_host; on node1 umount -l /etc/passwd
  exit_status = 0
  exec_host = node2/0
  $ grep -o 'looking up.*' head.home/server_logs/pbs_server.log
  looking up the user alice did not end within 2 s ($prologalarm)

  $ remove_hosts
