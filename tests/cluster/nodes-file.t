server_priv/nodes, and what a mom reports.

  $ . "$TESTDIR/../helpers.sh"
  $ export PBS_HOME=$WORK/home PBS_DEFAULT=$WORK/home/server.socket; mkdir -p home/server_priv
  $ restart() { crash server; run pbs_server --no-tcp; }
  $ nodes() { for n in $(pbsnodes -l all | cut -d ' ' -f 1); do echo $n $(nattr $n state np gpus properties | sed 's/.* //'); done; }

  $ printf '\357\273\277# compute\r\na1 np=32 ib\r\n\r\na2.example.org\tnp = 16 gpus=4 gpu fat # new\r\n#a3\r\na10\r\n' > home/server_priv/nodes
  $ pbs_server --no-tcp -t create; nodes
  a1 down 32 unset ib
  a2.example.org down 16 4 gpu,fat
  a10 down 1 unset unset

A mom reports its hardware. The file's np overrides that, and a short name finds its node.

  $ pbs_mom -d m10 -H a10; pbs_mom -d m2 -H a2; wait_for node_is a10 free; wait_for node_is a2 free
  $ test "$(nattr a10 np)" = "np = $(nproc)"; nattr a2 np
  np = 16
  $ nattr a10 status | tr , '\n' | sed -n 's/^physmem=\([0-9]*\)kb/\1/p' |
  > awk -v all=$(awk '/^MemTotal/ { print $2 }' /proc/meminfo) '{ print ($1 > all / 2 && $1 < all * 2) }'
  1
  $ for m in m10 m2; do kill $(cat $m/mom_priv/mom.lock); done

Only lines that are new, changed or gone act at a later start, so qmgr's changes stay.

  $ qmgr -c 'set node a1 np = 8; set node a10 np = 3; delete node a2'; pbsnodes -o a1; restart; nodes
  a1 down,offline 8 unset ib
  a10 down 3 unset unset
  $ printf 'a1 np=64\na4 np=2 mom_service_port=30001\n' > home/server_priv/nodes; restart; nodes
  2> warning: mom_service_port has no effect: pbs_mom dials the server, and listens on no port
  2> warning: node a10 is no longer in WORK/home/server_priv/nodes, so it is deleted
  a1 down,offline 64 unset unset
  a4 down 2 unset unset

A malformed file stops the server from starting, and changes nothing.

  $ printf 'a1 np=1\na5 np=many\n' > home/server_priv/nodes; restart
  2> pbs_server: WORK/home/server_priv/nodes, line 2: Illegal attribute or resource value for np
  2> hint: np takes a whole number from 1 to 65535, not 'many'
  [1]
  $ pbs_server --no-tcp -t create -f 2> /dev/null; ls home/server_priv
  accounting
  nodes
  server.lock
  store
  $ rm home/server_priv/nodes; pbs_server --no-tcp; nodes
  a1 down,offline 64 unset unset
  a4 down 2 unset unset

A name may have a range.

  $ printf 'a1 np=64\nb[08-10]x np=2\n' > home/server_priv/nodes; restart > /dev/null; nodes | cut -d ' ' -f 1 | paste -s -d ' '
  a1 b08x b09x b10x

A node's short name and its full one are the same node.

  $ printf 'b08x np=2\nb08x.lab np=4\n' > home/server_priv/nodes; restart 2>&1 | grep -o 'it is listed.*'
  it is listed twice, under two forms of its name
  $ printf 'b08x np=2\n' > home/server_priv/nodes; pbs_server --no-tcp 2> /dev/null

Words may be parted by commas, and pasted.

  $ printf 'c\342\200\2231 NP=4,gpus=1, ib, fat mem = 4G note=\342\200\234x = y, z\342\200\235\n' > home/server_priv/nodes; restart > /dev/null; nodes; nattr c-1 resources_available.mem note
  c-1 down 4 1 ib,fat
  resources_available.mem = 4gb
  note = x = y, z

A malformed mom_priv/config stops a mom.

  $ printf '$logevent 255\n$ncpus lots\n' > config; run pbs_mom -d m4 -c config
  2> warning: config, line 1: $logevent has no effect: a mom keeps one log, which logrotate can rotate
  2> pbs_mom: config, line 2: cannot make sense of '$ncpus lots'
  2> hint: $ncpus takes a number of CPUs
  [1]
  $ kill $(pid_of server)
