The seeded simulation keeps every promise, and each kind of fault has really happened.

  $ fault-simulation 0 300 2>/dev/null | sed -E 's/^ +[1-9][0-9]* /some /'
  some steps
  some jobs and tasks
  some first launches
  some later launches
  some changes of turns
  some checks of a gang's step
  some leases run out
  some messages dropped
  some messages delayed
  some messages repeated
  some crashes just before a commit
  some crashes just after a commit
  some crashes of the server in all
  some crashes of a mom
  some stopped moms
  some deaths of a keeper
  some reboots of a node
  some jumps of the clock
  0 failed

So do the seeds that have found faults.

  $ for seed in 653 903 2107 2967 5323 6610 72606; do fault-simulation $seed 2>/dev/null | tail -n 1; done | uniq -c
        7 0 failed

A seed goes the same way each time: in one process, and in another.

  $ fault-simulation -r 300 20 2>/dev/null | tail -n 1
  0 failed
  $ fault-simulation -v 7 2>/dev/null > first; fault-simulation -v 7 2>/dev/null | cmp - first; grep -c ';Q;' first
  [1-9][0-9]* (re)

It fails when the protocol is broken on purpose, and the failing seed replays.

  $ sabotage() {
  >   fault-simulation -b $1 0 2000 2>/dev/null | head -n 1 > found
  >   fault-simulation -b $1 $(sed 's/^seed //; s/:.*//' found) 2>/dev/null | head -n 1 | cmp - found && cat found
  > }
  $ sabotage speak-before-commit
  seed \d+: .* (is lost|starts twice.*|records of .*) (re)
  $ sabotage retry-without-token
  seed \d+: .* (starts twice.*|more jobs than were submitted) (re)
  $ sabotage ignore-started-mark
  seed \d+: .* starts twice.* (re)
  $ sabotage keep-boot-id
  seed \d+: .* starts twice.* (re)
  $ sabotage ignore-lease
  seed \d+: .* (runs in two places|is overcommitted.*|starts twice|past its array's limit) (re)
  $ sabotage drop-new-turns
  seed \d+: the gang of .* is split: .* (re)
  $ sabotage forget-bookings
  seed \d+: n. is overcommitted.* (re)
  $ sabotage account-before-commit
  seed \d+: .* records of .* (re)
