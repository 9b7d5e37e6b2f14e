On 36 nodes of 4 CPUs with nodect 144, nodes=n runs for every n from 1 to 144.

  $ . "$TESTDIR/../helpers.sh"
  $ eval "$(pbs_local start big --nodes 36 --ppn 4)"
  $ qmgr -c 'set server resources_available.nodect = 144'
  $ echo 'cat $PBS_NODEFILE' > nodes.sh
  $ for n in $(seq 144); do qsub -l nodes=$n -j oe -o out.$n nodes.sh; done | xargs qwait
  $ for n in $(seq 144); do
  >   test $(wc -l < out.$n) = $n || echo "nodes=$n had $(wc -l < out.$n) CPUs"
  >   shape out.$n | grep -vE '^[1-4](\+[1-4])*$'
  > done
  [1]
  $ refused qsub -l nodes=145 ok.sh
  refused

nodes=72:ppn=2 fills the machine, and nodes=1:ppn=4 has one node's four CPUs.

  $ sub A -l nodes=72:ppn=2 block.sh; wait_started $A; pbsnodes -l job-exclusive | wc -l
  36
  $ sub B -l nodes=1:ppn=4 -o out nodes.sh; state $B
  Q
  $ finish $A; qwait $B; shape out
  4
  $ pbs_local stop
