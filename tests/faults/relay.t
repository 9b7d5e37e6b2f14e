Tasks and their input and output outlast the daemons between them.

  $ . "$TESTDIR/../helpers.sh"

The server and both moms are killed, again and again, while data goes to another node and back.

  $ cat > t.sh <<'END'
  > n=0; until [ -e enough ]; do n=$((n + 1)); seq -f "$n %g" 20000; echo $n > sent; done | tee in | pbs_tmrsh n2 cat > back
  > echo $?
  > END
  $ sub A -d "$WORK" -l nodes=n1+n2 -j oe -o out t.sh; wait_for test -s back
  $ for daemon in server n2 n1 'server n1 n2' server; do
  >   crash $daemon; size=$(wc -c < back); revive; wait_for eval 'test $(wc -c < back) -gt $((size + 1000000))'
  > done
  $ touch enough; qwait $A; cat out; cmp in back
  0

A task that is asked for during an outage starts afterwards, once.

  $ echo ': > begun; until [ -e go ]; do sleep 0.1; done; : > asking; pbsdsh -h n2 sh -c "echo ran >> runs"' > t.sh
  $ sub B -d "$WORK" -l nodes=n1+n2 t.sh; wait_file begun; crash server; touch go; wait_file asking
  $ revive; qwait $B; cat runs
  ran

A job whose script ends during an outage is complete only when its other node has ended too.

  $ { echo 'pbsdsh -h n2 sh -c "sleep 300 & echo \$! > left"'; cat block.sh; } > t.sh
  $ sub C -d "$WORK" -l nodes=n1+n2 t.sh; wait_started $C; crash server; release $C 3; revive
  $ qwait $C || is_dead $(cat left)

It does not wait for ever for a node that is down, and what is left there dies when that is back.

  $ sub D -d "$WORK" -l nodes=n1+n2 -o d.out t.sh; wait_started $D; crash n2; finish $D; attr $D exit_status; ls d.out
  exit_status = 0
  d.out
  $ is_dead $(cat left) || echo alive; revive; wait_for is_dead $(cat left)
  alive

When a node is restarted, pbsdsh does not wait for the task that was there. A fault-tolerant job
goes on.

  $ echo 'pbsdsh -h n2 sh -c "echo \$PPID \$\$ > pids; exec sleep 300"; echo $?' > t.sh
  $ sub E -d "$WORK" -f -l nodes=n1+n2 -j oe -o out t.sh; wait_for test -s pids
  $ crash n2; kill -KILL $(cat pids); echo other > $PBS_HOME/nodes/n2/mom_priv/jobs/.id; revive; qwait $E; cat out
  pbsdsh: task 1 failed: the job has ended on n2
  255

A job that is rerun while its first node is down keeps its tasks until that is back.

  $ echo 'echo $$ >> tries; [ $(wc -l < tries) = 2 ] || pbsdsh -h n2 sh -c "echo \$\$ > task; exec sleep 300"' > t.sh
  $ sub G -d "$WORK" -l nodes=n1+n2 t.sh; wait_for test -s task; crash n1; wait_for eval 'nattr n1 state | grep down'
  $ qrerun $G 2> /dev/null; job H -l nodes=n2 ok.sh; is_dead $(cat task) || revive; qwait $G; attr $G start_count
  start_count = 2

qrerun waits for a first node that is down, and with -f does not. The first run is then stopped
when its node is back, and its output does not replace the second's.

  $ { echo 'echo on $(head -n 1 $PBS_NODEFILE); echo $$ >> scripts'; cat block.sh; } > t.sh
  $ sub F -d "$WORK" -o f.out t.sh; wait_started $F; first=$(val $F exec_host | cut -d / -f 1)
  $ crash $first; wait_for node_is $first down; run qrerun $F | anynode; state $F
  2> warning: node nX is down; the job will be requeued when it is back, or at once by qrerun -f
  R
  $ qrerun -f $F 2> /dev/null; wait_for eval 'test $(wc -l < scripts) = 2'; revive; wait_for is_dead $(head -n 1 scripts)
  $ wait_file $PBS_HOME/nodes/$first/undelivered/$F.OU; finish $F; grep -c $first f.out; attr $F exit_status start_count
  0
  exit_status = 0
  start_count = 2
