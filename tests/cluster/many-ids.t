A command that is given many jobs sends its requests together.

  $ . "$TESTDIR/../helpers.sh"
  $ commits() { pbs_stats | awk '$1 == "commit_us" { print $2 }'; }
  $ qsub -h -t 1-1500 ok.sh >/dev/null; tasks() { seq -f '0[%g]' "$@"; }; set -f
  $ held() { qstat -t | grep -c ' H '; }

They share commits.

  $ before=$(commits); qdel $(tasks 1 600); held
  900
  $ [ $(($(commits) - before)) -lt 600 ]

Each is still tried whatever became of the others, and complaints come in their order.

  $ PBS_HINTS=off run qdel '0[601]' 77 '0[602]' what 78 '0[603]'
  2> qdel: nonexistent job id: 77
  2> qdel: illegally formed job identifier: what
  2> qdel: nonexistent job id: 78
  [153]
  $ held
  897

If the server dies among them, each acts once: none is refused as deleted already.

  $ deletions() { pbs_stats | awk '$1 == "request_us.delete" { print $2 }'; }
  $ before=$(deletions); qdel $(tasks 604 1400) & qdel=$!
  $ wait_for eval '[ $(deletions) != $before ]'; crash server; revive; wait $qdel
  $ held
  100

"all" goes the same way.

  $ for _ in 1 2 3; do qsub -h ok.sh >/dev/null; done; qdel all; held
  0
  [1]
