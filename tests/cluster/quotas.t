PBS Pro's quotas, and the other settings that restrict users.

  $ . "$TESTDIR/../helpers.sh"

A user's own limit comes before the generic one, and the one for all jobs holds besides.

  $ mkqueue q; qmgr -c 'set queue q max_run = [u:PBS_GENERIC=1], [ o:PBS_ALL = 3 ]'
  $ for j in A B C D; do sub $j -q q block.sh; done; why $B
  Not Running: the queue's max_run of 1 for user USER is reached
  $ qmgr -c "set queue q max_run += [u:$ME=9]"; state $C; why $D
  R
  Not Running: the queue's max_run of 3 is reached
  $ qmgr -c "set queue q max_run -= [o:PBS_ALL]; set server max_run_res.ncpus = [g:$MYGROUP=4]"; state $D
  R
  $ sub E ok.sh; why $E | sed "s/group .*/group GROUP/"
  Not Running: running jobs leave too little of the server's max_run_res.ncpus of 4 for group GROUP
  $ finish $A $B $C $D; wait_done $E

The older limits on what one user's, or one group's, jobs use.

  $ for limit in max_user_res max_group_res; do
  >   mkqueue $limit $limit.ncpus=3; sub A -q $limit -l ncpus=2 block.sh; sub B -q $limit -l ncpus=2 ok.sh; why $B; finish $A; wait_done $B
  > done
  Not Running: running jobs leave too little of the queue's max_user_res.ncpus of 3
  Not Running: running jobs leave too little of the queue's max_group_res.ncpus of 3

queued_jobs_threshold counts only the jobs that have yet to start.

  $ mkqueue few 'queued_jobs_threshold=[u:PBS_GENERIC=1]'; sub A -q few block.sh; sub B -q few -h ok.sh; brief qsub -q few ok.sh
  2> qsub: submit error (Maximum number of jobs already in queue for user)
  [228]
  $ finish $A

What waiting jobs ask for counts too.

  $ mkqueue w started=false; qmgr -c 'set queue w max_queued_res.mem = [u:PBS_GENERIC=1G]'
  $ sub A -q w -l mem=300mb -t 1-2 ok.sh; sub B -q w -l mem=300mb ok.sh; run qsub -q w -l mem=200mb ok.sh
  2> qsub: submit error (Maximum number of jobs already in queue for user)
  2> hint: The job would exceed the queue's max_queued_res.mem of 1gb for user USER. Submit it again when some of those jobs have ended
  [228]
  $ run qsub -q w -l mem=2gb ok.sh
  2> qsub: submit error (Job exceeds queue resource limits)
  2> hint: The job would exceed the queue's max_queued_res.mem of 1gb for user USER, even with no other job there
  [190]
  $ qdel $A; sub C -q w -l mem=600mb ok.sh

Kinds of job, and sizes.

  $ qmgr -c 'set queue w disallowed_types = nonrerunable, max_array_size = 2'
  $ qsub -q w -r n ok.sh 2>&1 | tail -n 1; qsub -q w -t 1-3 ok.sh 2>&1 | tail -n 1
  hint: Queue w takes no nonrerunable jobs (disallowed_types)
  hint: The array has 3 tasks, and the max_array_size of queue w is 2
  $ qmgr -c 'set server jobscript_max_size = 4b'; echo true | qsub 2>&1 | tail -n 1; qmgr -c 'unset server jobscript_max_size'
  hint: The script has 5 bytes, and the server's jobscript_max_size is 4b

With acl_logic_or, one of the two lists is enough.

  $ mkqueue club started=false acl_user_enable=true acl_users=nobody acl_group_enable=true acl_groups=$MYGROUP
  $ refused qsub -q club ok.sh; qmgr -c 'set queue club acl_logic_or = true'; sub J -q club ok.sh
  refused

What cannot be enforced is refused.

  $ for s in 'queue w max_run = [p:x=1]' 'queue w max_run_res.walltime = [u:a=1]' 'queue w disallowed_types = big' 'node n1 queue = w' 'node n1 sharing = force_excl'; do
  >   qmgr -c "set $s" 2>&1 | tail -n 1
  > done
  hint: max_run takes limits such as [o:PBS_ALL=90],[u:PBS_GENERIC=8],[u:ann=20],[g:chem=40], not '[p:x=1]': Capstan does not count jobs by project; limit a group instead
  hint: A queue's max_run_res takes only: nodect,nodes,ncpus,procs,procct,mem,gpus,ngpus
  hint: disallowed_types takes any of interactive,batch,rerunable,nonrerunable,fault_tolerant,fault_intolerant,job_array, not 'big'
  hint: queue = w would restrict users, and cannot be enforced: Capstan ties queues to nodes and not nodes to queues; set the hostlist of each queue
  hint: sharing = force_excl would restrict users, and cannot be enforced: jobs share a node unless they ask for place=excl
  $ printf 'import hook h application/x-python base64 -\ncGFzcw==\n\nset server comment = after\n' | run qmgr; sattr comment
  2> qmgr: Capstan runs no hooks, and keeps no script of one: import hook h application/x-python base64 -
  2> hint: Move its work into a submit filter, a prologue or an epilogue
  comment = after

A site's own resource has a type, and a job that asks for it is told if no amount of it is set.

  $ PBS_HINTS=off qmgr -c 'create resource seats type = long; set queue batch resources_max.seats = 3, resources_default.seats = 1'
  $ refused qsub -l seats=many ok.sh; J=$(qsub -l seats=2 ok.sh); qwait $J; res $J seats
  refused
  warning: seats=2 is not counted: no resources_available.seats is set
  Resource_List.seats = 2
  $ run qmgr -c 'delete resource seats'
  2> qmgr obj=seats svr=default: Invalid request
  2> hint: The resource is in use. First run: unset queue batch resources_max.seats
  [2]
  $ qmgr -c 'unset queue batch resources_max.seats, resources_default.seats; delete resource seats; list resource'
