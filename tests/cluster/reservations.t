setres, showres and releaseres, and standing reservations.

  $ . "$TESTDIR/../maui.sh"

Maintenance in five hours. A job that ends before it starts now, and a longer one waits.

  $ steady setres -n maint -s +5:00:00 -d 1:00:00 ALL
  reservation created
  reservation 'maint.0' created on 4 nodes (4 tasks)
  n1:1
  n2:1
  n3:1
  n4:1
  $ steady showbf
  backfill window (user: 'me' group: 'me' partition: ALL) Day Mon DD hh:mm:ss
    8 procs available for       5:00:00
  $ sub A -l nodes=n1,walltime=4:00:00 block.sh; sub B -l nodes=n2,walltime=5:30:00 block.sh; state $A $B
  R Q
  $ steady showstart $B
  job 1 requires 1 proc for 5:30:00
  Earliest start in          6:00:00 on Day Mon DD hh:mm:ss
  Earliest completion in    11:30:00 on Day Mon DD hh:mm:ss
  Best Partition: DEFAULT
  $ steady checkjob $B | sed -n '/^job cannot/,$p'
  job cannot run: it would run into reservation maint.0, from Day Mon DD hh:mm:ss to Day Mon DD hh:mm:ss
  remedy: Its own reservation begins, by Day Mon DD hh:mm:ss. With a walltime of up to 5:00:00 it would start now
  Earliest start in          6:00:00 on Day Mon DD hh:mm:ss
  Earliest completion in    11:30:00 on Day Mon DD hh:mm:ss
  $ steady showres
  Reservations
  ReservationID       Type S       Start         End    Duration    N/P    StartTime
  0                    Job R    00:00:00     4:00:00     4:00:00    1/1    Day Mon DD hh:mm:ss
  1                    Job I     6:00:00    11:30:00     5:30:00    1/1    Day Mon DD hh:mm:ss
  maint.0             User -     5:00:00     6:00:00     1:00:00    4/8    Day Mon DD hh:mm:ss
  3 reservations located
  $ steady showres -n
  reservations on Day Mon DD hh:mm:ss
              NodeName       Type      ReservationID   JobState Task       Start    Duration            StartTime
                    n1        Job                  0    Running    1    00:00:00     4:00:00  Day Mon DD hh:mm:ss
                             User            maint.0        N/A    2     5:00:00     1:00:00  Day Mon DD hh:mm:ss
                    n2        Job                  1       Idle    1     6:00:00     5:30:00  Day Mon DD hh:mm:ss
                             User            maint.0        N/A    2     5:00:00     1:00:00  Day Mon DD hh:mm:ss
                    n3       User            maint.0        N/A    2     5:00:00     1:00:00  Day Mon DD hh:mm:ss
                    n4       User            maint.0        N/A    2     5:00:00     1:00:00  Day Mon DD hh:mm:ss
  4 nodes reserved

It outlasts a crash. Once it is released, the long job starts.

  $ crash server; revive; steady showres maint.0 | grep User
  maint.0             User -     5:00:00     6:00:00     1:00:00    4/8    Day Mon DD hh:mm:ss
  $ steady releaseres maint
  2> ERROR:  cannot locate reservation 'maint'
  2> hint: There is one called maint.0
  [1]
  $ releaseres maint.0; wait_state $B R
  released User reservation 'maint.0'
  $ steady releaseres maint.0
  2> ERROR:  cannot locate reservation 'maint.0'
  2> hint: showres lists them
  [1]
  $ finish $A $B

Only those on its lists may use it. It is named after the first of them.

  $ steady setres -u nobody 'n[12]' | grep "'"; steady setres -u nobody:$ME -d 1:00:00 '^n3$' | grep "'"
  reservation 'nobody.0' created on 2 nodes (2 tasks)
  reservation 'nobody.1' created on 1 node (1 tasks)
  $ steady showres -s
               JobName       User S    StartTime      EndTime Count
              nobody.0     nobody -     00:00:00     INFINITY     4
              nobody.1     nobody -     00:00:00      1:00:00     2
  $ for who in '' -A '-u nobody'; do steady showbf $who | sed 1d; echo; done
    4 procs available with no timelimit
  
    2 procs available with no timelimit
  
    8 procs available with no timelimit
  
  $ sub A -l nodes=n1,walltime=60 block.sh; state $A
  Q
  $ sub B -l walltime=60 -W x=ADVRES:nobody.1 block.sh; sub C -l walltime=60 -W x=FLAGS:ADVRES:nobody.1 block.sh
  $ sub D -l walltime=60,advres=nobody.1 block.sh; state $B $C $D; attr $B exec_host; attr $C exec_host
  R R Q
  exec_host = n3/0
  exec_host = n3/1
  $ qdel $A $D; finish $B $C; releaseres nobody.0 nobody.1
  released User reservation 'nobody.0'
  released User reservation 'nobody.1'

Nodes by property and by count, and times by the clock.

  $ qmgr -c 'set node n1,n2,n3 properties += big'; year=$(($(date +%Y) + 1))
  $ steady setres -f big -s 9:30_01/12/$year -e $year-01-12T17:00 TASKS==2
  reservation created
  reservation 'SYSTEM.0' created on 2 nodes (2 tasks)
  n2:1
  n3:1
  $ showres -v | awk '/User/ { print $1, $6, $7, $9, $10, $11 }'; releaseres SYSTEM.0
  SYSTEM.0 7:30:00 2/4 Jan 12 09:30:00
  released User reservation 'SYSTEM.0'

A count is made up of nodes that are unreserved, online and free. They then stay the same.

  $ taken() { qmgr -c "list reservation $1" | sed -n 's/.*assigned_nodes = //p'; }
  $ pbsnodes -o n4; sub A -l nodes=n3,walltime=1:00:00 block.sh; setres -n named '^n2$' > /dev/null
  $ for name in z y a; do PBS_HINTS=off setres -n $name TASKS==1 | grep :1; done
  n1:1
  n3:1
  n4:1
  $ pbsnodes -c n4; finish $A; qmgr -c 'create node n5; set reservation z.0 comment = kept'
  $ crash server; revive; for name in z y a; do taken $name.0; done
  n1
  n3
  n4
  $ qmgr -c 'delete node n5'; releaseres named.0 z.0 y.0 a.0 > /dev/null

A standing reservation of one node for short jobs, each day from 22:00 to 23:00.

  $ qmgr -c 'create reservation dev node_count = 1, days = all, period_start = 22:00:00, period_end = 23:00:00, max_walltime = 0:30:00'
  $ showres | awk '/User/ { print $1, $2, $6, $7, $11 }'
  dev.0.0 User 1:00:00 1/2 22:00:00
  dev.1.0 User 1:00:00 1/2 22:00:00
  $ steady releaseres dev.0.0
  2> ERROR:  cannot locate reservation 'dev.0.0'
  2> hint: A standing reservation's periods are released only all together: releaseres dev
  [1]
  $ releaseres dev
  released User reservation 'dev'

A node that does not exist gets one warning, and not one with each later change.

  $ run qmgr -c 'create reservation odd nodes = n9; set reservation odd nodes += n1; set reservation odd days = Mon'
  2> warning: no node has the name or property n9
  $ qmgr -c 'delete reservation odd'

Mistakes reserve nothing.

  $ for mistake in '' 'x9' '(' 'TASKS==5' '-f none ALL' '-s 25:00 ALL' '-s 9:00_02/30 ALL' '-d soon ALL' '-d 60 -e +60 ALL' \
  >   '-s +120 -e +60 ALL' '-r PROCS=1 ALL' '-n a/b ALL'; do brief setres $mistake; done
  2> setres: no node is named
  2> ERROR:  no node matches 'x9'
  2> ERROR:  cannot interpret regular expression '('
  2> ERROR:  cannot create reservation: it needs 5 nodes, and 4 would do
  2> ERROR:  cannot create reservation: it needs 1 node, and 0 would do
  2> setres: -s takes a time such as +5:00:00, 14:30_06/20 or 2027-06-20T14:30, not '25:00'
  2> setres: -s takes a time such as +5:00:00, 14:30_06/20 or 2027-06-20T14:30, not '9:00_02/30'
  2> setres: -d takes [[[DD:]HH:]MM:]SS, not 'soon'
  2> setres: -d and -e cannot be given together
  2> ERROR:  cannot create reservation (invalid timeframe)
  2> setres: -r is not supported: this version of Capstan has no reservations of part of a node
  2> ERROR:  Invalid request
  [1]
  $ showres | tail -n 1
  0 reservations located
  $ steady showres none
  2> ERROR:  cannot locate reservation 'none'
  [1]
