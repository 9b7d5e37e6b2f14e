A user cannot fill the server with orders for a mom that does not read them.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"
  $ server=$(pid_of server); cap_memory $server 768; wide=$(printf '%060000d' 0)
  $ sub A -l nodes=n1,walltime=10000,other=$wide,arch=$wide block.sh 2> /dev/null; wait_started $A

Messages and signals are refused. Other nodes work on.

  $ kill -STOP $(pid_of n1); crowd messages $A
  Node n1 has yet to read 16 MiB of orders, and is sent no signals or messages until it does
  $ brief qsig -s USR1 $A; job B -l nodes=n2 ok.sh; attr $B exit_status
  2> qsig: Resource temporarily unavailable A.HOST
  exit_status = 0

Orders that cannot be refused cost the mom its link, and it is told what it needs when it is back.

  $ crowd alterations $A 600; grep -o 'it has left .*' $PBS_HOME/server_logs/pbs_server.log; nattr n1 state
  it has left 64 MiB of orders unread
  state = down
  $ qdel $A 2> /dev/null; kill -CONT $(pid_of n1); wait_done $A; test $(pid_of server) = $server
