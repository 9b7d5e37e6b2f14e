Commands ride out a restart of the server, and an outage never looks like an answer.

  $ . "$TESTDIR/../helpers.sh"
  $ sub A -h ok.sh; sub B -h ok.sh; sub C -h ok.sh
  $ on_terminal() { python3 "$TESTDIR/../tools/on_terminal.py" "$@"; }

Commands that start while the server is down wait for it, for longer than they
would for one that is absent. Only a terminal is told so.

  $ crash server
  $ later() { name=$1; shift; ("$@" > $name.out 2> $name.err; echo $? > $name.status) & }
  $ later qstat qstat -f $A; later qsub qsub -h ok.sh; later qdel qdel $B; later nodes pbsnodes -l all
  $ on_terminal 'see:trying for up to 30 s, in case it is restarting' 'run:pbs_local start $PBS_HOME > /dev/null' \
  >   "see:$A" -- sh -c "timeout 3 qstat 2> /dev/null; qselect"
  status 0
  $ wait; cat *.status *.err | paste -s -d ' '; head -n 1 qstat.out | norm; state $(cat qsub.out) $B; wc -l < nodes.out
  0 0 0 0
  Job Id: A.HOST
  H C
  4

When they give up, all say the same, print nothing, and exit with neither 0, 35 nor 153.

  $ crash server
  $ outage() {
  >   eval "$1" > out 2> err < /dev/null; status=$?
  >   case $status in 0 | 35 | 153) echo "$1: exit $status" ;; esac
  >   grep -q 'cannot connect to server' err && ! grep -qiE 'unknown|nonexistent' err || { echo "$1:"; cat err; }
  >   test ! -s out || { echo "$1 printed:"; cat out; }
  > }
  $ cat > commands <<END
  > qstat; qstat $A 999; qstat -f 999 $A; qstat -x; qstat -f -x $A; qstat -xf -F json $A 999; qstat -u $ME
  > qstat -H; qstat -q; qstat -Qf; qstat -B; qstat batch; qstat $A@$SERVER; qselect; qselect -u $ME -s QW
  > qsub ok.sh; qsub -q batch@$SERVER ok.sh; qsub --dry-run ok.sh; qdel 999 $A; qdel all; qhold $A; qrls $A
  > qalter -N x $A; qsig $A; qmsg hello $A; qmove batch $A; qorder $A $C; qrun $A; qrerun $A; qwait $A
  > qpeek $A; qhist; qhist $A; qhist -F json; tracejob $A; pbsnodes; pbsnodes -x; pbsnodes -l; pbsnodes -o n1
  > pbsnodes -aSj -F json; qmgr -c 'list server'; qstop batch; qenable batch; qterm; pbs_gang; showq; showbf
  > showres; showstart $A; checkjob $A; checknode n1; diagnose -p; releasehold $A; setspri 1 $A; releaseres r
  > END
  $ for dialect in torque pro; do
  >   tr ';' '\n' < commands | while read -r command; do
  >     PBS_CONNECT_TIMEOUT=0 PBS_DIALECT=$dialect outage "$command"
  >   done
  > done
  $ outage 'timeout 20 qsub -b 0 ok.sh'; outage "timeout 20 qdel -b 0 $A"; revive

A listing whose server is killed between two pages goes on where it was. The pipe
holds it up in the first page.

  $ sub D -h -t 1-2500 ok.sh
  $ qstat -t -x $D | { head -c 1000; crash server; revive; cat; } > tasks.xml
  $ python3 -c 'import xml.etree.ElementTree as E; ids = [e.text for e in E.parse("tasks.xml").iter("Job_Id")]; print(len(ids), len(set(ids)))'
  2500 2500

If a server stays away, what has been printed is no whole document.

  $ export PBS_CONNECT_TIMEOUT=0
  $ qstat -x $A 1@$WORK/absent > part.xml 2> /dev/null
  [188]
  $ qstat -f -F json $A 999 1@$WORK/absent > part.json 2> /dev/null
  [188]
  $ grep -l $A part.*; grep -c '</Data>' part.xml; python3 -m json.tool part.json > /dev/null 2>&1
  part.json
  part.xml
  0
  [1]
  $ qhist -F json 1@$WORK/absent 999 2> /dev/null; tracejob 1@$WORK/absent 999 2> /dev/null
  [188]
  $ unset PBS_CONNECT_TIMEOUT

Nobody waits long for a server that never ran there, or for a cluster that was stopped.

  $ pbs_local stop $PBS_HOME
  $ PBS_DEFAULT=$WORK/absent timeout 20 qstat 2> /dev/null & shown timeout 20 env -u PBS_DEFAULT qstat $A
  2> qstat: cannot connect to server PBS_HOME/server.socket (Connection refused)
  2> hint: That cluster is stopped. Start it with: pbs_local start PBS_HOME
  [188]
  $ wait $!
  [188]
  $ revive; state $A
  H

The same holds over TCP, where a refused connection alone does not tell which it is.

  $ cat > tcp.sh <<'END'
  > . "$TESTDIR/../helpers.sh"
  > crash server; timeout 3 qstat; echo $?; revive
  > pbs_local stop "$PBS_HOME"; timeout 20 qstat 2> /dev/null; echo $?
  > END
  $ pbs_local run --tcp -- sh tcp.sh
  124
  188
