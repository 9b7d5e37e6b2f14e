"""What contrib/bench/scale measures: a real server, a munged and accounts of its own, and the load generator.

All of it belongs in private mount and network namespaces.
"""

import json
import os
import re
import resource
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NoReturn

FIRST_UID = 70001
PORT = 15001
SPARE_DESCRIPTORS = 500  # for the server's own use, and for commands
QUIET_S = 0.1
# Nothing outlives the benchmark, even if that is killed.
TETHERED = ["setpriv", "--pdeathsig", "KILL"]
SETTINGS = """
create queue batch queue_type = Execution, enabled = True, started = True
set server default_queue = batch, scheduling = True, keep_completed = 300, query_other_jobs = True
set server fairshare = difference, weight_fairshare_user = 100
set user DEFAULT fairshare_target = {target:.2f}
"""


def give_up(why: str) -> NoReturn:
    sys.exit(f"scale: {why}")


def output(*command: str | Path, given: str = "", limit_s: float = 600) -> str:
    """A command that is cut short gets SIGTERM, so that it can clean up."""
    with subprocess.Popen([*TETHERED, *command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        try:
            text = child.communicate(given, limit_s)[0]
        finally:
            child.terminate()
            child.wait()
    if child.returncode:
        give_up(f"{command[0]} failed with status {child.returncode}")
    return text


def cpu_s(pid: int) -> float:
    """Of all its threads, past and present. The number is what clock_getcpuclockid() gives."""
    return time.clock_gettime(~pid << 3 | 2)


def furnish_namespaces(folder: Path, users: int) -> None:
    names = {FIRST_UID + number: f"user{number + 1:04}" for number in range(users)}
    entries = {"passwd": [f"{name}:x:{uid}:{uid}::{folder}/home/{name}:/bin/sh" for uid, name in names.items()],
               "group": [f"{name}:x:{uid}:" for uid, name in names.items()]}
    for name, lines in entries.items():
        real, copy = Path("/etc", name), folder / name
        copy.write_text("\n".join([*lines, *real.read_text().splitlines(), ""]))
        copy.chmod(0o644)
        output("mount", "--no-mtab", "--bind", copy, real)
    output("install", "-d", "-o", str(FIRST_UID), folder / "home" / names[FIRST_UID])
    output("ip", "link", "set", "lo", "up")
    # Linux is slow to find a port once half of these are taken, and all the nodes dial from one address.
    try:
        Path("/proc/sys/net/ipv4/ip_local_port_range").write_text(f"{PORT + 1} 65535")
    except OSError as error:
        print(f"scale: the range of ports stays as it is: {error}", file=sys.stderr)


class Rig:
    def __init__(self, folder: Path, home: Path, nodes: int, users: int, limit_s: float) -> None:
        self.folder, self.home, self.nodes, self.users, self.limit_s = folder, home, nodes, users, limit_s
        self.children: list[subprocess.Popen[str]] = []
        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        self.relays = min(nodes, descriptors - SPARE_DESCRIPTORS - users - nodes)
        if self.relays < 0:
            give_up(f"ulimit -Hn is {descriptors}, and {2 * nodes + users + SPARE_DESCRIPTORS} are needed")

    def spawn(self, *command: str | Path, piped: bool = False) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE if piped else subprocess.DEVNULL
        with (self.folder / f"{command[0]}.log").open("a") as log:
            self.children.append(subprocess.Popen([*TETHERED, *command], stdin=pipe, stdout=pipe, text=True,
                                                  stderr=None if piped else log))
        return self.children[-1]

    def await_listener(self, name: str, family: int, address: str | tuple[str, int]) -> None:
        deadline = time.monotonic() + self.limit_s
        while time.monotonic() < deadline and self.children[-1].poll() is None:
            with socket.socket(family) as probe:
                if probe.connect_ex(address) == 0:
                    return
            time.sleep(0.005)
        give_up(f"{name} has not started:\n{(self.folder / f'{name}.log').read_text()[-2000:]}")

    def start_munge(self) -> None:
        munge = self.folder / "munge"
        munge.mkdir(0o755)
        (munge / "key").touch(0o600)
        (munge / "key").write_bytes(os.urandom(128))
        files = [f"--{name}-file={munge / name}" for name in ("key", "pid", "seed")]
        self.spawn("munged", "--foreground", "--force", f"--socket={munge}/socket", *files,
                   "--origin=127.0.0.1", "--group-update-time=-1")
        self.await_listener("munged", socket.AF_UNIX, f"{munge}/socket")
        os.environ.update(PBS_MUNGE_SOCKET=f"{munge}/socket", PBS_DEFAULT=f"127.0.0.1:{PORT}",
                          PBS_HOME=str(self.folder))

    def start_server(self, *options: str) -> float:
        """Returns the seconds until it has answered a command."""
        start = time.monotonic()
        self.server = self.spawn("pbs_server", "-D", "-d", self.home, "-p", f"127.0.0.1:{PORT}", *options)
        self.await_listener("pbs_server", socket.AF_INET, ("127.0.0.1", PORT))
        self.count("Queued")
        print(f"scale: pbs_server is process {self.server.pid}", file=sys.stderr)
        return time.monotonic() - start

    def create_server(self) -> None:
        self.start_server("-t", "create", "-H", "head")
        output("qmgr", given=SETTINGS.format(target=max(100 / self.users, 0.01)))

    def kill_server(self) -> None:
        self.server.kill()
        self.server.wait()
        self.children.remove(self.server)

    def start_load(self) -> None:
        self.load = self.spawn("load-generator", f"-n{self.nodes}", f"-r{self.relays}", f"-u{self.users}",
                               f"-U{FIRST_UID}", piped=True)

    def order(self, verb: str, *operands: int, limit_s: float = 0) -> dict[str, float]:
        """See load-generator --help."""
        assert self.load.stdin and self.load.stdout
        print(int((limit_s or self.limit_s) * 1000), verb, *operands, file=self.load.stdin, flush=True)
        answer: dict[str, float] = json.loads(self.load.stdout.readline() or give_up(f"{verb} failed"))
        return answer

    def count(self, *names: str) -> int:
        """The sum of these states' jobs, or of other figures that qstat -Bf shows."""
        text = output("qstat", "-Bf", limit_s=self.limit_s).replace("\n\t", "")
        return sum(int(re.findall(rf"\b{name}(?::| = )(\d+)", text)[0]) for name in names)

    def histograms(self) -> dict[str, Counter[int]]:
        """The buckets of each, to be subtracted from a later reading."""
        figures = json.loads(output("pbs_stats", "--json", limit_s=self.limit_s))
        return {name: Counter(dict(each["buckets"])) for name, each in figures.items() if isinstance(each, dict)}

    def last_job(self) -> int:
        return self.count("next_job_number") - 1

    def memory_bytes(self) -> int:
        return int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())[0]) * 1024

    def settle(self) -> None:
        """Until the server has done what it had put off, or for ten seconds."""
        for _ in range(int(10 / QUIET_S)):
            before = cpu_s(self.server.pid)
            time.sleep(QUIET_S)
            if cpu_s(self.server.pid) - before < QUIET_S / 5:
                return

    def close(self) -> None:
        failed = []
        while self.children:
            child = self.children.pop(next((i for i, each in enumerate(self.children) if each.stdin), -1))
            if child.stdin:
                child.stdin.close()
            else:
                child.terminate()
            try:
                if child.wait(30):
                    failed.append(child.args)
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        if failed:
            give_up(f"these have ended badly: {failed}")


def copy_store(source: Path, target: Path) -> None:
    store = "server_priv/store"
    if not (source / store).is_dir():
        give_up(f"there is no store in {source}")
    shutil.rmtree(target / store, ignore_errors=True)
    (target / "server_priv").mkdir(0o700, parents=True, exist_ok=True)
    output("cp", "-a", "--sparse=always", source / store, target / store)
    output("sync", "--file-system", target)
