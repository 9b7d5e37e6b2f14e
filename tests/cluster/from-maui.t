pbs_from_maui turns a maui.cfg into statements that the server takes, and lists what is lost.

  $ . "$TESTDIR/../helpers.sh"
  $ cp "$TESTDIR/../inputs/maui.cfg" .
  $ pbs_from_maui maui.cfg > policy.qmgr 2> lost; cut -d : -f 2- lost
   line 2: SERVERHOST head.example.org: not carried over: it is not needed, as the scheduler is a part of pbs_server
   line 4: RMCFG[head] TYPE=PBS TIMEOUT=90: not carried over: it is not needed, as the scheduler is a part of pbs_server
   line 19: BYPASSWEIGHT 7: not carried over: Capstan's priority has no such factor
   line 28: BACKFILLPOLICY BESTFIT: carried over in part: Capstan backfills in the order of priority, as FIRSTFIT does
   line 35: USERCFG[DEFAULT] MAXIJOB=8: not carried over: every waiting job is eligible; max_user_queuable limits how many are taken
   line 38: GROUPCFG[chem] MAXNODE=many: not carried over: node_limit takes a count, or a soft one and a hard one that is no lower, as in 2,4, not 'many'
   line 40: QOSCFG[hi] QFLAGS=PREEMPTOR:IGNALL: carried over in part: Capstan has no flag IGNALL
   line 44: CLASSCFG[batch] MAXPROCPERUSER=4,6: carried over in part: only the hard limit is kept
   line 45: NODECFG[n1] MAXLOAD=3.5: not carried over: set $max_load in the mom's config
   line 50: SRCFG[slot] RESOURCES=PROCS:1: not carried over: Capstan reserves whole nodes
   line 50: SRCFG[slot] RESOURCES=PROCS:1: not carried over: reservation slot is left out whole, as it would be wrong without this
  $ sed -n 's/^# //p' policy.qmgr | diff - lost
  $ qmgr -a < policy.qmgr
  $ qmgr -c 'print server' | grep -E 'weight_|cap_|fairshare|backfill|depth|node_(all|match)|preempt|priority|ann'
  set server max_run_res.mem = [u:ann=4096mb]
  set server managers += ann@localhost
  set server node_match_policy = exactnode
  set server node_allocation = smallest
  set server backfill = True
  set server reservation_depth = 3
  set server weight_user = 10
  set server weight_group = 0
  set server weight_account = 0
  set server weight_queue = 50
  set server weight_qos = 1000
  set server weight_job = 0
  set server weight_fairshare_user = 100
  set server weight_fairshare_group = 0
  set server weight_fairshare_account = 0
  set server weight_fairshare_queue = 0
  set server weight_fairshare_qos = 0
  set server weight_nodes = 0
  set server weight_cpus = 100
  set server weight_memory = 0
  set server weight_walltime = 0
  set server weight_cpu_seconds = 0
  set server weight_queue_time = 6
  set server weight_xfactor = 30
  set server cap_xfactor = 100
  set server cap_size = 2000
  set server max_job_priority = 0
  set server fairshare = ratio
  set server fairshare_interval = 24:00:00
  set server fairshare_depth = 7
  set server fairshare_decay = 0.8
  set server preempt_policy = suspend
  set qos hi flags = preemptor
  set qos low flags = preemptee
  set qos low flags += no_backfill
  set user DEFAULT fairshare_target = 25+
  # Create and define user ann
  create user ann
  set user ann Priority = 1000
  set user ann qos_default = hi
  set user ann qos_list = hi
  set user ann qos_list += low
  set account p-17 fairshare_target = 10-
  set reservation dev acl_users = ann
  $ qmgr -c 'print queue batch; print qos; print user; print group; print account; print reservation' | grep -vE '^#|server|enabled|started|queue_type' | sort -su
  create account p-17
  create group chem
  create qos hi
  create qos low
  create qos qos2
  create queue batch
  create reservation class
  create reservation dev
  create reservation weekend
  create user DEFAULT
  create user ann
  set account p-17 fairshare_target = 10-
  set group chem cpu_limit = 6
  set qos hi Priority = 10
  set qos hi flags = preemptor
  set qos low flags += no_backfill
  set qos low flags = preemptee
  set qos qos2 Priority = 5
  set queue batch Priority = 3
  set queue batch job_limit = 50
  set queue batch max_user_res.ncpus = 6
  set queue batch qos_list = qos2
  set queue batch resources_max.walltime = 48:00:00
  set reservation class acl_groups = chem
  set reservation class days = "Sat,Sun"
  set reservation class nodes += n4
  set reservation class nodes = n3
  set reservation class period_end = 24:00:00
  set reservation class period_start = 08:00:00
  set reservation dev acl_users += bo
  set reservation dev acl_users = ann
  set reservation dev days = "Mon,Tue,Fri"
  set reservation dev max_walltime = 00:30:00
  set reservation dev node_count = 1
  set reservation dev period_end = 23:00:00
  set reservation dev period_start = 22:00:00
  set reservation weekend acl_qos = low
  set reservation weekend days = Fri
  set reservation weekend nodes += n3
  set reservation weekend nodes = n2
  set reservation weekend period_end = 78:00:00
  set reservation weekend period_start = 18:00:00
  set user DEFAULT fairshare_target = 25+
  set user DEFAULT job_limit = "2,4"
  set user ann Priority = 1000
  set user ann qos_default = hi
  set user ann qos_list += low
  set user ann qos_list = hi
  $ nattr n1 properties
  properties = fast

The result is the same with other line ends, in other case, and with a part included.

  $ statements() { pbs_from_maui "$@" 2> /dev/null | grep -v '^#'; }
  $ statements maui.cfg > plain; sed 's/$/\r/' maui.cfg | statements - | diff plain -
  $ sed -E 's/^[A-Z]+|[A-Z.]+=/\L&/g' maui.cfg | statements - | diff plain -
  $ { echo '#INCLUDE rest.cfg'; head -n 30 maui.cfg; } > first.cfg; tail -n +31 maui.cfg > rest.cfg; statements first.cfg | diff plain -

Where a file is silent, Maui's defaults are stated. Weights that are too large keep their ratios.

  $ statements /dev/null > defaults; grep -v 'weight.* = 0$' defaults
  set server backfill = True
  set server reservation_depth = 1
  set server node_allocation = last
  set server node_match_policy = pack
  set server fairshare = off
  set server max_job_priority = 0
  set server xfactor_min_walltime = 00:02:00
  set server weight_queue_time = 1
  $ changed() { printf '%s\n' "$@" | pbs_from_maui - | grep -v '^#' | grep -vxFf defaults; }
  $ changed 'CREDWEIGHT 1000000' 'QOSWEIGHT 50000' 'RESERVATIONPOLICY NEVER'
  set server reservation_depth = 0
  set server weight_qos = 500000000
  set server weight_queue_time = 0.01

Expressions for hosts are spelt out. What cannot be read is never guessed at.

  $ changed 'CLASSCFG[batch] HOSTLIST=n[08-10],^(gpu|fat)[ab]$|big.*'
  set queue batch hostlist = "n08,n09,n10,gpua,gpub,fata,fatb,big*"
  $ changed 'SRCFG[a] HOSTLIST=n[0-9]+' 'SRCFG[b] TASKCOUNT=1 ENDTIME=25:00:00' 'SRCFG[c] USERLIST=ann' 'USERCFG[] MAXJOB=1' 'USERCFG[bo] MAXJOB' 'FSDEPTH[' 'QUEUETIMEWEIGHT -1'
  -: line 1: SRCFG[a] HOSTLIST=n[0-9]+: not carried over: n[0-9]+ cannot be spelt out as names and * wildcards
  -: line 1: SRCFG[a] HOSTLIST=n[0-9]+: not carried over: reservation a is left out whole, as it would be wrong without this
  -: line 2: SRCFG[b] ENDTIME=25:00:00: not carried over: reservation b is left out whole, as this is no time of day, HH:MM:SS
  -: line 3: SRCFG[c] USERLIST=ann: not carried over: reservation c is left out whole, as it has no HOSTLIST or TASKCOUNT
  -: line 4: USERCFG[] MAXJOB=1: not carried over: the brackets must hold the name of one user
  -: line 5: USERCFG[bo] MAXJOB: not carried over: it has no value
  -: line 6: FSDEPTH[: not carried over: it is not of the form PARAMETER[INDEX] VALUE
  -: line 7: QUEUETIMEWEIGHT -1: not carried over: weight_queue_time takes a number from 0 to 1e+09, not '-1'
  set server weight_queue_time = 0
  $ rm rest.cfg; run pbs_from_maui first.cfg
  2> pbs_from_maui: cannot read ./rest.cfg: No such file or directory
  [1]

An empty file is more likely a mistake than a policy.

  $ pbs_from_maui /dev/null > /dev/null
  warning: /dev/null has no settings, so these are Maui's defaults
