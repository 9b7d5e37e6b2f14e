"""crowd.py [--as USER] SCENE [ARGUMENT]... [-- COMMAND...]

Presses on one limit of the test's own server, at its socket in $PBS_HOME, and
prints how it is refused. COMMAND is run while the pressure lasts. Each scene
is a function below, and is bounded in what it sends.
"""
import collections
import os
import pwd
import resource
import select
import signal
import socket
import struct
import subprocess
import sys
import time

HELLO, PROOF, STATUS, MANAGE, SUBMIT = 2, 3, 16, 17, 18
ALTER, MESSAGE, FORECAST = 22, 27, 32
OBJECT_JOB, COMPARE_EQ, CLIENT, NODE = 2, 0, 1, 2
MIB = 1 << 20
PATIENCE_S = 120
PIPELINE = 32
user = None
kept = []


def words(*numbers):
    return struct.pack(f'>{len(numbers)}I', *numbers)


def text(value):
    value = os.fsencode(value)
    return words(len(value)) + value + bytes(-len(value) % 4)


def listed(items):
    return words(len(items)) + b''.join(items)


def pairs(values):
    return listed([text(name) + text(value) for name, value in values.items()])


def frame(kind, payload, number=1):
    return words(12 + len(payload), kind, number, 0) + payload


def hello(kind=CLIENT, key=bytes(32)):
    return frame(HELLO, words(0x43505354, 1, 1, kind) + key)


def submission(script=b'', environment={}, attributes={'Hold_Types': 'u'}):
    return frame(SUBMIT, text('') + text('') + pairs(attributes)
                 + pairs(environment) + text(script))


def listing(name='', wanted=(), conditions=(), cursor='', options={}):
    return frame(STATUS, words(OBJECT_JOB) + text(name) + listed(wanted)
                 + listed(conditions) + text(cursor) + pairs(options))


def on_job(kind, job, **options):
    return frame(kind, text('') + text(job) + pairs(options))


class Refused(Exception):
    pass


def receive(link, size):
    data = bytearray()
    while len(data) < size:
        data += link.recv(size - len(data)) or sys.exit('closed without a word')
    return bytes(data)


def take_text(data):
    size, = struct.unpack_from('>I', data)
    return data[4:4 + size].decode(), data[4 + size + -size % 4:]


def answer(link):
    """What follows the outcome of the next reply."""
    size, kind = struct.unpack('>II', receive(link, 8))
    payload = receive(link, size - 4)[8:]
    if kind != 1:
        return payload
    message, rest = take_text(payload[4:])
    hint, rest = take_text(rest)
    if payload[:4] != words(0):
        raise Refused(hint or message)
    return rest[4:]


def outcome(link):
    try:
        answer(link)
        return 'done'
    except Refused as refusal:
        return str(refusal)


def send(link, data):
    """A server that has closed the link has said why, which is yet to be read."""
    try:
        link.sendall(data)
    except ConnectionError:
        pass
    return link


def dial(path=None, who=None):
    link = socket.socket(socket.AF_UNIX)
    own = os.geteuid()
    folder, name = os.path.split(path or os.environ['PBS_HOME'] + '/server.socket')
    here = os.open(folder, os.O_PATH)
    os.seteuid(pwd.getpwnam(who or user).pw_uid if who or user else own)
    try:
        link.connect(f'/proc/self/fd/{here}/{name}')
    finally:
        os.seteuid(own)
        os.close(here)
    link.settimeout(PATIENCE_S)
    kept.append(link)
    return link


def dial_tcp(source):
    host, port = os.environ['PBS_DEFAULT'].split(':')
    assert host == '127.0.0.1'
    kept.append(socket.create_connection((host, int(port)), PATIENCE_S, (source, 0)))
    return kept[-1]


def enter(kind=CLIENT, who=None):
    link = send(dial(who=who), hello(kind) + frame(PROOF, text('')))
    answer(link)
    answer(link)
    return link


def tally(outcomes):
    for said, count in sorted(collections.Counter(outcomes).items()):
        print(count, said)


def first_to_speak(links, count):
    poller = select.poll()
    waiting = {link.fileno(): link for link in links}
    for number in waiting:
        poller.register(number, select.POLLIN)
    while len(links) - len(waiting) < count:
        for number, _ in poller.poll(PATIENCE_S * 1000) or sys.exit('no refusal'):
            poller.unregister(number)
            yield waiting.pop(number)


def until_refused(attempt, most):
    for count in range(most):
        try:
            attempt()
        except Refused as refusal:
            return count, refusal
    sys.exit(f'not refused in {most} tries')


def connections(*users):
    for who in users:
        print(*until_refused(lambda: enter(who=who), 5000))


def false_nodes():
    print(*until_refused(lambda: enter(NODE), 5000))


def silent(source, count, refusals):
    """Connections that never say hello, from a loopback address or 'socket'."""
    links = [dial() if source == 'socket' else dial_tcp(source) for _ in range(int(count))]
    refused = list(first_to_speak(links, int(refusals)))
    tally(outcome(link) for link in refused)
    print('the oldest' if links[0] in refused else 'not the oldest')


def greetings(source, count):
    for _ in range(int(count)):
        dial_tcp(source).sendall(hello(key=os.urandom(32)))


def knocks(count):
    """Handshakes whose end is not waited for."""
    for _ in range(int(count)):
        answer(send(dial(), hello() + frame(PROOF, text(''))))


def unproven():
    """Every type of message, in place of each step of the handshake."""
    for step, before in (HELLO, b''), (PROOF, hello()):
        said = []
        for kind in set(range(128)) - {step}:
            link = send(dial(), before + frame(kind, bytes(48)))
            if before:
                answer(link)
            said.append(outcome(link))
            assert link.recv(1) == b''
        tally(said)


def frames():
    for link, limit in (dial, 4096), (enter, 32 * MIB):
        print(outcome(send(link(), frame(99, bytes(limit - 12)))))
        print(outcome(send(link(), words(limit + 1))))


def push(links, data, refusals):
    """Sends each what it will take, until so many have been spoken to."""
    rests = {link: memoryview(data) for link in links}
    spoken = []
    while len(spoken) < refusals:
        readable, writable, _ = select.select(
            rests, [link for link in rests if rests[link]], [], PATIENCE_S)
        assert readable or writable, 'no refusal'
        for link in readable:
            spoken.append(outcome(link))
            del rests[link]
        for link in set(writable) - set(readable):
            try:
                rests[link] = rests[link][link.send(rests[link]):]
            except ConnectionError:
                pass
    tally(spoken)


def partial_frames():
    push([enter() for _ in range(128)], words(16 * MIB) + bytes(16 * MIB - 1), 120)


def large_requests():
    """More than may be on their way at once, but all of them moving."""
    push([enter() for _ in range(24)], frame(99, bytes(8 * MIB)), 24)


def slow_readers():
    variables = {f'V{number}': 'x' * 100000 for number in range(30)}
    job, _ = take_text(answer(send(enter(), submission(environment=variables))))
    for link in [enter() for _ in range(64)]:
        link.sendall(listing(job) * PIPELINE)

    def ask():
        time.sleep(0.05)
        with enter() as link:
            answer(send(link, listing(job, [text('queue')])))

    print(until_refused(ask, 2000)[1])


def unanswered():
    mark = os.environ['HELD_CALLS'] + '/sync'
    first = enter()
    links = [enter() for _ in range(1024)]
    open(mark, 'w').close()
    send(first, submission())
    while not os.path.getsize(mark):
        time.sleep(0.01)
    for link in links:
        link.sendall(frame(99, b'') * PIPELINE)
    tally(outcome(link) for link in first_to_speak(links, 1))
    os.unlink(mark)
    print(outcome(first))


def with_server_stopped(act):
    with open(os.environ['PBS_HOME'] + '/server_priv/server.lock') as lock:
        server = int(lock.read())
    os.kill(server, signal.SIGSTOP)
    try:
        while b'State:\tT' not in open(f'/proc/{server}/status', 'rb').read():
            time.sleep(0.01)
        act()
    finally:
        os.kill(server, signal.SIGCONT)


def submissions(other):
    """Job numbers tell in what order the server has taken them."""
    links = [enter() for _ in range(250)]
    late = enter(who=other)

    def act():
        for link in links:
            link.sendall(submission() * PIPELINE)
        late.sendall(submission())

    def number(link):
        return int(take_text(answer(link))[0].split('.')[0])

    with_server_stopped(act)
    own = number(late)
    numbers = [number(link) for link in links for _ in range(PIPELINE)]
    print(len(set(numbers)), 'jobs, and', other, 'came before',
          'many' if sum(each > own for each in numbers) > 2000 else 'few')


def forecasts(job, other):
    link, late = enter(), enter(who=other)
    request = frame(FORECAST, listed([text(job)]))
    open(os.environ['HELD_CALLS'] + '/sync', 'w').close()
    # The last frame can only be sent once those before it have been taken.
    link.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 65536)
    link.sendall(submission() + request * 20 + frame(99, bytes(MIB)))
    late.sendall(frame(FORECAST, listed([])))
    os.unlink(os.environ['HELD_CALLS'] + '/sync')
    print(outcome(late))
    tally(said for said in [outcome(link) for _ in range(22)] if 'type 99' not in said)


def messages(job):
    link = enter()
    request = on_job(MESSAGE, job, message='x' * (256 << 10))
    print(until_refused(lambda: answer(send(link, request)), 200)[1])


def alterations(job, count):
    link = enter()
    for first in range(0, int(count), PIPELINE):
        link.sendall(b''.join(on_job(ALTER, job, **{'Resource_List.walltime': str(9999 - number)})
                              for number in range(first, first + PIPELINE)))
        for _ in range(PIPELINE):
            answer(link)


def sizes():
    """At each limit, and just past it."""
    def variables(count, size):
        return {f'V{number:05}': 'x' * (size - 8) for number in range(count)}

    condition = text('queue') + words(COMPARE_EQ)
    link = enter()
    for label, limit, request in (
        ('script', 16 * MIB, lambda n: submission(bytes(n))),
        ('environment', 4 * MIB, lambda n: submission(
            'exit $(env | grep -c "^V[0-9]*=x*$")',
            environment={**variables(63, 65536), 'Z': 'x' * (n - 63 * 65536 - 3)})),
        ('variable', 128 << 10, lambda n: submission(environment=variables(1, n))),
        ('variables', 65536, lambda n: submission(environment=variables(n, 8))),
        ('attribute', 65536, lambda n: submission(
            attributes={'Hold_Types': 'u', 'comment': 'x' * n})),
        ('wanted', 256, lambda n: listing(wanted=[text('queue')] * n)),
        ('conditions', 64, lambda n: listing(conditions=[condition + text('q')] * n)),
        ('compared', 4096, lambda n: listing(conditions=[condition + text('q' * n)])),
        ('forecast', 4096, lambda n: frame(FORECAST, listed([text('0')] * n))),
        ('changes', 1024, lambda n: frame(MANAGE, text('') + words(2, 0) + text('') + listed(
            [text('comment') + words(0) + text('x')] * n))),
        ('list', 131072, lambda n: listing(options={str(i): 'history' for i in range(n)})),
    ):
        print(f'{label}:', outcome(send(link, request(limit))))
        print('   ', outcome(send(link, request(limit + 1)))[-200:].lstrip('x'))


def oversights():
    """What would pass the bounds of a record, or of a key in the store."""
    link = enter()
    for request in (on_job(ALTER, '0', **{'Variable_List.' + 'x' * (8 * MIB - 64): ''}),
                    listing(cursor='A' * 1000, options={'history': 'True'}),
                    listing('0', cursor='=', options={'history': 'True'})):
        print(outcome(send(link, request))[-80:].lstrip('x'))


def dial_keeper():
    link = dial(os.environ['PBS_KEEPER'])
    answer(link)
    return link


def keeper_connections():
    print(*until_refused(dial_keeper, 5000))


def keeper_frames():
    push([dial_keeper() for _ in range(200)], words(MIB) + bytes(MIB - 1), 72)


def main(arguments):
    global user
    end = arguments.index('--') if '--' in arguments else len(arguments)
    scene, command = arguments[:end], arguments[end + 1:]
    if scene[0] == '--as':
        user, scene = scene[1], scene[2:]
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    signal.alarm(2 * PATIENCE_S)
    globals()[scene[0].replace('-', '_')](*scene[1:])
    sys.stdout.flush()
    return subprocess.call(command) if command else 0


sys.exit(main(sys.argv[1:]))
