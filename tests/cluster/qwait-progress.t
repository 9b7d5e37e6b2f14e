On a terminal, qwait shows how far an array has got.

  $ . "$TESTDIR/../helpers.sh"; export PBS_HINTS=off
  $ on_terminal() { python3 "$TESTDIR/../tools/on_terminal.py" "$@"; }
  $ end() { echo "run:echo $3 > '$WORK/.t/release.$(elem $1 $2)'"; }
  $ sent() { script -qec "stty cols ${WIDTH:-100}; $1" /dev/null < /dev/null | tr '\r' '\n' | grep . | norm; }

It follows the tasks, also through a restart of the server, and exits as it does elsewhere.

  $ sub A -t 1-4%2 block.sh
  $ on_terminal 'see:[>>>>>>>>>>>>>>>>>>>>....................] 0 done, 0 failed, 2 running, of 4' \
  >   "$(end $A 1 0)" 'see:1 done, 0 failed, 2 running' \
  >   "$(end $A 2 3)" 'see:[##########xxxxxxxxxx>>>>>>>>>>>>>>>>>>>>] 1 done, 1 failed, 2 running' \
  >   "run:kill -KILL $(pid_of server)" 'see:(the server is away) 1 done' "$(end $A 3 0)" 'run:pbs_local start $PBS_HOME > /dev/null' \
  >   'see:] 2 done, 1 failed, 1 running' "$(end $A 4 0)" 'see:3 done, 1 failed, 0 running, of 4' \
  >   -- sh -c "stty cols 100; exec qwait '$A'"
  status 1
  $ run timeout $PATIENCE qwait $A
  [1]

Only standard error counts, and only a whole array has a bar. It fits the terminal.

  $ sub B -t 1-2 ok.sh; sub C ok.sh; qwait $B $C; sent "qwait $(num $B) > /dev/null"
  1[] [########################################] 2 done, 0 failed, 0 running, of 2
  $ sent "qwait '$B' 2> errors; qwait $C '$(elem $B 1)' 1.1; echo \$?"; cat errors
  0
  $ WIDTH=50 sent "qwait 1"; WIDTH=20 sent "qwait 1"
  1[] [#########] 2 done, 0 failed, 0 running, of 2
  1[] 2 done, 0 faile

Tasks that are deleted have failed. What qwait has to say comes on a line of its own.

  $ sub D -h -t 1-3 ok.sh; qdel $D; sent "qwait 3; echo \$?"
  3[] [xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx] 0 done, 3 failed, 0 running, of 3
  qwait: D[].HOST: Deleted by USER@HOST
  125
  $ sent "qwait 99[]; echo \$?"
  qwait: Unknown Job Id Error 99[].HOST
  153

An array that leaves the listing as it ends is still waited for.

  $ mkqueue brief keep_completed=0; sub E -q brief -t 1-1 block.sh
  $ on_terminal 'see:1 running' "$(end $E 1 5)" -- qwait $E
  status 1

In the background it leaves the terminal to the shell.

  $ sent "sh -mc 'qwait 1 & wait \$!; echo \$?'" | grep -v Done
  0
