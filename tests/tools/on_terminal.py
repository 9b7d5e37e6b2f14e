"""on_terminal.py STEP... -- COMMAND...

Run a command on a terminal of 24 rows and 80 columns, and take the steps in turn:

  see:TEXT    wait until the terminal is sent that, after what was last seen
  type:KEYS   type them; they may have Python's escapes
  size:R,C    resize the terminal
  run:LINE    run a shell command beside it, with the command's process id in $COMMAND
  hangup      close the terminal

Then print the command's status, and whether it left the terminal's modes as they were.
"""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time

PATIENCE_S = float(os.environ.get("PATIENCE", 60))


class Terminal:
    def __init__(self, command: list[str]) -> None:
        self.master, self.slave = os.openpty()
        self.modes = termios.tcgetattr(self.slave)
        self.unread = b""
        self.size("24,80")
        self.child = subprocess.Popen(
            command, stdin=self.slave, stdout=self.slave, stderr=self.slave, start_new_session=True,
            env={**os.environ, "TERM": "vt100"}, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))

    def read_on(self, deadline: float, awaited: str) -> None:
        if time.monotonic() > deadline:
            self.child.kill()
            sys.exit(f"timed out waiting for {awaited}, after {self.unread!r}")
        if self.master >= 0 and select.select([self.master], [], [], 0.05)[0]:
            self.unread += os.read(self.master, 65536)

    def see(self, text: str) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while text.encode() not in self.unread:
            self.read_on(deadline, repr(text))
        self.unread = self.unread.split(text.encode(), 1)[1]

    def type(self, keys: str) -> None:
        os.write(self.master, keys.encode().decode("unicode_escape").encode())

    def size(self, size: str) -> None:
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", *map(int, size.split(",")), 0, 0))

    def run(self, line: str) -> None:
        subprocess.run(line, shell=True, check=True, env={**os.environ, "COMMAND": str(self.child.pid)})

    def hangup(self, _: str) -> None:
        os.close(self.master)
        self.master = -1

    def finish(self) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while self.child.poll() is None:
            self.read_on(deadline, "its end")
        changed = self.master >= 0 and self.child.returncode >= 0 and termios.tcgetattr(self.slave) != self.modes
        print(f"status {self.child.returncode}" + ", with the modes changed" * changed)


def main() -> None:
    split = sys.argv.index("--")
    terminal = Terminal(sys.argv[split + 1:])
    for step in sys.argv[1:split]:
        verb, _, argument = step.partition(":")
        getattr(terminal, verb)(argument)
    terminal.finish()


if __name__ == "__main__":
    main()
