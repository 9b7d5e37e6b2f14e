"""meddler.py DEED COMMAND...

Runs a command whose first connection to the test's own server, on loopback,
passes through here and is meddled with. Later ones, its retries, are turned
away. Prints which end gave up, and whether the request was answered.

The caller's frames are a hello, a proof and a request; the server's answer them.
"""
import os
import socket
import struct
import subprocess
import sys


class Gone(Exception):
    pass


class End:
    def __init__(self, name, link):
        self.name, self.link, self.file = name, link, link.makefile('rb')
        link.settimeout(120)

    def take(self):
        try:
            prefix = self.file.read(4)
        except ConnectionError:
            prefix = b''
        if not prefix:
            raise Gone(f'the {self.name} hung up')
        return prefix + self.file.read(struct.unpack('>I', prefix)[0])

    def give(self, frame):
        self.link.sendall(frame)


def changed(frame, place):
    frame = bytearray(frame)
    frame[place] ^= 1
    return frame


def dial():
    host, port = os.environ['PBS_DEFAULT'].split(':')
    assert host == '127.0.0.1'
    return End('server', socket.create_connection((host, int(port))))


def meddle(deed, caller):
    server = dial()
    hello = caller.take()
    # A hello has the newest version at 24, the kind at 28 and a key from 32.
    server.give({'changed-key': changed(hello, 40), 'changed-version': changed(hello, 26),
                 'changed-kind': hello[:31] + b'\2' + hello[32:]}.get(deed, hello))
    challenge = server.take()
    caller.give(changed(challenge, 40) if deed == 'changed-server-key' else challenge)
    proof = caller.take()
    server.give(proof)
    caller.give(server.take())
    request = caller.take()
    if deed == 'reflected-request':
        caller.give(request)
        caller.take()
    server.give(changed(request, -20) if deed == 'changed-request' else request)
    reply = server.take()
    print('answered')
    if deed == 'replayed-connection':
        server = dial()
        server.give(hello)
        server.take()
        server.give(proof + request)
        server.take()
    elif deed in ('replayed-request', 'reflected-reply'):
        server.give(request if deed == 'replayed-request' else reply)
        server.take()
    elif deed == 'changed-reply':
        caller.give(changed(reply, -1))
        caller.take()
    caller.give(reply)
    return 'nobody minded'


def turn_away(listener, command):
    """With a length that no server sends, which the command takes for an answer."""
    listener.settimeout(0.05)
    while command.poll() is None:
        try:
            with listener.accept()[0] as link:
                print('the caller tried again')
                link.sendall(b'\xff' * 4)
                command.wait()
        except TimeoutError:
            pass


def main(deed, *arguments):
    listener = socket.create_server(('127.0.0.1', 0))
    listener.settimeout(120)
    address = f'127.0.0.1:{listener.getsockname()[1]}'
    command = subprocess.Popen(arguments, env={**os.environ, 'PBS_DEFAULT': address},
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    caller = End('caller', listener.accept()[0])
    try:
        print(meddle(deed, caller))
    except Gone as gone:
        print(gone)
    caller.file.close()
    caller.link.close()
    turn_away(listener, command)
    for line in command.stderr:
        if line.startswith('hint: The credential'):
            print(line, end='')


main(*sys.argv[1:])
