Limits, usage and suspension where there are no cgroups.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf '#!/bin/sh\n%s\n' "$1" > t.sh; shift; job J -d "$WORK" -o out -e err "$@" t.sh; cat out err | norm; attr $J exit_status; }
  $ cp "$TESTDIR/../tools/use.py" .; for node in n1 n2 n3; do configure_node $node '$confinement plain'; done
  $ nattr n1 status | grep -o 'confinement=[^,]*'
  confinement=plain

Memory is sampled, on each node, with shared pages counted once.

  $ try 'exec python3 use.py fill 200 300' -l nodes=n1,pmem=100mb
  =>> PBS: job killed: mem * exceeded limit 104857600 (100mb on n1) (glob)
  exit_status = -10
  $ try 'pbsdsh -h n2 python3 use.py fill 200 300 2> /dev/null; exit 0' -l nodes=n1+n2,mem=200mb
  =>> PBS: job killed: mem * exceeded limit 104857600 (100mb on n2) (glob)
  exit_status = -10
  $ try 'python3 use.py share 100 8 2' -l nodes=n1,mem=300mb
  exit_status = 0

CPU time is summed over the nodes, for the record, for the epilogue and for the limit.

  $ printf '#!/bin/sh\necho "$7" | tr , "\\n" | grep cput\n' > used; chmod +x used
  $ try 'pbsdsh python3 use.py spin 0.7' -l nodes=n1+n2+n3,epilogue=used; attr $J resources_used.cput
  cput=00:00:02
  exit_status = 0
  resources_used.cput = 00:00:02
  $ try 'pbsdsh sh -c "python3 use.py spin 1.5; exec sleep 300" 2> /dev/null' -l nodes=n1+n2+n3,cput=3
  =>> PBS: job killed: cput * exceeded limit 3 (glob)
  exit_status = -12

Jobs keep to cores of their own.

  $ configure_node n1 '$bind_cpus true' "\$ncpus $(nproc)"
  $ try 'nproc' -l nodes=n1
  1
  exit_status = 0

Suspension stops every process on every node, and the walltime. It outlasts the daemons.

  $ echo 'echo $$ > pid.0; pbsdsh -h n2 sh -c "(setsid sh -c \"echo \\\$\\\$ > pid.1; exec sleep 300\" &)"' > t.sh; cat block.sh >> t.sh
  $ is_stopped() { grep -q '^State:.T' /proc/$(cat $1)/status; }
  $ sub A -d "$WORK" -l nodes=n1+n2 t.sh; wait_started $A; wait_for test -s pid.1
  $ qsig -s suspend $A; wait_for is_stopped pid.0; wait_for is_stopped pid.1; used=$(val $A resources_used.walltime)
  $ qalter -l walltime=$(( $(val $A resources_used.walltime | awk -F : '{ print $2 * 60 + $3 }') + 5 )) $A
  $ crash server n2; revive; job W -l nodes=n3,walltime=6 block.sh
  $ state $A; is $A resources_used.walltime $used; is_stopped pid.1; qstat -r | grep -c "^$(num $A)\..* S "
  S
  1
  $ run qsig -s suspend $A
  2> qsig: Request invalid for state of job A.HOST
  2> hint: The job is suspended, so it cannot be suspended
  [170]
  $ qalter -l walltime=600 $A; qsig -s resume $A; wait_for eval '! is_stopped pid.0 && ! is_stopped pid.1'; state $A
  R

A suspended job can be deleted, and gets its SIGTERM.

  $ qmgr -c 'set queue batch kill_delay = 100'; qsig -s suspend $A; wait_for is_stopped pid.1; qdel $A; wait_done $A; is_dead $(cat pid.1)

No delay that qdel gives lets a job outlast its limits.

  $ qmgr -c 'set queue batch kill_delay = 0'; { echo "trap '' TERM"; cat block.sh; } > deaf.sh
  $ sub B -l walltime=3 deaf.sh; wait_started $B; qdel -W 100000 $B; wait_done $B
