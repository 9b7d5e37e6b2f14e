qstat and pbsnodes beyond TORQUE's transcripts: JSON, PBS Pro's dialect, and the other flags.

  $ . "$TESTDIR/../helpers.sh"
  $ json() { python3 -c '
  > import json, sys
  > def strict(pairs): assert len(dict(pairs)) == len(pairs); return dict(pairs)
  > d = json.load(sys.stdin, object_pairs_hook=strict); jobs = list(d.get("Jobs", {}).values())
  > print(ascii(eval(sys.argv[1])))' "$1"; }
  $ xml() { python3 -c 'import sys, xml.etree.ElementTree as T; print([j.findtext("Job_Name") for j in T.parse(sys.stdin).getroot()])'; }
  $ pro() { PBS_DIALECT=pro "$@"; }
  $ states() { awk '/^[0-9]/ { print $1, $(NF > 6 ? NF - 1 : 5) }' | norm; }

There is always one valid document, and strings stay strings.

  $ qstat -f -F json | json 'sorted(d)'; qstat -x | xml
  ['pbs_server', 'pbs_version', 'timestamp']
  []
  $ export ODD="$(printf '<&"\\\n\033\377]]>')" NUM=005
  $ sub A -N 005 -v ODD,NUM -l nodes=n1:ppn=2+n2,mem=300mb block.sh; wait_started $A
  $ qstat -f -F json $A 99 $(num $A) 2> /dev/null | json '[(j["Job_Name"], j["Variable_List"]["ODD"], j["Variable_List"]["NUM"], j["Resource_List"]["nodect"], j["exec_host"]) for j in jobs]'
  [('005', '<&"\\\n\x1b\ufffd]]>', '005', 2, 'n1/0*2+n2/0')]
  $ qstat -x 99 $A 2> /dev/null | xml
  ['005']
  $ qstat -Qf -F json | json 'd["Queue"]["batch"]["total_jobs"]'; qstat -Bf -F json | json 'list(d["Server"]) == [d["pbs_server"]]'
  1
  True

Nodes.

  $ pbsnodes -a -F json | json '[d["nodes"]["n1"][k] for k in ("state", "pcpus", "jobs", "resources_assigned")]' | norm
  ['job-busy', 2, ['A.HOST'], {'ncpus': 2, 'mem': '204800kb', 'ngpus': 0}]
  $ pbsnodes -aSj -F json | json '[(n["Running Jobs"], n["ncpus f/t"]) for n in d["nodes"].values()]'
  [(1, '0/2'), (1, '1/2'), (0, '2/2'), (0, '2/2')]
  $ qsig -s suspend $A; wait_state $A S; pbsnodes -Sj n2 | awk 'NR > 3 { print $1, $3, $4, $5, $7 }'; qsig -s resume $A
  n2 1 0 1 1/2
  $ pbsnodes -A one n4; pbsnodes -A two n4; pbsnodes -S n4 | awk 'NR > 2 { print $1, $2, $8, $11, $12 }'
  n4 free 2 one; two
  $ pbsnodes -d n4 | grep -E '^n4|opsys'
  n4 is free. Its mom last reported:
       opsys=linux
  $ pbsnodes -o nosuch 2> /dev/null
  [1]

Arrays, and units.

  $ sub B -J 1-2 -l nodes=n3:ppn=2 block.sh; wait_started $(elem $B 1)
  $ pro qstat | states; qstat -J -t | states
  A.HOST R
  B[].HOST B
  B[1].HOST R
  B[2].HOST Q
  $ qstat -G $A | awk 'END { print $8 }'; qstat -M $A | awk 'END { print $8 }'
  1gb
  38mw
  $ qdel $B; finish $A; wait_done $B

A finished job is F, and in the dialect it takes -x or -H, also once it is past keep_completed.

  $ mkqueue brief keep_completed=0; echo 'exit 7' > seven.sh; sub C -q brief seven.sh; wait_gone $C; sub D -h ok.sh
  $ pro qstat | states; run pro qstat $A $C
  D.HOST H
  2> qstat: A.HOST Job has finished, use -x or -H to obtain historical job information
  2> qstat: C.HOST Job has finished, use -x or -H to obtain historical job information
  [35]
  $ run pro qstat -x 99
  2> qstat: Unknown Job Id 99.HOST
  [153]
  $ pro qstat -x | states; qstat -H | states
  C.HOST F
  A.HOST F
  B[].HOST F
  D.HOST H
  C.HOST C
  A.HOST C
  B[].HOST C
  $ pro qstat -xf $C | grep -i -e job_state -e exit_status
      job_state = F
      Exit_status = 7
  $ qstat -xf -F json $C $A | json '[(j["job_state"], j["Exit_status"]) for j in jobs]'
  [('F', 7), ('F', 0)]

An id that a column cuts short still names its job, and -w cuts nothing.

  $ export PBS_HOME=$WORK/long PBS_DEFAULT=$WORK/long/server.socket; mkdir -p long/server_priv; echo n1 > long/server_priv/nodes
  $ pbs_server --no-tcp -t create -H a-very-long-name-for-a-server.example.org; qmgr -c 'create queue q queue_type=e, enabled=y'
  $ qsub -q q ok.sh > /dev/null; qsub -q q -t 1-2 ok.sh > /dev/null; qstat -w | awk 'NR > 2 { print $1 }'
  0.a-very-long-name-for-a-server.example.org
  1[].a-very-long-name-for-a-server.example.org
  $ qdel $(qstat -t | awk 'NR == 3 || NR == 4 { print $1 }') $(qstat -at | awk 'END { print $1 }'); qstat -tc; crash server
