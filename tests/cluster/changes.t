A client follows the server's change stream. The probe prints what it is told.

  $ . "$TESTDIR/../helpers.sh"
  $ last() { grep -F "$2 " $1 | tail -n 1 | cut -d ' ' -f 3-; }
  $ says() { [ "$(last "$1" "$2")" = "$3" ]; }
  $ stream_is() { [ "$(grep -xE 'away|listing|current' $1 | tail -n 1)" = $2 ]; }
  $ sub A -h block.sh; sub B -h -t 1-3 ok.sh
  $ mkfifo input; changes-probe < input > all & changes-probe $B < input > one & exec 3> input

It first gets every object.

  $ wait_for stream_is all current; wait_for stream_is one current; norm < all
  reset
  listing
  server * (glob)
  node n1 state=free
  node n2 state=free
  node n3 state=free
  node n4 state=free
  job A.HOST job_state=H
  job B[].HOST job_state=H array_state_count=Queued:0 Held:3 Waiting:0 Running:0 Exiting:0 Complete:0
  current

Then it gets those that change, and no others.

  $ pbsnodes -o n3; qmgr -c 'set server comment = hello'
  $ wait_for says all server comment=hello; sed 1,10d all | sort -u | norm
  node n3 state=offline
  server * comment=hello (glob)
  $ qrls $A; wait_for says all "job $A" job_state=R
  $ release $A 0; wait_for says all "job $A" job_state=C
  $ qmgr -c 'delete node n3'; wait_for says all 'node n3' gone

An array changes with its tasks. One who follows one job hears of no other.

  $ qrls $B
  $ wait_for says one "job $B" 'job_state=C array_state_count=Queued:0 Held:0 Waiting:0 Running:0 Exiting:0 Complete:3'
  $ grep ^job one | cut -d ' ' -f 2 | sort -u | norm
  B[].HOST

A job is gone after keep_completed.

  $ mkqueue brief keep_completed=0; sub C -q brief ok.sh; wait_for says all "job $C" gone

It outlasts a restart of the server, and then starts again.

  $ crash server; wait_for stream_is all away
  $ revive; sub D -h ok.sh; wait_for says all "job $D" job_state=H; wait_for stream_is all current; grep -c reset all
  2
  $ exec 3>&-; wait
