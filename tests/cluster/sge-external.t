The set-up with which Maui drives Grid Engine, with the example scheduler in Maui's place.

  $ . "$TESTDIR/../sge.sh"
  $ mkpe default '$fill_up' 5; mkpe pairs 2; echo '-pe default 1 -l h_rt=1:00:00' > "$PBS_HOME/sge_request"
  $ qmgr -c 'set server scheduler = external, require_pe = true'; run qconf -am maui
  USER@HOST added "maui" to manager list
  $ gsub A block.sh; gsub B -pe default 3 block.sh; gsub C -pe default 2 block.sh; gsub D -pe pairs 2-4 block.sh
  $ res $A pe walltime; why $A
  Resource_List.pe = default
  Resource_List.walltime = 01:00:00
  Not Running: the external scheduler has yet to start it

The scheduler sees sizes as nodes=, and is not offered a job for which its environment has no slots.

  $ first-fit 0 >sched.log 2>&1 & scheduler=$!
  $ trap 'kill $scheduler 2>/dev/null' EXIT
  $ wait_for grep -q listening sched.log; qmgr -c "set server scheduler_port = $(awk 'NR == 1 { print $4 }' sched.log)"
  $ lay $A; lay $B; lay $D; state $C
  n1 1
  n1 1, n2 2
  n3 2
  Q
  $ replies qrun $C
  2> qrun: Resource temporarily unavailable C.HOST
  2> hint: The job cannot start: running jobs leave 1 of the 5 slots of parallel environment default
  [2]
  $ go $A; wait_started $C.$SERVER; grep -c first-fit: sched.log; stop $B $C $D
  0

A job with no environment gets a batch hold, which ends when it is given one or an operator releases it.

  $ gsub E -clear -terse -cwd ok.sh; sub F -h ok.sh; state $E; attr $F Hold_Types; why $E
  H
  Hold_Types = uo
  Not Running: batch hold: it has no parallel environment (PE), and the server's require_pe is set (qalter -l pe=NAME gives it one)
  $ qalter -l pe=default $E $F; qwait $E; attr $F Hold_Types
  Hold_Types = u
  $ sub G ok.sh; releasehold $G; qwait $G
  job holds adjusted
