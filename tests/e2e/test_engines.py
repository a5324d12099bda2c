"""Every engine gives what the reference gives, and stays as quick to answer."""
import contextlib
import os
import random

import pytest

from network import ECHO, check_echo, serving
from probes import expect, finish, numbered, peak_kb, receive, running, unread
from probes import wait_until
from programs import random_pieces, random_program
from support import ENGINES, PLAIN, TIMEOUT, Build

SEEDS = range(int(os.environ.get("SEEDS", 60)))


def run(build, program, **options):
    return build.run("strm", "run", "-e", program, **options)


def start(build, program, **options):
    return running(build, "strm", "run", "-e", program, **options)


def feed(process, pieces):
    """Each piece waits until the one before has been read, so no read spans two."""
    with contextlib.suppress(BrokenPipeError):
        for piece in pieces:
            wait_until(lambda: unread(process.stdin) == 0 or process.poll() is not None)
            process.stdin.write(piece)


def outcome(build, program, pieces, folder):
    with start(build, program) as process:
        feed(process, pieces)
        errors = process.communicate(timeout=TIMEOUT)[1]
    assert process.returncode in (0, 1), errors.decode(errors="replace") + program
    assert bool(errors) == bool(process.returncode)
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    for name in files:
        (folder / name).unlink()
    return process.returncode, files


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_program_gives_what_the_reference_gives(seed, tmp_path):
    rng = random.Random(seed)
    program, pieces = random_program(rng, tmp_path), random_pieces(rng)
    expected = outcome(PLAIN, program, [b"".join(pieces)], tmp_path)
    for name in ENGINES:
        build = Build("asan" if name in ("fast", ENGINES[seed % 5]) else "plain", name)
        is_same = outcome(build, program, pieces, tmp_path) == expected
        assert is_same, f"{name} differs on\n{program}"


FAILS_AT_300 = "seq() | map{n -> 0 % (n - 300) + n}"


@pytest.mark.parametrize("program, status, output", [
    (f"{FAILS_AT_300} | stdout", 1, numbered(299)),
    (f"{FAILS_AT_300} | sum() | stdout", 1, b""),
    (f"{FAILS_AT_300} | take(299) | stdout", 0, numbered(299)),
    (f"{FAILS_AT_300} | take(300) | stdout", 1, numbered(299)),
    (f"{FAILS_AT_300} | chan() | take(299) | count() | stdout", 0, b"299\n"),
    ("s = seq(5000); concat(s, s) | stdout", 0, numbered(5000) * 2),
    ("s = seq(); zip(s, s | drop(3000)) | take(1) | stdout", 0, b"[1, 3001]\n"),
], ids=["error in a batch", "no partial total", "error not needed", "error just needed",
        "error not needed further on", "concat rejoins", "zip rejoins"])
def test_known_answer(engine, program, status, output):
    assert run(engine, program, status=status).stdout == output


def test_text_may_be_cut_anywhere(engine):
    data = "\ufeffé\r\n語 a\r\n\r\nend".encode()
    with start(engine, "stdin | {s -> s.toupper().reverse()} | stdout") as process:
        feed(process, [data[i:i + 1] for i in range(len(data))])
        assert finish(process).decode() == "É\nA 語\n\nDNE\n"


def test_a_block_that_prints_sees_items_one_at_a_time(engine):
    done = run(engine, "total = 0; seq(600) | map{n -> total = total + n; print(n); total}"
                       " | max() | stderr")
    assert (done.stdout, done.stderr) == (numbered(600), b"180300\n")


# ---- Nothing is kept waiting ----

BUSY = "seq() | map{n -> n + 1} | filter{n -> n < 0} | stderr"


@pytest.mark.parametrize("beside", ["", BUSY], ids=["alone", "busy"])
def test_a_typed_line_is_answered_at_once(engine, beside):
    with start(engine, f"stdin | {{s -> s.toupper()}} | stdout\n{beside}") as process:
        for line in [b"one\n", b"two\n", b"three\n"]:
            process.stdin.write(line)
            expect(process.stdout, line.upper())


@pytest.mark.parametrize("busy", [BUSY, "go {while true {emit 1}} | filter{n -> n < 0} | stderr",
                                  'seq() | fwrite("/dev/null")'], ids=["chain", "go", "writer"])
def test_a_busy_pipeline_starves_no_socket_or_timer(shipped, busy):
    with serving(shipped, f"{busy}\n{ECHO}\ntick(20) | take(2) | each{{n -> print(n)}}") as server:
        check_echo(server.client())
        expect(server.process.stdout, b"1\n2\n")


# ---- Buffers ----

@pytest.mark.parametrize("is_blocking", [True, False])
def test_two_sinks_on_one_descriptor_never_tear_a_line(engine, is_blocking, tmp_path):
    text = numbered(6000).replace(b"\n", b" is the number of this line, which is a long one\n")
    (tmp_path / "in").write_bytes(text)
    outlet, inlet = os.pipe()
    os.set_blocking(inlet, is_blocking)
    words = "read_lines:0 write_lines:1 write_lines:1 0-1 0-2".split()
    with open(tmp_path / "in") as file, \
            running(engine, "tests/programs/graph", *words, stdin=file, stdout=inlet) as process:
        os.close(inlet)
        assert sorted(receive(outlet).splitlines()) == sorted(text.splitlines() * 2)
        finish(process)
    os.close(outlet)


@pytest.mark.parametrize("name", ["buffered", "fused", "fast"])
@pytest.mark.parametrize("keeper", ["sort()", "map{s -> [s, 1]} | reduce_by_key{a, b -> a + b}"],
                         ids=["sort", "keys"])
def test_kept_slices_do_not_pin_buffers_without_bound(name, keeper):
    filler = (b"-" * 999 + b"\n") * 60
    program = f'stdin | filter{{s -> s.starts_with("keep")}} | {keeper} | count() | stdout'
    with start(Build("plain", name), program) as process:
        for number in range(600):
            process.stdin.write(b"keep this line, which is too long for a value: %d\n" % number)
            process.stdin.write(filler)
        assert peak_kb(process) < 16 * 1024
        assert finish(process) == b"600\n"


def test_an_unknown_engine_lists_the_known_ones():
    for done in [PLAIN.run("docs/examples/upper", env={"STRM_ENGINE": "warp"}, status=2),
                 PLAIN.run("strm", "run", "--engine", "warp", "-e", "1", status=2)]:
        assert f"'warp'; the engines are {', '.join(ENGINES)}" in done.stderr.decode()
