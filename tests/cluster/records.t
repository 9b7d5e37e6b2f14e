The accounting log and mail.

  $ . "$TESTDIR/../helpers.sh"
  $ log() { cat $PBS_HOME/server_priv/accounting/*; }
  $ types() { log | grep -F ";$1;" | cut -d ';' -f 2 | paste -s -d ''; }
  $ printf '#!/bin/sh\n{ echo "$@"; cat; } >> %s/mail\n' "$WORK" > sendmail; chmod +x sendmail
  $ qmgr -c "set server sendmail_path = $WORK/sendmail" -c 'set server mail_domain = example.org'
  $ mail_has() { wait_for grep -q "$1" mail; sed 's/=[0-9][0-9a-z:]*$/=N/' mail | norm; rm mail; }

The records are TORQUE's. No value can forge a field or a line.

  $ job A -N a -A 'x Exit_status=0;' -l nodes=n1:ppn=2+n2,walltime=600 -m be -M ann,bo@example.net fail.sh
  $ log | norm | sed -E 's,^[0-9]{2}/[0-9]{2}/[0-9]{4} [0-9:]{8};,,; s/(time|start|end|session|mem)=[0-9]+(kb)?\b( |$)/\1=N\3/g; s/group=[^ ]*/group=G/; s/used.walltime=.*/used.walltime=T/'
  Q;A.HOST;queue=batch
  S;A.HOST;user=USER group=G account=x\x20Exit_status=0\x3b jobname=a queue=batch ctime=N qtime=N etime=N start_count=1 start=N owner=USER@HOST exec_host=n1/0-1+n2/0 Resource_List.nodes=n1:ppn=2+n2 Resource_List.walltime=00:10:00 Resource_List.nodect=2
  E;A.HOST;user=USER group=G account=x\x20Exit_status=0\x3b jobname=a queue=batch ctime=N qtime=N etime=N start_count=1 start=N owner=USER@HOST exec_host=n1/0-1+n2/0 Resource_List.nodes=n1:ppn=2+n2 Resource_List.walltime=00:10:00 Resource_List.nodect=2 session=N total_execution_slots=3 unique_node_count=2 end=N Exit_status=1 resources_used.cput=0 resources_used.energy_used=0 resources_used.mem=N resources_used.vmem=N resources_used.walltime=T
  $ mail_has resources_used.walltime
  -f adm ann@example.org bo@example.net
  To: ann@example.org, bo@example.net
  Subject: PBS JOB A.HOST
  Precedence: bulk
  
  PBS Job Id: A.HOST
  Job Name:   a
  Exec host:  n1/0-1+n2/0
  Begun execution
  
  -f adm ann@example.org bo@example.net
  To: ann@example.org, bo@example.net
  Subject: PBS JOB A.HOST
  Precedence: bulk
  
  PBS Job Id: A.HOST
  Job Name:   a
  Exec host:  n1/0-1+n2/0
  Execution terminated
  Exit_status=N
  resources_used.cput=N
  resources_used.energy_used=N
  resources_used.mem=N
  resources_used.vmem=N
  resources_used.walltime=N

Reruns, deletions and aborts. By default only an abort is mailed.

  $ qmgr -c 'set server mail_subject_fmt = "%j: %m"' -c 'set server mail_body_fmt = "%d"'
  $ sub B block.sh; sub C -N c -W depend=afterok:$B ok.sh; wait_started $B; qrerun $B; wait_for is $B start_count 2; qdel $B; qdel $B 2> /dev/null; wait_done $B $C
  $ types $B; types $C; log | grep ';D;' | cut -d ';' -f 4 | norm; mail_has never
  QSRSDE
  QA
  requestor=USER@HOST
  -f adm USER@example.org
  To: USER@example.org
  Subject: c: Aborted by PBS Server
  Precedence: bulk
  
  deleted because its dependency afterok:B.HOST can never be met: that job has failed

Output that cannot be delivered is pointed to.

  $ mkdir gone; sub U -N u -o gone/out block.sh; wait_started $U; rmdir gone; finish $U; mail_has kept | sed "s#$PBS_HOME#PBS_HOME#" | tail -n +3
  Subject: u: An error has occurred processing your job
  Precedence: bulk
  
  cannot write WORK/gone/out: No such file or directory, so stdout is kept on n1 as PBS_HOME/nodes/n1/undelivered/U.HOST.OU

A restart after an array's end brings neither mail nor a run.

  $ job V -N v -J 1-3 -m e ok.sh; mail_has succeeded | grep -c ^Subject; crash server; revive
  1
  $ job W -N w -m b ok.sh; mail_has Begun | grep ^Subject; types $(elem $V 3)
  Subject: w: Begun execution
  SE

No address can be an option, a program or a file.

  $ for address in -oQ/tmp '|sh' /tmp/file; do qsub -M "$address" ok.sh 2>&1 | tail -n 1; done
  hint: '-oQ/tmp' is not a mail address
  hint: '|sh' is not a mail address
  hint: '/tmp/file' is not a mail address

A job that ends while the server is down has one record of that. Records that cannot be written wait in
the store, through a crash.

  $ sub D block.sh; wait_started $D; crash server; release $D 3; revive; wait_done $D; types $D
  QSE
  $ pbs_local stop $PBS_HOME > /dev/null; chmod a-w $PBS_HOME/server_priv/accounting/*; revive; job E -t 1-2 ok.sh; types $(elem $E 1)
  
  $ crash server; chmod u+w $PBS_HOME/server_priv/accounting/*; revive; types $E; types $(elem $E 1); log | sort | uniq -d
  Q
  SE
