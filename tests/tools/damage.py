#!/usr/bin/env python3
"""damage.py STORE FIRST-SEED LAST-SEED: damages copies of a store, and tries the programs on each.

Either pbs_server and pbs_backup both refuse it and leave it as it is, or the damage missed all that
matters: every record is as it was, and the server works on it and leaves it sound.
"""

import collections
import os
import pathlib
import random
import shutil
import struct
import subprocess
import sys
import time

PAGE = os.sysconf("SC_PAGE_SIZE")
WORD = struct.calcsize("P")
MAP_SIZE_AT = 2 * WORD + 16
PATIENCE_S = 60
HOME = pathlib.Path("damaged-home").absolute()
STORE = HOME / "server_priv/store"


def some_page(data, dice):
    start = dice.randrange(len(data) // PAGE) * PAGE
    return slice(start, start + PAGE)


def cut(data, dice):
    del data[dice.choice([dice.randrange(len(data)), some_page(data, dice).start]):]


def zeros(data, dice):
    data[some_page(data, dice)] = bytes(PAGE)


def garbage(data, dice):
    data[some_page(data, dice)] = dice.randbytes(PAGE)


def sector(data, dice):
    start = dice.randrange(len(data) // 512) * 512
    data[start:start + 512] = dice.choice([bytes(512), b"\xff" * 512, dice.randbytes(512)])


def misplaced(data, dice):
    """Another page's content under the right number, as after a write that was lost."""
    page = some_page(data, dice)
    data[page.start + WORD:page.stop] = data[some_page(data, dice)][WORD:]


def bit(data, dice):
    data[dice.choice([at for at in dice.sample(range(len(data)), 200) if data[at]])] ^= 1 << dice.randrange(8)


def page_header(data, dice):
    data[some_page(data, dice).start + dice.randrange(24)] ^= 1 << dice.randrange(8)


def file_header(data, dice):
    data[dice.randrange(2) * PAGE + dice.randrange(152)] ^= 1 << dice.randrange(8)


KINDS = [cut, zeros, garbage, sector, misplaced, bit, page_header, file_header]


def run(*words):
    return subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=PATIENCE_S,
                          env={**os.environ, "PBS_HOME": str(HOME), "PBS_DEFAULT": str(HOME)})


def records(data):
    """As LMDB's own tool reads them. That heeds the stored size of the map, which the server does not."""
    plain = bytearray(data)
    for header in (0, PAGE):
        plain[header + MAP_SIZE_AT:header + MAP_SIZE_AT + WORD] = bytes(WORD)
    pathlib.Path("dumped").write_bytes(plain)
    lines = run("mdb_dump", "-n", "-a", "dumped").stdout.splitlines()
    return [line for line in lines if line.startswith((" ", "database="))]


def is_refusal(result):
    return result.returncode == 1 and (" is damaged: " in result.stderr or "newer version" in result.stderr)


def stop_server():
    pid = (HOME / "server_priv/server.lock").read_text().strip()
    run("qterm")
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        try:
            if "\nState:\tZ" in pathlib.Path(f"/proc/{pid}/status").read_text():
                return
        except OSError:
            return
        time.sleep(0.005)


def verdict(data, original):
    shutil.rmtree(HOME, ignore_errors=True)
    STORE.mkdir(parents=True)
    (STORE / "data.mdb").write_bytes(data)
    check = run("pbs_backup", "check")
    is_intact = check.returncode == 0 and records(data) == original
    start = run("pbs_server", "--no-tcp")
    if start.returncode == 0:
        works = run("qmgr", "-c", "create queue another").returncode == 0
        stop_server()
        if is_intact and works and run("pbs_backup", "check").returncode == 0:
            return "harmless"
    elif is_refusal(start) and is_refusal(check) and (STORE / "data.mdb").read_bytes() == data:
        return "refused"
    return f"intact: {is_intact}; {check}; {start}"


def main(source, first, last):
    whole = pathlib.Path(source, "data.mdb").read_bytes()
    original = records(whole)
    assert original
    refusals = collections.Counter()
    for seed in range(int(first), int(last) + 1):
        data = bytearray(whole)
        kind = KINDS[seed % len(KINDS)]
        kind(data, random.Random(seed))
        outcome = verdict(data, original)
        refusals[kind.__name__] += outcome == "refused"
        if outcome not in ("harmless", "refused"):
            print(f"seed {seed}, {kind.__name__}: {outcome}")
    print("refused:", ", ".join(f"{count} {name}" for name, count in refusals.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
