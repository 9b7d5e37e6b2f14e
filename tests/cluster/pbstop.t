pbstop shows the nodes and the jobs. On a terminal it follows them.

  $ . "$TESTDIR/../helpers.sh"; unset COLUMNS LINES NO_COLOR; export LC_ALL=C.UTF-8
  $ frame() { pbstop "$@" | sed -E '1d; s/[0-9]{2}:[0-9]{2}:[0-9]{2}/HH:MM:SS/; s/^([0-9]+(\[\])? +)[^ ]+ +/\1/; s/USER +//'; }
  $ on_terminal() { python3 "$TESTDIR/../tools/on_terminal.py" "$@"; }

Off a terminal there is one plain frame.

  $ sub A -N pair -l nodes=n1:ppn=2+n2,walltime=1:00:00 block.sh; sub B -h -N later ok.sh; job C -N bad -l nodes=n3 fail.sh
  $ sub D -N many -t 1-5%1 -l nodes=n3 block.sh; wait_started $A $(elem $D 1); pbsnodes -o n2; crash n4; wait_for node_is n4 down
  $ frame -c
  Nodes  2 up, 1 offline, 1 down
  CPUs   4 used, 1 free, of 8  [##########..........] 50%
  Jobs   2 running, 2 waiting, 1 completed
  
  n1 [##]  n2 [#o]  n3 [#.]  n4 [XX]
  
  JOB QUEUE NAME  S CPUS     TIME WHERE OR WHY
  0   batch pair  R    3 HH:MM:SS n1/0-1+n2/0
  3[] batch many  R    1 HH:MM:SS 1 running, 0 done
  1   batch later H    1 HH:MM:SS held since * (glob)
  3[] batch many  Q    1 HH:MM:SS 4 tasks: its array may run 1 task at once
  2   batch bad   C      HH:MM:SS exit status 1
  $ COLUMNS=120 pbstop | grep -c 'pair .* 1:00:00 n1'; COLUMNS=30 pbstop | wc -L
  1
  30
  $ mkqueue other; sub E -q other -h -N aside ok.sh; frame -q other | sed -n '3p; $p'; frame -u nobody | sed -n 3p
  Jobs   0 running, 1 waiting, 0 completed, in queue other
  4   other aside H * (glob)
  Jobs   0 running, 0 waiting, 0 completed, of user nobody
  $ qdel $D $E; wait_done $D; pbsnodes -c n2; revive

It follows changes, through a restart of the server too. Keys work while that hangs.

  $ on_terminal 'see:3 used' 'run:qsub -h -N newcomer ok.sh > /dev/null' see:newcomer 'run:pbsnodes -o n3' 'see:1 offline' \
  >   "run:kill -KILL $(pid_of server)" 'see:Out of date: cannot connect' \
  >   'run:pbs_local start $PBS_HOME > /dev/null; pbsnodes -c n3; qsub -h -N afterwards ok.sh > /dev/null' see:afterwards \
  >   'run:kill -STOP $(cat $PBS_HOME/server_priv/server.lock)' 'see:the server does not answer' type:h 'see:this help' type:q -- pbstop
  status 0
  $ kill -CONT $(pid_of server); finish $A; qdel all 2> /dev/null

Keys scroll and choose, and a new size is used.

  $ for i in $(seq 40); do qsub -h -N job$i. ok.sh > /dev/null; done
  $ on_terminal 'see:Rows 1-15 of 40' type:j 'see:Rows 2-16' 'type:\033[B' 'see:Rows 3-17' 'type:\033[Ak' 'see:Rows 1-15' \
  >   'type: ' see:job30. 'see:Rows 16-30' type:G see:job40. 'see:Rows 26-40' 'type:\033[5~' 'see:Rows 11-25' \
  >   'type:\033[1;5Qg' 'see:Rows 1-15' size:30,120 see:LIMIT 'see:Rows 1-21' size:3,10 'see:Nodes' size:24,80 'see:Rows 1-15' \
  >   type:v 'see:q quit' type:v 'see:Rows 1-17' type:c 'see:of 47' type:q -- pbstop
  status 0
  $ on_terminal 'see:of user nobody' type:u "see:of user $ME" see:job1. type:h 'see:this help' type:h see:job1. type:q -- pbstop -u nobody
  status 0

The terminal is given back however it ends, and on Ctrl-Z.

  $ leave=$(printf '\033[?25h\r\033[K\033[?1049l')
  $ for ending in type:q 'type:\003' 'run:kill -TERM $(cat pid)' 'run:kill -HUP $(cat pid)'; do
  >   on_terminal see:job1. "$ending" "see:$leave" -- sh -c 'trap : INT; sh -c "echo \$\$ > pid; exec pbstop"; exit $?'
  > done
  status 0
  status 130
  status 143
  status 129
  $ on_terminal see:job1. hangup -- pbstop | sed 's/status \(0\|-1\)$/ended/'
  ended
  $ on_terminal see:job1. 'type:\032' "see:$leave" 'see:the same' 'type:\n' see:job1. type:j 'see:Rows 2-16' type:q "see:$leave" \
  >   -- sh -mc 'before=$(stty -g); pbstop; [ $(stty -g) = $before ] && echo the same; read line; fg'
  status 0

With NO_COLOR it sends no styles.

  $ styles() { on_terminal see:job1. type:q -- script -qec "env $1 pbstop" sent > /dev/null; grep -ac "$(printf '\033')\[0;[0-9;]*m" sent; }
  $ styles NO_COLOR= | grep -c '^[1-9]'; styles NO_COLOR=1
  1
  0
  [1]

A name cannot drive the terminal, or push the columns aside.

  $ qdel all 2> /dev/null
  $ for name in "$(printf 'a\302\2332J')" "$(printf 'b\342\200\256c')" "$(printf '\346\227\245\346\234\254')"; do qsub -h -N "$name" ok.sh > /dev/null; done
  $ frame | tail -n 3 | sed 's/^.* batch //; s/ H .*/|/'; (LC_ALL=C; frame | tail -n 1 | sed 's/^.* batch //; s/ *H .*//')
  a\xc2\x9b2J|
  b?c        |
  \xe6\x97\xa5\xe6\x9c\xac       | (esc)
  ??

Many nodes share the room.

  $ for i in $(seq 5 400); do echo "create node n$i np = 64"; done | qmgr; sub F -l nodes=n1:ppn=2+n2 block.sh; wait_started $F
  $ frame | sed -n '5p; 11p' | cut -c 1-30; LINES=15 COLUMNS=40 pbstop | sed -n '6,8p'
  n1   #5..XXXXXXXXXXXXXXXXXXXXX
  . idle  1-9 tenths used  # ful
  n1   xXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
  n211 XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
  6 nodes a cell: . idle  1-9 tenths used
  $ finish $F

What cannot be shown is refused.

  $ brief pbstop -q none; brief pbstop 12; PBS_DEFAULT=$WORK/nowhere PBS_CONNECT_TIMEOUT=0 brief pbstop
  2> pbstop: Unknown queue
  2> pbstop: unexpected argument '12'
  2> pbstop: cannot connect to server WORK/nowhere (No such file or directory)
  [188]
