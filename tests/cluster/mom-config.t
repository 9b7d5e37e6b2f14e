$TMPDIR, and the keys of mom_priv/config.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf '#!/bin/sh\n%s\n' "$1" > t.sh; shift; job J -d "$WORK" -o out -e err "$@" t.sh; cat out err | norm; }

Each node has a private $TMPDIR for the job, which goes with all that is in it. Links are not followed.

  $ mkdir precious; touch precious/file
  $ try 'pbsdsh sh -c "echo \$TMPDIR >> tmpdirs; stat -c %a \$TMPDIR; mkdir -p \$TMPDIR/a/b; ln -s $PWD/precious \$TMPDIR/a/link; chmod 0 \$TMPDIR/a"' -l nodes=2
  700
  700
  $ sort -u tmpdirs | wc -l; ls -d $(cat tmpdirs) 2> /dev/null; ls precious
  2
  file
  $ mkdir scratch; configure_node n1 "\$tmpdir $WORK/scratch"; try 'echo $TMPDIR; touch $TMPDIR/file' -l nodes=n1; ls scratch
  WORK/scratch/J.HOST

How the script is started.

  $ printf '#!/bin/sh\nHOME=%s exec bash --login\n' "$WORK" > shell; echo 'export FROM_PROFILE=yes' > .bash_profile
  $ printf '#!/bin/sh\necho started by $1; shift; exec "$@"\n' > starter; chmod +x shell starter
  $ printf 'SITE=here\nBOTH=site\n' >> $PBS_HOME/nodes/n2/pbs_environment
  $ configure_node n2 '$source_login_batch false' "\$job_starter $WORK/starter us" '$job_output_file_umask 027'
  $ try 'echo "[$FROM_PROFILE]" $SITE $BOTH; qselect -s R' -S "$WORK/shell" -v BOTH=job -l nodes=n2; stat -c %a out
  started by us
  [] here job
  J.HOST
  640

How output is delivered.

  $ printf '#!/bin/sh\necho "$1" "$3" >> %s/copies; cp "$2" "${3#*:}"\n' "$WORK" > copy; chmod +x copy
  $ configure_node n3 "\$rcpcmd $WORK/copy -rp"; echo 'echo sent' > say.sh
  $ job K -l nodes=n3 -j oe -o far:$WORK/far.out say.sh; norm < copies; cat far.out
  -rp far:WORK/far.out
  sent
  $ configure_node n3 '$spool_as_final_name true'; cat say.sh block.sh > slow.sh
  $ sub L -l nodes=n3 -o live slow.sh; wait_started $L; cat live; finish $L
  sent

Limits that are not enforced, and a load that is too high.

  $ configure_node n4 '$ignwalltime true' '$ignmem true'
  $ try "python3 $TESTDIR/../tools/use.py fill 50 1.5; echo survived" -l nodes=n4,walltime=1,mem=10mb
  survived
  $ configure_node n4 '$max_load 0'; wait_for node_is n4 busy; sub M -l nodes=n4 ok.sh; cycle; state $M
  Q
  $ pbsnodes -l active n4 | xargs
  n4 busy

The file as people type and paste it. Its warnings reach the log too.

  $ mkdir 'my disk'; printf '\357\273\277# Node\r\n' > $PBS_HOME/nodes/n1/mom_priv/config; cr=$(printf '\r')
  $ configure_node n1 "\$NCPUS=2$cr" "$(printf '$physmem\302\2401.5 GB  # spare the rest')" '$PrologAlarm = 5m' '$ignmem: Yes' \
  >   "$(printf '$usecp = *:/data \342\200\234%s/my disk\342\200\235' "$WORK")" '$Confinement "Plain"' '$tmpdri /x' 2>&1 | grep -c tmpdri
  1
  $ nattr n1 status | grep -o 'physmem=[^,]*'; job N -l nodes=n1 -j oe -o far:/data/out say.sh; cat 'my disk/out'
  physmem=1572864kb
  sent
  $ grep -o 'line .*' $PBS_HOME/nodes/n1/mom_logs/pbs_mom.log
  line 8: $tmpdri has no effect: this version does not know it. Was $tmpdir meant?

A key that has no effect says why. A value that makes no sense stops the mom.

  $ printf '$restricted *\n$cputmult 2\n$node_check_interval 5\n$invented 1\n$confinement magic\n' > config
  $ run pbs_mom -d m -c config
  2> warning: config, line 1: $restricted has no effect: a mom listens on no port
  2> warning: config, line 2: $cputmult has no effect: usage is counted as it is measured
  2> warning: config, line 4: $invented has no effect: this version does not know it (see man pbs_mom)
  2> pbs_mom: config, line 5: cannot make sense of '$confinement magic'
  2> hint: $confinement takes one of auto,cgroup-v2,cgroup-v1,plain
  [1]
  $ echo '$cgroup_root /no/such' > config; run pbs_mom -d m -c config
  2> pbs_mom: this mom cannot use cgroup-v2: * (glob)
  2> hint: With '$confinement auto' it takes what the host has
  [1]
