qpeek shows what a running job has written.

  $ . "$TESTDIR/../helpers.sh"
  $ { echo 'echo early; echo trouble >&2; pbsdsh -n 1 echo from afar'; cat block.sh | sed '$d'; echo 'seq 100000'; } > t.sh
  $ sub A -l nodes=2 -o out t.sh; wait_started $A; qpeek $A; qpeek -e $(num $A)
  early
  from afar
  trouble

-f goes on to the job's last line, through a restart of the server. It can wait for the start.

  $ qpeek -f $A > followed & wait_for test -s followed
  $ crash server; revive; qmsg -O noted $A; wait_for grep -q noted followed; finish $A; wait $!; cmp followed out
  $ echo 'echo late' > late.sh; cat block.sh >> late.sh; sub B -h -j oe -k d late.sh; run qpeek $B
  2> qpeek: Request invalid for state of job B.HOST
  2> hint: The job has not started. qpeek -f waits until it does
  [170]
  $ qpeek -f -e $B > followed & qrls $B; wait_for grep -q late followed; finish $B; wait $!

It notices when the job truncates the file, even if that has grown longer again.

  $ { echo 'echo old'; sed '$d' block.sh; echo 'echo new and longer > /dev/stdout'; } > cut.sh; sub E cut.sh
  $ qpeek -f $E > followed 2>&1 & wait_for grep -q old followed; finish $E; wait $!; cat followed
  old
  qpeek: the job has truncated its file, so this goes on from the start
  new and longer

A reader that stalls does not keep the job from ending, and is told what it has missed.

  $ { echo 'seq 1000000'; cat block.sh; } > long.sh; sub C -o out long.sh; wait_started $C
  $ { qpeek -f $C 2> said; echo $? > status; } | { head -n 1; finish $C; cat > /dev/null; }; cat said status; wc -l < out
  1
  qpeek: the job ended before all of its output was shown
  hint: qstat -f shows where its output went
  170
  1000000

Errors.

  $ run qpeek $C
  2> qpeek: Request invalid for state of job C.HOST
  2> hint: The job has completed. qstat -f shows where its output went
  [170]
  $ sub D -o /dev/null block.sh; wait_started $D; run qpeek $D
  2> qpeek: the job's stdout goes to /dev/null, which is not a file
  [156]
  $ qpeek 999 2> /dev/null
  [153]
