Output and staged files that go to and from another host, through a real sshd.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../sshd.sh"; start_sshd || exit 80
  $ mkdir far near; printf 'echo out; echo err >&2\n' > talk.sh
  $ files() { find "$@" -type f | LC_ALL=C sort | while IFS= read -r f; do echo "$f:" $(cat "$f"); done | norm; }

Output arrives with its mode. In a folder it has its usual name.

  $ job A -W umask=027 -o archive:$WORK/far/out -e archive:$WORK/far talk.sh; files far; stat -c %a far/out; rm far/*
  far/out: out
  far/talk.sh.eA: err
  640

No name is read by a shell, or taken for a pattern, under either of scp's protocols.

  $ odd='-a  "b" '\''c'\'' [1] {d} $nothing `e`;f\g'
  $ trip() {
  >   echo kept > "far/$odd.in"; echo "cat '$WORK'/near/*.in > '$WORK'/near/res; echo said" > trip.sh
  >   job J -l nodes=$1 -j oe -o "archive:$WORK/far/$odd.log" -W "stagein=$WORK/near@archive:$WORK/far/$odd.in" \
  >     -W "stageout=$WORK/near/res@archive:$WORK/far/$odd.res" trip.sh
  >   files far near; rm far/*
  > }
  $ trip n1
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.in: kept
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.log: said
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.res: kept
  $ configure_node n2 '$rcpcmd scp -O -rpB'; trip n2
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.in: kept
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.log: said
  far/-a  "b" 'c' [1] {d} $nothing `e`;f\g.res: kept

Folders and wildcards, in both directions. Only what was staged is removed.

  $ mkdir -p far/case/deep far/results; echo leaf > far/case/deep/f; echo 1 > far/1.dat; echo 2 > far/2.dat; echo own > near/3.dat
  $ echo "cd '$WORK/near'; cat *.dat > a.res; cp -r mine b.res" > work.sh
  $ job B -l nodes=n1 -o /dev/null -e /dev/null -W "stagein=$WORK/near/mine@archive:$WORK/far/case,$WORK/near@archive:$WORK/far/*.dat" \
  >   -W "stageout=$WORK/near/*.res@archive:$WORK/far/results" work.sh; files far/results; ls -A near
  far/results/a.res: 1 2 own
  far/results/b.res/deep/f: leaf
  3.dat

The other host has this one's disk, so these files are their own sources. They stay.

  $ job C -l nodes=n1 -o /dev/null -e /dev/null -W "stagein=$WORK/far/1.dat@archive:$WORK/far/1.dat" \
  >   -W "stageout=$WORK/far/2.dat@archive:$WORK/far/2.dat" ok.sh; files far/*.dat
  far/1.dat: 1
  far/2.dat: 2

A host that cannot be reached. The job's result stands, and it says where its files are.

  $ stop_sshd; job D -l nodes=n1 -j oe -o archive:$WORK/far/out -W stageout=$WORK/near/3.dat@archive:kept talk.sh
  $ attr $D exit_status; why $D | sed "s#$PBS_HOME#PBS_HOME#; s/; /\n/"
  exit_status = 0
  Cannot stage out WORK/near/3.dat: scp to archive:kept failed: ssh: * Connection refused*, so it is kept there on n1 (glob)
  scp to archive:WORK/far/out failed: ssh: * Connection refused*, so stdout is kept on n1 as PBS_HOME/nodes/n1/undelivered/D.HOST.OU (glob)
  $ cat near/3.dat; head -n 2 $PBS_HOME/nodes/n1/undelivered/$D.OU
  own
  out
  err
