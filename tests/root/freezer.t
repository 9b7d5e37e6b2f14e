Time-shared jobs on one host, with the cgroup freezer. `make check-cgroup2` runs this on v2 as well.

  $ . "$TESTDIR/../helpers.sh"
  $ nattr n1 status | grep -q "confinement=${EXPECTED_CONFINEMENT:-cgroup}" || exit 80
  $ shared_folder; qsub() { as alice qsub -d "$PWD" "$@"; }
  $ qmgr -c 'set queue batch time_sharing = true' -c 'set server gang_slice = 3600'
  $ script() { val $1 session_id; }
  $ is_frozen() {
  >   _cell=$(dirname $(find /sys/fs/cgroup -path "*capstan-*-$1-*" -name cgroup.procs -exec grep -lx $(script $1) {} +))
  >   for _each in $_cell; do grep -qsx -e FROZEN -e 'frozen 1' $_each/freezer.state $_each/cgroup.events && return; done
  > }

Of two rivals, one is frozen by the kernel, and not stopped by a signal. Then it is the other's turn.

  $ sub A -l nodes=n1:ppn=2 block.sh; wait_started $A; sub B -l nodes=n1:ppn=2 block.sh
  $ qmgr -c 'set server gang_slice = 2'; wait_started $B
  $ wait_for eval 'is_frozen $A && ! is_frozen $B'; wait_for eval 'is_frozen $B && ! is_frozen $A'
  $ qmgr -c 'set server gang_slice = 3600'; wait_for eval 'is_frozen $A || is_frozen $B'
  $ if is_frozen $A; then off=$A on=$B; else off=$B on=$A; fi
  $ grep -c '^State:.T' /proc/$(script $off)/status
  0
  [1]

A frozen job can be deleted, and its rival then runs to its end.

  $ qdel $off; wait_done $off; finish $on; attr $on exit_status
  exit_status = 0
