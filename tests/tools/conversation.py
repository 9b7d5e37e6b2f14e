#!/usr/bin/env python3
"""Records what programs say to a server, or says it again and checks the answers.

    conversation.py record SOCKET FILE PROXY   until it is killed; programs connect to PROXY
    conversation.py replay SOCKET FILE

A line of FILE is a frame: its connection, > from the caller or < from the server, its type, its id,
and its payload in hex. The forms below are those of version 1, and do not follow protocol.x.
"""

import itertools
import select
import socket
import struct
import sys

PATIENCE_S = 60
REPLY = 1

OUTCOME = {"code": "int", "message": "text", "hint": "text", "warnings": ["text"]}
RUN = {"incarnation": "hyper", "job": "text", "number": "int"}
TERMS = {"interval": "int", "options": "attrs"}
RESULTS = {
    2: {"version": "int", "key": "key", "credential": "text"},
    3: {"server": "text"},
    16: {"objects": [{"name": "text", "attributes": "attrs"}], "cursor": "text"},
    18: {"job": "text"},
    25: {"name": "text", "attributes": "attrs"},
    64: TERMS,
    65: TERMS,
    69: {"time": "hyper"},
}
START = {"run": RUN, "boot_id": "text", "job": "attrs", "environment": "attrs", "script": "text"}
NOTE = {"run": RUN, "details": "attrs"}

# What depends on when, where and by whom it is replayed, or is only for people. It must still be there.
VARYING = set("""time ctime mtime qtime etime start_time comp_time total_runtime comment hint events
    Job_Owner euser egroup submit_host Output_Path Error_Path PBS_O_HOST status
    Walltime.Remaining pbs_version""".split())


class Decoder:
    def __init__(self, data):
        self.data = data

    def take(self, size):
        if size > len(self.data):
            raise ValueError("the payload is cut short")
        taken, self.data = self.data[:size], self.data[size + -size % 4:]
        return taken

    def read(self, form):
        if isinstance(form, dict):
            return {name: self.read(part) for name, part in form.items()}
        if isinstance(form, list):
            return [self.read(form[0]) for _ in range(self.read("int"))]
        if form == "attrs":
            return {self.read("text"): self.read("text") for _ in range(self.read("int"))}
        if form == "text":
            return self.take(self.read("int")).decode()
        return int.from_bytes(self.take({"int": 4, "hyper": 8, "key": 32}[form]), "big")


def decode(kind, request, payload):
    decoder = Decoder(payload)
    value = decoder.read(OUTCOME if kind == REPLY else START if kind == 96 else NOTE)
    if kind == REPLY and value["code"] == 0:
        value["result"] = decoder.read(RESULTS.get(request, {}))
    if decoder.data:
        raise ValueError("the payload has more than its form")
    return value


def differences(then, now, path):
    """A later server may add names, but change none."""
    if isinstance(then, dict):
        for name in then:
            if name not in now:
                yield f"{path}.{name} is missing"
            elif name.removeprefix("Variable_List.") not in VARYING:
                yield from differences(then[name], now[name], f"{path}.{name}")
    elif isinstance(then, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now)):
            yield from differences(*pair, f"{path}[{index}]")
    elif then != now:
        yield f"{path} was {then!r}, and is {now!r}"


def connect(path):
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(path)
    return peer


def receive_exactly(peer, size):
    data = b""
    while len(data) < size:
        more = peer.recv(size - len(data))
        if not more:
            raise ConnectionError("the connection is closed")
        data += more
    return data


def receive(peer):
    size, kind, number, _ = struct.unpack(">4I", receive_exactly(peer, 16))
    return kind, number, receive_exactly(peer, size - 12)


def send(peer, kind, number, payload):
    peer.sendall(struct.pack(">4I", 12 + len(payload), kind, number, 0) + payload)


def record(server, path, proxy):
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(proxy)
    listener.listen()
    names = itertools.count(1)
    ends = {}
    with open(path, "w", buffering=1) as file:
        while True:
            ready = select.select([listener, *ends], [], [])[0][0]
            if ready is listener:
                caller, callee, name = listener.accept()[0], connect(server), next(names)
                ends.update({caller: (callee, name, ">"), callee: (caller, name, "<")})
                continue
            other, name, direction = ends[ready]
            try:
                kind, number, payload = receive(ready)
                print(name, direction, kind, number, payload.hex(), file=file)
                send(other, kind, number, payload)
            except ConnectionError:
                for end in (ready, other):
                    end.close()
                    del ends[end]


def replay(server, path):
    peers, unclaimed, requests = {}, {}, {}
    answers = 0
    with open(path) as file:
        for place, line in enumerate(file, 1):
            name, direction, kind, number, *digits = line.split()
            kind, number, payload = int(kind), int(number), bytes.fromhex("".join(digits))
            if name not in peers:
                peers[name], unclaimed[name] = connect(server), {}
                peers[name].settimeout(PATIENCE_S)
            if direction == ">":
                requests[name, number] = kind
                send(peers[name], kind, number, payload)
                continue
            while not unclaimed[name].get((kind, number)):
                frame = receive(peers[name])
                unclaimed[name].setdefault(frame[:2], []).append(frame[2])
            answer = unclaimed[name][kind, number].pop(0)
            then, now = (decode(kind, requests.get((name, number)), each) for each in (payload, answer))
            for difference in differences(then, now, f"line {place}: frame"):
                print(difference)
            answers += 1
    print(f"{answers} frames came as they were recorded, but for any difference above")


if __name__ == "__main__":
    {"record": record, "replay": replay}[sys.argv[1]](*sys.argv[2:])
