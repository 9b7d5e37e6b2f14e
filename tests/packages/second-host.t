A second host, with a systemd of its own. It takes the key and the server's name to make it a node.

  $ . "$TESTDIR/helpers.sh"; use_cluster
  $ on_node() { systemd-run --quiet --machine node --pipe --wait sh -c "$1"; }
  $ boot_node() {
  >   systemd-run --quiet --unit node --collect -p Type=notify -p Delegate=yes -p KillMode=mixed -p TimeoutSec=$PATIENCE \
  >     systemd-nspawn --quiet --keep-unit --boot --notify-ready=yes --machine node --network-veth --bind /srv
  >   ip link set ve-node up; ip route add 192.0.2.2 dev ve-node
  >   on_node 'ip address add 192.0.2.2/24 dev host0; ip link set host0 up'
  > }
  $ boot_node
  $ on_node 'dpkg -i --skip-same-version /srv/packages/needed/*.deb /srv/packages/capstan-mom_* /srv/packages/capstan-client_*' 2>&1 | grep -i 'server.s name\|error'
  To start this node, put the server's name in /var/spool/capstan/server_name and run: systemctl start pbs_mom
  $ cat /etc/munge/munge.key | on_node 'cat > /etc/munge/munge.key
  >   echo head > /var/spool/capstan/server_name
  >   systemctl restart munge pbs_mom'
  $ wait_for node_is node free; confinement node
  cgroup-v2
  $ echo 'pbsdsh -u hostname' > both.sh; job D -j oe -l nodes=head+node both.sh; sort both.sh.o*
  head
  node

A shutdown of the node ends its job. The node comes back by itself, and runs the job again.

  $ sub E -l nodes=node -o /dev/null -e /dev/null block.sh; wait_started $E
  $ systemctl stop node; wait_for eval 'nattr node state | grep down'
  $ boot_node; wait_for is $E start_count 2; wait_state $E R; finish $E; attr $E exit_status
  exit_status = 0
