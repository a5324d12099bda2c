"""The recorder: what it keeps, and what it does when things go wrong."""
import collections
import os
import resource
import shutil
import signal
import stat
import subprocess
import time

import pytest

import trace_file
from support import BUILD, ENVIRONMENT, PLAIN, ROOT, TIMEOUT

UPPER = "docs/examples/upper"
TRACED = "tests/programs/traced"


@pytest.fixture
def trace(tmp_path):
    return tmp_path / "run.trace"


def record(build, trace, program, *args, env=None, **options):
    return build.run(program, *args, env={"STRM_TRACE": str(trace), **(env or {})}, **options)


def of_kind(events, kind):
    return [event for event in events if event["ev"] == kind]


def the_one_line(done):
    line, = done.stderr.decode().splitlines()
    return line


def assert_true_order(events):
    """Tasks are numbered as they are pushed, and each exec takes the head of the queue."""
    queue = collections.deque()
    pushes = 0
    for event in events:
        if event["ev"] == "push":
            pushes += 1
            assert event["task"] == pushes
            queue.append(event["task"])
        elif event["ev"] in ("exec", "drop"):
            assert event["task"] == queue.popleft()
        assert event.get("depth", len(queue)) == len(queue)
    assert not queue
    times = [event["t"] for event in events]
    assert times == sorted(times)


# ---- What a trace holds ----

def test_records_an_unchanged_program(build, trace):
    assert record(build, trace, UPPER, input=b"a\nb\n").stdout == b"A\nB\n"
    events = build.events(trace)
    assert_true_order(events)
    assert {(e["stream"], e["func"]) for e in of_kind(events, "exec")} == {
        (0, "stdio_read"), (0, "read_cb"), (0, "readline_cb"), (1, "map_recv"), (2, "write_cb"),
        (1, "strm_close"), (2, "strm_close")}
    causes = {e["func"]: (e["cause"], e["thread"]) for e in of_kind(events, "push")}
    assert causes["stdio_read"] == ("setup", 0)
    assert causes["read_cb"] == ("io", 1)
    assert causes["map_recv"] == ("task", 0)
    assert [e["item"] for e in of_kind(events, "exec") if "item" in e] == ["a\n", "b\n"]
    assert [e["text"] for e in of_kind(events, "write")] == ["A\n", "B\n"]
    assert not of_kind(events, "partial")
    assert trace.stat().st_size < 8192


def test_every_engine_gives_a_trace_that_replays(engine, trace):
    lines = b"".join(b"%d\n" % number for number in range(300))
    record(engine, trace, UPPER, input=lines)
    events = PLAIN.events(trace)
    assert sum(e["count"] for e in of_kind(events, "emit") if e["stream"] == 0) == 300
    assert sum(e["result"] for e in of_kind(events, "write")) == len(lines)


def test_the_file_is_as_documented(trace):
    record(PLAIN, trace, TRACED, "turns", 3000)
    data = trace.read_bytes()
    header, events = trace_file.header_of(data), PLAIN.events(trace)
    assert (header["steps"], header["events"]) == (len(of_kind(events, "exec")), len(events))
    assert header["program"].rstrip(b"\0") == b"traced"
    assert sum(r.get("time", 0) for r in trace_file.records_of(data)) == header["last_tick"]
    assert trace_file.sealed(header, data[trace_file.HEADER.size:]) == data


def test_times_are_nanoseconds(trace):
    start = time.monotonic_ns()
    with PLAIN.start(UPPER, env={"STRM_TRACE": str(trace)}, stdin=subprocess.PIPE,
                     stdout=subprocess.PIPE, bufsize=0) as program:
        program.stdin.write(b"a\n")
        program.stdout.readline()
        time.sleep(0.2)
    assert 0.19e9 < PLAIN.events(trace)[-1]["t"] < time.monotonic_ns() - start


def test_keeps_the_beginning_of_long_text(trace):
    record(PLAIN, trace, UPPER, input=("x" + "é" * 200 + "\n").encode())
    events = PLAIN.events(trace)
    emit, write = of_kind(events, "emit")[0], of_kind(events, "write")[0]
    assert (emit["text"], emit["cut"]) == ("x" + "é" * 15, True)
    assert (write["text"], write["cut"], write["result"]) == ("X" + "é" * 59, True, 402)


def test_item_text_can_be_left_out(trace):
    for setting, is_kept in (("1", True), ("0", False)):
        record(PLAIN, trace, UPPER, input=b"hunter2\n", env={"STRM_TRACE_ITEMS": setting})
        assert (b"hunter2" in trace.read_bytes()) == is_kept
        assert (b"HUNTER2" in trace.read_bytes()) == is_kept


def test_a_failure_that_quotes_an_item_is_left_out_too(trace):
    for setting, cause in (("1", "cannot use hunter2"), ("0", "(cause not recorded)")):
        record(PLAIN, trace, TRACED, "fail", input=b"hunter2", env={"STRM_TRACE_ITEMS": setting},
               status=1)
        failure, = of_kind(PLAIN.events(trace), "fail")
        assert failure["text"] == cause
    assert b"hunter2" not in trace.read_bytes()


def test_other_threads_push_in_true_order(threaded, trace):
    record(threaded, trace, TRACED, "threads")
    events = PLAIN.events(trace)
    assert_true_order(events)
    posts = [e for e in of_kind(events, "push") if e["func"] == "count_post"]
    if threaded.engine == "reference":
        assert list(collections.Counter(e["thread"] for e in posts).values()) == [3000] * 4
    assert len(posts) == 12000 and {e["cause"] for e in posts} == {"thread"}


def test_two_loops_share_one_trace(trace):
    record(PLAIN, trace, TRACED, "twice")
    events = PLAIN.events(trace)
    assert_true_order(events)
    assert [e["ev"] for e in events if e["ev"].startswith("loop")] == ["loop_start", "loop_end"] * 2
    assert [e["cause"] for e in of_kind(events, "push")].count("setup") == 2


def test_a_reader_skips_an_unknown_kind(build, trace):
    record(build, trace, TRACED, "future")
    assert next(trace_file.records_of(trace.read_bytes()))["kind"] == 99
    events = build.events(trace)
    assert events[0]["ev"] == "new"
    assert_true_order(events)


def test_a_call_starts_the_recorder(build, trace):
    build.run(TRACED, "start", trace)
    assert of_kind(build.events(trace), "exec")[0]["func"] == "take_turn"


def test_a_dash_prints_events(build, tmp_path):
    done = record(build, "-", UPPER, input=b"a\x1b[2J\n", cwd=tmp_path)
    assert b"exec task=3 stream=1 func=map_recv\n" in done.stderr
    assert b'text="a\\x1b[2J\\n"' in done.stderr
    assert done.stdout == b"A\x1b[2J\n" and not list(tmp_path.iterdir())


# ---- Callbacks ----

def test_keeps_each_callbacks_place_and_source(trace):
    record(PLAIN, trace, TRACED, "turns")
    lines = (ROOT / "tests/programs/traced.c").read_bytes().splitlines(keepends=True)
    first = lines.index(b"/* One turn of the callback loop. */\n")
    callbacks = trace_file.callbacks_of(trace.read_bytes())
    file, source = (callbacks["take_turn"][kind] for kind in (trace_file.FILE, trace_file.SOURCE))
    assert file["text"].endswith(b"/tests/programs/traced.c") and file["first"] == first + 2
    assert source["text"] == b"".join(lines[first:lines.index(b"}\n", first) + 1])
    assert source["first"] == first + 1
    assert b"void strm_close(" in callbacks["strm_close"][trace_file.SOURCE]["text"]


def compile_upper(folder, flags, edit=lambda text: text):
    (folder / "p.c").write_bytes(edit((ROOT / "docs/examples/upper.c").read_bytes()))
    subprocess.run(["cc", *flags.split(), f"-I{BUILD}/include", "p.c", BUILD / "libstrm.a",
                    "-pthread", "-ldw", "-lm", "-o", "p"], cwd=folder, check=True)


def callbacks_when_run(folder):
    subprocess.run(["./p"], input=b"a\n", cwd=folder, env={**ENVIRONMENT, "STRM_TRACE": "t"},
                   stdout=subprocess.DEVNULL, check=True, timeout=TIMEOUT)
    return trace_file.callbacks_of((folder / "t").read_bytes())


@pytest.mark.parametrize("flags", ["-O2", "-g -no-pie", "-g -O2 -flto", "-gdwarf-4"])
def test_names_static_callbacks_however_built(tmp_path, flags):
    compile_upper(tmp_path, flags)
    notes = callbacks_when_run(tmp_path)["map_recv"]
    assert (trace_file.SOURCE in notes) == ("-g" in flags)


def test_drops_a_compilers_suffix_and_survives_stripping(tmp_path):
    compile_upper(tmp_path, "-O2")
    subprocess.run(["objcopy", "--redefine-sym", "map_recv=map_recv.lto_priv.0", tmp_path / "p"],
                   check=True)
    named = callbacks_when_run(tmp_path)
    assert "map_recv" in named
    subprocess.run(["strip", tmp_path / "p"], check=True)
    stripped = callbacks_when_run(tmp_path)
    assert len(stripped) == len(named) and all(name.startswith("func_") for name in stripped)


def test_source_is_the_same_however_saved_and_never_stale(tmp_path):
    compile_upper(tmp_path, "-g")
    clean = callbacks_when_run(tmp_path)["map_recv"][trace_file.SOURCE]
    compile_upper(tmp_path, "-g", lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    assert callbacks_when_run(tmp_path)["map_recv"][trace_file.SOURCE] == clean
    (tmp_path / "p.c").write_text("/* edited since */\n" * 40)
    assert trace_file.SOURCE not in callbacks_when_run(tmp_path)["map_recv"]


# ---- Partial traces ----

def test_a_killed_program_leaves_every_event(build, trace):
    record(build, trace, TRACED, "kill", 5000, status=-signal.SIGKILL)
    *_, last, mark = build.events(trace)
    assert (last["ev"], last["task"], last["func"]) == ("exec", 9999, "take_turn")
    assert (mark["ev"], mark["reason"]) == ("partial", "killed")
    assert mark["text"].endswith("in task 9999 (take_turn)")


def test_a_trace_reads_while_written_and_after_kill_9(trace):
    def last_event():
        done = PLAIN.run("strm", "log", "--format", "json", "--to", 0, trace)
        return done.stdout.splitlines()[-1]

    with PLAIN.start(TRACED, "turns", 10**12, env={"STRM_TRACE": str(trace)}) as program:
        try:
            while not trace.exists() or trace.stat().st_size < 100_000:
                assert program.poll() is None
        finally:
            program.send_signal(signal.SIGSTOP)
            try:
                assert b'"reason":"growing"' in last_event()
            finally:
                program.kill()
    assert b'"reason":"killed"' in last_event()


def test_exit_inside_a_callback(build, trace):
    record(build, trace, TRACED, "exit", status=3)
    assert build.events(trace)[-1]["text"] == "the program called exit() in task 5 (take_turn)"
    assert trace.stat().st_size < 8192


def limit_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000))


@pytest.mark.parametrize("mode, options, message, reason", [
    ("turns", {"env": {"STRM_TRACE_LIMIT": "29K"}}, "STRM_TRACE_LIMIT", "limit"),
    ("turns", {"preexec_fn": limit_files}, "limit of 30000 bytes", "limit"),
    ("small-disk", {}, "No space left on device", "disk_full"),
])
def test_recording_stops_and_the_program_goes_on(build, trace, mode, options, message, reason):
    done = record(build, trace, TRACED, mode, 20000, **options)
    assert done.stdout == b"done\n" and message in the_one_line(done)
    assert 29000 < trace.stat().st_size <= 30000
    assert build.events(trace)[-1]["reason"] == reason


# ---- The file ----

def test_only_the_owner_can_read_it(trace):
    for _ in ("new", "existing"):
        record(PLAIN, trace, TRACED, "turns", umask=0)
        assert stat.S_IMODE(trace.stat().st_mode) == 0o600
        trace.chmod(0o666)


def test_a_tool_under_strm_trace_leaves_the_trace_alone(trace):
    record(PLAIN, trace, TRACED, "turns")
    before = trace.read_bytes()
    assert b"take_turn" in record(PLAIN, trace, "strm", "log", trace).stdout
    assert trace.read_bytes() == before


@pytest.mark.parametrize("name, cause", [("missing/t", "No such file or directory"),
                                         (".", "not a regular file"),
                                         ("fifo", "not a regular file")])
def test_refuses_a_path_that_cannot_hold_a_trace(build, tmp_path, name, cause):
    os.mkfifo(tmp_path / "fifo")
    done = record(build, name, UPPER, input=b"a\n", status=1, cwd=tmp_path)
    assert cause in the_one_line(done) and done.stdout == b""


@pytest.mark.parametrize("role, mode", [("stdin", "rb"), ("stdout", "ab"), ("pass_fds", "rb")])
def test_refuses_the_programs_own_file(trace, role, mode):
    trace.write_bytes(b"precious\n")
    trace.chmod(0o644)
    with trace.open(mode) as file:
        given = [file.fileno()] if role == "pass_fds" else file
        done = record(PLAIN, trace, UPPER, status=1, **{role: given})
    assert "the program's own" in the_one_line(done)
    assert (trace.read_bytes(), stat.S_IMODE(trace.stat().st_mode)) == (b"precious\n", 0o644)


@pytest.mark.parametrize("name, value", [("STRM_TRACE_LIMIT", "lots"), ("STRM_TRACE_LIMIT", "-1"),
                                         ("STRM_TRACE_LIMIT", "99999999999T"),
                                         ("STRM_TRACE_ITEMS", "no")])
def test_refuses_a_setting_that_it_cannot_read(trace, name, value):
    assert name in the_one_line(record(PLAIN, trace, UPPER, env={name: value}, status=1))
    assert not trace.exists()


def test_a_second_process_runs_unrecorded(trace):
    with PLAIN.start(UPPER, env={"STRM_TRACE": str(trace)}, stdin=subprocess.PIPE,
                     stdout=subprocess.PIPE, bufsize=0) as first:
        first.stdin.write(b"first\n")
        first.stdout.readline()
        second = record(PLAIN, trace, UPPER, input=b"second\n")
    assert second.stdout == b"SECOND\n" and "another process" in the_one_line(second)
    assert [e["text"] for e in of_kind(PLAIN.events(trace), "write")] == ["FIRST\n"]


def test_a_forked_child_leaves_the_trace_alone(trace):
    record(PLAIN, trace, TRACED, "fork")
    events = PLAIN.events(trace)
    assert len(of_kind(events, "new")) == 2 and events[-1]["ev"] == "loop_end"


def test_keeps_clear_of_closed_standard_descriptors(trace):
    record(PLAIN, trace, TRACED, "no-stdio")
    assert of_kind(PLAIN.events(trace), "exec")[0]["func"] == "take_turn"


def test_never_writes_to_a_file_that_took_its_descriptor(trace, tmp_path):
    (tmp_path / "own").write_bytes(b"precious\n")
    assert "recording stops" in the_one_line(record(PLAIN, trace, TRACED, "tidy", tmp_path / "own"))
    assert (tmp_path / "own").read_bytes() == b"precious\n"
    assert PLAIN.events(trace)[-1]["ev"] == "partial"


def test_a_trace_outlives_its_program(tmp_path):
    (tmp_path / "build").mkdir()
    compile_upper(tmp_path / "build", "-g")
    callbacks_when_run(tmp_path / "build")
    shutil.move(tmp_path / "build/t", tmp_path / "t")
    shutil.rmtree(tmp_path / "build")
    assert ("map_recv", "p.c", 7) in {(e["func"], e.get("file"), e.get("line"))
                                      for e in of_kind(PLAIN.events(tmp_path / "t"), "exec")}
