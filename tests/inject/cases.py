"""The small runs that faults are injected into."""
import contextlib
import socket
import threading
from dataclasses import dataclass, field
from typing import Callable

from support import ENGINES, ROOT

# More than the reference engine reads at once, and one line that does not fit in a value.
TEXT = b"hello\nworld\n" + b"a_long_line_" * 100 + b"\nthe end\n"

PROGRAMS = {
    "pipe": "stdin | {x -> x.toupper()} | stdout",
    "files": 'fread("input") | flatmap{x -> x.split()} | {w -> [w, 1]} '
             '| reduce_by_key{a, b -> a + b} | sort() | fwrite("result")',
    "timers": "tick(1) | take(2) | go {n = 0; while recv() {sleep(1); emit n = n + 1}} | stdout",
}
CLIENT = 'peer = tcp_socket("127.0.0.1", PORT); stdin | peer; peer | stdout'
SERVER = 'tcp_server(PORT, "127.0.0.1") | take(1) | each{client -> client | stdout}'
VIEWS = [
    "log --queue", "log --format json", "log --format perfetto", "explain", "explain --task 5",
    "diff run.trace", "graph", "graph --view links --step 3", "graph --view tasks", "timeline",
    "timeline --format gp run.trace", "sequence", "play",
]
PICTURES = ["graph --format svg", "timeline --format svg", "sequence --format svg"]


@contextlib.contextmanager
def alone(holder):
    yield


@contextlib.contextmanager
def repeating(action):
    """Does `action` again and again on another thread. Its errors are the other end's faults."""
    is_over = threading.Event()

    def repeat():
        while not is_over.wait(0.002):
            with contextlib.suppress(OSError):
                action()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def echoing(holder):
    def echo():
        with holder.accept()[0] as client:
            client.sendall(client.makefile("rb").read())

    holder.settimeout(0.005)
    holder.listen()
    return repeating(echo)


def visiting(holder):
    def visit():
        with socket.create_connection(holder.getsockname(), 1) as client:
            client.sendall(TEXT)
            client.shutdown(socket.SHUT_WR)
            client.recv(1)

    return repeating(visit)


@dataclass
class Case:
    """It runs in a folder with `input`, `run.trace` and an old `result`. PORT is on loopback."""
    name: str
    words: list
    env: dict = field(default_factory=dict)
    is_piped: bool = False  # standard input is a pipe, and not a file
    peer: Callable = alone
    is_timed: bool = False  # the figures in its output vary
    keeps_result: bool = False  # a failure leaves the old `result` as it was
    draws: bool = False  # it starts dot or gnuplot, which a limit on memory would reach too


def runs(engine, env):
    def case(name, *words, **options):
        return Case(f"{name} {engine}{' traced' * bool(env)}", list(words),
                    {"STRM_ENGINE": engine, **env}, **options)

    yield case("classic file", "docs/examples/upper")
    yield case("classic pipe", "docs/examples/upper", is_piped=True)
    for name, program in PROGRAMS.items():
        yield case(f"notation {name}", "strm", "run", "-e", program, is_piped=True)
    yield case("notation client", "strm", "run", "-e", CLIENT, peer=echoing)
    yield case("notation server", "strm", "run", "-e", SERVER, peer=visiting)
    for style in ["coroutine", "waker"]:
        yield case(style, f"docs/examples/styles/pairs_{style}", is_piped=True)


def tools():
    machine = ["machine", str(ROOT / "docs/examples/pairs.strm")]
    for words in [*([*view.split(), "run.trace"] for view in VIEWS + PICTURES),
                  machine, [*machine, "--format", "svg"]]:
        name = "tool " + " ".join(word for word in words if "/" not in word and "." not in word)
        draws = "svg" in words or name == "tool timeline"
        yield Case(name, ["strm", *words], draws=draws)
        yield Case(f"{name} -o", ["strm", *words, "-o", "result"], keeps_result=True, draws=draws)
    for command in ["compare --runs 1", "explore --runs 2"]:
        for options in ["", " --format json"]:
            words = ["strm", *(command + options).split(), "-e", PROGRAMS["pipe"]]
            yield Case(command + options, words, is_piped=True, is_timed="compare" in command)


CASES = [
    *(case for engine in ENGINES for env in [{}, {"STRM_TRACE": "new.trace"}]
      for case in runs(engine, env)),
    *tools(),
    # It reads a byte or two at a time, so the long line would take thousands of calls.
    Case("notation seeded", ["strm", "run", "--seed", "1", "-e", "stdin | take(2) | stdout"],
         is_piped=True),
    Case("notation printed", ["strm", "run", "--trace", "-", "-e", PROGRAMS["pipe"]]),
]
