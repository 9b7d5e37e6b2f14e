What users, operators and managers may do, on a cluster that root started.

  $ . "$TESTDIR/../helpers.sh"
  $ shared_folder; export PBS_HINTS=off
  $ echo 'exec sleep 300' > long.sh
  $ try() { who=$1; shift; as $who "$@" > /dev/null 2>&1; echo "$? $*" | norm; }

A job runs as its submitter, with their groups, and cannot write where they cannot.

  $ echo 'id -un; id -gn; id -Gn' > id.sh
  $ A=$(as alice qsub -W group_list=capstan-lab -o id.out id.sh); qwait $A; cat id.out; stat -c '%U %G %a' id.out
  alice
  capstan-lab
  capstan-lab alice
  alice capstan-lab 600
  $ try bob qsub -W group_list=capstan-lab ok.sh; try bob qsub -u alice ok.sh
  199 qsub -W group_list=capstan-lab ok.sh
  177 qsub -u alice ok.sh
  $ echo kept > roots; ln -s roots link
  $ A=$(as alice qsub -j oe -o link id.sh); qwait $A; cat roots; why $A | grep -o 'Permission denied, so stdout is kept'
  kept
  Permission denied, so stdout is kept

Each user has their own tokens.

  $ A=$(as alice qsub --token k -h ok.sh); B=$(as bob qsub --token k -h ok.sh); test "$A" != "$B"
  $ test "$(as alice qsub --token k -h ok.sh) $(as bob qsub --token k -h ok.sh)" = "$A $B"; qdel -p $A $B

qstat -u cuts no user's name short, since FireWorks counts the rows that have it.

  $ echo 'bartholomew-jones:x:61003:61002::/:/bin/sh' >> /etc/passwd
  $ A=$(setpriv --reuid 61003 --regid 61002 --clear-groups qsub -h ok.sh)
  $ qstat -u bartholomew-jones | awk 'END { print $2, $10 }'; qdel -p $A
  bartholomew-jones H

Staging has the user's rights too.

  $ chmod 600 roots; A=$(as alice qsub -W stageout=$PWD/roots@localhost:$PWD/copy ok.sh); qwait $A 2> /dev/null; test ! -e copy && ls roots
  roots
  $ A=$(as alice qsub -W stagein=$PWD/copy@localhost:$PWD/roots ok.sh); wait_state $A W; why $A | grep -o 'Permission denied'; qdel $A
  Permission denied
  $ A=$(as alice qsub -j oe -k d -o link id.sh); wait_done $A; cat roots; attr $A exit_status
  kept
  exit_status = -9

So it does on a cluster in a private folder from mktemp. If the user cannot reach
the spool, the job says so.

  $ (eval "$(pbs_local start "$(mktemp -d -p .)")"; qwait $(as bob qsub -j oe -o bob.out id.sh); head -n 1 bob.out
  >  chmod 700 $PBS_HOME/nodes; A=$(as bob qsub ok.sh); wait_done $A; why $A; pbs_local stop)
  bob
  Job could not start: its user cannot reach pbs_launch, or the node's spool

Another user can do nothing to a job, and can read nothing of it in the spool.

  $ label R $(as alice qsub -v SECRET=1 -l nodes=n1,walltime=100 long.sh); label H $(as alice qsub -h ok.sh)
  $ wait_for eval 'test -n "$(val $R session_id)"'
  $ for c in qstat qwait qdel qhold qrls qsig 'qalter -N x'; do try bob $c $R; done
  159 qstat R.HOST
  159 qwait R.HOST
  159 qdel R.HOST
  159 qhold R.HOST
  159 qrls R.HOST
  159 qsig R.HOST
  159 qalter -N x R.HOST
  $ as bob qdel all; as bob qstat; state $R $H
  R H
  $ for f in $PBS_HOME/nodes/n1/mom_priv/jobs/$R*/* $PBS_HOME/server_priv/store/*; do as bob test -r $f && basename $f; done | norm
  R.HOST

With query_other_jobs they see it, but not its environment.

  $ qmgr -c 'set server query_other_jobs = true'
  $ as bob qstat -f -1 $R | grep -E 'Job_Name|SECRET|substate'
      Job_Name = long.sh
  $ as alice qstat -f -1 $R | grep -c 'Variable_List.*SECRET=1'
  1

The owner's own rights have limits.

  $ for c in "qalter -l walltime=50 $R" "qalter -l walltime=200 $R" "qhold -h o $H" "qalter -h s $H" "qdel -p $H" "qrun $H" 'pbsnodes -o n2'; do try alice $c; done
  0 qalter -l walltime=50 R.HOST
  159 qalter -l walltime=200 R.HOST
  159 qhold -h o H.HOST
  159 qalter -h s H.HOST
  159 qdel -p H.HOST
  2 qrun H.HOST
  1 pbsnodes -o n2
  $ try alice qmgr -c 'set server scheduling = false'; try alice qmgr -c 'list server'
  2 qmgr -c set server scheduling = false
  0 qmgr -c list server

An operator acts on any job and runs the queues, but cannot grant more than they have.

  $ qmgr -c "set server operators = bob@$(hostname)"
  $ for c in "qalter -l walltime=200 $R" "qhold -h o $H" "qhold -h s $H" "qrls -h uo $H" 'pbsnodes -o n2'; do try bob $c; done
  0 qalter -l walltime=200 R.HOST
  0 qhold -h o H.HOST
  159 qhold -h s H.HOST
  0 qrls -h uo H.HOST
  0 pbsnodes -o n2
  $ for s in 'set queue batch max_running = 9' 'create queue q' 'set server managers += bob' 'set server acl_roots = root' 'set node n1 np = 9'; do try bob qmgr -c "$s"; done
  0 qmgr -c set queue batch max_running = 9
  2 qmgr -c create queue q
  2 qmgr -c set server managers += bob
  2 qmgr -c set server acl_roots = USER
  2 qmgr -c set node n1 np = 9
  $ as bob qstat -f -1 $R | grep -E 'SECRET|substate'
      substate = 42

A user's qmove is bound by the queue, and nobody makes another's job wait or reads its history.

  $ mkqueue brief resources_max.walltime=1; qmgr -c 'unset server operators' -c 'unset server query_other_jobs'
  $ label M $(as alice qsub -l walltime=2 -W depend=on:1 ok.sh); label N $(as bob qsub -h ok.sh); try alice qmove brief $M; try alice qorder $M $N
  190 qmove brief M.HOST
  159 qorder M.HOST N.HOST
  $ try bob qsub -W depend=beforeok:$M ok.sh; qdel -p $M; try bob qhist $M; try alice qhist $M
  159 qsub -W depend=beforeok:M.HOST ok.sh
  159 qhist M.HOST
  0 qhist M.HOST

A manager does the rest.

  $ qmgr -c 'set server managers += bob@*'
  $ try bob qmgr -c 'create queue q'; try bob qdel -p $R
  0 qmgr -c create queue q
  0 qdel -p R.HOST

Access lists, and root's jobs.

  $ qmgr -c 'set queue batch acl_group_enable = true, acl_groups = capstan-lab'
  $ try alice qsub -h ok.sh; try alice qsub -h -W group_list=capstan-lab ok.sh
  159 qsub -h ok.sh
  0 qsub -h -W group_list=capstan-lab ok.sh
  $ qmgr -c 'set queue batch acl_group_sloppy = true'; try alice qsub -h ok.sh; try bob qsub -h ok.sh
  0 qsub -h ok.sh
  159 qsub -h ok.sh
  $ qmgr -c 'unset queue batch acl_group_enable; set server acl_user_enable = true, acl_users = "+,-alice"'; try alice qstat
  159 qstat
  $ try root qsub -h ok.sh; qmgr -c 'unset server acl_roots'; try root qsub -h ok.sh
  0 qsub -h ok.sh
  177 qsub -h ok.sh

qalter is no way round a quota on what waiting jobs ask for.

  $ qmgr -c 'unset server managers, operators; create queue quota queue_type = e, enabled = y, max_queued_res.mem = [u:PBS_GENERIC=1gb]'
  $ A=$(as bob qsub -q quota -l mem=300mb -t 1-2 ok.sh); B=$(as bob qsub -q quota -l mem=300mb ok.sh)
  $ for change in "500mb $B" "400mb $A" "400mb $B"; do as bob qalter -l mem=$change 2> /dev/null; echo $?; done
  228
  228
  0
