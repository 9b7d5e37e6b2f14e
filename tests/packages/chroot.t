In $ROOT, a bare Debian without an init system, the packages bring all that they need.

  $ test -d "$ROOT/packages" || exit 1
  $ inside() { chroot "$ROOT" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive sh -c "$1"; }
  $ quietly() { inside "$1" > log 2>&1 || cat log; }
  $ hostname head; ip link set lo up; mount --bind "$ROOT" "$ROOT"
  $ mount -t proc proc "$ROOT/proc"; mount -t sysfs -o ro sys "$ROOT/sys"
  $ quietly 'apt-get -y --no-install-recommends install /packages/*.deb'

Each program runs and has its page, and none has GLib built in.

  $ inside 'for path in $(dpkg -L capstan-server capstan-mom capstan-client capstan-dev | grep "^/usr/s*bin/"); do
  >   $path --help > /dev/null && ls /usr/share/man/man[18]/${path##*/}.[18].gz > /dev/null || echo $path
  > done'
  $ inside 'ldd /usr/bin/qsub' | grep -c libglib
  1
  $ inside 'pbs-config --cflags; ls $(pbs-config --libdir)/libtorque.so* /usr/include/torque/tm.h'
  -I/usr/include/torque
  /usr/include/torque/tm.h
  /usr/lib/*/libtorque.so (glob)
  /usr/lib/*/libtorque.so.2 (glob)
  /usr/lib/*/libtorque.so.2.0.0 (glob)

An image has no store, whose name would be the builder's. It starts the daemons when it boots.

  $ inside 'find /var/spool/capstan -mindepth 1; ls /etc/systemd/system/multi-user.target.wants | grep pbs'
  /var/spool/capstan/mom_priv
  pbs_mom.service
  pbs_server.service

Started as the units would start them, they run a user's job.

  $ inside '/usr/libexec/capstan/pbs_first_start && pbs_server && pbs_mom'
  Made a store in /var/spool/capstan, with the queue batch
  $ inside 'timeout 120 sh -c "until pbsnodes -l free | grep head; do sleep 0.2; done"'
  head * free (glob)
  $ inside 'su -l alice -c "timeout 120 qwait \$(echo \"id -un; echo \\\$PBS_QUEUE\" | qsub) && cat STDIN.o0"'
  alice
  batch
  $ inside 'su -l alice -c "echo true | qsub -h"'
  1.head
  $ inside 'cd /var/spool/capstan; kill $(cat server_priv/server.lock mom_priv/mom.lock); flock server_priv/store true'

A purge leaves the jobs, and says so.

  $ inside 'dpkg --purge capstan-server capstan-mom capstan-client capstan-dev libtorque2' 2>&1 | grep kept | sort
  The jobs, the queues and the accounting log are kept in /var/spool/capstan/server_priv
  This node's jobs, hooks and undelivered output are kept in /var/spool/capstan
  $ inside 'find /etc /usr /var/lib -name "*capstan*" -o -name "pbs[_-]*"; ls -d /var/spool/capstan/*_*'
  /var/spool/capstan/mom_priv
  /var/spool/capstan/server_priv
  $ quietly 'apt-get -y --no-install-recommends install /packages/*.deb'
  $ inside '/usr/libexec/capstan/pbs_first_start && pbs_server && qselect -s H && qterm'
  1.head
