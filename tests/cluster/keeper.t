How a script is run, and what becomes of its processes and its output.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf '%s\n' "$1" > t.sh; shift; job J -o out -e err "$@" t.sh; cat out err | norm; attr $J exit_status; }

The login shell reads its profile first. Whatever that does, the commands are
on PATH and reach the same server. This shell's profile is in the transcript's
folder.

  $ printf '#!/bin/sh\nHOME=%s exec bash --login\n' "$WORK" > shell; chmod +x shell
  $ echo 'export FROM_PROFILE=yes PATH=/usr/bin:/bin PBS_DEFAULT=/nowhere' > .bash_profile
  $ try '#!/bin/sh
  > echo $FROM_PROFILE; qselect -s R' -S "$WORK/shell"
  yes
  J.HOST
  exit_status = 0
  $ echo 'exit 0' > .bash_profile; try 'echo never' -S "$WORK/shell"
  =>> PBS: job could not start: the login shell ended first: its profile exits, or reads standard input
  exit_status = 254
  $ echo 'read answer' > .bash_profile; try 'echo never' -S "$WORK/shell" | tail -n 1
  exit_status = 254

A job that cannot start says why.

  $ try true -S /no/such/shell
  =>> PBS: job could not start: cannot run the shell /no/such/shell: No such file or directory
  exit_status = 254
  $ try '#!/no/such/python'
  =>> PBS: cannot run the script's interpreter /no/such/python: No such file or directory
  exit_status = 127
  $ mkdir gone; sub J -h -d gone -o /dev/null -e /dev/null ok.sh; rmdir gone; qrls $J; wait_done $J; attr $J exit_status; why $J
  exit_status = -1
  Job could not start: cannot enter WORK/gone: No such file or directory

Every descendant is gone when the job is complete, even one that left the
session, was orphaned and ignores SIGTERM.

  $ try "(setsid sh -c 'trap \"\" TERM; echo \$\$ > $WORK/pid; exec sleep 300' &); until [ -s $WORK/pid ]; do sleep 0.1; done"
  exit_status = 0
  $ test -e /proc/$(cat pid)
  [1]

A limit brings SIGTERM first, and SIGKILL only after kill_delay. Orphans' CPU time counts.

  $ qmgr -c 'set queue batch kill_delay = 100'
  $ try 'trap "echo tidied; exit 0" TERM; sleep 300 & wait' -l walltime=1
  tidied
  =>> PBS: job killed: walltime * exceeded limit 1 (glob)
  exit_status = -11
  $ qmgr -c 'set queue batch kill_delay = 0'
  $ try 'trap "" TERM; (setsid sh -c "while :; do :; done" &); exec sleep 300' -l cput=1
  =>> PBS: job killed: cput * exceeded limit 1 (glob)
  exit_status = -12
  $ try 'exec sleep 300' -l vmem=1kb | tail -n 1
  exit_status = -10
  $ try '#!/bin/bash
  > ulimit -t; ulimit -f; nice' -l pcput=1:00,file=1mb,nice=19
  60
  1024
  19
  exit_status = 0

A running job's limit can be changed.

  $ sub K -l walltime=1000 block.sh; wait_started $K; qalter -l walltime=1 $K; wait_done $K; attr $K exit_status
  exit_status = -11

Output that cannot be delivered is kept, and the job says where.

  $ echo 'echo precious' > say.sh
  $ run qsub -l nodes=n1 -o missing/out -e /dev/null say.sh > said; tail -n 1 said
  2> warning: there is no folder WORK/missing; unless it is made in time, the job's output will be kept on its node
  $ label L $(qselect -N say.sh); qwait $L; shown why $L; cat $PBS_HOME/nodes/n1/undelivered/$L.OU
  Cannot write WORK/missing/out: No such file or directory, so stdout is kept on n1 as PBS_HOME/nodes/n1/undelivered/L.HOST.OU
  precious

With -k d it is written in place. Two streams with one path share it.

  $ { echo 'echo early; echo also >&2'; cat block.sh; } > slow.sh
  $ sub M -k d -o live -e live slow.sh; wait_started $M; cat live; finish $M
  early
  also

Values arrive byte for byte, and a name never becomes a path.

  $ X=$(printf 'a,b "c" \\d=e\n\033\377'); export X
  $ echo 'printf %s "$X" > "$PBS_O_WORKDIR/got"' > x.sh
  $ job N -v X -N ../a/b x.sh; printf %s "$X" | cmp - got; ls -A | grep _a_b | norm
  .._a_b.eN
  .._a_b.oN
  $ qstat -x $N | python3 -c 'import sys, xml.etree.ElementTree as E; print(E.parse(sys.stdin).findtext("Job/Job_Name"))'
  ../a/b

So do arguments, and bash's exported functions, whatever the login shell is.

  $ printf '#!/bin/bash\ngreet "$@"\n' > call.sh
  $ label P $(bash -c 'greet() { printf "<%s>" "$@"; echo; }; export -f greet; qsub -V -S /bin/sh -F "\"a b\" #c" -j oe -o out call.sh')
  $ qwait $P; cat out
  <a b><#c>
