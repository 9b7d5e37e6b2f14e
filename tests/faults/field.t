Faults known from other batch systems, for which no other transcript has the whole case.
doc/faults.md lists them all.

  $ . "$TESTDIR/../helpers.sh"

A mom is restarted during a job. The walltime counts from the job's start, and not from the mom's.

  $ seconds() { val $1 resources_used.walltime | awk -F : '{ print $2 * 60 + $3 }'; }
  $ { echo 'sleep 3'; cat block.sh; } > late.sh
  $ sub A -l nodes=n1 late.sh; wait_started $A; crash n1; revive; release $A 5; wait_done $A; attr $A exit_status; test $(seconds $A) -ge 2
  exit_status = 5

At its walltime, SIGTERM reaches every process of a job, and they have the time to clean up.

  $ cat > tidy.sh <<'END'
  > trap 'echo $1 >> terminated; until [ -e tidied ]; do sleep 0.1; done; exit' TERM
  > : > ready.$1; while :; do sleep 0.1; done
  > END
  $ echo 'sh tidy.sh child & (setsid sh tidy.sh orphan &); exec sh tidy.sh script' > family.sh
  $ qmgr -c 'set queue batch kill_delay = 100'; sub B -d . -l walltime=1000 -e b.err family.sh; wait_file ready.child ready.orphan ready.script
  $ qalter -l walltime=1 $B; wait_for eval 'test $(wc -l < terminated) = 3'; cycle; sort terminated | xargs; state $B
  child orphan script
  R
  $ touch tidied; wait_done $B; why $B; grep PBS b.err
  Job killed: walltime * exceeded limit 1 (glob)
  =>> PBS: job killed: walltime * exceeded limit 1 (glob)

A job that is deleted says by whom, in both places.

  $ sub C -e c.err block.sh; wait_started $C; qdel $C; wait_done $C; why $C; grep PBS c.err | norm
  Job killed: deleted by USER@HOST
  =>> PBS: job killed: deleted by USER@HOST

Each task's output may be named from the home directory, and no shell sees the name.

  $ folder=$(mktemp -d -p ~); name=${folder##*/}; export PBS_HINTS=off
  $ for path in "~/$name/a" "\$HOME/$name/b" "\${HOME}/$name/\$(id);\`id\`"; do qwait $(qsub -t 1-2 -j oe -o "$path.\$PBS_ARRAYID" ok.sh); done
  $ LC_ALL=C ls $folder; rm -r $folder
  $(id);`id`.1
  $(id);`id`.2
  a.1
  a.2
  b.1
  b.2

An array's limit holds across a restart.

  $ sub D -t 1-100000%2 block.sh; wait_started $(elem $D 1) $(elem $D 2); finish $(elem $D 1); wait_started $(elem $D 3)
  $ crash server; revive; cycle; qselect -s R | norm; qdel $D; wait_done $D; cat .t/started.$(num $D)\[* | wc -l
  D[2].HOST
  D[3].HOST
  3

A job's number is not used again when every trace of the job is gone. The history is pruned as it grows.

  $ qmgr -c 'set server keep_completed = 0, job_history_duration = 1'; sub G -h ok.sh; sub E -h ok.sh; qdel $E
  $ wait_gone $E; sleep 3; qdel $G
  $ wait_for eval '! qstat $E && ! qhist $E'; crash server; revive; crash server; revive
  $ sub F -h ok.sh; echo $(($(num $F) - $(num $E)))
  1

With a long server name, a job answers to its number, to the short name and to the full one.

  $ export PBS_HOME=$WORK/long PBS_DEFAULT=$WORK/long/server.socket; mkdir -p long/server_priv; echo n1 > long/server_priv/nodes
  $ server=a-very-long-name-for-a-server.example.org; pbs_server --no-tcp -t create -H $server; qmgr -c 'create queue q queue_type=e, enabled=y'
  $ qsub -zq q ok.sh; qsub -zq q ok.sh; qsub -zq q ok.sh; qdel 0 1.${server%%.*} 2.$server; qselect -s Q; crash server
