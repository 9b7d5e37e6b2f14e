Packets are lost between the hosts, for less time than it takes a node to count as down.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"
  $ unshare --net --uts nft list ruleset || exit 80
  $ make_hosts; start_cluster '$source_login_batch false'; work_from_login
  $ other_work() { qwait $(qsub -l nodes=node2 ok.sh); }
  $ spool_is_empty() { ! ls $1.home/mom_priv/jobs | grep '^[0-9]'; }

The order to start does not get through. Other nodes work meanwhile, and the job then runs once.

  $ filter to node1 drop; sub A -l nodes=node1 -r n block.sh; other_work; state $A; test -e $WORK/.t/started.$A
  R
  [1]
  $ heal; release $A 3; outcome $A
  1 run, status 3, QSE

It gets through, and no answer does. The server is restarted as well.

  $ filter from node1 drop; sub B -l nodes=node1 -r n block.sh; wait_started $B; other_work
  $ crash_on head; revive_on head; heal; release $B 4; outcome $B; wait_for both_nodes_are_free
  1 run, status 4, QSE

A job's second node is cut off as the job starts. The script waits for it.

  $ partition node2; sub F -l nodes=node1+node2 block.sh; qwait $(qsub -l nodes=node1 ok.sh); test -e $WORK/.t/started.$F
  [1]
  $ heal; release $F 2; outcome $F
  1 run, status 2, QSE

Nothing passes either way when a job ends. Its output is delivered, and its result waits.

  $ sub C -l nodes=node1 -o c.out block.sh; wait_started $C; partition node1; release $C 5
  $ wait_for eval "ls node1.home/mom_priv/jobs/$C-*/end"; ls c.out; other_work; state $C
  c.out
  R
  $ heal; outcome $C; wait_for spool_is_empty node1
  1 run, status 5, QSE

The end is reported, and the acknowledgement is lost. The next mom's second report changes nothing.

  $ sub E -l nodes=node1 block.sh; wait_started $E; filter to node1 'tcp flags psh drop'; release $E 6; wait_done $E
  $ crash_on node1; ls node1.home/mom_priv/jobs/$E-* | grep -x end; heal; revive_on node1
  end
  $ wait_for spool_is_empty node1; outcome $E; wait_for both_nodes_are_free
  1 run, status 6, QSE

A submission arrives, nothing comes back, and then its connection is reset. qsub asks again, and
there is one job. Only the request is in a packet of this size.

  $ { cat ok.sh; seq -f '# %g' 400; } > long.sh
  $ filter from login 'meta length > 1200 add @ports { tcp sport }'; filter to login 'tcp dport @ports drop'
  $ qsub -h -N once long.sh > id &
  $ wait_for eval 'at head root qselect -N once | grep .'; cat id
  $ port=$(on head nft list set ip faults ports | sed -n 's/.*elements = { \([0-9]*\).*/\1/p')
  $ on head nft -f - <<END
  > flush table ip faults
  > add rule ip faults input ip saddr $(address_of login) tcp sport $port reject with tcp reset
  > add rule ip faults output tcp dport $port tcp flags & rst == 0 drop
  > END
  $ wait $!; qselect -N once | diff id -; heal

Every eighth packet is lost, in both directions and for every host.

  $ for host in node1 node2 login; do for way in from to; do filter $way $host 'numgen inc mod 8 == 7 counter drop'; done; done
  $ echo 'echo $PBS_ARRAYID >> $PBS_O_WORKDIR/ran; pbs_tmrsh node2 seq 2000 | wc -l' > tasks.sh
  $ qwait $(qsub -t 1-3 -l nodes=node1+node2 -j oe -o lossy tasks.sh); sort ran | xargs; cat lossy-* | xargs
  1 2 3
  2000 2000 2000
  $ on head nft list table ip faults | grep -c 'counter packets [1-9]' | grep -c '[4-6]'
  1

  $ remove_hosts
