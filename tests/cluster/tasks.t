pbsdsh, pbs_tmrsh and the TM calls, beyond what TORQUE's transcript has.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf '#!/bin/sh\n%s\n' "$1" > t.sh; job J -d "$WORK" -l nodes=n1:ppn=2+n2:ppn=2,walltime=600 -o out -e err t.sh; cat out err | norm; }

pbsdsh fails when a task fails, is killed or cannot start.

  $ try 'pbsdsh sh -c "exit \$((PBS_VNODENUM == 2 ? 5 : 0))"; echo $?'
  5
  pbsdsh: task 2 exit status 5
  $ try 'pbsdsh -n 3 sh -c "kill -KILL \$\$"; echo $?'
  137
  pbsdsh: task 3 exit status 265
  $ try 'pbsdsh -h n2 /no/such; echo $?; pbsdsh -c 5 true; pbsdsh -u -n 2 true'
  127
  pbsdsh: task 2 failed: on n2: cannot run /no/such: No such file or directory
  pbsdsh: only 4 nodes available
  hint: This job has 4 CPUs, and -n counts from 0
  pbsdsh: only 2 nodes available
  hint: This job has 2 nodes, and -n counts from 0

A task that -h places has its real slot.

  $ try 'pbsdsh -h n2 printenv PBS_VNODENUM'
  2

-e and -E pass variables, but not those that say where a task is. Options end at the program.

  $ try 'export A=1 B=2; say="echo \$A,\$B,\$C,\$PBS_VNODENUM \$0"
  > pbsdsh -n 2 sh -c "$say" -v; pbsdsh -n 2 -e A,C=3 sh -c "$say"; pbsdsh -n 3 -E -e A=4 sh -c "$say"'
  ,,,2 -v
  1,,3,2 sh
  4,2,,3 sh

What a task wrote is in the job's output before pbsdsh returns, and lines stay whole.

  $ try 'for i in $(seq 1 2 99); do pbsdsh -h n2 echo $i; echo $((i + 1)); done' > got; seq 100 | cmp - got
  $ try 'pbsdsh sh -c "seq -f \$PBS_VNODENUM:%g:end 3000 | while read l; do echo \$l; done"' | grep -c '^[0-3]:[0-9]*:end$'
  12000

Tasks can start tasks, on any node.

  $ try "pbsdsh -h n2 pbsdsh -u -s sh -c 'echo \$PBS_NODENUM'"
  0
  1

pbs_tmrsh has input, both outputs and the status, and passes on the environment.

  $ try 'echo shout | X=1 pbs_tmrsh n2 "tr a-z A-Z; echo \$PBS_NODENUM \$X > /dev/stderr; exit 3"; echo $?
  > echo kept | { pbs_tmrsh n2 -n cat; cat; }'
  SHOUT
  3
  kept
  1 1
  $ try 'pbs_tmrsh n4 true; echo $?; pbs_tmrsh -l root n2 true'
  255
  pbs_tmrsh: n4 is not one of the nodes of job J.HOST
  hint: $PBS_NODEFILE lists them
  pbs_tmrsh: a task runs as the job's user, and not as root
  $ head -c 5000000 /dev/urandom > data; try 'pbs_tmrsh n2 cat < data | cmp - data && pbs_tmrsh n1 cat < data | cmp - data'

A reader that goes away ends the writer, as in a pipe.

  $ try 'pbs_tmrsh n2 "yes; : > ended" | head -n 1; until [ -e ended ]; do sleep 0.1; done'
  y

A signal for pbsdsh is passed on to its tasks. One from qsig reaches each process once.

  $ printf '#!/bin/sh\ntrap "echo USR1 >> got.$1" USR1\ntrap "echo TERM >> got.$1; exit 9" TERM\n: > ready.$1\nwhile :; do sleep 0.1 & wait; done\n' > catch; chmod +x catch
  $ try 'pbsdsh -h n2 ./catch a & until [ -e ready.a ]; do sleep 0.1; done; kill $!; wait $!; echo $?; cat got.a'
  9
  TERM
  pbsdsh: task 2 exit status 9
  $ echo 'exec pbsdsh -h n2 ./catch b' > t.sh; sub S -d "$WORK" -l nodes=n1+n2 t.sh; wait_file ready.b
  $ qsig -s USR1 $S; wait_file got.b; qdel $S; wait_done $S; cat got.b
  USR1
  TERM

A script that catches SIGTERM can still clean up on the other nodes.

  $ qmgr -c 'set queue batch kill_delay = 100'
  $ echo 'trap "wait; pbsdsh -h n2 touch cleaned; exit" TERM; pbsdsh -h n2 sh -c ": > trapped; exec sleep 300" & wait' > t.sh
  $ sub T -d "$WORK" -l nodes=n1+n2 t.sh; wait_file trapped; qdel $T; wait_done $T; ls cleaned
  cleaned
  $ qmgr -c 'set queue batch kill_delay = 1'

What a task leaves running goes on with the job, and is gone when that is complete.

  $ try "pbs_tmrsh n2 '(setsid sh -c \"trap : TERM; echo \\\$\\\$ > left; while :; do sleep 1; done\" > /dev/null 2>&1 &)'
  > until [ -s left ]; do sleep 0.1; done; kill -0 \$(cat left) && echo alive"; test -e /proc/$(cat left)
  alive
  [1]

A flood whose reader stalls is held up near its start. Other tasks on its node are not.

  $ try 'mkfifo stalled; exec 3<> stalled
  > pbs_tmrsh -n n2 "echo \$\$ > flood; exec yes" > stalled &
  > until [ -s flood ] && grep -q pipe_write /proc/$(cat flood)/wchan; do sleep 0.1; done
  > for i in $(seq 20); do pbs_tmrsh n2 cat < data | cmp - data; done
  > awk "/^wchar/ { print (\$2 < 1000000 ? \"held up\" : \$2) }" /proc/$(cat flood)/io'
  held up

A job that takes all the descriptors that its keeper will give can still be killed.

  $ cat > hog.py <<'END'
  > import os, socket, time
  > os.chdir(os.path.dirname(os.environ["PBS_KEEPER"]))
  > held = [socket.socket(socket.AF_UNIX) for _ in range(300)]
  > for each in held:
  >     each.connect("tasks.socket")
  > open(os.environ["PBS_O_WORKDIR"] + "/hogged", "w")
  > time.sleep(300)
  > END
  $ echo "prlimit --pid \$PPID --nofile=200:200; exec python3 $WORK/hog.py" > t.sh
  $ sub U t.sh; wait_file hogged; qdel $U; wait_done $U

The calls of tm.h, from a program that is linked with the installed library.

  $ try tm-probe
  task 1 of parent 0, 4 slots, the last 3; 32 bytes
  yes on node 1 slot 3
  status 7, and again 7
  at 3, listed 1, the same
  nothing yet: 0
  killed: 265
  child of 1 reads hello, 6 bytes
  child's status 0
  0123 of 10
  unpublished: 17006
  Linux, walltime=00:10:00* (glob)
  no such slot: 17006
  no such program: 17000
  no such task: 17006
  no event: 17006
  not implemented: 17004
  twice: 17007, finalize: 0, afterwards: 17007
  $ tm-probe
  tm_init: 17005
  [1]

pbs_tmrsh takes what tools give to ssh.

  $ try 'pbs_tmrsh -o StrictHostKeyChecking=no -p 22 $USER@n2 echo \$PBS_NODENUM'
  1

A job that a signal kills says who sent it.

  $ sub K -e killed block.sh; wait_started $K; qsig -s KILL $K; qwait $K 2>/dev/null; sed 's/from .*@.*/from USER/' killed | grep .
  =>> PBS: job killed: SIGKILL from USER
