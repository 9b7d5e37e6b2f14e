Where time-shared jobs go, and what pbs_gang and qstat say of it.

  $ . "$TESTDIR/../helpers.sh"
  $ mkqueue shared time_sharing=true; qmgr -c 'set server gang_slice = 0.1'
  $ start() { name=$1; shift; sub $name -q shared "$@" block.sh; }
  $ matrix() { pbs_gang | sed -n '/^row\|^        n/p'; }
  $ has_shares() { [ "$(for job in $1; do val $job gang_share; done | xargs)" = "$2" ]; }

The settings have ranges.

  $ for setting in gang_slice=0.009 gang_slice=3600.1 gang_slice=1e-1 gang_rows=0 gang_rows=65; do
  >   run qmgr -c "set server $setting" | sed -n 's/.*hint: //p'
  > done
  gang_slice takes a number from 0.01 to 3600, not '0.009'
  gang_slice takes a number from 0.01 to 3600, not '3600.1'
  gang_slice takes a number from 0.01 to 3600, not '1e-1'
  gang_rows takes a whole number from 1 to 64, not '0'
  gang_rows takes a whole number from 1 to 64, not '65'
  $ qmgr -c 'set server gang_slice += .150'; qmgr -c 'print server' | grep 'gang\|time_sh'
  set queue shared time_sharing = True
  set server gang_slice = 0.25

Jobs get buddy blocks, and also run in rows where their CPUs are idle. All are in state R.

  $ start A -l nodes=2:ppn=2; start B -l procs=3; start C -l nodes=4:ppn=2; start D -l ncpus=2; start E
  $ wait_for has_shares "$A $B $C $D $E" '0.33 0.67 0.33 0.33 0.67'; state $A $B $C $D $E; attr $D gang_row gang_share
  R R R R R
  gang_row = 2
  gang_share = 0.33
  $ wait_for eval '! pbs_gang | grep " -$"'; pbs_gang | norm | sed -E 's/ +-?[0-9]+\.[0-9]{3} ms/ TIME/g; s/HOST +/HOST  /'
  Slice 0.25 s, 3 of 4 rows in use
  
          n1  n2  n3  n4
  row 0   AA  AA  BB  BE
  row 1   CC  CC  CC  CC
  row 2   DD  ..  bb  be
  
     Job                      Row   CPUs  Share
  A  A.HOST  0      4   0.33
  B  B.HOST  0      3   0.67
  C  C.HOST  1      8   0.33
  D  D.HOST  2      2   0.33
  E  E.HOST  0      1   0.67
  
  Node             State             Clock offset     Clock error     Switch time
  n1               job-exclusive TIME TIME TIME
  n2               job-exclusive TIME TIME TIME
  n3               job-exclusive TIME TIME TIME
  n4               job-exclusive TIME TIME TIME
  $ pbs_gang --json n4 | norm | sed -E 's/_us": -?[0-9]+/_us": N/g; s/(\[?\{"|"nodes|"rows"|"clock_o)/\n\1/g' | sed 's/ $//; /^$/d'
  {"slice": 0.25, "row_limit": 4, "row_count": 3, "jobs":
  [{"id": "B.HOST", "row": 0, "cpus": 1, "share": 0.67, "runs_in_rows": [0, 2], "rows_in_turn": [0, 1, 2]},
  {"id": "C.HOST", "row": 1, "cpus": 2, "share": 0.33, "runs_in_rows": [1], "rows_in_turn": [0, 1, 2]},
  {"id": "E.HOST", "row": 0, "cpus": 1, "share": 0.67, "runs_in_rows": [0, 2], "rows_in_turn": [0, 1, 2]}],
  "nodes":
  [{"name": "n4", "state": "job-exclusive", "cpus": 2,
  "rows": [["B.HOST", "E.HOST"], ["C.HOST", "C.HOST"], ["B.HOST", "E.HOST"]], "ordinary_cpus": [],
  "clock_offset_us": N, "clock_error_us": N, "switch_us": N}]}
  $ run pbs_gang n9
  2> pbs_gang: Unknown node
  2> hint: There is no node 'n9'. For a list, run: pbsnodes -l all
  [1]

Rows merge as jobs end, and that outlasts the server.

  $ finish $A; wait_for has_shares "$B $C $D $E" '0.50 0.50 0.50 0.50'; crash server; revive; matrix
          n1  n2  n3  n4
  row 0   CC  ..  AA  AD
  row 1   BB  BB  BB  BB
  $ finish $C; wait_for has_shares "$B $D $E" '1.00 1.00 1.00'; finish $B $D $E; pbs_gang | head -n 1
  Slice 0.25 s, 0 of 4 rows in use

With no row left a job is squeezed in, or waits. The limit can be raised while they run.

  $ qmgr -c 'set server gang_rows = 1'; start F -l nodes=n1+n2+n3:ppn=2; start G -l procs=4; start H; val $G exec_host; why $H
  n1/1+n2/1+n4/0-1
  Not Running: waiting for other jobs to end: no row of the gang matrix has room for it, and the server's gang_rows is 1
  $ qmgr -c 'unset server gang_rows'; wait_started $H; finish $F $G $H

The memory of all rows must fit.

  $ qmgr -c 'set node n1 resources_available.mem = 16gb'
  $ start I -l nodes=n1:ppn=2,mem=6gb; start J -l nodes=n1:ppn=2,mem=8gb; start K -l nodes=n1,mem=4gb; start L -l nodes=n1,mem=2gb
  $ state $I $J $K $L; why $K
  R R Q R
  Not Running: waiting for other jobs to end: it needs 4gb of memory on n1, which has 0b of memory free
  $ finish $I; wait_started $K; finish $J $K $L

A job that names none counts for what it uses.

  $ qmgr -c 'set node n1 resources_available.mem = 400mb'
  $ sub M -q shared -l nodes=n1 <<END
  > python3 $TESTDIR/../tools/use.py fill 250 300 & echo \$! > $WORK/filler; exec sh $WORK/block.sh
  > END
  $ wait_for eval '[ $(val $M resources_used.mem | tr -d kb) -gt 250000 ]'; start N -l nodes=n1,mem=200mb; state $N
  Q
  $ kill $(cat filler); wait_started $N; finish $M $N

The two kinds never share a CPU. An ordinary job is not passed for ever by time-shared ones...

  $ sub O -l nodes=n1+n2:ppn=2 block.sh; start P -l procs=5; matrix
          n1  n2  n3  n4
  row 0   #A  ##  AA  AA
  $ sub Q -l nodes=n3:ppn=2 block.sh; start R -l nodes=n3; start S -l nodes=n4; state $Q $R $S; why $R
  Q Q R
  Not Running: job Q.HOST comes first and has a reservation, which this job might delay: it has no walltime
  $ finish $P; wait_started $Q; state $R; finish $Q; wait_started $R; finish $R $S
  Q

...nor the other way round.

  $ start T -l nodes=4:ppn=2; sub U block.sh; state $T $U; why $U
  Q Q
  Not Running: job T.HOST comes first and has a reservation, which this job might delay: it has no walltime
  $ qdel $T; wait_started $U; finish $O $U

qrun goes through the matrix too.

  $ qstop shared; start V -l nodes=4:ppn=2; start W -l nodes=4:ppn=2; qrun $V $W; attr $W gang_row; finish $V $W; attr $W gang_row
  gang_row = 1
  gang_row unset
