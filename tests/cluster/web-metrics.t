pbs_web's metrics. contrib/install-deps puts promtool in /usr/local/bin.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../web.sh"; PATH=$PATH:/usr/local/bin
  $ mkqueue other started=false; pbsnodes -o n4
  $ job A ok.sh; sub B -l nodes=1:ppn=2 block.sh; sub C -q other -t 1-1000 ok.sh; sub D -h ok.sh; wait_started $B
  $ serve pbs_web; fetch metrics -o all -w '%{content_type}\n'; promtool check metrics < all
  text/plain; version=0.0.4; charset=utf-8
  $ grep -v -e '^#' -e '^capstan_server' -e '^capstan_jobs.* 0$' all
  capstan_up 1
  capstan_scheduling 1
  capstan_nodes{state="up"} 3
  capstan_nodes{state="offline"} 1
  capstan_nodes{state="down"} 0
  capstan_cpus{state="used"} 2
  capstan_cpus{state="free"} 4
  capstan_cpus{state="unavailable"} 2
  capstan_gpus{state="used"} 0
  capstan_gpus{state="free"} 0
  capstan_gpus{state="unavailable"} 0
  capstan_jobs{state="held",queue="batch"} 1
  capstan_jobs{state="running",queue="batch"} 1
  capstan_jobs{state="completed",queue="batch"} 1
  capstan_jobs{state="queued",queue="other"} 1000
  capstan_queue_enabled{queue="batch"} 1
  capstan_queue_enabled{queue="other"} 1
  capstan_queue_started{queue="batch"} 1
  capstan_queue_started{queue="other"} 0
  capstan_queue_used_cpus{queue="batch"} 2
  capstan_queue_used_cpus{queue="other"} 0
  capstan_job_events_total{event="submitted"} 4
  capstan_job_events_total{event="started"} 2
  capstan_job_events_total{event="ended"} 1
  capstan_job_events_total{event="requeued"} 0
  capstan_job_events_total{event="cancelled"} 0
  $ grep '^# TYPE capstan_server' all
  # TYPE capstan_server_info gauge
  # TYPE capstan_server_start_time_seconds gauge
  # TYPE capstan_server_connections gauge
  # TYPE capstan_server_connections_accepted_total counter
  # TYPE capstan_server_turn_seconds histogram
  # TYPE capstan_server_scheduling_seconds histogram
  # TYPE capstan_server_commit_seconds histogram
  # TYPE capstan_server_request_seconds histogram

The histograms are those of pbs_stats, in seconds, and each bucket includes those before it.

  $ pbs_stats --json | jq -r '.["request_us.submit"] as $all
  >   | (range(3; 13) as $power | [$all.buckets[] | select(.[0] <= pow(4; $power))[1]] | add // 0),
  >     $all.count, $all.sum / 1e6, $all.count' > expected
  $ grep '^capstan_server_request_seconds.*type="submit"' all | cut -d ' ' -f 2 | paste - expected | awk '$1 != $2; END { print NR, $1 }'
  13 4
  $ grep ^capstan_server_commit_seconds_bucket all | cut -d '"' -f 2 | xargs
  0.000064 0.000256 0.001024 0.004096 0.016384 0.065536 0.262144 1.048576 4.194304 16.777216 +Inf

While the server is away a scrape succeeds, and says only that.

  $ crash server; wait_for eval '! fetch api/v1/summary --fail'; fetch metrics --fail > all; promtool check metrics < all; grep -v '^#' all
  capstan_up 0
  $ revive; wait_for eval 'fetch metrics | grep -x "capstan_up 1"'
  $ finish $B; stop_serving
