Arrays, beyond what TORQUE's transcripts have.

  $ . "$TESTDIR/../helpers.sh"
  $ states() { qstat -t "$1" | awk 'NR > 2 { sub(/.*\[/, "", $1); sub(/\].*/, "", $1); printf "%s%s%s", gap, $1, $5; gap = " " } END { print "" }'; }
  $ counts() { val $1 array_state_count; }

A billion tasks are submitted, held in part, changed, listed and deleted like ten.

  $ qmgr -c 'set server max_job_array_size = 0'
  $ sub A -t 1-1000000000%2 block.sh; wait_started $(elem $A 1) $(elem $A 2)
  $ qhold -t 1000-1000000000:1000 $A; qalter -t 5-500000000:5 -l walltime=60 $(num $A); qdel "$(num $A)[600000001-700000000]"; counts $A
  Queued:899099998 Held:900000 Waiting:0 Running:2 Exiting:0 Complete:100000000
  $ for i in 999 1000 1005 600000001; do echo $(attr $(elem $A $i) Job_Name Hold_Types job_state Resource_List.walltime); done
  Job_Name = block.sh-999 Hold_Types = n job_state = H Resource_List.walltime unset
  Job_Name = block.sh-1000 Hold_Types = u job_state = H Resource_List.walltime = 00:01:00
  Job_Name = block.sh-1005 Hold_Types = n job_state = H Resource_List.walltime = 00:01:00
  Job_Name = block.sh-600000001 Hold_Types = n job_state = C Resource_List.walltime unset
  $ qstat | awk 'NR > 2 { print $1, $5 }' | norm; qselect -s R | norm; why $(elem $A 3)
  A[].HOST R
  A[1].HOST
  A[2].HOST
  Not Running: its array may run 2 tasks at once

Its limit can be changed. No task runs twice after a restart, and none starts after qdel.

  $ qalter -t %3 $A; wait_started $(elem $A 3); finish $(elem $A 1); wait_started $(elem $A 4); crash server; revive
  $ qsig -s CONT $(num $A); qdel $(num $A); wait_done $A; cycle; cat .t/started.$(num $A)\[* | wc -l; attr $A exit_status comment
  4
  exit_status = 1
  comment = Of its 1000000000 tasks, 1 succeeded, 3 failed and 999999996 never ran
  $ qhist -t $A | grep -c '^[0-9]*\[600001000-700000000:1000\]'
  1
  $ qdel -p $A; sattr total_jobs
  total_jobs = 1

Steps and lists. An array shows as held when all its tasks are. Long listings come in pages.

  $ sub B -h -t 9,1-7:3,4 ok.sh; states $B; state $B
  1H 4H 7H 9H
  H
  $ run qrls -t 2-3 $B
  2> qrls: Request invalid for state of job B[].HOST
  2> hint: The array has no task in that range that is unfinished
  [170]
  $ for range in 1-9:0 1-5%0 1,,2 3000000000; do qsub -t $range ok.sh 2>&1 | tail -n 1; done
  hint: In the array's indices, '1-9:0' has a colon that is not between FIRST-LAST and a step from 1 up
  hint: In the array's indices, '%0' is not % and a number of tasks from 1 up
  hint: In the array's indices, '' is not INDEX, FIRST-LAST or FIRST-LAST:STEP, with numbers from 0 to 2147483647
  hint: In the array's indices, '3000000000' is not INDEX, FIRST-LAST or FIRST-LAST:STEP, with numbers from 0 to 2147483647
  $ sub C -h -t 1-2500 ok.sh; qalter -t 2-2500:2 -N even $C; qalter -N one $(elem $C 1001); sub D -h ok.sh
  $ qselect -s H | sed -n 's/.*\[\(.*\)\].*/\1/p' | tail -n +5 > listed; seq 2500 | cmp - listed; qselect -s H | tail -n 1 | norm; qdel $B $C $D
  D.HOST

Each task has files of its own, named in the manner of the flag that was used.

  $ mkdir out; echo 'echo $PBS_ARRAYID $PBS_ARRAY_INDEX' > t.sh
  $ for path in 'a.$PBS_ARRAYID.log' 'b.${PBS_ARRAY_INDEX}' 'c.^array_index^' 'd.$PBS_JOBID' e; do qwait $(qsub -t 1-2 -j oe -o out/$path t.sh); done
  $ job E -J 1-3:2 -j oe -o out/ -N f t.sh; ls out | sed 's/^d\.[0-9]*\(\[.\]\).*/d\1/' | norm | xargs; cat out/f*
  a.1.log a.2.log b.1 b.2 c.1 c.2 d[1] d[2] e-1 e-2 f.oE.1 f.oE.3
  1 1
  3 3

A change to a whole array passes over the tasks that cannot take it.

  $ sub F -t 1-2%1 block.sh; wait_started $(elem $F 1); run qalter -j oe -N new $F; attr $(elem $F 2) Job_Name Join_Path; qdel $F; qdel all; wait_for eval '[ -z "$(qselect -s QHRE)" ]'
  2> warning: 1 of the array's tasks are left as they were: Join_Path is fixed once the job has started
  Job_Name = new-2
  Join_Path = oe
