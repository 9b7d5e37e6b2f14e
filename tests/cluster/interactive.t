qsub -I on a real terminal. A $((sum)) is typed where its result must not be mistaken for its echo.

  $ . "$TESTDIR/../helpers.sh"
  $ on_terminal() { python3 "$TESTDIR/../tools/on_terminal.py" "$@"; }
  $ last() { qselect | tail -n 1; }

The shell has a terminal of our size, the job's variables and the commands. Its status is qsub's.

  $ on_terminal 'see:qsub: waiting for job 0.' see:ready 'type:stty size; tty; echo $TERM $PBS_ENVIRONMENT $((1+1))\r' \
  >   'see:24 80' see:/dev/pts/ 'see:vt100 PBS_INTERACTIVE 2' \
  >   size:50,132 'type:until [ "$(stty size)" = "50 132" ]; do sleep 0.1; done; echo $((2+2))x\r' see:4x \
  >   'type:pbsdsh -n 1 sh -c "echo on node \\$PBS_NODENUM"\r' 'see:on node 1' \
  >   'type:exit 3\r' see:completed -- qsub -I -l nodes=2
  status 3
  $ attr 0 interactive Rerunable exit_status; ls STDIN.* 2> /dev/null
  interactive = True
  Rerunable = False
  exit_status = 3
  [2]

Ctrl-C and Ctrl-Z go to what runs in the job, and a restart of the server or the mom loses nothing.

  $ cat > restart.sh <<'END'
  > kill -KILL $(cat $PBS_HOME/server_priv/server.lock $PBS_HOME/nodes/n1/mom_priv/mom.lock)
  > END
  $ on_terminal see:ready 'type:sh -c "echo $((1+1))x; exec sleep 300"\r' see:2x 'type:\x03' 'type:echo status $?\r' 'see:status 130' \
  >   'type:sh -c "echo $((2+2))x; exec sleep 300"\r' see:4x 'type:\x1a' see:Stopped 'type:kill %1; wait\r' \
  >   'run:sh restart.sh' 'type:echo typed $((3+3))\r' 'run:pbs_local start $PBS_HOME > /dev/null' 'see:typed 6' \
  >   'type:exit 0\r' -- qsub -I -l nodes=n1
  status 0

-x runs one command, with the terminal as its input. A script gives its directives.

  $ on_terminal see:ready 'type:ping\r' 'see:got ping' -- qsub -I -x 'test -t 0 && read word && echo got $word; exit 4'
  status 4
  $ printf '#!/bin/sh\n#PBS -N named\necho name $PBS_JOBNAME "$@"\n' > named.sh; chmod +x named.sh
  $ on_terminal 'see:name named one' -- qsub -I -x named.sh one
  status 0
  $ on_terminal see:ready 'type:echo $PBS_JOBNAME$((1+1)); exit\r' see:named2 -- qsub -I named.sh
  status 0
  $ qsub -x true 2>&1 | head -n 1
  qsub: -x needs -I, and a command

Without a terminal, input and output pass as they are, however slow the reader.

  $ printf 'one\ntwo' | qsub -I -x 'wc -c' 2> /dev/null
  7
  $ qsub -I -z -x 'seq 200000' < /dev/null | { wait_for eval 'qselect -s R | grep .'; cat; } > got; seq 200000 | cmp - got

A job that is killed says why.

  $ on_terminal see:ready 'see:Job killed: walltime' -- qsub -I -l walltime=1
  status 125
  $ on_terminal see:ready 'run:qdel $(qselect -s R)' 'see:Job killed: deleted by' -- qsub -I
  status 143
  $ on_terminal 'see:cannot run the shell /bin/nope' -- qsub -I -S /bin/nope
  status 254

The job ends when its user is gone: by ~., by Ctrl-C while it waits, by a hang-up or by SIGKILL.

  $ on_terminal see:ready 'type:\r~.' 'see:being deleted' -- qsub -I; wait_done $(last)
  status 129
  $ on_terminal see:waiting 'type:\x03' -- qsub -I -h; state $(last)
  status 130
  C
  $ on_terminal see:ready hangup -- qsub -I; wait_done $(last)
  status 129
  $ on_terminal see:ready 'run:while kill -HUP $COMMAND && grep -q "^State:.[RSD]" /proc/$COMMAND/status; do :; done' -- qsub -I
  status 129
  $ wait_done $(last); why $(last) | cut -c -22
  Job killed: deleted by
  $ on_terminal see:ready 'run:kill -KILL $COMMAND' -- qsub -I; wait_done $(last); why $(last)
  status -9
  Job killed: deleted because the qsub -I that it belongs to is gone

One that is deleted while it waits says so. One whose start fails gets its terminal at the next.

  $ on_terminal see:waiting 'run:qdel $(qselect -s H)' 'see:Deleted by' -- qsub -I -h
  status 125
  $ printf '#!/bin/sh\ntest -e %s/tried && exit 0\n: > %s/tried; echo not yet; exit 2\n' "$WORK" "$WORK" > once; chmod +x once
  $ on_terminal 'see:not yet' see:ready 'type:exit 5\r' -- qsub -I -l prologue=once
  status 5
