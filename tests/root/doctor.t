pbs_doctor takes a new site of several hosts from nothing to a running job, and then finds what breaks it.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../doctor.sh"
  $ unshare --net --uts true || exit 80
  $ make_hosts; chmod a+rx $PBS_HOME; rm login.home/server_name
  $ doctor() { host=$1; shift; found at $host root pbs_doctor -q "$@"; }
  $ cured() { mend at $host root && doctor $host; }
  $ stop_munge() { pid=$(cat $1.munge.pid); kill $pid; wait_for is_dead $pid; }
  $ is_up() { at head root pbsnodes -l free | grep -q "^$1 "; }

Each host has a /run and an /etc/munge of its own. These two programs stand in for its init and its sshd.

  $ for host in head node1 node2 login; do
  >   install -D -m 600 key $host.etc/munge.key; on $host mount --bind $D/$host.etc /etc/munge; on $host mount -t tmpfs none /run
  > done
  $ mkdir bin; PATH=$D/bin:$PATH; cat > bin/service <<END
  > #!/bin/sh
  > [ "\$*" = 'munge restart' ] && cd $D && host=\$(hostname) || exit
  > pid=\$(cat \$host.munge.pid 2> /dev/null) && kill -KILL \$pid
  > while grep -qs '^State:.[RSDT]' /proc/\${pid:-0}/status; do sleep 0.1; done
  > munged -f -S $D/\$host.munge --pid-file $D/\$host.munge.pid --log-file $D/\$host.munge.log --seed-file $D/\$host.seed --origin 127.0.0.1 2> /dev/null
  > END
  $ printf '#!/bin/sh\ncp %s/${1%%%%:*}.etc/${1#*:/etc/munge/} $2\n' $D > bin/scp; chmod +x bin/*

From nothing.

  $ doctor node1
  FAULT server: head does not answer (Connection refused)
    It must be up, and let TCP port 15001 through its firewall. On head, run:
    run: pbs_doctor
  [1]
  $ doctor head
  FAULT server: pbs_server is not running, and DIR/head.home has no store
    If it had one, restore a backup: see pbs_backup(8).
    For a new cluster, run as root:
    run: pbs_server -d DIR/head.home -t create
  [1]
  $ mend at head root; doctor node1
  FAULT nodes: the cluster has no nodes
    A node joins when its pbs_mom starts. On each, run as root:
    run: pbs_mom -d DIR/node1.home
  FAULT queues: there is no queue
    As a manager, run:
    run: qmgr -c 'create queue batch queue_type = Execution, enabled = true, started = true'
  FAULT queues: there is no default queue, so qsub fails without -q
    As an operator, run:
    run: qmgr -c 'set server default_queue = batch'
  FAULT scheduling: it is off, so no job starts
    As an operator, run:
    run: qmgr -c 'set server scheduling = true'
  [1]
  $ at node1 root sh -c "$(remedies | head -n 1)"; wait_for is_up node1; doctor head > /dev/null; cured
  $ at head root qmgr -c 'create node node2'; doctor node2
  FAULT nodes: node node2 is down, and has never run a pbs_mom
    A node joins when its pbs_mom starts. On each, run as root:
    run: pbs_mom -d DIR/node2.home
  [1]
  $ cured; found at login alice pbs_doctor -q
  FAULT server: no server is named
    As root, run this, and type the server's host name:
    run: read -r name && mkdir -p DIR/login.home && echo "$name" > DIR/login.home/server_name
    To make this host the server instead, see pbs_server(8); and for a cluster of your own, pbs_local(1).
  [1]
  $ echo head | mend at login root; doctor login
  $ runs() { at login alice timeout $PATIENCE qwait $(at login alice qsub -l nodes=$1 -o /dev/null -e /dev/null ok.sh); }; runs node1+node2

It knows what each host is, and tells a user what only root can see.

  $ for host in head node1 login; do found at $host alice pbs_doctor | grep -e '^ok host' -e '^skipped [^c]'; done
  ok host: head is the server, and its PBS home is DIR/head.home
  skipped permissions: what is in DIR/head.home/server_priv/store: only its owner and root can see that
  ok host: node1 is a node, and its PBS home is DIR/node1.home
  ok host: login is a submit host, and its PBS home is DIR/login.home

MUNGE has another key, is down, hangs, or has the wrong time.

  $ head -c 128 /dev/urandom > login.etc/munge.key; on login service munge restart; doctor login
  FAULT server: this host's MUNGE key is not that of head
    As root, run:
    run: scp head:/etc/munge/munge.key /etc/munge/munge.key && service munge restart
  [1]
  $ cured; stop_munge head; doctor login | sed 's/Failed.*/Failed/'; doctor head | sed 's/Failed.*/Failed/'; host=head; cured; doctor login
  FAULT server: MUNGE on head: Failed
    As root on head, run:
    run: service munge restart
  FAULT munge: MUNGE on head: Failed
    As root, run:
    run: service munge restart
  $ kill -STOP $(cat login.munge.pid); doctor login -t 6 | sed 's/munge: .*/munge/'; host=login; cured
  FAULT munge
    As root, run:
    run: service munge restart
  FAULT server: it cannot be asked until this host's munged works
  $ cc -shared -fPIC -o wrong-clock.so "$TESTDIR/../tools/wrong_clock.c"; stop_munge login
  $ LD_PRELOAD=$D/wrong-clock.so munge_on login $D/key; doctor login
  FAULT server: MUNGE finds this host's clock minutes from that of head
    As root on this host and on head, have the time kept by NTP:
    run: timedatectl set-ntp true
  [1]
  $ on login service munge restart; doctor login

The server's name has no address, or a firewall is in the way.

  $ grep -v head hosts > fewer; on login mount --bind fewer /etc/hosts; doctor login
  FAULT server: the server's name, head, has no address here (*) (glob)
    If the name is right, run this as root, and type its address:
    run: read -r address && echo "$address" head >> /etc/hosts
  [1]
  $ address_of head | cured; partition login; doctor login -t 6; heal
  FAULT server: head does not answer (within 6 s)
    It must be up, and let TCP port 15001 through its firewall. On head, run:
    run: pbs_doctor

The server serves its host alone.

  $ crash_on head; revive_on head --no-tcp; doctor head | head -n 3
  warning server: no other host can join the cluster: pbs_server runs with --no-tcp
    As root, restart it, which ends no job:
    run: kill -KILL PID && pbs_server -d DIR/head.home

A remedy for anything else keeps it closed.

  $ rm head.home/server.socket; doctor head | grep -m 1 'run: kill'
    run: kill -KILL PID && pbs_server --no-tcp -d DIR/head.home
  $ at head root sh -c "$(remedies | head -n 1)"; doctor head > /dev/null
  [1]
  $ at head root sh -c "$(remedies | head -n 1)"; wait_for both_nodes_are_free; doctor head

Modes and owners in a node's home.

  $ chmod 700 node1.home node1.home/mom_priv/jobs; chmod 666 node1.home/server_name; chown bob node1.home/mom_priv; doctor node1
  FAULT permissions: users cannot pass through DIR/node1.home
    As root, run:
    run: chmod a+x DIR/node1.home
  FAULT permissions: others than its owner can change DIR/node1.home/server_name
    As root, run:
    run: chmod go-w DIR/node1.home/server_name
  FAULT permissions: DIR/node1.home/mom_priv belongs to uid 61002, and pbs_mom runs as uid 0
    As root, run:
    run: chown 0 DIR/node1.home/mom_priv
  FAULT permissions: users cannot pass through DIR/node1.home/mom_priv/jobs
    As root, run:
    run: chmod a+x DIR/node1.home/mom_priv/jobs
  [1]
  $ cured; runs node1

Only the mom knows the server's name.

  $ echo '$pbsserver head' >> node1.home/mom_priv/config; rm node1.home/server_name; found at node1 alice pbs_doctor -q | head -n 3
  FAULT server: no server is named
    As root, run this:
    run: mkdir -p DIR/node1.home && echo head > DIR/node1.home/server_name
  $ mend at node1 root; doctor node1

A mom has died, or has another's name.

  $ crash_on node1; wait_for eval '! is_up node1'; doctor head; doctor node1
  FAULT nodes: the server does not hear from node1
    For the cause, run there:
    run: pbs_doctor
  FAULT mom: pbs_mom is not running for node1
    As root, start it:
    run: pbs_mom -d DIR/node1.home
  [1]
  $ cured; at login root pbs_mom -H node1; wait_for grep -q Another login.home/mom_logs/pbs_mom.log; doctor login
  FAULT mom: the server takes another host's pbs_mom for node1
    As root, run this, and type a name of its own for this one:
    run: read -r name && kill -KILL PID && pbs_mom -H node1 -d DIR/login.home -H "$name"
  [1]
  $ echo login | cured; crash_on login; at head root qmgr -c 'delete node login'; rm -r login.home/mom_priv

Where systemd has the mom's unit, that is what starts it.

  $ wants=/run/systemd/system/multi-user.target.wants; on login mkdir -p $wants; on login touch $wants/pbs_mom.service
  $ found at login root env PBS_HOME= PBS_DEFAULT=head pbs_doctor -q; on login rm -r /run/systemd
  FAULT mom: pbs_mom is not running for login
    As root, start it:
    run: systemctl restart pbs_mom

A spool is short of room, full, or read-only.

  $ spool=$D/node2.home/mom_priv/jobs; crash_on node2; on node2 mount -t tmpfs -o size=4m,mode=711 none $spool
  $ revive_on node2; wait_for is_up node2
  $ disks() { at node2 root pbs_doctor -q | grep -A 2 ' disks .*jobs' | tee $WORK/.findings | tidy; }; disks
  warning disks: the disk of DIR/node2.home/mom_priv/jobs has only 3 MiB free
    Make room; no daemon needs a restart. To see what takes the most:
    run: du -x -ah DIR/node2.home/mom_priv/jobs | sort -rh | head
  $ on node2 sh -c "cat /dev/zero > $spool/filler" 2> /dev/null; disks | head -n 1; on node2 sh -c "$(remedies)" | grep -c filler
  FAULT disks: the disk of DIR/node2.home/mom_priv/jobs is full
  1
  $ on node2 rm $spool/filler; on node2 mount -o remount,ro $spool; disks; mend on node2; disks | head -n 1
  FAULT disks: the disk of DIR/node2.home/mom_priv/jobs is read-only
    If dmesg shows no errors on it, run as root:
    run: mount -o remount,rw DIR/node2.home/mom_priv/jobs
  warning disks: the disk of DIR/node2.home/mom_priv/jobs has only 3 MiB free
  $ on node2 mount -o remount,nr_inodes=20 $spool; disks; on node2 mount -o remount,nr_inodes=1000 $spool
  FAULT disks: the disk of DIR/node2.home/mom_priv/jobs can hold no more files
    Make room; no daemon needs a restart. To see what takes the most:
    run: du -x --inodes DIR/node2.home/mom_priv/jobs | sort -rh | head
  $ on node2 mount -o remount,size=200m $spool; disks; runs node2

The server is given to another user. Root's file is in its way, and nobody trusts it.

  $ crash_on head; chown -R bob head.home; chown root head.home/server_priv/store/data.mdb; doctor head
  FAULT permissions: DIR/head.home/server_priv/store/data.mdb belongs to uid 0, and pbs_server runs as uid 61002
    As root, run:
    run: chown 61002 DIR/head.home/server_priv/store/data.mdb
  FAULT server: pbs_server is not running
    As bob, start it:
    run: pbs_server -d DIR/head.home
  [1]
  $ at head root sh -c "$(remedies | head -n 1)"; start=$(remedies | tail -n 1)

That user cannot have root advised to hand over a file of its own.

  $ lock=head.home/server_priv/server.lock; touch roots-own; ln -sf $D/roots-own $lock; chown -h bob $lock
  $ at head root pbs_doctor | grep server.lock | sed "s,$D,DIR,"; rm $lock
  skipped  permissions DIR/head.home/server_priv/server.lock: another user's symbolic link leads there
  $ at head bob sh -c "$start"; doctor node1
  FAULT server: the server at head runs as uid 61002, which is not the one expected
    If that is the user that it is meant to run as, run as root:
    run: echo 61002 > DIR/node1.home/server_user
  [1]
  $ mend at node1 root; wait_for grep -q 61002 node1.home/mom_logs/pbs_mom.log; doctor node1 | head -n 5
  FAULT mom: the pbs_mom of node1 is running, but is not registered
    Its log says: the server at head runs as uid 61002, * (glob)
    It reads server_name, server_user and $pbsserver only as it starts.
    As root, restart it, which ends no job:
    run: kill -KILL PID && pbs_mom -d DIR/node1.home
  $ at node1 root sh -c "$(remedies | head -n 1)"; crash_on node2; at head root qmgr -c 'delete node node2'; doctor node1
  $ echo nobody-here > login.home/server_user; doctor login; cured > /dev/null; cured; runs node1
  FAULT server: the server's user, 'nobody-here', is not known on this host
    Add that user; or run this as root, and then pbs_doctor again:
    run: rm DIR/login.home/server_user
  $ at head root pbs_mom; doctor head
  FAULT mom: pbs_mom does not trust the server, which runs as uid 61002
    If that is the user that it is meant to run as, run as root:
    run: echo 61002 > DIR/head.home/server_user && kill -KILL PID && pbs_mom -d DIR/head.home
  [1]
  $ cured; runs head

  $ cat head.home/*_priv/*.lock node1.home/*_priv/*.lock ./*.pid | xargs kill
