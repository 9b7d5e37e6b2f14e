A client of libtorque runs clean under valgrind, which cannot run beside AddressSanitizer.

  $ . "$TESTDIR/../helpers.sh"
  $ ! ldd "$(command -v ifl-probe)" | grep -q libasan || exit 80
  $ sub R -l nodes=2:ppn=2 block.sh && wait_started $R
  $ valgrind -q --leak-check=full --errors-for-leak-kinds=definite,indirect --error-exitcode=9 ifl-probe \
  >   connect '*' , server , queues , nodes , jobs , jobs - exec_queue_only , jobs 999 , count nodes \
  >   , submit ok.sh - Hold_Types=u Output_Path=out Variable_List=A=1 x=ODD:1 , submit missing - \
  >   , alter % - Job_Name=new , hold % o - , release % o - , move % batch , locate % \
  >   , select - job_state==HR , selstat - "User_List==$ME" , select - job_state==Z , delete % 'a reason' \
  >   , signal $R CONT , message $R 1 hello , hold $R u - , rerun $R , release $R u - , run $R n9 \
  >   , manage 0 1 made queue_type=e , manage 2 3 '' note=x , manage 1 1 made \
  >   , monitor n1 opsys , log probe.log , delete $R - , disconnect , jobs >out
  $ grep -E '^[a-z]+: [0-9]' out | cut -d ' ' -f 1,2
  jobs: 15001
  submit: 15044
  select: 15016
  run: 15018
  jobs: 15004
