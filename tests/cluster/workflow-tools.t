What AiiDA, Toil, clustermq, FireWorks and ipyparallel issue, and what they read
from the answers. tests/more-clients has drivers for the first four themselves.

  $ . "$TESTDIR/../helpers.sh"

AiiDA's core.torque and core.pbspro. It wants each line of qstat -f to start a
job, to have =, or to go on after a tab, whatever the job's variables hold.

  $ cat > aiida.py <<'END'
  > import re, sys, time
  > for record in re.split("(?m)^Job Id: ", sys.stdin.read().replace("\n\t", ""))[1:]:
  >     lines = list(filter(None, record.splitlines()[1:]))
  >     assert all(line.startswith(" ") and "=" in line for line in lines), lines
  >     job = dict(line.strip().lower().split(" = ", 1) for line in lines)
  >     time.strptime(job["ctime"], "%a %b %d %H:%M:%S %Y")
  >     hosts = [re.fullmatch(r"n\d/\d+(?:\*(\d+))?", host) for host in job["exec_host"].split("+")]
  >     print(job["job_state"], job["resource_list.nodect"], job["resource_list.walltime"],
  >           [int(host[1] or 1) for host in hosts] if all(hosts) else "hosts unread")
  > END
  $ calculation() {
  >   printf '%s\n' '#!/bin/bash' '#PBS -r n' '#PBS -m n' '#PBS -N aiida-5' '#PBS -V' '#PBS -o _scheduler-stdout.txt' \
  >     '#PBS -e _scheduler-stderr.txt' '#PBS -q batch' '#PBS -A lab' '#PBS -p 5' "$@" 'cd "$PBS_O_WORKDIR"' 'sh block.sh'
  > }
  $ calculation '#PBS -l nodes=2:ppn=2,walltime=00:03:00,mem=500000kb' > torque.sh
  $ calculation '#PBS -l walltime=00:03:00' '#PBS -l select=2:mpiprocs=2:ncpus=2:mem=500000kb' > pbspro.sh
  $ export AWKWARD="$(printf 'two\nJob Id: lines')"; sub A torque.sh; sub B pbspro.sh; unset AWKWARD; wait_started $A $B

It passes over TORQUE's ranges of CPUs, and reads PBS Pro's counts.

  $ qstat -f $A 999 $B 2> err | python3 aiida.py; grep -vc 'Unknown Job Id' err
  r 2 00:03:00 hosts unread
  r 2 00:03:00 hosts unread
  0
  [1]
  $ PBS_DIALECT=pro qstat -f -u$ME | python3 aiida.py
  r 2 00:03:00 [2, 2]
  r 2 00:03:00 [2, 2]
  $ finish $A; run qdel $B; wait_done $B; ls _scheduler-*
  _scheduler-stderr.txt
  _scheduler-stdout.txt
  $ PBS_DIALECT=pro qstat -f $A 999 2>&1 | grep -c -e 'Job has finished' -e 'Unknown Job Id'
  2
  $ tracejob -v $A | grep -o 'Exit_status=[0-9]*' | uniq
  Exit_status=0

Toil. No line of qstat -f but the real one may look like the job's outcome,
wherever a value is folded.

  $ pbsnodes --version | grep -c PBSPro
  0
  [1]
  $ printf '%s\n' '#!/bin/sh' "#PBS -o $WORK/toil.\${PBS_JOBID}.out" "#PBS -e $WORK/toil.\${PBS_JOBID}.err" \
  >   'cd $PBS_O_WORKDIR' 'sh block.sh' > wrapper.sh
  $ traps=$(for i in $(seq 80); do echo "failed$i=$(printf "%${i}s" | tr ' ' x)failed exit_status$i=$i"; done)
  $ label C $(env $traps qsub -S /bin/sh -V -N toil_job_1 -v '' -l mem=976562K,nodes=1:ppn=2 wrapper.sh); wait_started $C
  $ qstat $(num $C) | awk 'NR > 2 { print $4 ~ /^(0|[0-9]+:[0-9]+:[0-9]+)$/, $5 }'
  1 R
  $ outcome() { qstat -f $(num $C) | grep -E '^\s*(failed|FAILED|[Ee]xit_status)'; }
  $ outcome; release $C 3; wait_done $C; outcome; ls toil.* | norm
      exit_status = 3
  toil.C.HOST.err
  toil.C.HOST.out
  $ test "$(qstat -f $C | unfold)" = "$(qstat -f -1 $C)"

Its worker is found by the PATH that -V passes, even after a profile that sets
its own, as Debian's does. A profile that only adds to PATH keeps its order.

  $ printf '#!/bin/sh\n. %s/profile\nexec /bin/sh\n' $WORK > login; chmod +x login; printf '#!/bin/sh\necho $PATH\n' > path.sh
  $ batch=$(dirname "$(command -v qsub)")
  $ path_after() {
  >   echo "$1" > profile; qwait $(PATH=/venv/bin:$batch:/bin qsub -S $WORK/login $2 -o path path.sh)
  >   sed "s#$batch#BATCH#" path
  > }
  $ path_after PATH=/bin:/site/bin -V; path_after 'PATH=/site/bin:$PATH' -V; path_after PATH=/bin:/site/bin
  /venv/bin:BATCH:/bin:/site/bin
  /site/bin:/venv/bin:BATCH:/bin
  BATCH:/bin:/site/bin

clustermq's stock templates come on standard input. "default" is the default
queue, unless there is one of that name.

  $ printf '%s\n' '#PBS -N cmq7' '#PBS -l nodes=2:ppn=1,walltime=12:00:00' '#PBS -o /dev/null' '#PBS -q default' \
  >   '#PBS -j oe' '' "wc -l < \$PBS_NODEFILE > $WORK/slots" > torque.tmpl
  $ label D $(qsub < torque.tmpl); qwait $D; cat slots; attr $D queue
  2
  queue = batch
  $ mkqueue default; attr $(qsub -h < torque.tmpl) queue
  queue = default
  $ pbs_template() {
  >   printf '%s\n' '#PBS -N cmq8' "#PBS -J 1-$1" '#PBS -l nodes=1:ppn=1:mem=256MB' '# "New" syntax: #PBS -l select=1' '' \
  >     '#PBS -l walltime=12:00:00' '#PBS -o /dev/null' '#PBS -j oe' '' "echo \$PBS_ARRAY_INDEX of $1 >> $WORK/workers"
  > }
  $ label E $(pbs_template 1 | qsub); qwait $E $(pbs_template 2 | qsub); sort workers; res $E mem walltime
  1 of 1
  1 of 2
  2 of 2
  Resource_List.mem = 256mb
  Resource_List.walltime = 12:00:00

FireWorks counts a user's unfinished jobs in a queue, by the columns of the heading.

  $ printf '%s\n' '#!/bin/bash' '' '#PBS -l nodes=1:ppn=2' '#PBS -l walltime=00:03:00' '#PBS -q batch' '#PBS -A lab' \
  >   '#PBS -N firework' '#PBS -o FW_job.out' '#PBS -e FW_job.error' "#PBS -M $ME -m n" '#PBS -l pmem=100mb' '' \
  >   "sh $WORK/block.sh" > FW_submit.script
  $ count() {
  >   qstat -u $ME | awk -v user=$ME '/^Job/ { for (i = 1; i <= NF; i++) column[$i] = i - 1 }
  >     column["S"] && index($0, user) && $column["S"] != "C" && $column["Queue"] == "batch" { n++ } END { print n + 0 }'
  > }
  $ count; sub F FW_submit.script; sub G -h ok.sh; wait_started $F; count; finish $F; count
  0
  2
  1

ipyparallel names an array by its bare number.

  $ echo 'exec sleep 300' > engine.sh; both_run() { test "$(state $(elem $1 1) $(elem $1 2))" = 'R R'; }
  $ sub H -t 1-2 engine.sh; sub I -t 1-2 engine.sh; wait_for both_run $H; wait_for both_run $I
  $ qsig -s 2 $(num $H); qdel $(num $I); wait_done $H $I; val $(elem $H 2) exit_status; val $(elem $I 2) exit_status
  258
  271
