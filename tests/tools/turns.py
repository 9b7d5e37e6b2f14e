"""Log when processes run, and see whether jobs take turns.

  turns.py log FOLDER               note the time in FOLDER/JOB@NODE every few milliseconds, for ever
  turns.py check FOLDER SLICE RANKS JOB...
                                    succeed if the jobs, of so many ranks each, have been taking turns
  turns.py still FILE...            succeed if none of the logs has grown for half a second
  turns.py fork SECONDS             fork without pause, and name each child that ran while its parent was stopped

The check is of the slots since the last `rm FOLDER/*`. It wants two whole rounds and more in a row in which
each slot has all the ranks of one job and none of another, but for the switch at its start.
"""

import os
import signal
import sys
import time
from collections import defaultdict
from pathlib import Path

SWITCH = 0.25  # of a slot
ROUNDS = 3
PHASES = 20  # that are tried, since slots may begin at any time


def log(folder):
    path = Path(folder, "{PBS_JOBID}@{PBS_NODENUM}".format(**os.environ))
    while True:
        with path.open("a") as file:
            file.write(f"{time.time()}\n")
        time.sleep(0.005)


def slot_owners(ticks, phase, whole):
    seen = defaultdict(set)
    for name, tick in ticks:
        slot, part = divmod(tick + phase, 1)
        if part > SWITCH and part < 0.99:
            seen[int(slot)].add(name)
    return [whole.get(frozenset(seen[slot])) for slot in range(min(seen, default=0), max(seen, default=0))]


def rotate(owners, jobs):
    runs = [owners[start:start + ROUNDS * len(jobs)] for start in range(len(owners))]
    return any(set(run) == set(jobs) and run == run[:len(jobs)] * ROUNDS for run in runs)


def check(folder, slice_s, ranks, *jobs):
    ticks = [(path.name, float(line) / float(slice_s))
             for path in Path(folder).iterdir() for line in path.read_text().split("\n")[:-1]]
    whole = {frozenset(f"{job}@{rank}" for rank in range(int(ranks))): job for job in jobs}
    if not any(rotate(slot_owners(ticks, phase / PHASES, whole), jobs) for phase in range(PHASES)):
        sys.exit(f"no turns in {slot_owners(ticks, 0, whole)}")


def has_escaped():
    time.sleep(0.005)
    parent_is_stopped = "\nState:\tT" in Path(f"/proc/{os.getppid()}/status").read_text()
    time.sleep(0.02)
    return parent_is_stopped and signal.SIGCONT not in signal.sigpending()


def fork(seconds):
    ballast = [bytes([1]) * 4000 for _ in range(30000)]  # makes a fork take long
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCONT])
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    end = time.monotonic() + float(seconds)
    while ballast and time.monotonic() < end:
        if os.fork() == 0:
            if has_escaped():
                print(os.getpid(), flush=True)
            os._exit(0)


def still(*files):
    if any(os.path.exists(file) and time.time() - os.path.getmtime(file) < 0.5 for file in files):
        sys.exit(1)


globals()[sys.argv[1]](*sys.argv[2:])
