PBS Pro's quotas, and the other settings that restrict users.

  $ . "$TESTDIR/../helpers.sh"

A user's own limit comes before the generic one, and the one for all jobs holds besides.

  $ mkqueue q; qmgr -c 'set queue q max_run = [u:PBS_GENERIC=1], [ o:PBS_ALL = 3 ]'
  $ for j in A B C D; do sub $j -q q block.sh; done; why $B
  $ qmgr -c "set queue q max_run += [u:$ME=9]"; state $C; why $D
  $ qmgr -c "set queue q max_run -= [o:PBS_ALL]; set server max_run_res.ncpus = [g:$MYGROUP=4]"; state $D
  $ sub E ok.sh; why $E | sed "s/group .*/group GROUP/"
  $ finish $A $B $C $D; wait_done $E

What waiting jobs ask for counts too.

  $ mkqueue w started=false; qmgr -c 'set queue w max_queued_res.mem = [u:PBS_GENERIC=1G]'
  $ sub A -q w -l mem=300mb -t 1-2 ok.sh; sub B -q w -l mem=300mb ok.sh; run qsub -q w -l mem=200mb ok.sh
  $ run qsub -q w -l mem=2gb ok.sh
  $ qdel $A; sub C -q w -l mem=600mb ok.sh

Kinds of job, and sizes.

  $ qmgr -c 'set queue w disallowed_types = nonrerunable, max_array_size = 2'
  $ qsub -q w -r n ok.sh 2>&1 | tail -n 1; qsub -q w -t 1-3 ok.sh 2>&1 | tail -n 1
  $ qmgr -c 'set server jobscript_max_size = 4b'; echo true | qsub 2>&1 | tail -n 1; qmgr -c 'unset server jobscript_max_size'

With acl_logic_or, one of the two lists is enough.

  $ mkqueue club started=false acl_user_enable=true acl_users=nobody acl_group_enable=true acl_groups=$MYGROUP
  $ refused qsub -q club ok.sh; qmgr -c 'set queue club acl_logic_or = true'; sub J -q club ok.sh

What cannot be enforced is refused.

  $ for s in 'queue w max_run = [p:x=1]' 'queue w max_run_res.walltime = [u:a=1]' 'queue w disallowed_types = big' 'node n1 queue = w' 'node n1 sharing = force_excl'; do
  >   qmgr -c "set $s" 2>&1 | tail -n 1
  > done
  $ printf 'import hook h application/x-python base64 -\ncGFzcw==\n\nset server comment = after\n' | run qmgr; sattr comment

A site's own resource has a type, and a job that asks for it is told that it does not count.

  $ PBS_HINTS=off qmgr -c 'create resource seats type = long; set queue batch resources_max.seats = 3, resources_default.seats = 1'
  $ refused qsub -l seats=many ok.sh; J=$(qsub -l seats=2 ok.sh); qwait $J; res $J seats
  $ run qmgr -c 'delete resource seats'
  $ qmgr -c 'unset queue batch resources_max.seats, resources_default.seats; delete resource seats; list resource'
