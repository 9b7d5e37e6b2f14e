What OSCAR asks of a resource manager's package, and of a TORQUE.

  $ . "$TESTDIR/../helpers.sh"
  $ oscar=$(dirname "$(pbs_detect test)")

The component is loaded by its file's name, and answers under another. It needs only core Perl.

  $ mkdir -p lib home/packages/capstan/testing; cp "$oscar/Capstan.pm" lib
  $ query() { perl -w -I lib -e 'require Capstan; $id = OCA::RM_Detect::Capstan::query(); print $id->{$_} // "absent", "\n" for @ARGV' "$@"; }
  $ query name pkg jobscript gui
  Capstan
  capstan
  pbs_script
  absent
  $ version=$(qsub --version | sed 's/.*capstan-//')
  $ test "$(query major minor subversion | paste -s -d .) $(query ident)" = "$version capstan-$version"
  $ perl -I lib -e 'require Capstan; @used = grep { $_ ne "Capstan.pm" } keys %INC; require Module::CoreList;
  >   print grep { !Module::CoreList::is_core(s/\.pm$//r =~ s,/,::,gr) } @used'
  $ test "$(query test)" = "$oscar/pbs_test"
  $ cp "$oscar/pbs_test" home/packages/capstan/testing; OSCAR_HOME=$WORK/home query test | norm
  WORK/home/packages/capstan/testing/pbs_test

The set-up, from a new server on. Nodes are created before their moms start.

  $ export PBS_HOME=$WORK/site; unset PBS_DEFAULT
  $ pbs_server -t create --no-tcp; trap 'kill $(cat "$PBS_HOME"/n?/mom_priv/mom.lock "$PBS_HOME"/server_priv/server.lock) 2> /dev/null' EXIT
  $ for node in n1 n2 n3 n4; do qmgr -a -e -c "create node $node np = 2 , properties = all"; done
  create node n1 np = 2 , properties = all
  create node n2 np = 2 , properties = all
  create node n3 np = 2 , properties = all
  create node n4 np = 2 , properties = all
  $ pbsnodes -o n4; qmgr -a -e -c 'set node n4 np = 2, gpus = 1'; qmgr -a -e -c 'set node n4 properties += all'; pbsnodes -c n4
  set node n4 np = 2, gpus = 1
  set node n4 properties += all
  $ { echo 'create queue workq'
  >   printf 'set queue workq %s\n' 'queue_type = Execution' 'enabled = True' 'started = True' \
  >     resources_default.'ncpus = 1' resources_default.'nodect = 1' resources_min.'ncpus = 1' resources_min.'nodect = 1' \
  >     resources_max.'ncpus = 8' resources_max.'nodect = 4' resources_available.'nodect = 4'
  >   for time in cput walltime; do
  >     printf "set queue workq resources_%s.$time = %s\n" default 10000:00:00 max 10000:00:00 min 00:00:01
  >   done
  >   printf 'set server %s\n' 'scheduling = True' 'default_queue = workq' 'mail_from = adm' 'query_other_jobs = True' \
  >     resources_available.'ncpus = 8' resources_available.'nodect = 4' resources_available.'nodes = 4' \
  >     resources_max.'ncpus = 8' resources_max.'nodes = 4' 'scheduler_iteration = 60' 'log_events = 64'
  > } > setup; qmgr -a -e < setup | diff setup -
  warning: resources_available.nodes has no effect: Capstan does not count that resource there
  warning: scheduler_iteration has no effect: it is for scheduler = external
  warning: log_events has no effect: Capstan writes one log at one level; rotate it with logrotate's copytruncate
  $ qmgr -a -e -c 'print server @localhost' | grep -E '^[^#]*(workq$|resources_available)'
  create queue workq
  set queue workq resources_available.nodect = 4
  set server default_queue = workq
  set server resources_available.ncpus = 8
  set server resources_available.nodect = 4
  set server resources_available.nodes = 4
  $ for node in n1 n2 n3 n4; do PBS_DEFAULT=$PBS_HOME pbs_mom -d "$PBS_HOME/$node" -H $node; wait_for node_is $node free; done

Its checks of the configuration.

  $ qmgr -c 'l s' | grep -c default_queue; qmgr -c 'l q workq' > listed; head -n 1 listed
  1
  Queue workq
  $ pbsnodes -x | python3 -c 'import sys, xml.etree.ElementTree as xml
  > for node in xml.parse(sys.stdin).iter("Node"): print(*map(node.findtext, ["name", "np", "state", "gpus"]))'
  n1 2 free None
  n2 2 free None
  n3 2 free None
  n4 2 free 1

The default of one CPU does not shrink or refuse a request for nodes.

  $ echo 'sort "$PBS_NODEFILE" | uniq -c | xargs' > count.sh
  $ job A -l nodes=4:ppn=2 -o count count.sh; cat count; job B -o count count.sh; anynode < count
  2 n1 2 n2 2 n3 2 n4
  1 nX

The test script works alone. It submits to workq, and reports through OSCAR_TESTPRINT.

  $ mkdir user user/shell; cp "$oscar/pbs_test" user; cd user; qmgr -c 'unset server default_queue'
  $ printf '#!/bin/sh\necho "$*" >> %s/printed\n' "$WORK" > ../testprint; chmod +x ../testprint; export OSCAR_TESTPRINT=$WORK/testprint
  $ try() { : > ../printed; ./pbs_test "$@" > ../said 2>&1; echo "status $?"; sed -n '1p; 1!{$p}' ../printed; norm < ../said | sed -E 's/[0-9]+\.HOST/JOB/'; }
  $ printf '#!/bin/sh\npbsdsh -s hostname\npbsdsh -s echo Hello\n' > shell/script
  $ try 4 1 "$PWD/shell/script" Hello "$PWD/shell/test" 3 'Shell test'
  status 0
  --label Shell test --status 60
  --label Shell test --pass
  $ sed "s/^$(hostname)\$/HOST/" shell/test.out | xargs; wc -c < shell/test.err
  HOST HOST HOST HOST Hello Hello Hello Hello
  0
  $ try 5 1 shell/script Hello
  status 1
  --label Capstan test --fail
  Not enough free nodes.
  The test needs 5, and the cluster has 4.

The limit is NODES x PPN x SCALE seconds, if that is over 60. OUTPUT defaults to SCRIPT, and old output
does not count.

  $ echo Goodbye > shell/script.out; try 4 2 shell/script Goodbye '' 24; grep -c Hello shell/script.out
  status 1
  --label Capstan test --status 192
  --label Capstan test --fail
  The output of job JOB lacks 'Goodbye'.
  8
  $ try 4 1 shell/missing Hello
  status 2
  --label Capstan test --skipped
  There is no WORK/user/shell/missing.

With no arguments it asks, and with too few it shows its usage.

  $ printf '%s\n' 2 1 shell/script Hello '' '' Asked | OSCAR_TESTPRINT= ./pbs_test
  Asked  PASSED
  $ try 4; try 4 1 shell/script; try four 1 shell/script Hello
  status 1
  usage: pbs_test NODES PPN SCRIPT STRING [OUTPUT [SCALE [LABEL]]]
  status 1
  usage: pbs_test NODES PPN SCRIPT STRING [OUTPUT [SCALE [LABEL]]]
  status 1
  pbs_test: NODES, PPN and SCALE are whole numbers from 1 up, not 'four'
  usage: pbs_test NODES PPN SCRIPT STRING [OUTPUT [SCALE [LABEL]]]

OSCAR's own script reads the output as soon as it exists, so it must appear whole.

  $ sub A -q workq -o whole -- sh -c "echo early; sh $WORK/block.sh; echo late"; wait_started $A; test ! -e whole
  $ release $A; wait_file whole; xargs < whole; wait_done $A
  early late
  $ daemons=$(cat "$PBS_HOME"/n?/mom_priv/mom.lock "$PBS_HOME"/server_priv/server.lock); kill $daemons; trap - EXIT
  $ for pid in $daemons; do wait_for is_dead $pid; done
