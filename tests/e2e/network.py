"""Servers written in the notation, and real clients for them, all on loopback."""
import contextlib
import resource
import socket
import struct

from probes import descriptors, expect, receive, running, wait_until
from support import ROOT, TIMEOUT


def example(name):
    """A program of the manual, with PORT in place of its port."""
    return (ROOT / f"docs/examples/{name}.strm").read_text().replace("9000", "PORT")


ECHO, CHAT, NETCAT = example("echo"), example("chat"), example("netcat")


@contextlib.contextmanager
def reserved():
    """A socket that is bound but does not listen. A server may share its port; no one else will."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        holder.settimeout(TIMEOUT)
        yield holder


def listening_addresses(port):
    """As the kernel writes them, in hexadecimal."""
    with open("/proc/net/tcp") as table:
        rows = [row.split(None, 4) for row in table if " 0A " in row]
    return [row[1][:8] for row in rows if row[1].endswith(f":{port:04X}")]


def allow_descriptors(count):
    resource.setrlimit(resource.RLIMIT_NOFILE,
                       (count, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


class Server:
    def __init__(self, process, port, stack):
        self.process, self.port, self.stack = process, port, stack

    def dial(self):
        return socket.create_connection(("127.0.0.1", self.port), TIMEOUT)

    def client(self):
        """One that is closed when the server is."""
        return self.stack.enter_context(self.dial())

    def count_descriptors(self):
        return len(descriptors(self.process))

    def stop(self):
        """Checks that it has survived, and returns its messages."""
        assert self.process.poll() is None, receive(self.process.stderr)
        self.process.kill()
        return receive(self.process.stderr).decode()


@contextlib.contextmanager
def serving(build, program, **options):
    with contextlib.ExitStack() as stack:
        port = stack.enter_context(reserved()).getsockname()[1]
        process = stack.enter_context(running(
            build, "strm", "run", "-e", program.replace("PORT", str(port)) + "\n[0] | stdout",
            **options))
        expect(process.stdout, b"0\n")  # so the server listens, and the loop runs
        yield Server(process, port, stack)


def check_echo(client, line=b"hello\n"):
    client.sendall(line)
    expect(client, line)


def reset(client):
    client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    client.close()


def visit(server, count):
    """That many clients say a line, hear it and leave, one after another."""
    for number in range(count):
        with server.dial() as client:
            check_echo(client, b"client %d has a line that is too long to fit a value\n" % number)


def wait_for_descriptors(server, count):
    wait_until(lambda: server.count_descriptors() == count)
