pbs_sim replays traces through the server's own scheduler.

  $ . "$TESTDIR/../helpers.sh"
  $ swf() { n=0; for job; do n=$((n + 1)); echo $job | { read submit run cpus estimate user
  >   echo $n $submit -1 $run $cpus -1 -1 $cpus ${estimate:--1} -1 1 ${user:-1} 1 -1 -1 -1 -1 -1; }; done; }
  $ starts() { pbs_sim --jobs jobs.tsv "$@" > /dev/null && awk 'NR > 1 { print $2 "@" $7 }' jobs.tsv | paste -s -d ' '; }
  $ figures() { python3 -c 'import json, sys; found = json.load(sys.stdin); print(*(round(found[key], 3) for key in sys.argv[1:]))' "$@"; }

On 4 CPUs, job 2 has to wait for job 1. Job 4 fits beside both and would delay job 3, which only
conservative backfill forbids. Job 5 is over before anything else could start.

  $ swf '0 100 2' '1 100 3' '2 100 4' '3 300 1' '4 50 1' > five.swf
  $ for policy in fcfs easy conservative; do starts --trace five.swf --cpus 4 --policy $policy; done
  1@0 2@100 3@200 4@300 5@300
  1@0 4@3 5@4 2@100 3@303
  1@0 5@4 2@100 3@200 4@300
  $ pbs_sim --trace five.swf --cpus 4 --ppn 2 --policy fcfs,easy --policy conservative --plot five.svg
  Policy           Jobs  Mean wait/s  Mean flow/s   Max flow/s Bounded slowdown Utilization
  fcfs                5        178.0        308.0          597             2.98       52.1%
  easy                5         80.0        210.0          401             1.80       77.5%
  conservative        5        118.8        248.8          597             1.79       52.1%
  $ pbs_sim --trace - --cpus 4 --json < five.swf | figures jobs mean_wait mean_flow max_flow mean_bounded_slowdown utilization
  5 80.0 210.0 401.0 1.8 0.775
  $ python3 -c 'import xml.etree.ElementTree as tree; print(*(each.text for each in tree.parse("five.svg").iter() if each.get("fill") and each.tag.endswith("text")))'
  fcfs easy conservative
  $ starts --trace five.swf --cpus 4 --first 2 --count 2
  3@2 4@102

Backfill goes by estimates, a run is cut to its estimate, and an end comes before a submission.

  $ swf '0 100 3' '1 10 4' '2 10 1 200' '200 900 4 50' '250 0 1' '250 10 4' > estimates.swf
  $ gzip estimates.swf; starts --trace estimates.swf.gz --cpus 4; pbs_sim estimates.swf.gz --cpus 4 | tail -n 1
  1@0 2@100 3@110 4@200 6@250
  Dropped from the trace: 1 job with no run time or no size.

One that is cut short is refused, also where the caller ignores SIGCHLD.

  $ head -c -4 estimates.swf.gz > cut.gz; env --ignore-signal=CHLD pbs_sim cut.gz --cpus 4 2>&1 | tail -n 1
  pbs_sim: gzip cannot unpack cut.gz

Lines that end in CR alone are not taken for one.

  $ tr '\n' '\r' < five.swf | pbs_sim - --cpus 4 2>&1 | head -n 1
  pbs_sim: standard input: line 1: lines end in CR alone. Mend that with: tr '\r' '\n'

Adaptive lets the small job go first. Under gang, two jobs share the machine, and pay for switches.

  $ swf '0 100 4 100 1' '1 1000 4 1000 2' '2 10 4 10 3' > short.swf; starts --trace short.swf --cpus 4 --policy adaptive
  1@0 3@100 2@110
  $ swf '0 100 4' '0 100 4' > pair.swf
  $ for cost in 0 20000; do pbs_sim --trace pair.swf --cpus 4 --policy gang --switch-us $cost --json | figures max_flow | xargs printf '%.0f\n'; done
  200
  204

Jobs that are refused or can never start are counted, even while a standing reservation recurs.

  $ cat > closed.qmgr <<'END'
  > create node n1,n2 np = 2
  > create reservation own nodes = n2, days = all, \
  >     acl_users = user2
  > END
  $ swf '0 10 9' '0 10 4' '0 10 2' '0 10 2 10 2' > lost.swf
  $ pbs_sim --trace lost.swf --config closed.qmgr --json 2> said | figures jobs refused never_ran; cut -d : -f 1-3 said
  2 1 1
  warning: config: the figures leave out 1 job that the server refused, such as 1
  warning: config: the figures leave out 1 job that could never run, such as 2

An accounting log's jobs keep their nodes=, group and account, and reach their queue by its route.

  $ cat > site.qmgr <<'END'
  > create queue all queue_type = route, route_destinations = long, enabled = true, started = true
  > create queue long queue_type = execution, from_route_only = true, max_running = 1, enabled = true, started = true
  > create queue short queue_type = execution, enabled = true, started = true
  > set account urgent Priority = 1000
  > set group guests job_limit = 0
  > END
  $ printf 'n1 np=2 fast\nn2 np=2\n' > nodes; mkdir logs
  $ ended() { echo "01/01/2024 00:00:00;E;$1.head;user=ann jobname=a b ctime=1 etime=$((1704067000 + $1)) Resource_List.walltime=01:00:00 resources_used.walltime=00:01:40 $2"; }
  $ { ended 3 'queue=long account=urgent'; echo '01/01/2024 00:00:00;D;9.head;'; ended 1 'queue=long Resource_List.nodes=1:ppn=2:fast'; } > logs/20240102
  $ { ended 2 queue=long; ended 4 'queue=short Resource_List.nodes=1:fast'; ended 5 'queue=short group=guests'; } > logs/20240101
  $ PBS_HINTS=off starts --trace logs --config site.qmgr --nodes nodes | sed s/1704067//g
  1.head@001 3.head@101 4.head@101 2.head@201
  $ starts --trace logs/* --cpus 6 | sed s/1704067//g
  1.head@001 2.head@002 3.head@003 4.head@004 5.head@005
  $ for site in small large pro other; do PBS_HINTS=off pbs_sim five.swf --cpus 4 --config $TESTDIR/../inputs/site-$site.qmgr --policy config,gang | wc -l; done | paste -s -d ' '
  3 3 3 3

A job in a parallel environment, or one that asked for slots, is as large as it was.

  $ { ended 1 'Resource_List.pe=mpi Resource_List.pe_slots=2-8 total_execution_slots=4'; ended 2 'Resource_List.slots=3 total_execution_slots=3'; } > sized
  $ starts --trace sized --cpus 6 | sed s/1704067//g; sed 1d jobs.tsv | cut -f 4 | xargs
  1.head@001 2.head@101
  4 3

Bad input is named with its line.

  $ sed '2s/100/1o0/; 4s/ 300.*//' five.swf > bad.swf; brief pbs_sim --trace bad.swf --cpus 4
  2> pbs_sim: bad.swf: line 2: field 4, '1o0', is not a number
  [1]
  $ starts --trace bad.swf --cpus 4 --skip-malformed
  warning: bad.swf: line 2 is passed over: field 4, '1o0', is not a number
  warning: bad.swf: line 4 is passed over: it has 3 fields, and SWF has 18
  1@0 5@4 3@100
  $ ended 6 end=soon >> logs/20240101; brief pbs_sim --trace logs --cpus 4
  2> pbs_sim: logs/20240101: line 4: end=soon is not a time
  [1]
  $ printf '# mine\nset server backfil = false\n' > bad.qmgr; brief pbs_sim five.swf --cpus 4 --config bad.qmgr
  2> pbs_sim: bad.qmgr: line 2: * (glob)
  [1]
  $ brief pbs_sim five.swf --config site.qmgr; brief pbs_sim five.swf --cpus 4 --policy easy,hard
  2> pbs_sim: the cluster has no nodes
  2> pbs_sim: there is no policy 'hard'
  [1]

The live server takes each policy, and starts a workload in the order that the simulator does. Its
jobs are ended in the order of the simulated ends.

  $ for policy in gang adaptive conservative fcfs easy; do pbs_sim --print-policy $policy | qmgr -a; done
  $ swf '0 1000 6 3600' '0 500 8 3600' '0 100 2 7200' '0 200 1 1800' '0 300 1 7200' '0 400 2 1200' > live.swf
  $ qmgr -c 'print server; print node @default' | sed 's/^create node .*/& np = 2/' > live.qmgr
  $ starts --trace live.swf --config live.qmgr
  1@0 4@0 6@200 2@1000 3@1500 5@1500
  $ while read n _ _ _ cpus _ _ _ estimate _; do sub J$n -N $n -l procs=$cpus,walltime=$estimate block.sh; done < live.swf
  $ for n in $(sed 1d jobs.tsv | sort -n -k 8 | cut -f 2); do eval id=\$J$n; wait_started $id; finish $id; done
  $ log=$PBS_HOME/server_priv/accounting; wait_for eval '[ $(cat $log/* | grep -c ";E;") = 6 ]'
  $ sed -n 's/.*;S;.* jobname=\([0-9]\) .*/\1/p' $log/* | paste -s -d ' '
  1 4 6 2 3 5

It reads that server's log too.

  $ sed s/used.walltime=.*/used.walltime=9/ $log/* | pbs_sim --trace - --config live.qmgr --json | figures jobs refused
  6 0
