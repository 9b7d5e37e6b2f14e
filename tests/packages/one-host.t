Installing all the packages under systemd gives a cluster with the queue batch.

  $ . "$TESTDIR/helpers.sh"
  $ ip address add 192.0.2.1/32 dev lo
  $ quietly dpkg -i --skip-same-version /srv/packages/needed/*.deb; install_all
  $ systemctl is-active pbs_server pbs_mom pbs_jobs pbs_web; systemctl is-enabled pbs_server pbs_mom pbs_web | xargs
  active
  active
  active
  inactive
  enabled enabled disabled
  $ systemd-analyze verify --man=no /lib/systemd/system/pbs_*.service
  $ use_cluster; confinement head; sattr default_queue
  cgroup-v2
  default_queue = batch
  $ quietly pbs_doctor

A job can do what its user can: write in /home and /tmp, run a set-id program, make namespaces, and
pin memory. Its mail gets through the server's sandbox, to an exim that is set-id.

  $ install -m 4755 /usr/bin/id /usr/local/bin/root-id
  $ cat > free.sh <<'END'
  > id -un; touch ~/mine /tmp/mine; root-id -un; unshare --user --map-root-user --mount id -u
  > ulimit -l; grep -E '^(NoNewPrivs|Seccomp):' /proc/self/status | xargs; env | grep NOTIFY_SOCKET; true
  > END
  $ job A -j oe -m e -M alice@localhost free.sh; cat free.sh.o*; ls /home/alice/mine /tmp/mine
  alice
  root
  0
  unlimited
  NoNewPrivs: 0 Seccomp: 0
  /home/alice/mine
  /tmp/mine
  $ wait_for grep "^Subject: .*$A" /var/mail/alice

The server cannot do what root can.

  $ grep -E '^(CapEff|Seccomp):' /proc/$(main pbs_server)/status | xargs
  CapEff: 00000000000000eb Seccomp: 2
  $ nsenter -m -t $(main pbs_server) sh -c 'touch /etc/x /root/x /var/lib/x; ls /etc/munge'
  touch: cannot touch '/etc/x': Read-only file system
  touch: cannot touch '/root/x': Read-only file system
  touch: cannot touch '/var/lib/x': Read-only file system

Completion is loaded on demand.

  $ COMP_LINE='qsub -q b' COMP_POINT=9 bash -c '. /usr/share/bash-completion/bash_completion
  >   __load_completion qsub; _capstan qsub b -q; echo $COMPREPLY'
  batch

The web view runs when it is asked for, and not as root.

  $ systemctl start pbs_web
  $ port=$(wait_for eval 'ss -ltnp | grep pbs_web'; ss -Hltnp | awk '/pbs_web/ { print $4; exit }')
  $ fetch() { python3 -c 'import sys, urllib.request as u; print(u.urlopen(sys.argv[1], timeout=60).read().decode())' http://$port$1; }
  $ wait_for eval 'fetch /metrics | grep batch'; echo ${port%:*}; test $(stat -c %u /proc/$(main pbs_web)) != 0
  127.0.0.1
  $ systemctl stop pbs_web
