Gang scheduling across hosts, with the cgroup freezer.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../gang.sh"
  $ unshare --net --uts true && nattr n1 status | grep -q confinement=cgroup || exit 80
  $ make_hosts; start_cluster; gang_scripts
  $ alice() { at login alice "$@"; }; admin() { at head root "$@"; }
  $ admin qmgr -c 'set queue batch time_sharing = true' -c 'set server gang_slice = 0.2'
  $ start() { alice qsub -l nodes=2:ppn=2 ranks.sh; }
  $ A=$(start) B=$(start); take_turns 0.2 2 $A $B

Other clusters on this machine have jobs of the same names, but not the same store.

  $ store=$(ls node1.home/mom_priv/jobs | sed -n "s/^$A-1-//p"); cells() { find /sys/fs/cgroup -type d -name "capstan-*-$1-*-$store" 2> /dev/null; }
  $ test -n "$(cells $A)"

While a node is cut off, no job that is on it changes its turns, so none is split.

  $ on head ip link set node2 down; C=$(alice qsub -l nodes=node1 -v OUT=1 block.sh); alice qdel -W 0 $C
  $ admin qmgr -c 'set server gang_slice = 0.3'; alice qwait $C 2> /dev/null; take_turns 0.2 2 $A $B
  $ on head ip link set node2 up; take_turns 0.3 2 $A $B

A frozen job sees no signal of that. A task that is started in it is frozen too.

  $ admin qmgr -c 'set server gang_slice = 3600'; wait_for eval 'is_still $A || is_still $B'
  $ if is_still $A; then off=$A on=$B; else off=$B on=$A; fi
  $ script=$(alice qstat -f $off | sed -n 's/ *session_id = //p'); grep -c '^State:.T' /proc/$script/status
  0
  [1]
  $ keeper=$(tr '\0' '\n' < /proc/$script/environ | grep ^PBS_KEEPER=); procs() { cat $(find $(cells $off) -name cgroup.procs) | sort -u | wc -l; }
  $ before=$(procs); at node1 alice env $keeper pbsdsh -h node2 touch $D/ran &
  $ wait_for eval '[ $(procs) -gt $before ]'; runs_on $on 1; test ! -e ran
  $ admin qmgr -c 'set server gang_slice = 0.2'; wait $!; ls ran
  ran

Signalling, suspending and deleting it work at once.

  $ admin qmgr -c 'set server gang_slice = 3600'; wait_for eval 'is_still $A || is_still $B'
  $ if is_still $A; then off=$A on=$B; else off=$B on=$A; fi; script=$(alice qstat -f $off | sed -n 's/ *session_id = //p')
  $ alice qsig -s USR1 $off; wait_file caught.$off; wait_for is_still $off
  $ admin qsig -s suspend $off; wait_for grep -q '^State:.T' /proc/$script/status
  $ admin qsig -s resume $off; wait_for eval '! grep -q "^State:.T" /proc/$script/status && is_still $off'

A mom's death thaws it, and so does its keeper's, to kill it.

  $ kill -KILL $(cat node2.home/mom_priv/mom.lock); runs_on $off 1; at node2 root pbs_mom; wait_for is_still $off
  $ kill -KILL $(sed -n 's/^PPid:\t//p' /proc/$script/status); alice qwait $off 2> /dev/null; is_dead $script
  $ off=$(start); wait_for eval 'alice qstat -f $off | grep -q session_id'; alice qdel $off; alice qwait $off 2> /dev/null; echo $?
  143
  $ alice qdel $on; alice qwait $on 2> /dev/null; { cells $A; cells $B; } | wc -l; remove_hosts
  0
