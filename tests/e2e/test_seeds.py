"""Seeded runs: one seed is one schedule, seeds differ, and live programs still work."""
import errno
import os
import random
import re
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import ENGINES, PLAIN, TIMEOUT, Build

UPPER, SEEDED = "docs/examples/upper", "tests/programs/seeded"
TEXT = b"".join(b"line %d %s\n" % (i, b"x" * (i * 37 % 90)) for i in range(40)) + b"no newline"


def printed_trace(seed):
    """With STRM_TRACE=- the events go to standard error, without their times."""
    return {"STRM_SEED": str(seed), "STRM_TRACE": "-"}


def trace_from_file(build, seed, path, *program):
    with open(path, "rb") as source:
        return build.run(*program, stdin=source, env=printed_trace(seed)).stderr


def trace_from_slow_pipe(build, seed, rng, path, *program):
    with open(path, "w+b") as trace:
        child = build.start(*program, env=printed_trace(seed), stdin=subprocess.PIPE, bufsize=0,
                            stdout=subprocess.DEVNULL, stderr=trace)
        cuts = sorted(rng.sample(range(len(TEXT)), 5))
        for start, end in zip([0, *cuts], [*cuts, None]):
            child.stdin.write(TEXT[start:end])
            time.sleep(rng.random() / 200)
        child.stdin.close()
        assert child.wait(TIMEOUT) == 0
    return path.read_bytes()


@pytest.fixture
def text_file(tmp_path):
    (tmp_path / "text").write_bytes(TEXT)
    return tmp_path / "text"


@pytest.mark.parametrize("name", ["reference", "fast"])
def test_one_seed_gives_one_trace_100_times_under_load(name, text_file, tmp_path):
    build = Build("plain", name)
    expected = trace_from_file(build, 9, text_file, SEEDED, "ticks")
    assert expected.count(b" exec ") > 10

    def again(i):
        return trace_from_slow_pipe(build, 9, random.Random(i), tmp_path / str(i), SEEDED, "ticks")
    with ThreadPoolExecutor(12) as pool:
        assert set(pool.map(again, range(100))) == {expected}


def test_file_and_pipe_give_one_trace_for_any_seed(shipped, text_file, tmp_path):
    for seed in range(12):
        program = (SEEDED, "ticks") if seed % 2 else (UPPER,)
        assert (trace_from_slow_pipe(shipped, seed, random.Random(seed), tmp_path / "t", *program)
                == trace_from_file(shipped, seed, text_file, *program))


def test_recorded_traces_differ_only_in_their_times(tmp_path):
    def events(name):
        PLAIN.run(UPPER, input=TEXT, env={"STRM_SEED": "5", "STRM_TRACE": tmp_path / name})
        return [{**event, "t": 0} for event in PLAIN.events(tmp_path / name)]
    assert events("a") == events("b") != []


def test_a_slow_reader_of_the_output_changes_nothing(tmp_path):
    text = b"".join(b"%d %s\n" % (i, b"y" * 2000) for i in range(100))
    (tmp_path / "text").write_bytes(text)
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    with open(tmp_path / "text") as source, open(tmp_path / "trace", "w") as trace:
        child = PLAIN.start(UPPER, env=printed_trace(3), stdin=source, stdout=theirs, stderr=trace)
    os.close(theirs)
    time.sleep(0.3)
    with open(ours, "rb") as output:
        assert output.read() == text.upper()
    assert child.wait(TIMEOUT) == 0
    assert (tmp_path / "trace").read_bytes() == trace_from_file(PLAIN, 3, tmp_path / "text", UPPER)


def test_seeds_vary_the_style_of_schedule(text_file):
    traces = [trace_from_file(PLAIN, seed, text_file, UPPER).decode() for seed in range(60)]
    assert len(set(traces)) > 50
    for call in ["read", "write"]:
        results = [{int(n) for n in re.findall(rf"\] {call} .* result=(-?\d+)", trace)}
                   for trace in traces]
        assert any({-errno.EINTR, -errno.EAGAIN} <= seen for seen in results)
        assert any(min(seen) >= 0 for seen in results)
        assert any(max(seen) <= 6 for seen in results)
        assert any(max(seen) > 90 for seen in results)
    assert any("sleep\n[strm] wake\n[strm] sleep" in trace for trace in traces)


def test_every_engine_is_right_under_seeds(engine):
    for seed in range(8):
        assert engine.run(UPPER, input=TEXT, env={"STRM_SEED": str(seed)}).stdout == TEXT.upper()


def test_timers_take_no_real_time(engine):
    assert engine.run(SEEDED, "ticks", env={"STRM_SEED": "1"}).stdout == b"1\n2\n3\n4\n5\n"


def test_a_pipe_of_the_programs_own_does_not_deadlock(shipped):
    text = TEXT * 40 + b"\n"
    for seed in range(6):
        assert shipped.run(SEEDED, "own-pipe", input=text,
                           env={"STRM_SEED": str(seed)}).stdout == text


def test_some_seeds_wake_a_reader_for_nothing():
    outputs = {PLAIN.run(SEEDED, "trusting", env={"STRM_SEED": str(seed)}).stdout
               for seed in range(60)}
    assert outputs == {b"got it\n", b"got nothing\n"}


def test_another_thread_wakes_the_loop_while_input_is_silent(threaded):
    for seed in range(2):
        with threaded.start(SEEDED, "thread", env={"STRM_SEED": str(seed)},
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
            assert child.stdout.readline() == b"woken 200 times\n"
            assert child.communicate(b"late\n", TIMEOUT)[0] == b"late\n"
        assert child.returncode == 0


def dial(port):
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port), TIMEOUT)
        except ConnectionRefusedError:
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize("seed", range(12))
def test_a_server_answers_while_input_is_silent(seed):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    build = Build("asan", ENGINES[seed % len(ENGINES)])
    with build.start(SEEDED, "server", port, env={"STRM_SEED": str(seed)},
                     stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        try:
            with dial(port) as first, dial(port) as second:
                for i, client in enumerate([first, second] * 3):
                    client.sendall(b"hello %d\n" % i)
                    assert client.makefile("rb").readline() == b"hello %d\n" % i
            child.stdin.write(b"typed\n")
            assert child.stdout.readline() == b"typed\n"
        finally:
            child.kill()


@pytest.mark.parametrize("seed", ["x", "-1", "+1", " 1", "1.5", "0x10", str(2**64)])
def test_a_bad_seed_is_refused(seed):
    done = PLAIN.run(UPPER, input=b"a\n", env={"STRM_SEED": seed}, status=2)
    assert done.stdout == b""
    assert re.fullmatch(rb"strm: STRM_SEED: .*whole number.*\n", done.stderr)


@pytest.mark.parametrize("seed", ["", "0", str(2**64 - 1)])
def test_the_ends_of_the_range_are_seeds_and_nothing_is_none(seed):
    trace = PLAIN.run(UPPER, input=b"a\n", env=printed_trace(seed)).stderr
    assert (b"io_thread" in trace) == (seed == "")


def test_the_option_and_the_variable_give_one_schedule(shipped, text_file, tmp_path):
    run = ["strm", "run", "-e", """
        stdin | {x -> x.toupper()} | stdout
        tick(5) | take(3) | stdout"""]
    for seed in range(4):
        assert (trace_from_slow_pipe(shipped, 99, random.Random(seed), tmp_path / "t", *run,
                                     "--seed", seed)
                == trace_from_file(shipped, seed, text_file, *run))
