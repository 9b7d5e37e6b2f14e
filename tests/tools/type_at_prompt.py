"""type_at_prompt.py PROMPT KEYS... -- COMMAND...

Run a command on a terminal. Type each KEYS, which may have Python's escapes, when the prompt
next starts a line. Print what the terminal was sent, and exit with the command's status.
"""

import os
import pty
import sys
import termios
import time


def read_until(terminal: int, ending: bytes) -> bytes:
    seen = b""
    while not (ending and (b"\n" + seen).endswith(b"\n" + ending)):
        try:
            more = os.read(terminal, 4096)
        except OSError:
            break
        if not more:
            break
        seen += more
    return seen


def await_line_editor(terminal: int) -> None:
    """A line editor may show its prompt before it has taken the terminal out of line mode."""
    while termios.tcgetattr(terminal)[3] & termios.ICANON:
        time.sleep(0.01)


def main() -> int:
    split = sys.argv.index("--")
    prompt, keys, command = sys.argv[1], sys.argv[2:split], sys.argv[split + 1:]
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(command[0], command, {**os.environ, "TERM": "xterm"})
    seen = b""
    for each in keys:
        seen += read_until(terminal, prompt.encode())
        await_line_editor(terminal)
        os.write(terminal, each.encode().decode("unicode_escape").encode())
    seen += read_until(terminal, b"")
    print(seen.decode(errors="replace").replace("\r", ""))
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    sys.exit(main())
