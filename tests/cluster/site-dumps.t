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
  $ grep -c '^warning: .* has no effect: ' pro.said; grep -v 'has no effect' other.said
  $ grep -E 'Qlist|scratch|max_run|fmt|acl_hosts|t1|p1 (np|gpus)|sched |hook' other.dump | grep -v '^#'

The large site, with its nodes.

  $ fresh routes $inputs/site-large.nodes; qmgr -a < $inputs/site-large.qmgr 2> /dev/null
  $ goes() { _id=$(PBS_HINTS=off qsub "$@" ok.sh 2> /dev/null) && echo $(attr $_id queue; res $_id walltime | cut -d . -f 2) || echo refused $?; }
  $ goes; goes -l walltime=10:00; goes -l walltime=2:00:00; goes -l nodes=3:ppn=8,walltime=2:00:00; goes -l walltime=100:00:00
  $ goes -l walltime=800:00:00; goes -q serial; goes -q gpu; goes -q bigmem; goes -q retired; goes -q unused
  $ qselect | head -n 1 | cut -d . -f 1

Once a user has four jobs in debug, the next waits in submit for room.

  $ for i in 1 2 3; do goes -l walltime=10:00; done; goes -q debug
  $ qstat -e | grep -c submit; qstat | grep -c submit

PBS Pro's site.

  $ fresh limits $inputs/site-large.nodes; qmgr -a < $inputs/site-pro.qmgr 2> /dev/null
  $ goes -J 1-299; goes -l select=2:ncpus=4; run qsub ok.sh
  $ crash server
