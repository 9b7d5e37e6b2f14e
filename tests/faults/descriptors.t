The server runs out of descriptors. It does not spin, loses nothing, and recovers by itself.

  $ . "$TESTDIR/../helpers.sh"
  $ printf '#!/bin/sh\ngrep ^Subject >> %s/mail\n' "$WORK" > sendmail; chmod +x sendmail
  $ qmgr -c "set server sendmail_path = $WORK/sendmail"
  $ server=$(pid_of server); log=$PBS_HOME/server_logs/pbs_server.log; limit=$(prlimit --pid $server --nofile -o SOFT --noheadings | xargs)
  $ types() { cat $PBS_HOME/server_priv/accounting/* | grep -F ";$1;" | cut -d ';' -f 2 | paste -s -d ''; }
  $ echo "touch $WORK/ran" > next.sh
  $ sub A -m e block.sh; sub B -W depend=afterok:$A next.sh; wait_started $A
  $ wait_for eval '! ls -l /proc/$server/fd | grep -q accounting'; prlimit --pid $server --nofile=3:

New callers wait. One job ends and the next starts, each with a commit.

  $ qsub -h -N late ok.sh > late & wait_for grep -q 'cannot accept a connection: Too many open files' $log
  $ release $A; wait_file ran; wait_for grep -q 'Too many open files; its records wait in the store' $log

It sleeps between its tries, and uses next to no CPU time.

  $ sleeps() { sed -n 's/^voluntary_ctxt_switches:\s*//p' /proc/$server/status; }
  $ ticks() { cut -d ' ' -f 14,15 /proc/$server/stat | tr ' ' + | xargs -I{} sh -c 'echo $(({}))'; }
  $ slept=$(sleeps) ticked=$(ticks); wait_for eval '[ $(sleeps) -ge $((slept + 15)) ]'; [ $(($(ticks) - ticked)) -lt 50 ]

  $ prlimit --pid $server --nofile=$limit:; wait; qselect -N late | diff late -
  $ wait_done $A $B; wait_for eval '[ "$(types $A) $(types $B)" = "QSE QSE" ]'; wait_for test -s mail; norm < mail
  Subject: PBS JOB A.HOST
  $ test $(pid_of server) = $server; grep -e restarting -e 'lost a mom' $log
  [1]
