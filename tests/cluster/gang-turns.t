Time-shared jobs take turns on all their nodes together. Here there are no cgroups, so signals stop them.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../gang.sh"; gang_scripts
  $ cc -shared -fPIC -o wrong-clock.so "$TESTDIR/../tools/wrong_clock.c"
  $ configure_node n1 '$confinement plain'
  $ ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$WORK/wrong-clock.so configure_node n2 '$confinement plain'
  $ qmgr -c 'set queue batch time_sharing = true' -c 'set server gang_slice = 0.2'
  $ start() { name=$1; shift; sub $name -l nodes=n1:ppn=2+n2:ppn=2 "$@" ranks.sh; }

They do so although the clock of n2 is ten minutes slow, and a new slice holds at once.

  $ start A; start B; take_turns 0.2 2 $A $B
  $ pbs_gang n2 | awk '$1 == "n2" && NF > 1 { printf "%.0f %s\n", $3, $4 }'
  -600 s
  $ start C; qmgr -c 'set server gang_slice = 0.15'; take_turns 0.15 2 $A $B $C; qdel $C; take_turns 0.15 2 $A $B

The rotation goes on without the server, and with the next.

  $ crash server; take_turns 0.15 2 $A $B
  $ revive; start D; take_turns 0.15 2 $A $B $D; qdel $D; wait_done $D

Walltime counts only a job's turns: beside two rivals, 2 seconds of it take 6.

  $ start E -l walltime=2; wait_done $E; attr $E exit_status resources_used.walltime; [ $(val $E total_runtime | cut -d . -f 1) -ge 5 ]
  exit_status = -11
  resources_used.walltime = 00:00:02

With long slices, one job stands still, and its walltime too. A signal reaches it at once.

  $ qmgr -c 'set server gang_slice = 3600'; wait_for eval 'is_still $A || is_still $B'
  $ if is_still $A; then off=$A on=$B; else off=$B on=$A; fi; used=$(val $off resources_used.walltime); ran=$(val $on resources_used.walltime)
  $ wait_for eval '! is $on resources_used.walltime $ran'; ran=$(val $on resources_used.walltime)
  $ wait_for eval '! is $on resources_used.walltime $ran'; is $off resources_used.walltime $used; state $off
  R
  $ qsig -s USR1 $off; wait_file caught.$off; wait_for is_still $off

If a mom dies, nothing on its node stays stopped. With the next, the job is back in step.

  $ crash n1; runs_on $off 0; revive; wait_for is_still $off

A suspended job's time goes to its rival.

  $ qsig -s suspend $on; runs_on $off 0; runs_on $off 1; wait_for is_still $on; attr $on gang_share; attr $off gang_share
  gang_share = 0.00
  gang_share = 1.00
  $ qmgr -c 'set server gang_slice = 0.2'; qsig -s resume $on; take_turns 0.2 2 $A $B

One that its user has stopped stays so through its turns.

  $ qsig -s STOP $A; wait_for is_still $A; runs_on $B 0; wait_for eval 'is_still $A && [ $(wc -l < ticks/$B@0) -gt 100 ]'; is_still $A
  $ qsig -s CONT $A; take_turns 0.2 2 $A $B

One that stands still can be deleted.

  $ qmgr -c 'set server gang_slice = 3600'; wait_for eval 'is_still $A || is_still $B'
  $ if is_still $A; then qdel $A; wait_done $A; else qdel $B; wait_done $B; fi; qdel all; wait_done $A $B

MPI does not notice.

  $ qmgr -c 'set server gang_slice = 0.05'; start F
  $ cc -shared -fPIC -o settled.so "$TESTDIR/../tools/settled_group.c"
  $ for mpi in openmpi mpich; do
  >   case $mpi in openmpi) preload=$WORK/settled.so ;; *) preload= ;; esac
  >   mpicc.$mpi -o ranks "$TESTDIR/../tools/ranks.c"; echo "LD_PRELOAD=$preload mpirun.$mpi $WORK/ranks" > mpi.sh
  >   job G -l nodes=n1:ppn=2+n2 -j oe -o out mpi.sh; sed 's/rank . //; s/ on .*//' out | uniq -c | xargs
  > done
  3 of 3 sums 3
  3 of 3 sums 3

A child that is being forked as its job is stopped is stopped too.

  $ echo "python3 $WORK/turns.py fork 2; echo done" > fork.sh; job H -l nodes=n1 -j oe -o out fork.sh; cat out
  done

An interactive shell does not take a switch for Ctrl-Z.

  $ qmgr -c 'set server gang_slice = 0.01'
  $ python3 "$TESTDIR/../tools/on_terminal.py" see:ready 'type:sleep 3; s=$?; kill -KILL %1; wait; exit $s\r' -- qsub -I -l nodes=n1
  status 0
  $ qdel $F; wait_done $F
