pbs_selftest on a sound cluster. It leaves no file.

  $ . "$TESTDIR/../helpers.sh"
  $ data=$(realpath "$(dirname "$(command -v qsub)")/../share/capstan")
  $ mkdir 'my home'; export HOME="$WORK/my home"
  $ selftest() { pbs_selftest "$@" > said 2>&1; status=$?; norm < said | sed -E 's/[0-9]+\.HOST/JOB/; s/selftest\.[[:alnum:]]{6}/selftest.X/'; return $status; }
  $ run pbs_selftest; ls -A "$HOME"
  Every node [via Capstan]  PASSED
  MPICH [via Capstan]  PASSED
  Open MPI [via Capstan]  PASSED
  $ pbs_local run --nodes 1 --ppn 1 -- pbs_selftest
  Every node [via Capstan]  PASSED
  MPICH [via Capstan]  PASSED
  Open MPI [via Capstan]  PASSED

It works from an installation that was moved, even to a name with a blank.

  $ cp -R "$data/../.." 'new place'; PATH="$WORK/new place/bin:/usr/bin:/bin" pbs_local run --nodes 2 -- pbs_selftest
  Every node [via Capstan]  PASSED
  MPICH [via Capstan]  PASSED
  Open MPI [via Capstan]  PASSED

Every node takes part, even where jobs are packed. The commands need not be on PATH.

  $ qmgr -c 'set server node_match_policy = pack'
  $ PATH=/usr/bin:/bin PBS_DIALECT=pro "$data/../../bin/pbs_selftest" shell
  Every node [via Capstan]  PASSED
  $ val $(qselect | tail -n 1) exec_host | tr + '\n' | sed 's,/.*,,' | sort | xargs
  n1 n2 n3 n4

A package's rm_script comes before the component's own kind of script. Another manager's is not run,
nor is a backup. A script finds the files that lie beside it.

  $ mkdir s s/sub; export PBS_SELFTEST_DIR=s; echo success > s/word
  $ printf '# label: Both Kinds\necho success\n' > s/rm_script.both; echo 'exit 1' > s/pbs_script.both
  $ printf '#PBS -A own\ncat "$PBS_O_WORKDIR/word"\n' > s/pbs_script.own
  $ for name in sge_script.other rm_script.both~ rm_script.own.orig; do echo 'exit 1' > s/$name; done
  $ echo 'echo "skipped: PVM is not installed."' > s/rm_script.pvm
  $ selftest
  warning: WORK/s/sub is passed over: scripts are not looked for in subfolders
  Every node [via Capstan]  PASSED
  Both Kinds [via Capstan]  PASSED
  own [via Capstan]  PASSED
  pvm [via Capstan]  SKIPPED
      PVM is not installed.
  $ qselect -A own | wc -l; rmdir s/sub; selftest other
  1
  pbs_selftest: WORK/s has no script for 'other'. The packages are shell, both, own, pvm
  [1]

The installed scripts skip a library that is missing, and do not take one library for another.

  $ mkdir few; ln -s "$(command -v grep)" few; ln -s "$(command -v mpiexec.mpich)" few/mpiexec
  $ for mpi in openmpi mpich; do PATH=$WORK/few PBS_O_WORKDIR=$data/selftest /bin/sh "$data/selftest/rm_script.$mpi"; done | norm
  skipped: Open MPI is not installed.
  skipped: MPICH is installed without its compiler, WORK/few/mpicc.

They fail one whose ranks do not find each other.

  $ mkdir mixed; ln -s "$(command -v mpicc.openmpi)" mixed; printf '#!/bin/sh\necho 1\n' > mixed/mpiexec.openmpi; chmod +x mixed/mpiexec.openmpi
  $ (PATH=$WORK/mixed:$PATH; selftest --scripts "$data/selftest" openmpi)
  Open MPI [via Capstan]  FAILED
      Job JOB ended with status 1.
      stderr: The job has 4 CPUs, but the ranks counted: 1
  [1]

A failure shows its cause, and the other packages are still tried.

  $ echo 'echo success; echo "no fabric" >&2; exit 3' > s/rm_script.bad; echo 'seq 13' > s/rm_script.mute
  $ selftest --keep --workdir . bad mute own
  bad [via Capstan]  FAILED
      Job JOB ended with status 3.
      stdout: success
      stderr: no fabric
  mute [via Capstan]  FAILED
      The output of job JOB lacks 'success'.
      stdout: ... (--keep leaves all of it in selftest.out)
      stdout: 2
      stdout: 3
      stdout: 4
      stdout: 5
      stdout: 6
      stdout: 7
      stdout: 8
      stdout: 9
      stdout: 10
      stdout: 11
      stdout: 12
      stdout: 13
  own [via Capstan]  PASSED
  The jobs' files are in WORK/pbs_selftest.X
  [1]
  $ wc -l < $(echo pbs_selftest.*/mute/selftest.out); rm s/rm_script.bad s/rm_script.mute s/*.own* s/*.pvm
  13

All goes through the component's test program, with OSCAR's arguments and statuses. Given the
number of nodes, it needs no Capstan server.

  $ mkdir c; sed 's,^test.*,test = ../try,' "$data/examples/SGE.conf" > c/SGE.conf; export PBS_DETECT_DIR=c
  $ selftest
  pbs_selftest: cannot run WORK/try, the test of WORK/c/SGE.conf: No such file or directory
  [1]
  $ printf '#!/bin/sh\n$OSCAR_TESTPRINT --label x && echo "$*" >> %s/calls; exit $VERDICT\n' "$WORK" > try; chmod +x try
  $ VERDICT=0 PBS_DEFAULT=$WORK/nowhere selftest --nodes 7; sed 's,[^ ]* home/[^/]*/,,g' calls
  Every node [via SGE]  SKIPPED
      There is no rm_script.shell or sge_script.shell.
  Both Kinds [via SGE]  PASSED
  other [via SGE]  PASSED
  7 1 both/rm_script.both success both/selftest 3 Both Kinds [via SGE]
  7 1 other/sge_script.other success other/selftest 3 other [via SGE]
  $ for status in 2 1; do VERDICT=$status selftest other; echo $?; done
  other [via SGE]  SKIPPED
      WORK/try exited with status 2.
  0
  other [via SGE]  FAILED
      WORK/try exited with status 1.
  1

None skips everything, and two managers are an error.

  $ rm c/SGE.conf; cp "$data/components/None.conf" c; selftest
  Every node [via None]  SKIPPED
      No resource manager is installed.
  Both Kinds [via None]  SKIPPED
      No resource manager is installed.
  $ selftest --components "$data/examples" | grep -o ': SGE.*'; unset PBS_DETECT_DIR
  : SGE (SGE.conf), Slurm (Slurm.conf), TORQUE (TORQUE.conf)
  $ selftest --workdir missing
  pbs_selftest: cannot make a folder in WORK/missing: No such file or directory
  hint: Give --workdir a folder that you can write to and that all nodes see
  [1]
  $ ls -A "$HOME"
