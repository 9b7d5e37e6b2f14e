Dumps of other servers load whole, print back, and route and limit jobs as they say.

  $ . "$TESTDIR/../helpers.sh"
  $ inputs=$TESTDIR/../inputs
  $ fresh() { [ -z "$home" ] || crash server; home=$WORK/$1; mkdir -p $home/server_priv; export PBS_HOME=$home PBS_DEFAULT=$home/server.socket
  >   [ -z "$2" ] || cp $2 $home/server_priv/nodes; pbs_server --no-tcp -t create; }
  $ dump() { qmgr -c 'print server; print node @default'; }

Each loads without an error, outlasts a restart, and gives a new server the same settings. What
is printed lacks only the lines that had to be respelt.

  $ for site in small large pro other; do
  >   fresh $site; qmgr -a < $inputs/site-$site.qmgr 2> $site.said || cat $site.said
  >   dump > $site.dump; crash server; pbs_server --no-tcp; dump | diff $site.dump -
  >   fresh $site-again; PBS_HINTS=off qmgr -a < $site.dump; dump | diff $site.dump -
  >   echo $site $(grep -v '^#' $inputs/site-$site.qmgr | grep -cvxFf $site.dump)
  > done
  small 0
  large 0
  pro 0
  other 21
  $ grep -c '^warning: .* has no effect: ' pro.said; grep -v 'has no effect' other.said
  13
  warning: of the state state-unknown,down only offline can be set: the rest follows from the node's mom and its jobs
  warning: of the state job-exclusive,offline only offline can be set: the rest follows from the node's mom and its jobs
  warning: power_state is not a setting, and is passed over
  warning: status is not a setting, and is passed over
  warning: status is not a setting, and is passed over
  warning: hook check is kept, but never runs: whatever it forbade is allowed
  $ grep -E 'Qlist|scratch|max_run|fmt|acl_hosts|t1|p1 (np|gpus)|sched |hook' other.dump | grep -v '^#'
  create resource Qlist
  set resource Qlist type = string_array
  set resource Qlist flag = h
  create resource scratch
  set resource scratch type = size
  set resource scratch flag = hn
  set queue lab max_run = [u:PBS_GENERIC=4]
  set queue lab max_run += [g:chem=9]
  set queue lab max_run_res_soft.mem = [u:PBS_GENERIC=100gb]
  set queue lab resources_max.scratch = 2tb
  set queue lab resources_default.scratch = 1gb
  set queue lab default_chunk.Qlist = lab
  set server acl_hosts = a
  set server acl_hosts += b
  set server acl_hosts += *.example.org
  set server mail_subject_fmt = "Job %i isn't running, as of now"
  create sched default
  set sched default sched_cycle_length = 00:20:00
  set sched default preempt_prio = "express_queue, normal_jobs"
  create hook check
  set hook check enabled = True
  set hook check event = queuejob
  set node p1 np = 48
  set node p1 gpus = 2
  set node p1 resources_available.Qlist = "lab,batch"
  create node t1
  set node t1 state = offline
  set node t1 np = 1
  set node t1 ntype = cluster
  set node t1 note = "bad disk"

So does a server on which every attribute is set to the last of these values that it takes.

  $ fresh every; qmgr -c 'create queue a; create node a'; pages=$(dirname "$(command -v qsub)")/../share/man/man7
  $ for object in server 'queue a' 'node a'; do
  >   for name in $(sed -n 's/^\.It Cm //p' $pages/pbs_${object% a}_attributes.7); do
  >     for value in e pack batch true 7 a,b /a '"it'"'"'s #1; a, b"'; do echo "set $object $name = $value; set $object $name.mem = $value"; done
  >   done
  > done | PBS_HINTS=off qmgr -z
  $ dump > every.dump; test $(wc -l < every.dump) -gt 300 || echo too few
  $ crash server; pbs_server --no-tcp; dump | diff every.dump -
  $ fresh every-again; PBS_HINTS=off qmgr -a < every.dump; dump | diff every.dump -

The large site, with its nodes.

  $ fresh routes $inputs/site-large.nodes; qmgr -a < $inputs/site-large.qmgr 2> /dev/null
  $ goes() { _id=$(PBS_HINTS=off qsub "$@" ok.sh 2> /dev/null) && echo $(attr $_id queue; res $_id walltime | cut -d . -f 2) || echo refused $?; }
  $ goes; goes -l walltime=10:00; goes -l walltime=2:00:00; goes -l nodes=3:ppn=8,walltime=2:00:00; goes -l walltime=100:00:00
  queue = debug walltime = 00:15:00
  queue = debug walltime = 00:10:00
  queue = serial walltime = 02:00:00
  queue = parallel walltime = 02:00:00
  queue = long walltime = 100:00:00
  $ goes -l walltime=800:00:00; goes -q serial; goes -q gpu; goes -q bigmem; goes -q retired; goes -q unused
  refused 193
  refused 176
  refused 159
  refused 159
  refused 175
  refused 175
  $ qselect | head -n 1 | cut -d . -f 1
  7301558

Once a user has four jobs in debug, the next waits in submit for room.

  $ for i in 1 2 3; do goes -l walltime=10:00; done; goes -q debug
  queue = debug walltime = 00:10:00
  queue = debug walltime = 00:10:00
  queue = submit walltime = 00:10:00
  refused 228
  $ qstat -e | grep -c submit; qstat | grep -c submit
  0
  1

PBS Pro's site.

  $ fresh limits $inputs/site-large.nodes; qmgr -a < $inputs/site-pro.qmgr 2> /dev/null
  $ goes -J 1-299; goes -l select=2:ncpus=4; run qsub ok.sh
  queue = workq walltime = 12:00:00
  queue = workq walltime = 12:00:00
  2> qsub: submit error (Maximum number of jobs already in queue for user)
  2> hint: The job would exceed the queue's max_queued of 300 for user USER. Submit it again when some of those jobs have ended
  [228]
  $ crash server
