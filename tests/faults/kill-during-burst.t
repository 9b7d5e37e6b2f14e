The server and the moms are killed with SIGKILL again and again during a burst of
submissions. Every acknowledged job runs exactly once, and keeps its exit status.

  $ . "$TESTDIR/../helpers.sh"
  $ "$TESTDIR/burst.sh"
  every submission was acknowledged
  each ran exactly once, and no other job ran
  each has its own exit status and output
  no CPU is booked, and the spools are empty
  each has one accounting record of each type

The same over TCP with MUNGE.

  $ pbs_local run --nodes 4 --ppn 2 --tcp -- "$TESTDIR/burst.sh"
  every submission was acknowledged
  each ran exactly once, and no other job ran
  each has its own exit status and output
  no CPU is booked, and the spools are empty
  each has one accounting record of each type
