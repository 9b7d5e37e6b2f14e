The examples on the manual's other pages, each page on a fresh cluster and in an empty folder.

  $ follow() {
  >   mkdir $1 && (cd $1 && HOME=$PWD pbs_local run --nodes 4 --ppn 2 --mem 32gb -- sh -c "${2:-:} && exec \"\$@\"" sh \
  >     "$TESTDIR/../manual/follow" "$TESTDIR/../../source/doc/$1.md")
  > }
  $ for page in detection gang grid-engine jobs nodes queues scheduling slots; do follow $page; done
  $ follow external-scheduler
  not run: it needs Maui's source

This one replays the cluster's past, so it needs one.

  $ follow policy 'qwait $(echo sleep 1 | qsub -l walltime=60) && until grep -q ";E;" $PBS_HOME/server_priv/accounting/*; do sleep 0.2; done'
