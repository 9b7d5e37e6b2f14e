The short cuts of a long listing change nothing in it.

  $ . "$TESTDIR/../helpers.sh"

A table's row for a waiting job is made without a full description of the job. Asking for the comment
too takes the long way, and gives the same rows.

  $ qstop batch
  $ for options in '-l nodes=1:ppn=2,mem=10mb,walltime=90' '-h -N held' '-a 206801010000' '-t 1-3'; do
  >   qsub $options ok.sh >/dev/null
  > done
  $ qstat -a | grep '^[0-9]' > short; qstat -a -s | grep '^[0-9]' | cmp - short
  $ awk '{ print $4, $7, $8, $9, $10 }' short
  ok.sh 2 10mb 00:01:30 Q
  held -- -- -- H
  ok.sh -- -- -- W
  ok.sh -- -- -- Q

A list of users may mix names that have a host with names that have none.

  $ all=$(qselect | wc -l); [ $all -gt 0 ] && qselect -u $(id -un),mary@far | wc -l | grep -cx $all
  1
  $ qstat -u $(id -un),mary@far | grep -c '^[0-9]'
  4
  $ qselect -u $(id -un)@far,mary
  $ qdel all

The next page is asked for while this one is shown. A page is more than a pipe holds, so here the server
dies with such a request outstanding. Each task is still listed once, and in order.

  $ qsub -h -t 1-5000 -N long ok.sh >/dev/null
  $ mkfifo pipe; qstat -t -c > pipe & qstat=$!
  $ exec 7< pipe; read -r heading <&7; crash server; revive 7<&-
  $ sed -n 's/^4\[\([0-9]*\)\].*/\1/p' <&7 > listed; wait $qstat
  $ seq 5000 | cmp - listed
