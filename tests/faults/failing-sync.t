A disk whose syncs fail, under a real server.

  $ . "$TESTDIR/../helpers.sh"
  $ cc -D_GNU_SOURCE -shared -fPIC -o failing.so "$TESTDIR/../tools/failing_sync.c"; mkdir disk
  $ crash server
  $ ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 FAILING_DISK=$WORK/disk LD_PRELOAD=$WORK/failing.so pbs_server --no-tcp
  $ server=$(pid_of server); log=$PBS_HOME/server_logs/pbs_server.log
  $ echo 'echo $PBS_JOBID >> "$PBS_O_WORKDIR/ran"' > mark.sh; touch ran
  $ restarts() { grep -c 'restarting from the store' $log; }
  $ has_restarted() { [ $(restarts) -ge $1 ]; }
  $ ends_recorded() { cat $PBS_HOME/server_priv/accounting/* | grep -c ';E;'; }
  $ has_ended() { ls $PBS_HOME/nodes/*/mom_priv/jobs/$1-*/end; }

Under either fault a submission is not acknowledged and does not start, and the
end of a job is neither acknowledged nor recorded. Once the disk is well, each
happens exactly once, and what was acknowledged before is still there.

  $ sub H -h ok.sh
  $ for fault in sync header; do
  >   sub A block.sh; wait_started $A; ran=$(wc -l < ran); ends=$(ends_recorded)
  >   touch disk/$fault
  >   qsub mark.sh > id & release $A 3
  >   wait_for has_ended $A; wait_for has_restarted $(($(restarts) + 2))
  >   echo "$fault: $(wc -c < id) bytes said, $(($(wc -l < ran) - ran)) run, $(($(ends_recorded) - ends)) recorded"
  >   has_ended $A > /dev/null
  >   rm disk/$fault; wait; qwait $(cat id); qwait $A
  >   echo "then: status $?, $(($(wc -l < ran) - ran)) run, $(($(ends_recorded) - ends)) recorded"
  > done
  sync: 0 bytes said, 0 run, 0 recorded
  then: status 3, 1 run, 2 recorded
  header: 0 bytes said, 0 run, 0 recorded
  then: status 3, 1 run, 2 recorded
  $ state $H; qselect | wc -l; shown pbs_backup check | cut -d : -f 1
  H
  5
  PBS_HOME/server_priv/store is sound
  $ grep -m 1 -o 'restarting from.*' $log | sed "s#$PBS_HOME#PBS_HOME#"
  restarting from the store: cannot write to the store in PBS_HOME/server_priv/store: Input/output error

It is still the same process, and still ignores SIGHUP, even while it restarts.

  $ touch disk/sync; qsub -h ok.sh > id &
  $ goal=$(($(restarts) + 2)); end=$(($(date +%s) + PATIENCE))
  $ python3 -c "
  > import os, signal, time
  > while not os.path.exists('enough') and time.time() < $end:
  >     os.kill($server, signal.SIGHUP)
  >     time.sleep(0.0001)" &
  $ wait_for has_restarted $goal; rm disk/sync; touch enough; wait
  $ kill -HUP $server; state $(cat id); test $(pid_of server) = $server
  H
