What a job may use, where the mom has cgroups. `make check-cgroup2` runs this on v2 as well.

  $ . "$TESTDIR/../helpers.sh"
  $ confinement() { nattr $1 status | grep -o 'confinement=[^,]*' | cut -d = -f 2; }
  $ test "$(confinement n1)" = "${EXPECTED_CONFINEMENT:-$(confinement n1)}"
  $ case $(confinement n1) in cgroup-*) test $(nproc) -ge 2 ;; *) false ;; esac || exit 80
  $ shared_folder; cp "$TESTDIR/../tools/use.py" .
  $ qsub() { as alice qsub -d "$PWD" "$@"; }
  $ try() { printf '#!/bin/sh\n%s\n' "$1" > t.sh; shift; job J -o out -e err "$@" t.sh; cat out err | norm; attr $J exit_status; }
  $ cells() { find /sys/fs/cgroup -type d -name "capstan-*-$(num $1).*-$(cat run.$1)" 2> /dev/null; }
  $ seconds() { val $1 resources_used.cput | awk -F : '{ print $2 * 60 + $3 }'; }
  $ megabytes() { echo $(( $(val $1 resources_used.mem | tr -d kb) / 1024 )); }

Each job gets cores of its own, which it cannot leave.

  $ configure_node n1 '$bind_cpus true'
  $ { echo '#!/bin/sh'; echo 'taskset -p -c 0-1023 $$ > /dev/null; grep Cpus_allowed_list /proc/$$/status > cpus.$PBS_JOBID'
  >   echo 'echo ${PBS_KEEPER##*-} | cut -d / -f 1 > run.$PBS_JOBID'; cat block.sh; } > where.sh
  $ sub A -l nodes=n1 where.sh; sub B -l nodes=n1 where.sh; wait_started $A $B
  $ cut -f 2 cpus.$A cpus.$B | grep -x '[0-9]*' | sort -u | wc -l
  2

Its cgroups are there while it runs, and no longer. The keeper is outside them.

  $ session=$(val $A session_id); keeper=$(awk '/^PPid/ { print $2 }' /proc/$session/status)
  $ test -n "$(cells $A)"; grep -q capstan-.*-$(num $A)\\. /proc/$session/cgroup
  $ grep capstan-.*-$(num $A)\\. /proc/$keeper/cgroup
  [1]
  $ finish $A $B; cells $A; cells $B

A fraction of a CPU is a quota. Of four seconds, a half gets two, alone or on one core with another.

  $ cell-probe 25 python3 use.py spin-for 4 | awk '{ print ($1 > 400 && $1 < 1400 ? "a quarter" : $0) }'
  a quarter
  $ mkqueue halves slot_definition.half=ncpus=0.5
  $ cat > half.sh <<'END'
  > #!/bin/bash
  > grep Cpus_allowed_list /proc/$$/status > cpus.$PBS_JOBID
  > TIMEFORMAT=%P; time python3 use.py spin-for 4
  > END
  $ half() { sub $1 -h -q halves -l host=n1 -e percent.$1 half.sh; }
  $ got() { for _j; do awk '{ print ($1 > 20 && $1 < 56 ? "up to half" : $0) }' percent.$_j; done; }
  $ half A; qrls $A; wait_done $A; got A
  up to half
  $ half A; half B; qrls $A $B; wait_done $A $B; got A B; cut -f 2 cpus.$A cpus.$B | grep -x '[0-9]*' | sort -u | wc -l
  up to half
  up to half
  1

Past its memory a job is killed, even if it is only one of its processes that needs it.

  $ try 'python3 use.py fill 200; exec sleep 300' -l mem=100mb | grep -v -e Killed -e "^$" | anynode
  =>> PBS: job killed: mem * exceeded limit 104857600 (100mb on nX) (glob)
  exit_status = -10
  $ why $J | anynode
  Job killed: mem * exceeded limit 104857600 (100mb on nX) (glob)

So it is on another node, whose part of the memory is its part of the CPUs, and
however soon the script then ends.

  $ try 'pbsdsh -h n2 python3 use.py fill 150 2> /dev/null; exit 0' -l nodes=n1+n2,mem=200mb | grep -e PBS -e exit_status
  =>> PBS: job killed: mem * exceeded limit 104857600 (100mb on n2) (glob)
  exit_status = -10

Pages that processes share count once. A peak counts however short it is, and the nodes' are summed.

  $ try 'python3 use.py share 100 8' -l mem=300mb; test $(megabytes $J) -ge 100 -a $(megabytes $J) -lt 200
  exit_status = 0
  $ try 'pbsdsh python3 use.py fill 80' -l nodes=n1+n2+n3; test $(megabytes $J) -ge 240 -a $(megabytes $J) -lt 400
  exit_status = 0

CPU time counts too when nobody waits for the process that used it.

  $ try 'pbsdsh python3 use.py spin-unwaited 1.2' -l nodes=n1+n2+n3; test $(seconds $J) -ge 3
  exit_status = 0

What a job has left behind dies with it, on every node, even when its keeper is killed and it has no
environment left to be known by.

  $ { echo '#!/bin/sh'; echo 'echo ${PBS_KEEPER##*-} | cut -d / -f 1 > run.$PBS_JOBID'
  >   echo "pbsdsh sh -c 'echo \$PPID > keeper.\$PBS_NODENUM; (setsid env -i sh -c \"trap : TERM; echo \\\$\\\$ > left.\$PBS_NODENUM; while :; do sleep 1; done\" &)'"
  >   cat block.sh; } > leave.sh
  $ sub C -l nodes=2 leave.sh; wait_started $C; wait_for test -s left.0 -a -s left.1
  $ kill -KILL $(cat keeper.1); wait_done $C; is_dead $(cat left.0); is_dead $(cat left.1); cells $C; why $C | anynode
  Job killed: its keeper on node nX died

A job can open only the GPUs that it was given. These two are stand-ins, with the numbers of
/dev/full and /dev/zero.

  $ configure_node n4 '$gpu_devices /dev/full /dev/zero' '$ngpus 2'
  $ echo 'for gpu in full zero; do head -c 1 /dev/$gpu > /dev/null 2>&1 && echo $gpu; done; echo "[$CUDA_VISIBLE_DEVICES]"' > gpus.sh
  $ cat gpus.sh block.sh > hold.sh; sub D -l nodes=n4:gpus=1 -k d -o d.out hold.sh; wait_started $D; cat d.out
  full
  [0]
  $ try '. ./gpus.sh' -l nodes=n4:gpus=1
  zero
  [1]
  exit_status = 0
  $ try '. ./gpus.sh' -l nodes=n4
  []
  exit_status = 0

A process of the job's user can be taken into it from outside, and then ends with it.

  $ as alice sleep 300 > /dev/null 2>&1 &
  $ sleeper() { cat /proc/$!/task/$!/children 2> /dev/null | tr -d ' ' | grep . || echo $!; }
  $ wait_for eval 'grep -q "^Uid:.61001" /proc/$(sleeper)/status'; outsider=$(sleeper)
  $ adopt() { as $1 env PBS_HOME=$PBS_HOME/nodes/n4 tm-probe adopt $2 $3; }
  $ adopt bob $D $outsider; adopt alice $D $$; adopt alice 999.none $outsider; adopt alice $D $outsider
  17008
  17008
  17006
  0
  $ finish $D; is_dead $outsider; wait

A mom removes the cgroups that it has left behind with a spool that was lost, and no others.

  $ sub E -l nodes=n3 where.sh; wait_started $E; session=$(val $E session_id)
  $ sub F -l nodes=n2 where.sh; wait_started $F; crash n3
  $ kill -KILL $(awk '/^PPid/ { print $2 }' /proc/$session/status) -$session; rm -rf $PBS_HOME/nodes/n3/mom_priv/jobs
  $ wait_for eval 'test -z "$(for cell in $(cells $E); do cat $cell/cgroup.procs; done)"'
  $ qhold $E 2> /dev/null; revive; cells $E; test -n "$(cells $F)"; finish $F

A mom can be told to do without them.

  $ configure_node n2 '$confinement plain'; confinement n2
  plain
