GPUs, with a stand-in for NVML.

  $ . "$TESTDIR/../helpers.sh"
  $ { echo '#!/bin/sh'; echo 'echo "[${CUDA_VISIBLE_DEVICES-unset}]" $(cat ${PBS_GPUFILE:-/dev/null})'; cat block.sh; } > t.sh
  $ start() { name=$1; shift; sub $name -k d -o $name.out "$@" t.sh; eval wait_started \$$name; cat $name.out; }
  $ cc -shared -fPIC -o libnvidia-ml.so.1 "$TESTDIR/../tools/nvml.c"

A mom finds them by itself, and each job gets its own, by UUID.

  $ sed -i /ngpus/d $PBS_HOME/nodes/n[12]/mom_priv/config; LD_LIBRARY_PATH=$WORK configure_node n1; nattr n1 gpus
  gpus = 2
  $ start A -l gpus=1; start B -l nodes=1:gpus=1
  [GPU-a] n1-gpu0
  [GPU-b] n1-gpu1
  $ sub C -l gpus=1 t.sh; cycle; state $C
  Q
  $ qdel $C; finish $A

A job that asked for none sees none, whatever it was submitted with or its profile sets.

  $ printf '#!/bin/sh\nHOME=%s exec bash --login\n' "$WORK" > shell; chmod +x shell; echo 'export CUDA_VISIBLE_DEVICES=1' > .bash_profile
  $ CUDA_VISIBLE_DEVICES=0 start D -V -S "$WORK/shell" -l nodes=n1
  []
  $ finish $B $D

An administrator can give a number instead. A task gets the GPUs of its own node.

  $ qmgr -c 'set node n3 gpus = 4' -c 'set node n4 gpus = 1'; start E -l nodes=n3:gpus=1
  [0] n3-gpu0
  $ echo 'pbsdsh -s -E sh -c "echo \$CUDA_VISIBLE_DEVICES"' > each.sh; job F -l nodes=n4:gpus=1+n3:gpus=2 -o out each.sh; cat out
  0
  1,2

TORQUE's modes are no properties.

  $ sub M -h -l nodes=1:gpus=1:exclusive_process t.sh; qdel $M
  warning: a GPU mode in nodes= has no effect: a job has its GPUs to itself, in the mode that they are in

If NVML does not start, the mom says why.

  $ NVML_IS_BROKEN=1 LD_LIBRARY_PATH=$WORK configure_node n2; nattr n2 gpus
  warning: no GPUs are found, because NVML does not start: Driver Not Loaded
  gpus unset
