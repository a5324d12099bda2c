"""strm explain: the story of a run, the chain of causes, and the findings."""
import random
import re
import resource
import subprocess
import time

import pytest

from probes import running, unread, wait_until, wait_until_asleep
from recording import (EXPLAINED, HOSTILE, HOSTILE_SHOWN, TRACED, TWO_LINES, UPPER, await_words,
                       record, record_damaged, record_hostile, record_killed, tool)
from support import ENGINES, PLAIN, ROOT, Build
from test_log import mutant

EXAMPLES = "docs/examples/findings/"
every_engine = pytest.mark.parametrize("runner", [Build("plain", e) for e in ENGINES], ids=ENGINES)


def findings(text):
    names = re.findall(r"^Finding: (.*)", text, re.M)
    assert text.count("Evidence: ") == text.count("Remedy: ") == len(names)
    assert ("No findings" in text) == (not names)
    return names


def run_notation(folder, program, runner, text=TWO_LINES):
    return record(folder, "strm", "run", "-e", program, build=runner, text=text)


# ---- The story ----

def test_short_run_is_told_step_by_step(build, tmp_path):
    text = tool(build, "explain", record(tmp_path, UPPER))
    assert "upper made 3 streams and took 11 steps on the reference engine" in text
    assert "stdin, a producer, read 12 bytes in 2 calls, and emitted 2 items to map_recv." in text
    assert "stdout, a consumer, received 2 items, and wrote 12 bytes in 2 calls." in text
    assert "strm_loop returned 1" in text
    assert re.findall(r"^ +(\d+)  \S", text, re.M) == [str(step) for step in range(12)]
    assert not re.search("[{}`]", text)


def test_long_run_is_short_unless_a_window_asks(build, tmp_path):
    trace = record(tmp_path, UPPER, text=TWO_LINES * 5000)
    assert len(tool(build, "explain", trace).splitlines()) < 25
    text = tool(build, "explain", trace, "--from", 100, "--to", 102)
    assert re.findall(r"^ +(\d+)  \S", text, re.M) == ["100", "101", "102"]


def test_many_streams_are_summed_up(build, tmp_path):
    text = tool(build, "explain", record(tmp_path, EXPLAINED, "fan-out", 3000))
    assert "and 2,997 more" in text and len(text.splitlines()) < 40
    assert findings(text) == []


def test_freed_streams_keep_their_receivers(build, tmp_path):
    text = tool(build, "explain", run_notation(tmp_path, "seq(3) | count() | stdout", PLAIN))
    assert "seq(3), a producer, emitted 3 items to count()." in text
    assert "count(), a filter, received 3 items, and emitted 1 item to stdout." in text


def test_fusion_and_batches_are_told(tmp_path):
    trace = record(tmp_path, TRACED, "named", "s", text=b"a\n" * 20, build=Build("plain", "fast"))
    text = tool(PLAIN, "explain", trace)
    assert "in batches: 1 emit, with 20 items in the largest" in text
    assert "It ran in 1 fused call" in text


@pytest.mark.parametrize("style, place", [("coroutine", "a coroutine's stack"),
                                          ("waker", "a future")])
def test_suspensions_and_polls_are_counted(tmp_path, style, place):
    trace = record(tmp_path, f"docs/examples/styles/pairs_{style}", text=b"a\n" * 9)
    kinds = [event["ev"] for event in PLAIN.events(trace)]
    text = tool(PLAIN, "explain", trace)
    assert (f"suspended {kinds.count('suspend')} times and resumed {kinds.count('resume')} times, "
            f"and kept its place in {place}") in text
    assert (f"polled {kinds.count('poll')} times" in text) == (style == "waker")


def test_names_items_and_failures_stay_text(build, tmp_path):
    trace = record_hostile(tmp_path)
    assert HOSTILE_SHOWN in tool(build, "explain", trace)
    assert HOSTILE_SHOWN in tool(build, "explain", trace, "--task", 3)
    text = tool(build, "explain", record(tmp_path, EXPLAINED, "failing", text=HOSTILE, status=1))
    assert re.search("fail_with_item failed in step .*" + re.escape(HOSTILE_SHOWN), text)
    assert "strm_loop returned 0" in text and findings(text) == []


def test_bad_requests_get_one_line(build, tmp_path):
    trace, damaged = record(tmp_path, UPPER), record_damaged(tmp_path)
    for args, status, words in [([trace, "--task", 12], 1, b"no task 12"),
                                ([trace, "--from", 12], 1, b"11"),
                                ([trace, "--task", 0], 2, b"--task"),
                                ([trace, "--task", 2, "--to", 3], 2, b"cannot go with"),
                                ([damaged], 1, b"damaged")]:
        done = build.run("strm", "explain", *args, status=status)
        assert words in done.stderr and done.stdout == b""


def test_no_damage_crashes_a_tool(tmp_path):
    rng, statuses, damaged = random.Random(2015), set(), tmp_path / "damaged"
    traces = [record(tmp_path, UPPER),
              record(tmp_path, EXPLAINED, "lag", build=Build("plain", "fused")),
              record(tmp_path, EXAMPLES + "unwoken", status=1), record_killed(tmp_path)]
    commands = [["explain"], ["explain", "--task=5"], ["sequence"], ["log", "--format=perfetto"],
                ["diff", traces[0]]]
    for command in commands * 20:
        damaged.write_bytes(mutant(rng, rng.choice(traces).read_bytes()))
        statuses.add(Build("asan").run("strm", *command, damaged, status=None).returncode)
    assert statuses == {0, 1}


# ---- Causes ----

def chain_told(text):
    """The tasks that are named, and how many more are said to lie between them."""
    named = [int(number) for number in re.findall(r"^task (\d+)", text, re.M)]
    folded = re.findall(r"goes back through ([\d,]+) more", text)
    return named, sum(int(count.replace(",", "")) for count in folded)


@pytest.mark.parametrize("program", [[UPPER], [EXPLAINED, "ring", 9], [TRACED, "crowded"]])
def test_chain_is_the_one_in_the_log(build, tmp_path, program):
    trace = record(tmp_path, *program, text=b"a line\n" * 400)
    causes = {e["task"]: e.get("cause_task") for e in PLAIN.events(trace) if e["ev"] == "push"}
    for task in [1, 3, 5, 14, len(causes) // 2, len(causes)]:
        chain = [task]
        while causes[chain[-1]]:
            chain.append(causes[chain[-1]])
        named, folded = chain_told(tool(build, "explain", trace, "--task", task))
        assert named == [link for link in chain if link in named]
        assert named[:2] == chain[:2] and named[-1] == chain[-1]
        assert len(named) + folded == len(chain) and len(named) <= 26


def test_chain_ends_at_the_input(build, tmp_path):
    trace = tmp_path / "pipe.trace"
    PLAIN.run(UPPER, input=TWO_LINES, env={"STRM_TRACE": str(trace)})
    text = tool(build, "explain", trace, "--task", 3)
    assert 'task 3 (map_recv, with "hello\\n")' in text and "read 12 bytes of input" in text
    assert "the wait for input on fd 0 ended, which stdin began in step 1" in text


@pytest.mark.parametrize("program", [[TRACED, "turns", 500_001], [EXPLAINED, "ring", 20_001]])
def test_million_tasks_need_little_memory(tmp_path, program):
    def limit_heap():
        resource.setrlimit(resource.RLIMIT_DATA, (8 << 20, 8 << 20))
    trace = record(tmp_path, *program)
    done = PLAIN.run("strm", "explain", trace, "--task", 1_000_000, preexec_fn=limit_heap)
    named, folded = chain_told(done.stdout.decode())
    assert len(named) <= 26 and len(named) + folded > 500_000


# ---- Each finding ----

@every_engine
@pytest.mark.parametrize("example, status, finding, evidence", [
    ("blocked", 0, "a callback blocked the loop", "dawdle at blocked.c:4 took"),
    ("growing", 0, "a growing queue", "flood at growing.c:5 pushed 10,001 tasks"),
    ("unconnected", 0, "a stream was never connected", "stdout has no source"),
    ("unclosed", 0, "a stream was never closed by its source", "nothing told stdout"),
    ("unwoken", 1, "a stage was never woken", "pace paused"),
    ("died", -6, "the program died in a task", "in keep_value at died.c:4"),
])
def test_example_triggers_its_finding(runner, tmp_path, example, status, finding, evidence):
    trace = record(tmp_path, EXAMPLES + example, build=runner, status=status)
    text = tool(Build("asan"), "explain", trace)
    assert findings(text) == [finding] and evidence in text


@pytest.mark.parametrize("engine_name", ["reference", "fused"])
def test_one_long_stall_names_the_stage(tmp_path, engine_name):
    trace = record(tmp_path, EXPLAINED, "lag", 1050, text=TWO_LINES * 9,
                   build=Build("plain", engine_name))
    text = tool(PLAIN, "explain", trace)
    assert findings(text) == ["a callback blocked the loop"] and "Evidence: lag_once at" in text


def test_tasks_that_breed_are_a_growing_queue(build, tmp_path):
    text = tool(build, "explain", record(tmp_path, EXPLAINED, "doubling", 10000))
    assert findings(text) == ["a growing queue"] and "pushed 2 tasks in that one step" in text


def test_future_without_a_waker_is_never_woken(build, tmp_path):
    text = tool(build, "explain", record(tmp_path, EXPLAINED, "forgetful", status=1))
    assert findings(text) == ["a stage was never woken"] and "clone the waker" in text


def test_death_and_partial_traces(build, tmp_path):
    trace = record_killed(tmp_path)
    text = tool(build, "explain", trace)
    assert "partial" in text and "Step 5 began task 5 (take_turn)" in text
    assert "partial" in tool(build, "explain", trace, "--task", 5)
    assert "called exit()" in tool(build, "explain", record(tmp_path, TRACED, "exit", status=3))
    text = tool(build, "explain", record(tmp_path, UPPER, text=TWO_LINES * 9000,
                                         env={"STRM_TRACE_LIMIT": "100000"}))
    assert "partial" in text and findings(text) == []


@pytest.mark.parametrize("example, words", [
    ("waiting", "read fd 3 has been waiting since step 4 for input on fd 3"),
    ("spinning", "Finding: the loop was spinning"),
    ("endless", "count_down at endless.c:5 had emitted")])
def test_hang_is_explained_while_it_lasts_and_after(tmp_path, example, words):
    trace = tmp_path / "hang.trace"
    with PLAIN.start(EXAMPLES + example, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                     env={"STRM_TRACE": str(trace)}) as program:
        try:
            program.stdin.close()
            assert "still being written" in await_words(trace, words)
        finally:
            program.kill()
    text = tool(Build("asan"), "explain", trace)
    assert words in text and "killed" in text
    assert "the program died in a task" not in findings(text)


@pytest.mark.parametrize("engine_name", ["reference", "fast"])
@pytest.mark.parametrize("program, words", [
    ("seq() | count() | stdout", "give that source an end"),
    ("c = chan(); [1] | c; c | {x -> x} | c", "Look for a cycle")])
def test_endless_work_is_told_from_a_cycle(tmp_path, engine_name, program, words):
    trace = tmp_path / "hang.trace"
    with running(Build("plain", engine_name), "strm", "run", "--trace", trace, "-e", program):
        await_words(trace, "nothing came out")
    text = tool(PLAIN, "explain", trace)
    assert findings(text) == ["the loop was busy, but nothing came out"] and words in text


def test_hang_in_a_write_is_a_full_pipe(tmp_path):
    trace = tmp_path / "hang.trace"
    with running(PLAIN, "strm", "run", "--trace", trace, "-e", "seq() | stdout") as program:
        wait_until(lambda: unread(program.stdout) > 60000)
        wait_until_asleep(program)
    text = tool(PLAIN, "explain", trace)
    assert findings(text) == ["the program died in a task"] and "fd 1 was full" in text


def test_hang_names_the_streams_that_stand_still(tmp_path):
    trace = tmp_path / "hang.trace"
    with PLAIN.start(EXPLAINED, "unfinished", stdin=subprocess.PIPE,
                     env={"STRM_TRACE": str(trace)}):
        text = await_words(trace, "the loop was asleep")
    assert "ignore has stopped without strm_close, so it has not closed stdout" in text
    assert "stderr has had nothing to do: so far, strm_connect has given it no source" in text
    assert findings(text) == []
    assert findings(tool(PLAIN, "explain", trace)) == [
        "a stream was never connected", "a stream was never closed by its source"]


# ---- Healthy programs ----

@every_engine
def test_healthy_programs_have_no_findings(runner, tmp_path):
    runs = [(["tests/fidelity/cases", case.stem], case.read_bytes())
            for case in sorted((ROOT / "tests/fidelity").glob("*.in"))]
    runs += [([f"docs/examples/styles/{source.stem}"], b"2\na\nb\n" * 40)
             for source in sorted((ROOT / "docs/examples/styles").glob("*_*.c"))]
    runs += [(["docs/examples/longest"], TWO_LINES), ([UPPER], b"\n" * 30000),
             ([TRACED, "named", "copy"], b"\n" * 100000),
             ([EXPLAINED, "dead-end"], TWO_LINES), ([EXPLAINED, "ring", 3], b"")]
    for program, text in runs:
        trace = record(tmp_path, *program, text=text, build=runner)
        assert findings(tool(PLAIN, "explain", trace)) == [], program


@every_engine
def test_held_source_is_told_and_is_no_finding(runner, tmp_path):
    text = tool(PLAIN, "explain", record(tmp_path, EXPLAINED, "held", 100, build=runner))
    assert "It was held back while nap_once was full" in text and findings(text) == []


@pytest.mark.parametrize("engine_name", ["reference", "fast"])
def test_slow_reader_of_the_output_is_told_and_is_no_finding(tmp_path, engine_name):
    trace, source = tmp_path / "run.trace", tmp_path / "input"
    source.write_bytes(TWO_LINES * 20000)
    with source.open() as stdin, Build("plain", engine_name).start(
            UPPER, stdin=stdin, stdout=subprocess.PIPE, env={"STRM_TRACE": str(trace)}) as program:
        program.stdout.read(1)
        time.sleep(1.5)
        program.stdout.read()
    text = tool(PLAIN, "explain", trace)
    assert "It kept the loop waiting for" in text and findings(text) == []


def test_a_pause_as_long_as_a_preemption_is_no_finding(tmp_path):
    trace = record(tmp_path, EXPLAINED, "lag", 40, text=TWO_LINES * 9)
    assert findings(tool(PLAIN, "explain", trace)) == []


@every_engine
def test_healthy_notation_has_no_findings(runner, tmp_path):
    for program in ["stdin | {x -> x.toupper()} | stdout",
                    "seq(3) | each{n -> print(n)}",
                    "seq(3) | map{n -> n}",
                    "seq() | take(5) | stdout",
                    "seq(30000) | sort() | count() | stdout",
                    "w = stdin | flatmap{l -> l.split()}; w | count() | stderr; w | stdout",
                    "zip(seq(5000), seq(9000)) | stdout",
                    "concat(seq(5000), seq(5000)) | stdout",
                    "tick(1) | take(3) | stdout",
                    "c = chan(); [1, 2] | c | stdout",
                    "stdin | go { while (a = recv()) { sleep(1); emit a } } | stdout"]:
        text = tool(PLAIN, "explain", run_notation(tmp_path, program, runner))
        assert findings(text) == [], program
