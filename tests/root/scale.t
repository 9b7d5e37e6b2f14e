The benchmark of scale works, here at a tiny size. Only its counts are checked, and none of its times.

  $ unshare --mount --net true 2>/dev/null || exit 80
  $ tiny() {
  >   scale --installed --nodes 8 --users 12 --few 40 --jobs 200 --moms 3 --rate 100 --seconds 0.3 \
  >     --idle-seconds 0.1 --limit 100 "$@" >report 2>log || cat log
  > }
  $ holds() {
  >   tail -n 1 report | python3 -c 'import json, sys; print(eval(sys.argv[1], json.load(sys.stdin)))' "$1"
  > }

Every row has a figure.

  $ tiny --keep kept
  $ grep '^|' report | cut -d '|' -f 2 | sed 's/^ //; s/ $//'
  Measure
  ---
  Memory of the server's own, a waiting job
  The same, a node
  Durable submissions a second
  Jobs started and finished a second, with as many submitted
  `qstat JOB` under that load, 99th percentile
  `qstat JOB` under a paced load, 99th percentile
  The longest stall of the loop, in any phase below
  A full `qstat`
  `qdel all`
  Restart after SIGKILL, until it answers
  The same, until all nodes are back
  The server's CPU for a submit, with many jobs against few
  The server's CPU for a start and an end, with many jobs against few
  The server's CPU for a one-job query, with many jobs against few
  The idle cluster, with no jobs
  The same, full and with all the waiting jobs
  Real moms, and a job with a task on each
  Phase
  ---
  nodes
  empty
  first-jobs
  few-submit
  few-start
  few-query
  fill
  many-submit
  many-start
  many-query
  paced
  churn
  listing
  idle
  restart
  qdel
  $ holds '150 < waiting < 220, phases["fill"]["running"] > 0, churn_finished > 0'
  (True, True, True)
  $ holds 'listed >= phases["listing"]["waiting"] + phases["listing"]["running"] + churn_finished'
  True
  $ holds 'lost_in_restart, deleted == phases["restart"]["waiting"] + phases["restart"]["running"], moms_reached'
  (0, True, 3)

It can start from the store that it has filled.

  $ tiny --from kept --only restart
  $ holds 'waiting > 100, lost_in_restart, list(phases)'
  (True, 0, ['nodes', 'restart'])
