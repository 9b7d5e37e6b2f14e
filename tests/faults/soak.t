A small soak. doc/faults.md has the figures of a whole one.

  $ soak --jobs 400 --rate 1000 --kill-every 0.2 --time-limit 250 2> rounds || cat rounds
  ok: server lived on
  ok: server's descriptors are flat
  too short to judge server's memory
  ok: n1 lived on
  ok: n1's descriptors are flat
  too short to judge n1's memory
  ok: each of 400 acknowledged jobs ran
  ok: none ran twice, and no other ran
  ok: each has one end record
  ok: each has its own exit status
  ok: none ran before what it waited for
  ok: no CPU is booked
  ok: the spools are empty
  $ tail -n 1 rounds | grep -Ec 'server killed ([4-9]|[0-9]{2,}) times, moms ([5-9]|[0-9]{2,});'
  1
