A job runs with its user's ids and no others, or not at all.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; qsub() { as alice qsub -l nodes=n1 -d "$PWD" "$@"; }
  $ cc -D_GNU_SOURCE -shared -fPIC -o refuse.so "$TESTDIR/../tools/refused_call.c"
  $ refuse() {
  >   crash n1; wait_for node_is n1 down
  >   env ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/refuse.so "$@" pbs_mom -d $PBS_HOME/nodes/n1 -H n1
  > }
  $ printf '#!/bin/sh\n: > ran\ngrep -E "^(Uid|Gid|Groups|CapPrm|CapEff)" /proc/self/status\n' > ids.sh

Nothing of root's is left to it, even in the saved ids.

  $ job A -o out ids.sh; xargs < out; rm ran out
  Uid: 61001 61001 61001 61001 Gid: 61001 61001 61001 61001 Groups: 61000 61001 CapPrm: 0000000000000000 CapEff: 0000000000000000

Each call fails in turn in the process that is to become the job. The script is not run, and root does
not deliver the output in the user's place.

  $ for call in setgroups setresgid setresuid; do
  >   refuse REFUSED_CALL=$call REFUSED_IN_CHILD=1; job B -j oe -o out ids.sh; echo $(attr $B exit_status) $(why $B | sed 's/ as \/.*//')
  >   ls ran out 2> /dev/null || :
  > done
  exit_status = -1 Job could not start: cannot become alice: Operation not permitted; cannot become alice: Operation not permitted, so stdout is kept on n1
  exit_status = -1 Job could not start: cannot become alice: Operation not permitted; cannot become alice: Operation not permitted, so stdout is kept on n1
  exit_status = -1 Job could not start: cannot become alice: Operation not permitted; cannot become alice: Operation not permitted, so stdout is kept on n1

Nor is a hook of the user's.

  $ chmod +x ids.sh; job C -l prologue=$PWD/ids.sh -o /dev/null -e /dev/null ok.sh; attr $C exit_status; test -e ran
  exit_status = -2
  [1]

Each fails in the keeper, before it opens a path of the user's. The job is requeued.

  $ for call in setgroups setegid seteuid; do
  >   refuse REFUSED_CALL=$call; sub D -k d -o out ids.sh; wait_for eval 'why $D | grep requeued > seen'; sed 's/.*It was//' seen
  >   qdel $D; wait_done $D; ls ran out 2> /dev/null || :
  > done
   requeued: job could not start on n1: cannot become alice: Operation not permitted
   requeued: job could not start on n1: cannot become alice: Operation not permitted
   requeued: job could not start on n1: cannot become alice: Operation not permitted
