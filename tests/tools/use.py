"""use.py WHAT NUMBER...: use memory or CPU time in a known way."""

import os
import signal
import sys
import time

MEGABYTE = 1 << 20


def fill(megabytes: float, seconds: float = 0) -> None:
    held = b"x" * int(megabytes * MEGABYTE)
    time.sleep(seconds)
    del held


def share(megabytes: float, processes: float, seconds: float = 0.5) -> None:
    held = b"x" * int(megabytes * MEGABYTE)
    for _ in range(int(processes) - 1):
        if os.fork() == 0:
            time.sleep(seconds)
            os._exit(0)
    for _ in range(int(processes) - 1):
        os.wait()
    del held


def spin(cpu_seconds: float) -> None:
    while time.process_time() < cpu_seconds:
        pass


def spin_for(seconds: float) -> None:
    """Prints the milliseconds of CPU time that it got."""
    end, before = time.monotonic() + seconds, time.process_time()
    while time.monotonic() < end:
        pass
    print(int((time.process_time() - before) * 1000))


def spin_unwaited(cpu_seconds: float) -> None:
    """With SIGCHLD ignored, the kernel adds a child's time to nobody's."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    reading, _ = ends = os.pipe()
    if os.fork() == 0:
        spin(cpu_seconds)
        os._exit(0)
    os.close(ends[1])
    os.read(reading, 1)


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*map(float, sys.argv[2:]))
