qsub in Grid Engine's dialect: its replies, its options and the job's surroundings.

  $ . "$TESTDIR/../sge.sh"
  $ printf '#!/bin/sh\necho hello\n#$ -N late\n#$ -cwd # here\nexit ${1:-0}\n' > late.sh

A script with #$ lines, wherever they are, and no #PBS line chooses the dialect. So it does on standard input.

  $ replies qsub late.sh
  Your job N ("late") has been submitted
  $ replies qsub -t 1-3 < late.sh
  Your job-array N.1-3:1 ("late") has been submitted
  $ J=$(qsub -terse late.sh); echo $J | sed 's/^[0-9][0-9]*$/N/'; qwait $J; cat late.o$J late.e$J
  N
  hello
  $ (cat late.sh; echo '#PBS -N pbs') > both.sh; sub B -h both.sh 2>/dev/null; attr $B Job_Name dialect
  Job_Name = both.sh
  dialect unset
  $ run qsub -d . late.sh
  2> qsub: invalid option argument "-d"
  2> hint: The script has #$ lines and no #PBS line, so qsub takes Grid Engine's options, before the script. -C '#PBS' would make it take PBS's
  [1]
  $ brief qsub -terse ok.sh
  2> warning: -terse is Grid Engine's option, which qsub reads only with PBS_DIALECT=sge, or for a script that has #$ lines and no #PBS line
  [235]
  $ sub B -h -C '#PBS' -d . late.sh; attr $B dialect
  warning: the script's #$ lines have no effect: they are Grid Engine's, and qsub reads #PBS
  dialect unset

Arrays.

  $ echo 'echo $JOB_NAME $SGE_TASK_ID $SGE_TASK_FIRST $SGE_TASK_LAST $SGE_TASK_STEPSIZE' > task.sh
  $ A=$(sge qsub -terse -cwd -t 2-11:2 task.sh); echo $A | sed 's/^[0-9]*/N/'; A=${A%%.*}; qwait $A
  N.2-11:2
  $ for i in 2 4 6 8 10; do cat task.sh.o$A.$i task.sh.e$A.$i; done
  task.sh 2 2 11 2
  task.sh 4 2 11 2
  task.sh 6 2 11 2
  task.sh 8 2 11 2
  task.sh 10 2 11 2
  $ says task.sh
  task.sh undefined undefined undefined undefined
  $ says -t 1-3 task.sh | sort | cut -d ' ' -f 2 | xargs
  1 2 3
  $ gsub T -t 1-4 -tc 2 block.sh; wait_started "$T[1].$SERVER" "$T[2].$SERVER"; state "$T[3]"
  H
  $ qdel $T.1; wait_started "$T[3].$SERVER"; qstat $T | awk 'END { print $2, $5 }'; qdel $T.2-4:1; wait_done $T
  block.sh R

-sync gives the job's status.

  $ replies qsub -sync y late.sh 3
  Your job N ("late") has been submitted
  Job N exited with exit code 3.
  [3]
  $ replies sge qsub -cwd -sync y -l h_rt=2 -b y sleep 20
  Your job N ("sleep") has been submitted
  Job N exited because of signal SIGKILL
  [1]
  $ replies sge qsub -cwd -sync y -t 1-3 -b y 'exit $((SGE_TASK_ID == 2 ? 7 : 0))'
  Your job-array N.1-3:1 ("exit") has been submitted
  Job N.1 exited with exit code 0.
  Job N.2 exited with exit code 7.
  Job N.3 exited with exit code 0.
  [7]
  $ sge qsub -cwd -terse -sync y -h ok.sh > waited & wait_for test -s waited
  $ qdel $(cat waited); wait $!; echo $?; replies sed 1d waited
  1
  Unable to run job N: Deleted by USER@HOST

Times and sizes. Lower case is decimal.

  $ for time in 90 ::30 1:: 100:5:0; do gsub J -h -l h_rt=$time ok.sh; val $J Resource_List.walltime; done
  00:01:30
  00:00:30
  01:00:00
  100:05:00
  $ run sge qsub -l h_rt=1:30 ok.sh
  2> Unable to run job: attribute "h_rt" has an invalid value: "1:30".
  2> hint: h_rt takes seconds, or HOURS:MINUTES:SECONDS
  2> Exiting.
  [1]
  $ for size in 1G 1g 1.5G; do gsub J -h -l h_vmem=$size ok.sh; val $J Resource_List.h_vmem; done
  1gb
  1000000000b
  1536mb
  $ gsub J -h -l 'h_cpu=60,mem_free=10M h_fsize=1K,excl' -l 'h=n1|n2' -m be -M a@b -p 5 -r n -A lab ok.sh
  $ res $J cput pmem file naccesspolicy hostlist; attr $J Mail_Points Mail_Users Priority Rerunable Account_Name
  Resource_List.cput = 00:01:00
  Resource_List.pmem = 10mb
  Resource_List.file = 1kb
  Resource_List.naccesspolicy = singlejob
  Resource_List.hostlist = n1+n2
  Mail_Points = be
  Mail_Users = a@b
  Priority = 5
  Rerunable = False
  Account_Name = lab
  $ qmgr -c 'set node n3 properties = fast'; mkqueue short
  $ says -l fast -b y 'echo $HOSTNAME'; says -q short@n2 -b y 'echo $QUEUE $HOSTNAME'; says -q '*@@fast' -b y 'echo $HOSTNAME'
  n3
  short n2
  n3

Each refusal has status 1.

  $ for options in '-t 0-3' '-t 3-1' '-N 1x' '-pe none 2' '-pe smp 0' '-l walltime=10' '-l colour=red' '-l h_vmem=4GB' \
  >   '-j oe' '-q nowhere' -cdw '-masterq a' '-w x'; do run sge qsub $options ok.sh; echo "status $?"; done
  2> Unable to run job: invalid option argument "-t 0-3".
  2> hint: -t takes FIRST[-LAST[:STEP]], each from 1 up
  2> Exiting.
  status 1
  2> Unable to run job: invalid option argument "-t 3-1".
  2> hint: -t takes FIRST[-LAST[:STEP]], each from 1 up
  2> Exiting.
  status 1
  2> Unable to run job: denied: "1x" is not a valid object name.
  2> hint: A job's name cannot start with a digit, nor have any of / : @ \ * ?
  2> Exiting.
  status 1
  2> Unable to run job: job rejected: the requested parallel environment "none" does not exist.
  2> hint: qconf -spl lists those that there are
  2> Exiting.
  status 1
  2> Unable to run job: invalid option argument "-pe smp 0".
  2> hint: -pe takes a name, and then slots as N, N-M, -M or N-, from 1 up
  2> Exiting.
  status 1
  2> Unable to run job: unknown resource "walltime".
  2> hint: walltime is PBS's. In Grid Engine's dialect, ask for time with -l h_rt=, for memory with -l h_vmem= or mem_free=, and for CPUs with -pe
  2> Exiting.
  status 1
  2> Unable to run job: Unknown resource type Resource_List.colour.
  2> hint: There is no resource named 'colour'. For a list, see: man pbs_resources
  2> Exiting.
  status 1
  2> Unable to run job: attribute "h_vmem" has an invalid value: "4GB".
  2> hint: h_vmem takes a size such as 512M or 1.5G
  2> Exiting.
  status 1
  2> Unable to run job: invalid option argument "-j oe".
  2> hint: -j takes y or n
  2> Exiting.
  status 1
  2> Unable to run job: Unknown queue.
  2> hint: There is no queue 'nowhere'. The queues are: batch, short
  2> Exiting.
  status 1
  2> qsub: invalid option argument "-cdw"
  status 1
  2> Unable to run job: -masterq is not supported: all of a job is in one queue.
  2> Exiting.
  status 1
  2> Unable to run job: invalid option argument "-w x".
  2> hint: -w takes e|w|n|p|v
  2> Exiting.
  status 1
  $ run sge qsub -b y
  2> qsub: command required for a binary job
  [1]
  $ printf 'true\n#$ -l h_rt=soon\n' > bad.sh; run qsub bad.sh
  2> Unable to run job: attribute "h_rt" has an invalid value: "soon".
  2> hint: Line 2 of the script: h_rt takes seconds, or HOURS:MINUTES:SECONDS
  2> Exiting.
  [1]

What is not acted on gets a warning.

  $ printf '#$ -h -notify -soft -l h_rt=5\n  #$ -N indented\n#$HOME/old\n#$ -----\n#$ -hard -l h_stack=8M\n' > idle.sh
  $ replies qsub -tc 2 idle.sh
  Your job N ("idle.sh") has been submitted
  2> warning: line 2 of the script has no effect, because it is indented: #$ -N indented
  2> warning: -notify has no effect: a job gets SIGTERM before it is killed, and no SIGUSR1 or SIGUSR2
  2> warning: -soft -l h_rt=5 has no effect: Capstan has only hard requests
  2> warning: -l h_stack has no effect: Capstan does not act on it
  2> warning: -tc has no effect without -t

A job starts in the home directory and writes there, unless -cwd or -wd says otherwise. Output is appended.

  $ gsub J -clear -terse -N "home$$" -b y pwd; qwait $J; norm < "$MYHOME/home$$.o$J"; rm "$MYHOME/home$$".[oe]$J
  HOME
  $ mkdir sub logs; gsub J -wd sub -N w -b y 'pwd; echo error >&2'; qwait $J; cat sub/w.o$J sub/w.e$J | norm
  WORK/sub
  error
  $ for word in one two; do gsub J -o log -e logs -b y echo $word; qwait $J; done; cat log; ls logs | norm
  one
  two
  echo.eJ
  echo.eJ
  $ gsub J -N n -t 5 -j y -o 'logs/$JOB_NAME_$JOB_ID.$TASK_ID' -b y 'echo joined >&2'; qwait $J; cat logs/n_$J.5
  joined

The script's arguments, its interpreter and its input; and commands.

  $ printf '#!/bin/sh\nprintf "[%%s]" "$@"; echo\n' > args.sh; says args.sh -N 'b c' ''
  [-N][b c][]
  $ printf '#!/bin/false\nBEGIN { print "awk" }\n' > script; printf '#!/bin/sh\nexec awk -f "$1"\n' > awk; chmod +x awk
  $ says -S "$WORK/awk" script
  awk
  $ says -i "$WORK/log" -b y wc -l
  2
  $ says -v X=1 -b y echo '$X'; says -b y -shell n echo '$X'; says -b y sh -c 'echo a b'; Y=2 says -V -b y echo '$Y'
  1
  $X
  a b
  2

Its variables.

  $ cat > env.sh <<'END'
  > echo $JOB_NAME $QUEUE $NSLOTS $NHOSTS $ENVIRONMENT $RESTARTED ${ARC%%-*} ${PE-none} ${PE_HOSTFILE-none}
  > echo $SGE_O_WORKDIR $SGE_O_HOME $SGE_O_LOGNAME $SGE_STDOUT_PATH $SGE_STDERR_PATH
  > [ $JOB_ID = ${PBS_JOBID%%.*} ] && [ $JOB_SCRIPT = $0 ] && [ -d $TMPDIR ] && [ $SGE_O_HOST ] && echo right
  > END
  $ says env.sh
  env.sh batch 1 1 BATCH 0 lx none none
  WORK WORK/home USER WORK/said WORK/said
  right

-now y does not wait, and -verify submits nothing.

  $ replies sge qsub -cwd -now y ok.sh
  Your job N ("ok.sh") has been submitted
  $ replies sge qsub -cwd -now y -h -N eager ok.sh; state $(qselect -N eager)
  Your job N ("eager") has been submitted
  2> Your qsub request could not be scheduled, try again later.
  C
  $ sge qsub -verify -N unsent -l h_rt=60 ok.sh | grep -e Name -e wall; qselect -N unsent
  Job_Name = unsent
  Resource_List.walltime = 00:01:00

Its help names only options that the man page has.

  $ sge qsub --version | grep -c '^Version'
  1
  $ page=$(dirname "$(command -v qsub)")/../share/man/man1/qsub.1
  $ for flag in $(sge qsub -help | sed -n 's/^  -\([^ -][^ ]*\) .*/\1/p'); do
  >   sed -n '/^.Sh GRID ENGINE/,$p' $page | grep -qE "^\.It .*Fl $flag( |\$)" && echo found || echo "-$flag is missing"
  > done | sort -u
  found
