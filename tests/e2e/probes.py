"""Ways to watch, feed and drain a program while it runs. Every wait has a deadline."""
import array
import contextlib
import fcntl
import os
import select
import subprocess
import termios
import threading
import time
from pathlib import Path

from support import TIMEOUT

PIPE = subprocess.PIPE


@contextlib.contextmanager
def running(build, program, *args, **options):
    """The program, with unbuffered pipes unless told otherwise. It is killed if it is left."""
    options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0, **options}
    with build.start(program, *args, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process, status=0):
    """Ends its input, checks its status, and returns the rest of its output."""
    output, errors = process.communicate(timeout=TIMEOUT)
    assert process.returncode == status, errors
    return output


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.002)
    return result


def receive(source, size=None):
    """`size` bytes from a descriptor or a file, or fewer if it ends. None means up to the end."""
    fd = source if isinstance(source, int) else source.fileno()
    waiter = select.poll()
    waiter.register(fd, select.POLLIN)
    data = bytearray()
    while size is None or len(data) < size:
        assert waiter.poll(TIMEOUT * 1000), f"nothing comes after {bytes(data[-200:])}"
        chunk = os.read(fd, 1 << 20 if size is None else min(size - len(data), 1 << 20))
        if not chunk:
            break
        data += chunk
    return bytes(data)


def expect(source, data):
    assert receive(source, len(data)) == data


def in_background(function, *args):
    """Calls it on a thread. A peer that has gone ends the call."""
    def call():
        with contextlib.suppress(OSError, ValueError):
            function(*args)
    thread = threading.Thread(target=call, daemon=True)
    thread.start()
    return thread


def unread(pipe):
    """How many bytes wait in a pipe."""
    count = array.array("i", [0])
    fcntl.ioctl(pipe, termios.FIONREAD, count)
    return count[0]


def status_of(process, field):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(line.split()[1] for line in lines if line.startswith(field + ":"))


def peak_kb(process):
    return int(status_of(process, "VmHWM"))


def descriptors(process):
    return sorted(int(name) for name in os.listdir(f"/proc/{process.pid}/fd"))


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def wait_until_asleep(process):
    """Returns once the main thread has been found sleeping a few times in a row."""
    def is_asleep():
        time.sleep(0.002)
        return status_of(process, "State") == "S"
    wait_until(lambda: all(is_asleep() for _ in range(5)))


def numbered(count):
    return b"".join(b"%d\n" % n for n in range(1, count + 1))
