Default options, from files of the site, the user and the folder.

  $ . "$TESTDIR/../sge.sh"
  $ mkpe default '$pe_slots'; mkdir -p root/cell/common; export SGE_ROOT=$WORK/root SGE_CELL=cell
  $ asked() { gsub J -h "$@"; for name in Job_Name Account_Name project Priority Resource_List.walltime Resource_List.cput; do val $J $name; done | xargs; }

Each source wins over those before it, option by option and resource by resource.

  $ printf '# For all.\n-N home -A home -P home -p 1\n-l h_rt=1,h_cpu=1  # seconds\n' > "$PBS_HOME/sge_request"; asked ok.sh
  home home home 1 00:00:01 00:00:01
  $ echo '-A cell -P cell -p 2 -l h_rt=2' > root/cell/common/sge_request; asked ok.sh
  home cell cell 2 00:00:02 00:00:01
  $ echo '-P user -p 3 -l h_rt=3' > ~/.sge_request; echo '-p 4 -l h_rt=4' > .sge_request; asked ok.sh
  home cell user 4 00:00:04 00:00:01
  $ echo '#$ -l h_rt=5 -p 5' > five.sh; asked -l h_rt=6 five.sh
  home cell user 5 00:00:06 00:00:01

-clear drops all that is before it.

  $ printf '#$ -A lost\n#$ -clear -p 7\n' > clear.sh; asked clear.sh
  clear.sh 7
  $ asked -clear -terse -h five.sh
  five.sh 0
  $ rm .sge_request root/cell/common/sge_request "$PBS_HOME/sge_request"; echo '-pe default 1' > ~/.sge_request
  $ says -b y 'echo PE=$PE NSLOTS=$NSLOTS'; says -clear -sync y -o "$WORK/said" -j y -b y 'echo PE=$PE NSLOTS=$NSLOTS'
  PE=default NSLOTS=1
  PE= NSLOTS=1

A mistake is named with its place.

  $ printf '\n-cwd -wrong\n' > .sge_request; run sge qsub ok.sh
  2> qsub: invalid option argument "-wrong"
  2> hint: Line 2 of .sge_request: -cwd -wrong
  [1]
  $ echo '-j maybe' > .sge_request; run sge qsub ok.sh
  2> Unable to run job: invalid option argument "-j maybe".
  2> hint: Line 1 of .sge_request: -j takes y or n
  2> Exiting.
  [1]

PBS's qsub reads pbs_request files instead. A size replaces one of any other form.

  $ asked() { sub J -h "$@"; for name in Job_Name Account_Name Resource_List.walltime Resource_List.nodes Resource_List.procs; do val $J $name; done | xargs; }
  $ echo '-N site -A site -l nodes=2,walltime=10 -v A=site,B=site' > "$PBS_HOME/pbs_request"; asked ok.sh
  site site 00:00:10 2
  $ echo '-A user -l walltime=20 -v B=user' > ~/.pbs_request; echo '-l procs=3' > .pbs_request; asked ok.sh; vars $J A B
  site user 00:00:20 3
  A = site
  B = user
  $ echo '#PBS -l nodes=1 -N script' > own.sh; asked -A typed own.sh; PBS_DIALECT=pro asked own.sh
  script typed 00:00:20 1
  script user 00:00:20 1
  $ asked --no-defaults ok.sh
  ok.sh
  $ echo '-j y' > .pbs_request; run qsub ok.sh
  2> qsub: illegal -j value
  2> hint: Line 1 of .pbs_request: Join_Path takes one of oe,eo,n, not 'y'
  [2]
