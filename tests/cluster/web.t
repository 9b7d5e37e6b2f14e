pbs_web serves the cluster as JSON, and follows its changes.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../web.sh"
  $ serve pbs_web; echo $URL
  http://127.0.0.1:[0-9]+/ (re)
  $ api summary 'del(.server, .version, .time)'
  {"user":"USER","scheduling":true,"nodes":{"total":4,"up":4,"offline":0,"down":0},"cpus":{"total":8,"used":0,"free":8,"unavailable":0},"gpus":{"total":0,"used":0,"free":0,"unavailable":0},"jobs":{"queued":0,"held":0,"waiting":0,"running":0,"exiting":0,"completed":0},"queues":[{"name":"batch","routing":false,"enabled":true,"started":true,"jobs":{"queued":0,"held":0,"waiting":0,"running":0,"exiting":0,"completed":0},"used_cpus":0}]}
  $ for path in jobs reservations gang; do fetch api/v1/$path; done
  {"total":0,"offset":0,"jobs":[]}
  {"total":0,"offset":0,"reservations":[]}
  {"total":0,"offset":0,"nodes":[],"slice":*,"row_limit":*,"row_count":0,"jobs":[]} (glob)

Nodes, one by one and summed into cells.

  $ pbsnodes -o -N 'new fan' n3; crash n4
  $ sub A -N first -l nodes=n1:ppn=2+n2:ppn=1,walltime=1:00:00 block.sh; wait_started $A
  $ becomes nodes '[.nodes[].state]' '["busy","running","drained","down"]'
  $ api summary '.nodes, .cpus'
  {"total":4,"up":2,"offline":1,"down":1}
  {"total":8,"used":3,"free":1,"unavailable":4}
  $ fetch 'api/v1/nodes?offset=1&limit=1'
  {"total":4,"offset":1,"nodes":[{"name":"n2","state":"running","cpus":2,"used_cpus":1,"gpus":0,"used_gpus":0}]}
  $ api 'map?cells=2' '.cells[]'
  {"offset":0,"first":"n1","last":"n2","nodes":2,"offline":0,"down":0,"cpus":4,"used_cpus":3}
  {"offset":2,"first":"n3","last":"n4","nodes":2,"offline":1,"down":1,"cpus":4,"used_cpus":0}
  $ for query in 'offset=1&cells=2' 'offset=1&limit=2' offset=9 limit=0; do api "map?$query" '[.cells[] | .first + .last]'; done
  ["n2n3","n4n4"]
  ["n2n2","n3n3"]
  []
  []
  $ api nodes/n1 '[.job_count, .jobs[].id, .memory_bytes > 0]'; api nodes/n3 .note
  [1,"A.HOST",true]
  new fan

Each waiting job has its reason. The next has a reservation, and the one after it a forecast.

  $ sub B -N second -l nodes=2:ppn=2,walltime=30:00 block.sh; sub C -N third -l nodes=2:ppn=2,walltime=10:00 block.sh
  $ sub D -N held -h ok.sh
  $ start=$(api jobs/$A .start_time)
  $ becomes jobs "[.jobs[] | (.expected_start_time // $start) - $start | . / 60 | round]" '[60,90,0]'
  $ api jobs '.jobs[] | [.id, .name, .user, .queue, .state, .cpus, .walltime_seconds, .reserved, .reason]'
  ["B.HOST","second","USER","batch","queued",4,1800,true,"waiting for other jobs to end: *"] (glob)
  ["C.HOST","third","USER","batch","queued",4,600,false,"*"] (glob)
  ["D.HOST","held","USER","batch","held",1,null,false,"held since it was submitted (qrls -h u releases it)"]

Jobs come in pages, and can be filtered.

  $ for query in 'offset=1&limit=1' name=d 'name=ir&phase=active' "user=$ME&offset=2" user=nobody queue=other; do
  >   api "jobs?$query" '[.total, .jobs[].name]'
  > done
  [3,"third"]
  [3,"second","third","held"]
  [1,"first"]
  [3,"held"]
  [0]
  [0]

The timeline has operators' reservations, and what is set aside for jobs.

  $ qmgr -c "create reservation repair nodes=n1,start=$((start + 36000)),duration=1:00:00,acl_users=mary,comment=disk"
  $ api reservations ".reservations[] | [.kind, .id, .title, .users, .cpus, (.start_time, .end_time | (. - $start) / 60 | round)]"
  ["job","B.HOST","second",["USER"],4,60,90]
  ["reservation","repair","disk",["mary"],2,600,660]
  $ qdel $B $C; qmgr -c 'delete reservation repair'; becomes reservations .total 0

A job has its history, also after it has left qstat.

  $ qalter -N renamed $D; release $A 3; becomes 'jobs?phase=ended' '[.jobs[].name]' '["third","second","first"]'
  $ api jobs/$A '[.state, .exit_status, .cpus, .hosts, .requested.walltime]'
  ["completed",3,3,"n1/0-1+n2/0","01:00:00"]
  $ qmgr -c 'set server keep_completed = 0'; qmgr -c 'unset queue batch keep_completed'; qrls $D; wait_gone $D
  $ api jobs/$(num $D) '.history[].text'
  enqueuing into batch, state 1 hop 1
  Job Queued at request of USER@HOST, owner = USER@HOST, job name = renamed, queue = batch
  Job Modified at request of USER@HOST: Job_Name
  Holds u released at request of USER@HOST
  Job Run
  Job Run on n?/0 (glob)
  Started, pid = * (glob)
  Exit_status=0 * (glob)
  $ becomes jobs .total 0; becomes 'jobs?phase=ended' .total 3

An array is one job, however large. It is both active and waiting while its tasks are.

  $ sub E -t 1-100000%2 block.sh
  $ becomes 'jobs?phase=active' '.jobs[].tasks | [.running, .queued]' '[2,99998]'; api jobs '.jobs[].id'
  E[].HOST
  $ wait_started "$(elem $E 1)"; api "jobs/$(elem $E 1)" '[.id, .state]'
  ["E[1].HOST","running"]
  $ qdel $E; wait_done $E

Fair shares, and the gang matrix as pbs_gang has it.

  $ qmgr -c 'set server fairshare = difference'; qmgr -c 'set user DEFAULT fairshare_target = 40-'
  $ mkqueue shared time_sharing=true
  $ sub F -q shared -l nodes=n1:ppn=2 block.sh; sub G -q shared -l nodes=n1:ppn=2 block.sh
  $ becomes gang '[.total, .nodes[].name, .jobs[].share]' '[1,"n1",0.5,0.5]'
  $ api gang '.nodes[].rows'; pbs_gang --json n1 | jq -c '.nodes[].rows' | norm
  [["F.HOST","F.HOST"],["G.HOST","G.HOST"]]
  [["F.HOST","F.HOST"],["G.HOST","G.HOST"]]
  $ api 'gang?offset=1' '[.total, .nodes]'
  [1,[]]
  $ becomes shares '.shares[].usage_percent' 100; api shares '.policy, .shares[].name, .shares[].target'
  difference
  USER
  {"percent":40,"kind":"cap","missed":true}
  $ api 'shares?kind=queue' '[.shares[].name] | sort'
  ["batch","shared"]
  $ finish $F $G; becomes gang .total 0

Events tell of changes, and of an outage of the server. Documents are refused meanwhile.

  $ curl -qsN --noproxy '*' ${URL}api/v1/events > events &
  $ told() { [ "$(grep ^data: events | tail -n 1)" = "data: {\"state\":\"$1\"}" ]; }
  $ wait_for told current; head -n 3 events
  retry: 1000
  event: change
  data: {"state":"current"}
  $ crash server; wait_for told away; answer api/v1/jobs
  503 {"error":"cannot connect to server *","hint":"*"} (glob)
  $ revive; wait_for told current; sub H -h ok.sh; becomes jobs '.jobs[].id' H.HOST
  $ qmgr -c 'create node n5'; becomes nodes .total 5; qmgr -c 'delete node n5'; becomes nodes .total 4
  $ stop_serving; wait
