h_vmem limits the address space of a job's processes. AddressSanitizer cannot start under such a limit.

  $ ! objdump -p "$(command -v qsub)" | grep -q libasan || exit 80
  $ . "$TESTDIR/../sge.sh"

Lower case is decimal.

  $ for size in 1G 1g 1.5G 500m; do says -l h_vmem=$size -b y ulimit -v; done
  1048576
  976562
  1572864
  488281

It is for each slot that the job has on the node.

  $ qmgr -c 'set node n1 np = 8'; mkpe smp '$pe_slots'; mkpe fill '$fill_up'
  $ says -pe smp 2-4 -l h_vmem=1G -b y 'echo $NSLOTS; ulimit -v'
  4
  4194304
  $ says -pe fill 9 -l h_vmem=1G -b y "pbsdsh -u sh -c 'ulimit -v'" | sort
  1048576
  8388608
