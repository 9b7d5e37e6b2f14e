Failing over between hosts. The server is on node2, and its standby on head. The
two share a PBS home, as they would a replicated disk.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare -n -u -m true || exit 80
  $ make_hosts; mkdir both.home
  $ for host in node1 login; do echo 'node2,head' > $host.home/server_name; done
  $ at node2 root pbs_server -d $D/both.home -t create -H pair
  $ at node2 root env PBS_DEFAULT=$D/both.home qmgr -c 'create queue batch queue_type=e, enabled=y, started=y' \
  >   -c 'set server default_queue=batch, scheduling=y, keep_completed=300'
  $ at head root pbs_server -d $D/both.home --ha
  $ mkdir node1.home/mom_priv
  $ printf '%s\n' '$pbsserver node2' '$pbsserver head' '$ncpus 2' "\$usecp *:$D $D" > node1.home/mom_priv/config
  $ at node1 root pbs_mom
  $ alice() { at login alice "$@"; }
  $ node_is_free() { alice pbsnodes -l free | grep node1; }; wait_for node_is_free

  $ cat > job.sh <<'END'
  > cd $PBS_O_WORKDIR; touch started
  > until test -e go; do sleep 0.1; done
  > echo $PBS_DEFAULT; qselect -s R
  > END
  $ alice qsub -j oe -o $D/out job.sh; wait_file started
  0.pair
  $ (alice qwait 0; echo "qwait: $?") > waited 2>&1 &
  $ is_waiting() { on login ss -Htn state established | grep 15001; }; wait_for is_waiting

The first host falls silent, with no reset for any connection, and its server
dies. A command, a command that was waiting, the mom and a job all find the other.

  $ on node2 ip address flush dev eth0; kill -KILL $(cat both.home/server_priv/server.lock)
  $ alice qsub -h ok.sh
  1.pair
  $ touch go; wait_for test -s waited; cat waited out
  qwait: 0
  node2,head
  0.pair

So does libtorque, also by the name that pbs_default() gives.

  $ alice ifl-probe servers , connect '*'
  default node2, fallback head, list node2,head
  handle 1, server = pair

  $ remove_hosts
