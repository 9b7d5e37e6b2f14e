MPI, interactive jobs and hooks across hosts that have no ssh.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts; start_cluster
  $ for mpi in openmpi mpich; do mpicc.$mpi -o ranks.$mpi "$TESTDIR/../tools/ranks.c"; done
  $ cc -shared -fPIC -o settled.so "$TESTDIR/../tools/settled_group.c"
  $ cat > restart.sh <<END
  > kill -KILL \$(cat $D/head.home/server_priv/server.lock)
  > nsenter -t $(cat head.pid) -n -u -m --root env PBS_MUNGE_SOCKET=$D/head.munge pbs_server -d $D/head.home
  > END
  $ confined=$(at login alice pbsnodes node1 | grep -q confinement=cgroup && echo ' confined')

A bare launcher starts a rank for each CPU, each on its host and in its confinement. The server is
restarted while they run.

  $ launch() {
  >   rm -f go; echo "cd $D; $1 $D/go; echo status \$?" > mpi.sh; id=$(at login alice qsub -l nodes=2:ppn=2 -j oe -o out mpi.sh)
  >   wait_for eval 'test $(at login alice qpeek $id | grep -c waiting) = 4'; sh restart.sh; touch go
  >   at login alice qwait $id; grep -v waiting out | sort | sed "/^rank/ { /$confined\$/ !s/\$/ (not confined)/; s/ confined\$//; }"
  > }
  $ launch 'LD_PRELOAD=./settled.so mpirun.openmpi ./ranks.openmpi'
  rank 0 of 4 sums 6 on node1 under node1
  rank 1 of 4 sums 6 on node1 under node1
  rank 2 of 4 sums 6 on node2 under node2
  rank 3 of 4 sums 6 on node2 under node2
  status 0
  $ launch 'mpiexec.mpich ./ranks.mpich'
  rank 0 of 4 sums 6 on node1 under node1
  rank 1 of 4 sums 6 on node1 under node1
  rank 2 of 4 sums 6 on node2 under node2
  rank 3 of 4 sums 6 on node2 under node2
  status 0

qsub -I works from a host that listens on nothing, through a restart of the server.

  $ python3 "$TESTDIR/../tools/on_terminal.py" see:ready 'type:echo $(id -un)@$(hostname) $(stat -c %U $(tty))\r' 'see:alice@node1 alice' \
  >   "run:test -z \"\$(nsenter -t $(cat login.pid) -n ss -Hltu)\"" 'run:sh restart.sh' \
  >   'type:pbs_tmrsh -n node2 hostname | tr a-z A-Z\r' see:NODE2 'type:exit 6\r' -- \
  >   nsenter -t $(cat login.pid) -n -u -m --root --wd=$D setpriv --reuid alice --regid alice --init-groups \
  >   env PBS_HOME=$D/login.home PBS_MUNGE_SOCKET=$D/login.munge qsub -I -l nodes=2
  status 6

The site's hooks run as root and the others as the user. What root's prologue starts is not the job's.

  $ hook() { printf '#!/bin/sh\necho %s as $(id -un)\n%s\n' $1 "$2" > node1.home/mom_priv/$1; chmod 755 node1.home/mom_priv/$1; }
  $ hook prologue "sleep 300 > /dev/null 2>&1 & echo \$! > $D/daemon.pid"; hook prologue.user; hook epilogue.user; hook epilogue
  $ at login alice qwait $(at login alice qsub -l nodes=node1 -o out ok.sh); cat out; is_dead $(cat daemon.pid)
  prologue as root
  prologue.user as alice
  epilogue.user as alice
  epilogue as root
  [1]
  $ rm node1.home/mom_priv/*logue*

Only a job's owner sees its output or starts tasks in it, and only an operator suspends or reruns it.

  $ { echo "echo \$PBS_KEEPER > $D/keeper; echo secret"; cat block.sh; } > t.sh
  $ id=$(at login alice qsub -l nodes=node1 t.sh); wait_for test -s keeper; at login bob qpeek $id 2>&1 | tail -n 1
  hint: That is another user's job. Only its owner may see its output
  $ at node1 bob env PBS_KEEPER=$(cat keeper) pbsdsh id 2>&1 | sed 's/ at .*:/:/'
  pbsdsh: cannot reach the job's keeper: Permission denied
  $ for command in 'qsig -s suspend' qrerun; do at login alice $command $id 2> /dev/null; echo $?; done; at login bob qmsg hello $id 2> /dev/null
  159
  159
  [159]
  $ release $id; at login alice qwait $id; remove_hosts
