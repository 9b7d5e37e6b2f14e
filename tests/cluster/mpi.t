MPI as installed, on the nodes of a personal cluster.

  $ . "$TESTDIR/../helpers.sh"
  $ try() { printf '#!/bin/sh\n%s\n' "$1" > t.sh; shift; job J -d "$WORK" -l nodes=n2:ppn=2+n4 -j oe -o out "$@" t.sh; sort out | sed 's/ on [^ ]*//; s/ confined//'; }
  $ for mpi in openmpi mpich; do mpicc.$mpi -o ranks.$mpi "$TESTDIR/../tools/ranks.c"; done
  $ cc -shared -fPIC -o settled.so "$TESTDIR/../tools/settled_group.c"
  $ try 'LD_PRELOAD=./settled.so mpirun.openmpi ./ranks.openmpi'
  rank 0 of 3 sums 3 under n2
  rank 1 of 3 sums 3 under n2
  rank 2 of 3 sums 3 under n4
  $ try 'mpiexec.mpich ./ranks.mpich'
  rank 0 of 3 sums 3 under n2
  rank 1 of 3 sums 3 under n2
  rank 2 of 3 sums 3 under n4

Scripts that were written to tell it all work too, and a failure is the launcher's status.

  $ try 'LD_PRELOAD=./settled.so mpirun.openmpi -np 3 -machinefile $PBS_NODEFILE ./ranks.openmpi' | wc -l
  3
  $ try 'mpiexec.mpich -n 3 -f $PBS_NODEFILE sh -c "exit \$((PMI_RANK == 2))"; echo $?'
  1

A user's own settings win: by -v, in their profile, or in Open MPI's file.

  $ show='echo "${OMPI_MCA_plm_rsh_agent##*/}|${OMPI_MCA_orte_default_hostfile##*/}|${HYDRA_BOOTSTRAP_EXEC##*/}" | sed "s/$PBS_JOBID/own/"'
  $ try "$show"; try "$show" -v OMPI_MCA_plm_rsh_agent=ssh,HYDRA_LAUNCHER=ssh
  pbs_tmrsh|own|pbs_tmrsh
  ssh|own|
  $ printf '#!/bin/sh\nHOME=%s exec bash --login\n' "$WORK" > shell; chmod +x shell; mkdir .openmpi
  $ echo 'export OMPI_MCA_orte_default_hostfile=mine' > .bash_profile; echo 'plm_rsh_agent = ssh' > .openmpi/mca-params.conf
  $ try "$show" -S "$WORK/shell"
  |mine|pbs_tmrsh

A job that is submitted from a job with -V gets its own node file.

  $ echo 'test $OMPI_MCA_orte_default_hostfile = $PBS_NODEFILE' > inner.sh; try 'qwait $(qsub -V inner.sh); echo $?'
  0

Each rank has the script's variables, and its own node's GPUs.

  $ qmgr -c 'set node n4 gpus = 1'
  $ for launch in 'LD_PRELOAD=./settled.so mpirun.openmpi -x OWN' mpiexec.mpich; do
  >   try "OWN=x $launch sh -c 'echo \$OWN \$PBS_NODENUM [\$CUDA_VISIBLE_DEVICES]'" -l nodes=n2+n4:gpus=1
  > done
  x 0 []
  x 1 [0]
  x 0 []
  x 1 [0]

Open MPI that is built with TM looks for the node file under the job's id.

  $ echo 'cat "$(dirname "$PBS_NODEFILE")/$PBS_JOBID"' >by-id.sh
  $ job N -l nodes=n1+n2 -o by-id.out by-id.sh; cat by-id.out
  n1
  n2
