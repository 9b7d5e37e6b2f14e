pbs_local.

  $ . "$TESTDIR/../helpers.sh"
  $ unset PBS_HOME PBS_DEFAULT PBS_SERVER_USER; export XDG_STATE_HOME=$WORK/state
  $ run qstat
  2> qstat: cannot connect to server: none is configured
  2> hint: Set PBS_DEFAULT to the server's name, or start a cluster of your own with: pbs_local start
  [188]

With no options it is the caller's personal cluster, which commands find by
themselves: one node with the real hardware.

  $ pbs_local start | grep -E 'HOME|DEFAULT' | norm
  export PBS_HOME=WORK/state/capstan
  export PBS_DEFAULT=WORK/state/capstan/server.socket
  $ test "$(nattr n1 np)" = "np = $(nproc)"; stat -c %a state/capstan
  700
  $ pbs_local status | sed 's/[0-9]*$//'
  pbs_server     running as process 
  pbs_mom n1     running as process 

Stopping keeps its state.

  $ sub A -h fail.sh; pbs_local stop; pbs_local status
  pbs_server     stopped
  pbs_mom n1     stopped
  [3]
  $ run pbs_local start --nodes 3 | tail -n 1
  2> warning: the options have no effect: the cluster in WORK/state/capstan keeps the shape that it was made with
  $ qrls $A; qwait $A
  [1]
  $ pbs_local stop

The folder may have any name, and a path too long for a socket.

  $ odd="$WORK/it's a $(printf 'long%.0s' $(seq 30))"
  $ (eval "$(pbs_local start "$odd" --nodes 2 --ppn 3 --mem 2gb --gpus 1)"
  >  nattr n2 np gpus; nattr n2 status | grep -o 'physmem=[^,]*'; qwait $(qsub ok.sh); pbs_local stop)
  np = 3
  gpus = 1
  physmem=2097152kb

Where they fit, nodes have CPUs of their own.

  $ echo 'grep Cpus_allowed_list /proc/self/status' > cpus.sh; n=$(( $(nproc) > 1 ? 2 : 1 ))
  $ pbs_local run --nodes $n --ppn 1 -- sh -c "for i in \$(seq $n); do qwait \$(qsub -l nodes=n\$i -o cpus.\$i cpus.sh); done"
  $ test $(sort -u cpus.[12] | grep -c '[[:space:]][0-9]*$') = $n

run returns its command's status, and leaves no process or file behind.

  $ TMPDIR=$(mktemp -d /tmp/capstan-run.XXXXXX)
  $ echo 'trap "" TERM; echo $$ $PPID >> "$PBS_O_WORKDIR/pids"; exec sleep 300' > stay.sh
  $ cat > busy.sh <<'END'
  > qsub -z stay.sh; until [ -s pids ]; do sleep 0.1; done
  > pbs_local status | sed 's/.* //' >> pids; echo $$ >> pids; touch ready; "$@"
  > END
  $ nothing_left() { for p in $(cat pids); do is_dead $p || return; done; test -z "$(ls -A $TMPDIR)"; }
  $ pbs_local run --tcp -- sh busy.sh exit 7
  [7]
  $ wc -w < pids; nothing_left
  6

That holds even when it is killed.

  $ rm pids ready; pbs_local run -- sh busy.sh exec sleep 300 &
  $ wait_file ready; kill -KILL $!; wait_for nothing_left
  $ run pbs_local run -- no-such-command
  2> pbs_local: cannot run no-such-command: No such file or directory
  [127]
  $ rmdir $TMPDIR
