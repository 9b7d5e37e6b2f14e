#PBS lines.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf "$1" > t.pbs; shift; run sh -c 'qsub -h "$@" t.pbs > id' - "$@" && J=$(cat id); }

They take the command line's options, which win resource by resource.

  $ try '#!/bin/sh\n\n# note\n#PBS -N one -A "two words" # it is -N not\n  #PBS\t-l nodes=2:ppn=2,\\\nwalltime=1h\n#PBS -v A=1\ntrue\n' -l walltime=60 -v 'B="x,y"'
  $ attr $J Job_Name Account_Name; res $J nodes walltime; val $J Variable_List | grep -o 'A=1.*'
  Job_Name = one
  Account_Name = two words
  Resource_List.nodes = 2:ppn=2
  Resource_List.walltime = 00:01:00
  A=1,B=x\,y
  $ try '#PBS -N usual\n#JOB -N custom\n' -C '#JOB'; attr $J Job_Name
  Job_Name = custom

A script saved on Windows runs.

  $ try '\357\273\277#!/bin/sh\r\n#PBS -N dos\r\nexit 3\r\n'; attr $J Job_Name; qrls $J; qwait $J
  Job_Name = dos
  [3]

Nothing is silently ignored.

  $ try '#PBS -N early\nset -e\n#PBS -N early\n#PBS -l mem=1gb\n'
  2> warning: line 4 of the script has no effect, because it follows the command on line 2: #PBS -l mem=1gb
  $ try '#PBS -m e -l qos=high -v NOT_SET\n'
  2> warning: -v NOT_SET passes nothing, because NOT_SET is not set
  2> warning: qos=high has no effect: this server has no QOS levels
  $ try ''
  2> warning: the script is empty, so the job will do nothing
  $ (export PBS_HINTS=off; try '#PBS -l qos=high\n')

A mistake names its line.

  $ try '#!/bin/sh\n#PBS -j x\n'
  2> qsub: illegal -j value
  2> hint: Line 2 of the script: Join_Path takes one of oe,eo,n, not 'x'
  [2]
  $ try '#PBS -N heat sweep\n'
  2> qsub: 'sweep' in a directive is neither an option nor an option's value
  2> hint: Line 1 of the script: #PBS -N heat sweep
  [2]
  $ try '#PBS -N "open\n' | head -n 1
  2> qsub: a quote in a directive is not closed
  $ try '#PBS -X\n' | head -n 1
  2> qsub: -X is not supported: this version of Capstan has no X11 forwarding

Quotes protect a comma of -v, a continued line may repeat the prefix, and a
pasted no-break space is a space.

  $ try '#PBS -v A="x,y",B=2 \\\n#PBS -N next\n#PBS\302\240-A pasted\n'
  $ val $J Variable_List | grep -o 'A=x.*'; attr $J Job_Name Account_Name
  A=x\,y,B=2
  Job_Name = next
  Account_Name = pasted
  $ try '#!/bin/sh\r#PBS -N mac\rexit 4\r'; attr $J Job_Name; qrls $J; qwait $J
  Job_Name = mac
  [4]

A size on the command line replaces the script's, however each is spelt.

  $ try '#PBS -l procs=4\n' -l ncpus=2; res $J procs ncpus
  Resource_List.procs unset
  Resource_List.ncpus = 2

The usual names of folders are expanded in what the user wrote, and only there.

  $ mkdir 'w$USER'; cd 'w$USER'
  $ try '#PBS -d ~/\n#PBS -o $PBS_O_WORKDIR\n#PBS -e /tmp/$USER.err\n'; attr $J init_work_dir Error_Path
  init_work_dir = HOME
  Error_Path = HOST:/tmp/USER.err
  $ job K ../ok.sh; ls ok.sh.* | norm
  ok.sh.eK
  ok.sh.oK
