qsub --token makes a submission safe to repeat.

  $ . "$TESTDIR/../helpers.sh"
  $ jobs_known() { qselect | wc -l; }

A repeat prints the first id and nothing else. The order of the flags, and those
that only steer qsub, make no difference.

  $ sub A --token 'step 1' -h -N one -V ok.sh; attr $A submit_token
  submit_token = step 1
  $ run sh -c "qsub -V -N one -b 5 -h --token='step 1' ok.sh"; jobs_known
  A.HOST
  1

A repeat that asks for something else gets a warning.

  $ run qsub --token 'step 1' -h -N one -V fail.sh
  A.HOST
  2> warning: nothing was submitted: the token already names job A.HOST, which differs in its script. Another job needs another token
  $ run qsub --token 'step 1' -h -N one -V -l nodes=2 -v SIZE=2 ok.sh
  A.HOST
  2> warning: nothing was submitted: the token already names job A.HOST, which differs in its options and variables. Another job needs another token
  $ jobs_known
  1

It is answered even when a new job would be refused. One that was refused has
not used its key.

  $ qdisable batch; run qsub --token 'step 1' -h -N one -V ok.sh
  A.HOST
  $ refused qsub --token late -h ok.sh; qenable batch; sub B --token late -h ok.sh; jobs_known
  refused
  2

Of twenty that race, while the server is killed and started, one submits.

  $ echo 'echo ran >> "$PBS_O_WORKDIR/runs"' > once.sh
  $ for i in $(seq 20); do qsub --token race once.sh > id.$i & done; crash server; revive; wait
  $ cat id.* | uniq -c | awk '{ print $1 }'; label C $(cat id.1); qwait $C; cat runs; jobs_known
  20
  ran
  3

A key outlasts a crash, and goes with its job into the history. So does an
array's, and a long one.

  $ long=$(printf 'k%.0s' $(seq 2000)); qmgr -c 'set server keep_completed = 0'
  $ sub D --token $long -t 1-3 ok.sh; wait_gone $D; crash server; revive
  $ run qsub --token $long -t 1-3 ok.sh; run qsub --token race once.sh
  D[].HOST
  C.HOST

With -W block, a repeat exits as the first job did.

  $ qsub -z --token bad -W block=true fail.sh
  [1]
  $ qsub -z --token bad -W block=true fail.sh
  [1]

A key is free again once its job has left the history, but never before.

  $ qmgr -c 'set server job_history_duration = 1'
  $ wait_for eval 'test "$(qsub --token $long -t 1-3 -h ok.sh 2> /dev/null)" != "$D"'
  $ again=$(qsub --token $long -t 1-3 -h ok.sh); crash server; revive
  $ test "$(qsub --token $long -t 1-3 -h ok.sh)" = "$again"; run qsub --token late -h ok.sh
  B.HOST

Mistakes.

  $ run qsub --token '' ok.sh
  2> qsub: illegal --token value
  2> hint: A token is one line of text, and is not empty
  [2]
  $ brief qsub --token shell -I
  2> qsub: --token cannot be used with -I: the job ends with its qsub
  [2]
  $ run qsub --token late --dry-run -h ok.sh
  2> qsub: submit error (Invalid request)
  2> hint: The token already names job B.HOST, so no job would be submitted
  [156]
  $ qsub --token new --dry-run ok.sh | head -n 1; sub E --token new -h ok.sh; state $E
  The job would be accepted into queue batch, for 1 CPU and no walltime.
  H
  $ printf '#PBS --token k\ntrue\n' | run qsub -h
  2> qsub: that option cannot be given in a directive
  2> hint: Line 1 of the script: #PBS --token k
  [2]
