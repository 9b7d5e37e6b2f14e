pbs_appreg makes a queue of a Symphony application profile.

  $ . "$TESTDIR/../helpers.sh"
  $ cp "$TESTDIR/../inputs/application-profile.xml" risk.xml
  $ settings() { qmgr -c 'print server' | grep -e ' risk' -e '^create plan'; }
  $ try() { sed -E "$1" risk.xml > changed.xml; run pbs_appreg changed.xml; }

An error gives the line, and leaves nothing behind.

  $ try 's/>0.5</>0.555</'
  2> pbs_appreg: changed.xml:11: '0.555' is not a number from 0 to below 9999999, with at most two decimals
  [1]
  $ try 's/"cpu_intensive"/"-cpu"/'
  2> pbs_appreg: changed.xml:6: '-cpu' is not a name of 1 to 32 letters, digits, '_' or '-', with no '-' at the start
  [1]
  $ try 's/"cpu_intensive"/"memory_intensive"/'
  2> pbs_appreg: changed.xml:10: the slot memory_intensive is defined twice
  [1]
  $ try 's/slotDefinitionName="mem/slotDefinitionName="no_mem/'
  2> pbs_appreg: changed.xml:17: the session type RecoverableJob names the slot 'no_memory_intensive', which is not defined
  [1]
  $ try 's/"MDS"/"SLOT"/'
  2> pbs_appreg: changed.xml:3: Consumer must have resourceAllocationType="MDS"
  [1]
  $ try 's/MDSPlan1/plan one/'
  2> pbs_appreg: changed.xml:4: MDS needs a planName of 1 to 64 letters, digits, '_' or '-'
  [1]
  $ try '/<Metric/d'
  2> pbs_appreg: changed.xml:6: the slot cpu_intensive must take some of one Metric
  [1]
  $ try '/SlotDefinition|Metric|<Type/d'
  2> pbs_appreg: changed.xml:11: the profile ends without a SlotDefinition
  [1]
  $ try 's/"maxmem">250/"maxtmp">250/'
  2> pbs_appreg: changed.xml:8: the server knows no metric maxtmp
  2> hint: Make it with: qmgr -c 'create resource maxtmp'
  [1]
  $ try 's/"risk"/"9 risks"/'
  2> pbs_appreg: changed.xml:3: the application 9 risks: Invalid request
  2> hint: A queue's name is a letter, then up to 63 letters, digits, '-', '_' or '.'
  [1]
  $ try 's,</MDS>,,' | cut -c 1-58
  2> pbs_appreg: changed.xml:20: it is not well-formed XML: 
  $ run pbs_appreg missing.xml | cut -c 1-34; settings
  2> pbs_appreg: Failed to open file
  [1]

Registering.

  $ run pbs_appreg risk.xml; settings
  Registered risk as a queue in plan MDSPlan1
  create plan MDSPlan1
  # Create and define queue risk
  create queue risk
  set queue risk queue_type = Execution
  set queue risk slot_definition.cpu_intensive = ncpus=4:maxmem=250
  set queue risk slot_definition.memory_intensive = ncpus=0.5:maxmem=4000
  set queue risk default_slot = cpu_intensive
  set queue risk session_type.RecoverableJob = memory_intensive
  set queue risk resource_plan = MDSPlan1
  set queue risk comment = "Symphony application of the consumer /finance/risk"
  set queue risk enabled = True
  set queue risk started = True
  $ job A -q risk -l slots=1,session_type=RecoverableJob ok.sh; res $A slot; attr $A exit_status
  Resource_List.slot = ncpus=0.5:maxmem=4000
  exit_status = 0
  $ run qsub -q risk -l slots=1,session_type=Plain ok.sh
  2> qsub: submit error (Job exceeds queue resource limits MSG=cannot locate feasible nodes)
  2> hint: The job could never run: it needs 4 CPUs on one node (for each slot), and the most that any node has is 2 CPUs. pbsnodes shows what the nodes have
  [190]

Registering again replaces the slots, and keeps the queue's other settings and the plan's. A faulty
profile changes nothing.

  $ qmgr -c 'set queue risk max_running = 5, started = false; set plan MDSPlan1 placement = spread'
  $ settings > before; try 's/>4000</>lots</' > /dev/null; settings | diff before -
  $ try 's/memory_intensive/lean/; s/"lean">/"lean" default="true">/; s/slotDefinitions/SlotDefinitions/
  >   s/>4</>1</; s/"maxmem"/& limit="9"/; s/"Plain" priority="1"/"Plain" priority="2"/; s,</Profile>,<SOAM><SSM/></SOAM>&,'
  Registered risk as a queue in plan MDSPlan1
  2> warning: changed.xml:8: limit of Metric has no effect
  2> warning: changed.xml:10: cpu_intensive is the default already, and stays so
  2> warning: changed.xml:12: limit of Metric has no effect
  2> warning: changed.xml:18: a session type's priority has no effect; jobs can have one with qsub -p
  2> warning: changed.xml:20: the element SOAM has no effect
  $ settings; qmgr -c 'print plan' | grep ^set
  create plan MDSPlan1
  # Create and define queue risk
  create queue risk
  set queue risk queue_type = Execution
  set queue risk max_running = 5
  set queue risk slot_definition.cpu_intensive = ncpus=1:maxmem=250
  set queue risk slot_definition.lean = ncpus=0.5:maxmem=4000
  set queue risk default_slot = cpu_intensive
  set queue risk session_type.RecoverableJob = lean
  set queue risk resource_plan = MDSPlan1
  set queue risk comment = "Symphony application of the consumer /finance/risk"
  set queue risk enabled = True
  set queue risk started = True
  set plan MDSPlan1 placement = spread
  $ job B -q risk -l slots=1,session_type=Plain ok.sh; res $B slot
  Resource_List.slot = ncpus=1:maxmem=250
