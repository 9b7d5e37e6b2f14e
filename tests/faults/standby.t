A second server on the same store, and clients and moms that know of both.

  $ . "$TESTDIR/../helpers.sh"
  $ log=$PBS_HOME/server_logs/pbs_server.log; lock=$PBS_HOME/server_priv/server.lock
  $ standing_by() { sed -n 's/.*process \([0-9]*\) is standing by.*/\1/p' $log; }
  $ count_is() { [ $(standing_by | wc -l) -ge $1 ]; }
  $ stand_by() { n=$(standing_by | wc -l); pbs_server --ha --no-tcp; wait_for count_is $((n + 1)); standby=$(standing_by | tail -n 1); }
  $ serves() { [ "$(pid_of server)" = $1 ] && qstat -B; }
  $ takeovers() { grep -c 'is taking over' $log; }
  $ echo 'echo $PBS_JOBID >> "$PBS_O_WORKDIR/ran"' > mark.sh

The server is killed three times during a burst of submissions, and a standby
takes over each time. Nothing is lost, and nothing runs twice.

  $ sub A block.sh; wait_started $A; touch ids
  $ (for i in $(seq 300); do test -e enough || qsub -r n mark.sh >> ids; done) &
  $ for round in 1 2 3; do stand_by; cycle; crash server; wait_for serves $standby; done
  $ touch enough; wait; xargs qwait < ids; sort ids > sorted; sort ran | diff sorted -
  $ release $A 3; qwait $A; echo $?; takeovers
  3
  3

A server that is stopped keeps its place. A start with no --ha tries the same
locks as the standby does meanwhile.

  $ first=$(pid_of server); stand_by; kill -STOP $first
  $ shown pbs_server --no-tcp | head -n 1
  2> pbs_server: another pbs_server is running in PBS_HOME

It does so even if its lock file is deleted.

  $ rm $lock; shown pbs_server --no-tcp
  2> pbs_server: another pbs_server is running in PBS_HOME
  2> hint: It has locked server_priv/store, but its server_priv/server.lock has been removed. Stop it with qterm
  [1]
  $ kill -CONT $first; cycle; takeovers; test -e $lock
  3
  [1]
  $ kill $first; wait_for serves $standby; wait_for is_dead $first; cycle

A reader's lock, which any user could take, keeps no server out.

  $ crash server
  $ python3 -c "
  > import fcntl, subprocess
  > with open('$lock') as file:
  >     fcntl.lockf(file, fcntl.LOCK_SH)
  >     subprocess.run(['pbs_server', '--no-tcp', '--ha'], check=True)"
  $ qstat -B > /dev/null; stat -c %a $lock
  644

After a failed commit the server starts again, and either it or the standby gets
the store. The other stands by.

  $ first=$(pid_of server); stand_by; prlimit --pid $first --fsize=$(($(wc -c < $log) + 4096)):
  $ head -c 1000000 /dev/zero | tr '\0' '#' | qsub -h > id &
  $ wait_for grep -q 'restarting from the store' $log; prlimit --pid $first --fsize=unlimited:
  $ wait; state $(cat id); qselect -s H | wc -l
  H
  1
  $ active=$(pid_of server); other=$((first + standby - active))
  $ has_store() { grep -c 'store/data.mdb' /proc/$1/maps; }
  $ has_store $active; has_store $other
  1
  0
  [1]
  $ crash server; wait_for serves $other; state $(cat id)
  H

Lists of servers, in which the first is not there.

  $ list="$WORK/none/server.socket, $PBS_HOME"
  $ PBS_DEFAULT=$list state $(cat id); echo "$list" > server_name; PBS_DEFAULT= PBS_HOME=$WORK state $(cat id)
  H
  H
  $ PBS_CONNECT_TIMEOUT=0 PBS_DEFAULT=$WORK/a/s,$WORK/b/s brief qstat
  2> qstat: cannot connect to server WORK/a/s,WORK/b/s (WORK/a/s: No such file or directory; WORK/b/s: No such file or directory)
  [*] (glob)
  $ PBS_DEFAULT=$PBS_HOME,,$PBS_HOME shown qstat
  2> qstat: the list of servers, 'PBS_HOME,,PBS_HOME', has an empty name
  [*] (glob)
  $ ln -s $PBS_HOME a,b; PBS_DEFAULT=$WORK/a,b/server.socket state $(cat id)
  H
  $ brief pbs_server --ha -t create
  2> pbs_server: --ha and -t create conflict
  [2]
