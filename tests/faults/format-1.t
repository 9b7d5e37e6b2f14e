What version 1 stored and said. Every later version must pass this with the
fixtures as they are.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../fixtures/fixtures.sh"
  $ export PBS_HOME=$WORK/home PBS_DEFAULT=$WORK/home/server.socket TZ=UTC
  $ load_store home; pbs_backup check | cut -d : -f 2
   server head, with 1004 jobs waiting, 4 running and 3 completed
  $ pbs_server --no-tcp
  $ show() { j=$1; shift; qstat -f -1 $j | sed 's/^[ \t]*//' | grep -E "^($(echo "$@" | tr ' ' '|')) ="; }
  $ for n in 2 3 4 5 6 7 8 9 10 11 '12[]' 13; do echo $n $(val $n Job_Name) $(state $n) $(val $n queue); done
  2 completed C batch
  3 ended R batch
  4 running R batch
  5 suspended S batch
  6 exiting E batch
  7 queued Q stopped
  8 held H batch
  9 waiting W batch
  10 dependent H stopped
  11 routed Q route
  12[] array H batch
  13 deleted C batch
  $ show 2 Job_Owner exit_status; show 4 exec_host Resource_List.licence; show 9 Execution_Time; show 10 depend
  Job_Owner = alice@head
  exit_status = 3
  exec_host = n2/0
  Resource_List.licence = 2
  Execution_Time = Thu Jan  1 00:00:00 2099
  depend = afternotok:3.head
  $ show 7 Resource_List.nodes Resource_List.walltime; vars 7 GREETING
  Resource_List.nodes = 2:ppn=2
  Resource_List.walltime = 01:00:00
  GREETING = hello world
  $ state '12[1]' '12[2]' '12[1000]'; show '12[]' job_array_request
  H C H
  job_array_request = 1-1000%5
  $ qhist 1 | grep -c history
  1
  $ qmgr -c 'print queue stopped' -c 'print pe smp' -c 'print qos urgent' -c 'print reservation dev' | grep -v '^#'
  create queue stopped
  set queue stopped queue_type = Execution
  set queue stopped resources_max.walltime = 10:00:00
  set queue stopped enabled = True
  set queue stopped started = False
  create pe smp
  set pe smp slots = 8
  create qos urgent
  set qos urgent Priority = 1
  create reservation dev
  set reservation dev nodes = spare
  set reservation dev days = Mon
  set reservation dev period_start = 09:00:00
  set reservation dev period_end = 17:00:00
  $ sattr next_job_number resources_available.licence; nattr n2 np properties note
  next_job_number = 14
  resources_available.licence = 20
  np = 4
  properties = far
  note = rack 2

The accounting records that it still owed are written.

  $ cut -d ';' -f 2,3 home/server_priv/accounting/*
  Q;13.head
  D;13.head

A mom finds the ended run in its spool, and delivers the result. That frees the
job that depends on it.

  $ mkdir -p node/mom_priv; cp -R $FORMAT_1/spool node/mom_priv/jobs
  $ echo '$confinement plain' > node/mom_priv/config; pbs_mom -d node -H n1
  $ qwait 3
  [7]
  $ wait_state 10 Q; wait_for eval '! ls -d node/mom_priv/jobs/3.*'
  $ mom=$(cat node/mom_priv/mom.lock); kill $mom; wait_for is_dead $mom; stop_server

A recorded conversation with a node and commands gets the same answers.

  $ load_store home; pbs_server --no-tcp
  $ "$TESTDIR/../tools/conversation.py" replay $PBS_DEFAULT $FORMAT_1/conversation
  * frames came as they were recorded, but for any difference above (glob)

The replay does notice another answer.

  $ stop_server; load_store home; pbs_server --no-tcp; qmgr -c 'set queue stopped resources_max.walltime = 9:00:00'
  $ "$TESTDIR/../tools/conversation.py" replay $PBS_DEFAULT $FORMAT_1/conversation | sed '$d; s/^line [0-9]*: //'
  frame.result.objects[0].attributes.resources_max.walltime was '10:00:00', and is '09:00:00'
  $ stop_server
