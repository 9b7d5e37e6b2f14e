pbs_stats shows the server's counters and histograms.

  $ . "$TESTDIR/../helpers.sh"
  $ figure() { pbs_stats --json | python3 -c 'import json, sys; s = json.load(sys.stdin); print(eval(sys.argv[1]))' "$1"; }
  $ first=$(qsub ok.sh); second=$(qsub block.sh); held=$(qsub -h ok.sh); qwait $first
  $ wait_for eval '[ -n "$(attr $second session_id)" ]'
  $ qhold $second 2>/dev/null; qrerun $second; wait_for eval 'attr $second job_state | grep -q H'; qdel $held $second
  $ pbs_stats | grep -e ^Name -e ^jobs
  Name                                     Count     Mean   Median      99%     Most
  jobs.submitted                               3
  jobs.started                                 2
  jobs.ended                                   1
  jobs.requeued                                1
  jobs.cancelled                               2
  $ pbs_stats | grep -E '^(turn|settle|commit|request.*submit)' | sed -E 's/ +[0-9]+/ N/g'
  turn_us N N N N N
  turn_cpu_us N N N N N
  settle_us N N N N N
  commit_us N N N N N
  commit_bytes N N N N N
  commit_writes N N N N N
  request_us.submit N N N N N
  request_work_us.submit N N N N N
  $ figure 's["request_us.submit"]["count"], s["request_us.delete"]["count"], s["connections.moms"]'
  (3, 2, 8)

A request takes longer than the loop's work on it, since it waits for its commit.

  $ figure 's["request_us.submit"]["sum"] > s["request_work_us.submit"]["sum"] > 0'
  True

The buckets hold every value, and their bounds are at most an eighth too high.

  $ figure '{(sum(n for _, n in h["buckets"]) == h["count"], h["sum"] <= sum(most * n for most, n in h["buckets"]) <= h["sum"] * 1.125) for h in s.values() if type(h) is dict}'
  {(True, True)}

Over an interval, what came before is left out, but not how things are.

  $ pbs_stats -i 1 | grep -E '^(jobs.submitted|connections.moms|request_us.submit)' | tr -s ' '
  connections.moms 8
  jobs.submitted 0
  request_us.submit 0

The counts begin anew with the server.

  $ crash server; revive; figure 's["jobs.submitted"]'
  0
