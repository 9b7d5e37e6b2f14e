Hooks get a fixed set of variables: none of the job's user, and none of whoever started the mom.

  $ . "$TESTDIR/../helpers.sh"
  $ priv=$PBS_HOME/nodes/n1/mom_priv; mkdir seen
  $ for name in prologue prologue.user epilogue epilogue.user epilogue.precancel health own; do
  >   printf '#!/bin/sh\ntr "\\0" "\\n" < /proc/$$/environ > %s\n' "$WORK/seen/$name" > $priv/$name; chmod 755 $priv/$name
  > done
  $ echo 'PATH=.:/usr/bin::bin:/bin' > $PBS_HOME/nodes/n1/pbs_environment
  $ OF_STARTER=planted configure_node n1 "\$node_check_script $priv/health" '$node_check_interval 0,jobstart'
  $ names() { cut -d = -f 1 seen/$1 | LC_ALL=C sort | xargs; }
  $ planted=BASH_ENV=planted,ENV=planted,IFS=planted,LD_LIBRARY_PATH=planted,PYTHONPATH=planted,TMPDIR=planted,PBS_JOBID=planted
  $ export OMP_NUM_THREADS=planted MAIL=planted PATH=$PATH:/planted

  $ sub A -V -v $planted -l nodes=n1,prologue=$priv/own block.sh 2> /dev/null; wait_started $A; qdel $A; wait_done $A; ls seen | xargs
  epilogue epilogue.precancel epilogue.user health own prologue prologue.user
  $ grep -r planted seen; for name in prologue epilogue epilogue.precancel health; do names $name; done | uniq
  CUDA_VISIBLE_DEVICES ENVIRONMENT PATH PBS_DEFAULT PBS_ENVIRONMENT PBS_JOBID PBS_JOBNAME PBS_KEEPER PBS_MSHOST PBS_NODEFILE PBS_NODENUM PBS_NP PBS_NUM_NODES PBS_NUM_PPN PBS_O_WORKDIR PBS_QUEUE PBS_RESOURCE_NODES PBS_SERVER_USER PBS_VERSION TMPDIR
  $ for name in prologue.user epilogue.user own; do names $name | tr ' ' '\n' | grep -vxF "$(cut -d = -f 1 seen/prologue)" | xargs; done | uniq
  HOME LOGNAME PBS_JOBCOOKIE SHELL USER

Their search path has only absolute folders.

  $ sed -n 's/^PATH=[^:]*//p' seen/* | uniq
  :/usr/bin:/bin

A job in Grid Engine's dialect has copies of its user's variables. Its hooks do not.

  $ rm seen/*; printf '#$ -l hostname=n1\n#$ -V\n#$ -cwd\n#$ -j y\n#$ -o out\necho $SGE_O_MAIL\n' > sge.sh
  $ PBS_DIALECT=sge qsub -sync y sge.sh > /dev/null; cat out; grep -c ^JOB_ID= seen/prologue; grep -r planted seen
  planted
  1
  [1]
