Scripts and command lines as people type and paste them.

  $ . "$TESTDIR/../helpers.sh"
  $ qmgr -c 'set node @default resources_available.mem = 4gb'
  $ "$TESTDIR/../inputs/check-directives" "$TESTDIR/../inputs/directives.tsv"
  92 passed, 0 failed
  $ "$TESTDIR/../inputs/check-directives" "$TESTDIR/../inputs/more-directives.tsv"
  51 passed, 0 failed

The command line gets the same care, and so does that of qalter.

  $ sub J -h –N=pasted -A “two words” -l nodes = 2, ppn=2 mem=1 GB -M a@x.org, b@x.org ok.sh
  $ attr $J Job_Name Account_Name Mail_Users; res $J nodes mem
  Job_Name = pasted
  Account_Name = two words
  Mail_Users = a@x.org,b@x.org
  Resource_List.nodes = 2:ppn=2
  Resource_List.mem = 1gb
  $ qalter –l nodes=1:ncpus=2:walltime = 2 h $J; res $J nodes walltime
  Resource_List.nodes = 1:ppn=2
  Resource_List.walltime = 02:00:00
  $ sub J -h "$(printf -- '-l\302\240mem=1gb\302\240-N\302\240one')" ok.sh; attr $J Job_Name Resource_List.mem
  Job_Name = one
  Resource_List.mem = 1gb

A dash that has come apart from its letter, or is part of a range, does not make qsub read its input.

  $ echo unread | { sub J -h - N dashed ok.sh; sub K -h -t 1 - 3 ok.sh; cat; attr $J Job_Name; }
  unread
  Job_Name = dashed

The script is never taken for a part of a list, even if it is missing.

  $ sub J -h -v '' -v EMPTY= -l mem=1gb, ok.sh; attr $J Job_Name
  Job_Name = ok.sh
  $ brief qsub -v A=1, missing.sh
  2> qsub: script file 'missing.sh' cannot be loaded - No such file or directory
  [1]
  $ run qsub -N heat sweep ok.sh | head -n 1
  2> qsub: unexpected argument 'sweep': a job has one script, and -F gives it arguments

A late directive that only repeats needs no warning, however it is spaced.

  $ printf '#PBS -l mem=1gb,walltime=60 -V\ntrue\n#PBS  -l walltime = 60 # again\n#PBS -V\n' > again.pbs
  $ run qsub -z -h again.pbs

Values arrive byte for byte, and an exported function can be called.

  $ mkdir 'a, b'; cd 'a, b'
  $ cat > .run.sh <<'END'
  > #!/bin/bash
  > # résumé
  > test "$PWD" = "$PBS_O_WORKDIR" && basename "$PWD"
  > printf '%s|' "$X" "$Y" "$Z" | od -An -c -w99 | tr -s ' ' | cut -c 2-
  > greet you
  > END
  $ cat > submit <<'END'
  > greet() {
  >     echo "hello, $1"
  > }
  > export -f greet
  > export X='a,b "c" \d=e' Y=$'\n\377 '
  > qsub -d . -N a/b -o out -e err "$@" .run.sh
  > END
  $ Z=outer bash submit -V -v Z='"1,x"' | xargs qwait; cat out err
  a, b
  a , b " c " \ d = e | \n 377 | 1 , x |
  hello, you
  $ bash submit -v X,Y -v greet,Z=2 | xargs qwait; cat out err
  a, b
  a , b " c " \ d = e | \n 377 | 2 |
  hello, you
  $ cd ..

A job that submits with -V passes on nothing that describes itself.

  $ echo 'echo "${PBS_O_WORKDIR##*/} ${OMP_NUM_THREADS-none} ${PBS_ARRAYID-none}"' > inner.sh
  $ PBS_JOBID=1 PBS_ARRAYID=1 NCPUS=2 OMP_NUM_THREADS=2 PBS_O_WORKDIR=/outer qsub -V -w 'a, b' -o "$WORK/out" inner.sh | xargs qwait; cat out
  a, b none none

Scripts that were saved otherwise run, and PBS_DPREFIX names the prefix.

  $ printf '#!/bin/sh\r\n#JOB -N wide\r\nexit 5\r\n' | iconv -t UTF-16 > wide.pbs
  $ J=$(PBS_DPREFIX='#JOB' qsub wide.pbs); attr $J Job_Name; qwait $J
  Job_Name = wide
  [5]
  $ printf '#!/bin/sh\nn=6\r\nexit $n\r\n' | qsub -z -W block=true
  [6]

The site's filter gets the arguments and the script, and writes the script to submit.

  $ cat > filter <<'END'
  > #!/bin/sh
  > case $* in *reject*) echo 'not today' >&2; exit 255 ;; *break*) exit 3 ;; esac
  > echo "#PBS -A '$*' -N filtered -p 5"; sed s/true/'exit 7'/
  > END
  $ chmod +x filter; echo true > true.sh
  $ printf '# ours\r\nSUBMITFILTER  %s\r\nrerunnablebydefault = false\r\n' "$WORK/filter" > "$PBS_HOME/torque.cfg"
  $ sub J -p 1 true.sh; attr $J Job_Name Account_Name Priority Rerunable; qwait $J
  Job_Name = filtered
  Account_Name = -p 1 true.sh
  Priority = 1
  Rerunable = False
  [7]
  $ env --ignore-signal=CHLD qsub -z -W block=true true.sh
  [7]
  $ run qsub -N reject true.sh
  2> not today
  2> qsub: Your job has been administratively rejected by the queueing system.
  2> qsub: There may be a more detailed explanation prior to this notice.
  [1]
  $ run qsub -N break true.sh
  2> qsub: submit filter returned an error code, aborting job submission.
  2> hint: WORK/filter ended with status 3
  [1]
  $ echo 'XAUTHPATH /usr/bin/xauth' >> "$PBS_HOME/torque.cfg"; rm filter; shown qsub true.sh
  2> warning: PBS_HOME/torque.cfg, line 4: XAUTHPATH has no effect in Capstan
  2> qsub: the site's submit filter WORK/filter failed: *No such file or directory* (glob)
  [1]

The other keys of torque.cfg.

  $ rm "$PBS_HOME/torque.cfg"; refused qsub -h -d /on/nodes/only ok.sh
  refused
  $ printf '%s\n' 'VALIDATEPATH false' 'FAULT_TOLERANT_BY_DEFAULT true' 'CLIENTRETRY 60' > "$PBS_HOME/torque.cfg"
  $ sub J -h -d /on/nodes/only ok.sh; attr $J fault_tolerant
  warning: there is no folder /on/nodes/only; unless it is made in time, the job's output will be kept on its node
  fault_tolerant = True
  $ crash server; PBS_CONNECT_TIMEOUT=0 qsub -zh ok.sh 2> /dev/null & sleep 0.5; revive; wait $!

CLIENTRETRY 0 is one try, as -b 0 is.

  $ echo 'CLIENTRETRY 0' > "$PBS_HOME/torque.cfg"; crash server
  $ PBS_CONNECT_TIMEOUT=600 timeout 20 qsub ok.sh 2>&1 | grep -c '^qsub: cannot connect to server'; revive
  1
