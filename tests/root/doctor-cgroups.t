pbs_doctor says why a node has no cgroups.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/hosts.sh"; . "$TESTDIR/../doctor.sh"
  $ unshare --net --uts true && nattr n1 status | grep -q confinement=cgroup || exit 80
  $ AMBIENT='disks.*has only|cgroups.*controller here'; make_hosts; start_cluster '$confinement plain'
  $ doctor() { found at $1 root pbs_doctor -q; }
  $ confines() { wait_for eval "at head root pbsnodes -l free | grep -q $1 && at head root pbsnodes $1 | grep -q confinement=$2"; }

It was told not to.

  $ doctor head; doctor node1 | head -n 3
  warning cgroups: jobs on node1, node2 have no cgroups, so they can leave their CPUs, and overrun their memory
    For the cause, run there:
    run: pbs_doctor
  warning cgroups: jobs on node1 have no cgroups, so they can leave their CPUs, and overrun their memory
    Its configuration asks for that. As root, run:
    run: sed -i --follow-symlinks '/^ *[$]confinement/Id' DIR/node1.home/mom_priv/config && kill -KILL PID && pbs_mom -d DIR/node1.home
  $ at node1 root sh -c "$(remedies | head -n 1)"; confines node1 cgroup
  $ doctor node2 > /dev/null; mend at node2 root; confines node2 cgroup; doctor head

They are read-only, or not mounted, in that host's own namespace.

  $ mounts=$(awk '/ - cgroup2? / { print $5 }' /proc/self/mountinfo)
  $ for mount in $mounts; do on node1 mount -o remount,bind,ro $mount; done
  $ crash_on node1; revive_on node1; confines node1 plain; doctor node1
  warning cgroups: jobs on node1 have no cgroups, so they can leave their CPUs, and overrun their memory
    They are mounted read-only, as in a container. As root, run:
    run: mount -o remount,bind,rw /sys/fs/cgroup* && kill -KILL PID && pbs_mom -d DIR/node1.home (glob)
  $ mend at node1 root; confines node1 cgroup; doctor node1

Mounting cgroup v2 anew could change its options for the whole machine, so that remedy is not tried.

  $ for mount in $mounts; do on node2 umount -l $mount; done
  $ crash_on node2; revive_on node2; confines node2 plain; doctor node2
  warning cgroups: jobs on node2 have no cgroups, so they can leave their CPUs, and overrun their memory
    None are mounted. As root, run:
    run: mount -t cgroup2 none /sys/fs/cgroup && kill -KILL PID && pbs_mom -d DIR/node2.home

  $ remove_hosts
