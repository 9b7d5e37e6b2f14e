qconf manages parallel environments, managers and operators.

  $ . "$TESTDIR/../sge.sh"
  $ run qconf -spl
  2> no parallel environment defined
  [1]

-ap opens the template in an editor.

  $ EDITOR=cat run qconf -ap smp
  pe_name            smp
  slots              0
  user_lists         NONE
  xuser_lists        NONE
  start_proc_args    NONE
  stop_proc_args     NONE
  allocation_rule    $pe_slots
  control_slaves     FALSE
  job_is_first_task  TRUE
  urgency_slots      min
  accounting_summary FALSE
  qsort_args         NONE
  2> file unchanged
  [1]
  $ EDITOR=false run qconf -ap smp
  2> the editor, false, ended with status 1; nothing is changed
  [1]
  $ EDITOR=false run env --ignore-signal=CHLD qconf -ap smp
  2> the editor, false, ended with status 1; nothing is changed
  [1]
  $ EDITOR='sed -i /^slots/s/0/8/' run qconf -ap smp
  USER@HOST added "smp" to parallel environment list

In a file, keys that are left out take their defaults.

  $ printf '# For MPI.\npe_name mpi\nallocation_rule \\\n  $fill_up\ncontrol_slaves\ttrue\nstart_proc_args /bin/true\n' > mpi.pe
  $ run qconf -Ap mpi.pe
  USER@HOST added "mpi" to parallel environment list
  2> warning: mpi has 0 slots, so no job will start in it
  $ EDITOR='sed -i /^slots/s/0/64/' run qconf -mp mpi
  USER@HOST modified "mpi" in parallel environment list
  $ crash server; revive; qconf -spl; qconf -sp mpi | grep -v NONE
  mpi
  smp
  pe_name            mpi
  slots              64
  start_proc_args    /bin/true
  allocation_rule    $fill_up
  control_slaves     TRUE
  job_is_first_task  TRUE
  urgency_slots      min
  accounting_summary FALSE
  $ printf 'pe_name mpi\nslots 4\n' > less.pe; qconf -Mp less.pe >/dev/null; qconf -sp mpi | grep -e ^slots -e rule
  slots              4
  allocation_rule    $pe_slots

What it shows can be read back, and so can what qmgr prints.

  $ qconf -sp smp > smp.pe; run qconf -dp smp -Ap smp.pe; qconf -sp smp | cmp - smp.pe
  USER@HOST removed "smp" from parallel environment list
  USER@HOST added "smp" to parallel environment list
  $ qconf -mattr pe allocation_rule '$round_robin' smp >/dev/null; qmgr -c 'print server' | grep ' pe smp' | grep -v '^#' | tee dump
  create pe smp
  set pe smp slots = 8
  set pe smp allocation_rule = $round_robin
  $ qconf -dp smp >/dev/null; qmgr < dump; qconf -sp smp | grep rule
  allocation_rule    $round_robin

Mistakes.

  $ for command in '-Ap mpi.pe' '-ap mpi' '-sp none' '-mp none' '-dp none' '-Ap missing'; do run qconf $command; echo "status $?"; done
  2> parallel environment "mpi" already exists
  status 1
  2> parallel environment "mpi" already exists
  status 1
  2> none is not a parallel environment
  status 1
  2> none is not a parallel environment
  status 1
  2> none is not a parallel environment
  status 1
  2> cannot read missing: No such file or directory
  status 1
  $ for line in 'colour red' 'slots many' slots 'allocation_rule 0' 'user_lists staff' 'pe_name again'; do
  >   printf 'pe_name new\n%s\n' "$line" > bad.pe; run qconf -Ap bad.pe; echo "status $?"
  > done
  2> unknown attribute name "colour"
  2> hint: Line 2: colour red
  status 1
  2> Illegal attribute or resource value for slots
  2> hint: Line 2: slots takes a whole number from 0 up, not 'many'
  status 1
  2> no value for "slots"
  2> hint: Line 2: slots
  status 1
  2> Illegal attribute or resource value for allocation_rule
  2> hint: allocation_rule takes $pe_slots, $fill_up, $round_robin or a number from 1 up, not '0'
  status 1
  2> No support for requested service MSG=user_lists
  2> hint: user_lists = staff would restrict users, and cannot be enforced: Capstan has no named access lists; use a queue with acl_users and pe_list
  status 1
  2> "pe_name" is given twice
  2> hint: Line 2: pe_name again
  status 1
  $ echo 'slots 1' > bad.pe; run qconf -Ap bad.pe
  2> required attribute "pe_name" is missing
  [1]
  $ brief qconf -sconf; brief qconf -sp
  2> qconf: invalid option argument "-sconf"; qconf --help lists those that there are, and qmgr sets the rest
  2> qconf: -sp needs NAME
  [2]
  $ printf 'pe_name old\nslots 1\nstart_proc_args /opt/startmpi.sh $pe_hostfile\nurgency_slots max\n' > old.pe; run qconf -Ap old.pe
  USER@HOST added "old" to parallel environment list
  2> warning: start_proc_args has no effect: Capstan does not run it. Use a prologue
  2> warning: urgency_slots has no effect: a range of slots counts as its minimum in a job's priority

One that a queue or a job names cannot be deleted.

  $ run qconf -aattr queue pe_list smp batch; run qconf -dp smp
  USER@HOST modified "batch" in cluster queue list
  2> Invalid request
  2> hint: Parallel environment smp is in the pe_list of queue batch. First run: qconf -dattr queue pe_list smp batch
  [1]
  $ qconf -dattr queue pe_list smp batch >/dev/null; gsub J -h -pe smp 2 ok.sh; replies qconf -dp smp
  2> Invalid request
  2> hint: Parallel environment smp is in use by job N. Let its jobs end, or delete them
  [1]
  $ stop $J; run qconf -dp smp
  USER@HOST removed "smp" from parallel environment list

Managers and operators are the server's.

  $ run qconf -am maui,ann -ao bob; run qconf -sm; qconf -so
  USER@HOST added "maui" to manager list
  USER@HOST added "ann" to manager list
  USER@HOST added "bob" to operator list
  USER
  maui
  ann
  bob
  $ run qconf -am maui
  2> manager "maui" already exists
  [1]
  $ run qconf -dm ann -do bob; sattr managers operators
  USER@HOST removed "ann" from manager list
  USER@HOST removed "bob" from operator list
  managers = USER@HOST,maui@*
  operators unset
  $ run qconf -dm ann
  2> denied: manager "ann" does not exist
  [1]
  $ qconf -sql -sel | xargs
  batch n1 n2 n3 n4
