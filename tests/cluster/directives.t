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
  2> warning: -m e has no effect: this version of Capstan sends no mail
  2> warning: qos=high has no effect: it is recorded, but Capstan does not act on it
  $ PBS_HINTS=off try '#PBS -m e\n'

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
