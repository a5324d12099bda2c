"""strm compare. A shell in front of a real program makes one engine misbehave."""
import json
import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ENGINES, PLAIN, ROOT, TIMEOUT

UPPER = PLAIN.path("docs/examples/upper")
TEXT = b"".join(b"line %d\n" % i for i in range(500))
GRANDPARENT = "cut -d\" \" -f4 /proc/$PPID/stat"  # the keeper stands between it and strm
FIGURES = ["time_ns", "speedup", "peak_memory_bytes", "tasks", "allocations", "lock_takes",
           "system_calls"]


def shell(script):
    """In the script, $0 is the program that upper-cases its input."""
    return ["--", "sh", "-c", script, UPPER]


def on(engine, script):
    return shell(f'if [ $STRM_ENGINE = {engine} ]; then {script}; else "$0"; fi')


def compare(build, *args, **options):
    if "stdin" not in options:
        options.setdefault("input", TEXT)
    done = build.run("strm", "compare", "--runs", 1, "--format", "json", *args, **options)
    report = json.loads(done.stdout)
    return report, {row["engine"]: row for row in report["engines"]}


def test_the_table_has_a_row_for_each_engine(build):
    done = build.run("strm", "compare", "--runs", 2, "--", UPPER, input=TEXT)
    lines = done.stdout.decode().splitlines()
    assert [line.split()[0] for line in lines[:7]] == ["engine", *ENGINES]
    assert re.match(r"reference +[\d.]+ .?s +±\d+% +1\.0x +[\d.]+ MiB +1,5\d\d ", lines[1])
    assert len({len(line) for line in lines[:7]}) == 1
    assert "give it more input" in lines[8]
    assert lines[9:] == ["Every engine wrote the same output."] and done.stderr == b""


@pytest.mark.parametrize("way", ["plain", "fusible", "value", "batch"])
def test_only_a_plain_stage_is_told_how_to_gain_more(way):
    numbers = [b"%d\n" % n for n in range(10000)]
    report, _ = compare(PLAIN, "--", PLAIN.path("docs/examples/sevens"), way,
                        input=b"".join(numbers))
    assert ("STRM_FUSIBLE" in report["remarks"]) == (way == "plain")
    done = PLAIN.run("docs/examples/sevens", way, input=b"".join(numbers))
    assert done.stdout == b"".join(line for line in numbers if b"7" in line)


def test_a_c_program_in_place_of_the_notation(build):
    source = ROOT / "docs/examples/upper.c"
    for command, path in ("compare", UPPER), ("explore", UPPER), ("run", source):
        line, = build.run("strm", command, path, status=2).stderr.splitlines()
        assert b"not in the pipeline notation" in line


def test_the_counts_explain_the_ladder():
    report, rows = compare(PLAIN, "--runs", 3, "--", UPPER)
    assert report["ok"] and report["runs"] == 3
    for row in rows.values():
        assert row["min_time_ns"] <= row["time_ns"] <= row["max_time_ns"]
        assert row["speedup"] == pytest.approx(rows["reference"]["time_ns"] / row["time_ns"])
    tasks = rows["reference"]["tasks"]
    assert rows["reference"]["allocations"] - rows["ring"]["allocations"] == tasks - 1
    assert rows["ring"]["lock_takes"] >= 2 * tasks and rows["solo"]["lock_takes"] < 10
    assert rows["solo"]["system_calls"] > 500 > 10 * rows["buffered"]["system_calls"]


def test_tasks_and_system_calls_are_those_that_a_trace_and_strace_show(tmp_path):
    (tmp_path / "text").write_bytes(TEXT)
    counted = compare(PLAIN, "--", UPPER)[1]["solo"]
    env = {**PLAIN.env, "STRM_ENGINE": "solo"}
    with open(tmp_path / "text") as source:
        trace = PLAIN.run(UPPER, stdin=source, env={**env, "STRM_TRACE": "-"}).stderr
        source.seek(0)
        calls = subprocess.run(["strace", UPPER], stdin=source, env=env, capture_output=True,
                               check=True).stderr
    assert counted["tasks"] == trace.count(b"] exec ")
    assert counted["system_calls"] == len(re.findall(rb"^(read\(0|write|epoll_(ctl|p?wait))",
                                                     calls, re.M))


def test_memory_is_the_childs_own():
    ballast = bytearray(os.urandom(1024)) * (64 * 1024)
    _, rows = compare(PLAIN, *on("ring", '"$0"; head -c 40M /dev/zero | tail | cksum >&2'))
    assert rows["ring"]["peak_memory_bytes"] > 40 << 20
    assert 0 < rows["solo"]["peak_memory_bytes"] < 8 << 20 < len(ballast)


@pytest.mark.parametrize("kind", ["pipe", "file", "rest of a file", "none", "terminal", "closed"])
def test_every_run_gets_the_same_input(kind, tmp_path):
    (tmp_path / "text").write_bytes(b"one\ntwo\n")
    terminal = pty.openpty()
    with open(tmp_path / "text", "rb", buffering=0) as file:
        file.seek(4 if kind == "rest of a file" else 0)
        options, expected = {
            "pipe": ({"input": b"one\ntwo\n"}, b"ONE\nTWO\n"),
            "file": ({"stdin": file}, b"ONE\nTWO\n"),
            "rest of a file": ({"stdin": file}, b"TWO\n"),
            "none": ({"stdin": subprocess.DEVNULL}, b""),
            "terminal": ({"stdin": terminal[1]}, b""),
            "closed": ({"stdin": None, "preexec_fn": lambda: os.close(0)}, b""),
        }[kind]
        compare(PLAIN, *shell('"$0" >> seen'), cwd=tmp_path, **options)
    for end in terminal:
        os.close(end)
    assert (tmp_path / "seen").read_bytes() == expected * 2 * len(ENGINES)


def test_lines_in_another_order_are_said_to_interleave(build):
    report, rows = compare(build, *on("fused", '"$0" | tac'))
    assert report["ok"] and "interleave" in report["remarks"]
    assert [name for name in rows if rows[name]["status"] == "interleaved"] == ["fused"]


@pytest.mark.parametrize("change, remark", [
    ("sed '3s/E/\\o033/'", r'line 3 is "LIN\x1b 2\n", not "LINE 2\n"'),
    ("sed '$d'", r'line 500 is missing, which was "LINE 499\n"'),
    ("sed '$p'", r'line 501 is "LINE 499\n", where the output should end'),
    ("head -c -1", r'line 500 is "LINE 499", not "LINE 499\n"'),
    ("sed '2s/1/0/'", r'line 2 is "LINE 0\n", not "LINE 1\n"'),
])
def test_any_other_difference_fails(build, change, remark):
    report, rows = compare(build, *on("fast", f'"$0" | {change}'), status=1)
    assert not report["ok"] and rows["fast"]["status"] == "differs"
    assert remark in report["remarks"]


@pytest.mark.parametrize("script, status, failure", [
    ("echo broken >&2; exit 3", "failed", "failed with status 3"),
    ("kill -SEGV $$", "crashed", "crashed with SIGSEGV"),
    ("sleep 100", "hung", "hung: still running after 2 s"),
    ('[ -n "$STRM_COUNTS" ]', "failed", "failed with status 1"),  # only once it is timed
])
def test_a_bad_run_is_reported_and_never_timed(script, status, failure):
    report, rows = compare(PLAIN, "--timeout", 2 if status == "hung" else TIMEOUT,
                           *on("solo", f'"$0"; {script}'), status=1)
    assert (rows["solo"]["status"], rows["solo"]["failure"]) == (status, failure)
    assert all(rows["solo"][key] is None and rows["fast"][key] is not None for key in FIGURES)
    assert ("broken" in report["remarks"]) == ("broken" in script)


def test_without_the_reference_there_is_no_speed_up(build):
    done = build.run("strm", "compare", "--runs", 1, *on("reference", '"$0"; false'), status=1)
    assert b"reference  failed with status 1\n" in done.stdout
    assert not re.search(rb"\dx", done.stdout)


@pytest.mark.parametrize("command, message", [
    ("cat", b"cat does not link libstrm"),
    ("false", b"false does not link libstrm"),
    ("/no/such", b"cannot run /no/such: No such file"),
])
def test_a_command_that_cannot_be_compared_is_named(build, command, message, tmp_path):
    (tmp_path / "old.svg").write_text("old")
    done = build.run("strm", "compare", "-o", tmp_path / "old.svg", "--", command, status=1)
    assert message in done.stderr and done.stderr.count(b"\n") == 1 and done.stdout == b""
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("args", [
    [], ["-e", "1", "file"], ["-e", "1", "--", "cat"], ["--runs", "0", "--", "cat"],
    ["--timeout", "0", "--", "cat"], ["--timeout", "nan", "--", "cat"],
    ["-o", "a.doc", "--", "cat"]])
def test_wrong_usage(args):
    assert PLAIN.run("strm", "compare", *args, status=2).stderr.count(b"\n") == 1


def test_runs_are_neither_traced_nor_seeded(tmp_path):
    env = {"STRM_TRACE": "trace", "STRM_SEED": "1", "STRM_ENGINE": "fast"}
    command = shell('"$0" && [ -z "$STRM_SEED$STRM_TRACE" ]')
    _, rows = compare(PLAIN, *command, env=env, cwd=tmp_path)
    assert rows["reference"]["lock_takes"] > 1000 and list(tmp_path.iterdir()) == []


def test_the_library_counts_into_no_other_file(tmp_path):
    (tmp_path / "notes").write_bytes(TEXT)
    PLAIN.run(UPPER, input=TEXT, env={"STRM_COUNTS": tmp_path / "notes"})
    assert (tmp_path / "notes").read_bytes() == TEXT


def test_charts_show_the_figures_and_the_command_as_text(build, tmp_path):
    command = on("fast", '"$0"; exit 4')
    command[3] = ": '`touch run`<b>&'; " + command[3]
    _, rows = compare(build, "-o", "chart.svg", *command, cwd=tmp_path, status=1)
    text = "".join(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())
    for words in [*ENGINES, "lock takes", f"{rows['ring']['tasks']:,}", "failed with status 4",
                  "`touch run`<b>&"]:
        assert words in text
    assert [path.name for path in tmp_path.iterdir()] == ["chart.svg"]


@pytest.mark.parametrize("name, magic", [("c.png", b"\x89PNG"), ("c.pdf", b"%PDF"), ("c.gp", b"#")])
def test_a_chart_comes_with_the_table(name, magic, tmp_path):
    done = PLAIN.run("strm", "compare", "--runs", 1, "-o", tmp_path / name, "--", UPPER)
    assert (tmp_path / name).read_bytes().startswith(magic) and done.stdout.startswith(b"engine")


def test_the_input_is_never_overwritten(tmp_path):
    path = tmp_path / "input.txt"
    path.write_bytes(TEXT)
    with open(path) as source:
        PLAIN.run("strm", "compare", "-o", path, "--", UPPER, stdin=source, status=1)
    PLAIN.run("strm", "compare", "-o", path, "--", UPPER, path, status=1)
    assert path.read_bytes() == TEXT


def test_progress_shows_on_a_terminal():
    ours, theirs = pty.openpty()
    compare(PLAIN, "--", UPPER, stderr=theirs)
    os.close(theirs)
    assert b"reference: run 1 of 12" in os.read(ours, 4096)
    os.close(ours)


def test_large_input_and_output_take_little_memory():
    script = '"$0" < /dev/null; cat; echo "$STRM_ENGINE" | grep -c fast; true'
    report, _ = compare(PLAIN, *shell(script + f"; grep VmHWM /proc/$({GRANDPARENT})/status >&2"
                                      '; [ $STRM_ENGINE != fused ]'),
                        input=b"x" * (24 << 20), status=1)
    assert int(re.search(r"VmHWM:\D*(\d+) kB", report["remarks"])[1]) < 12 * 1024
    assert 'line 1 is "…' + "x" * 24 + r'1\n"' in report["remarks"]


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_leaves_nothing_behind(number, tmp_path):
    scratch, pids = tmp_path / "scratch", tmp_path / "pids"
    scratch.mkdir()
    chart = ["-o", scratch / "chart.svg"] if number == signal.SIGINT else []
    child = PLAIN.start("strm", "compare", *chart,
                        *shell("setsid sleep 100 & echo $PPID $$ $! > p; mv p pids; wait"),
                        stdin=subprocess.PIPE, cwd=tmp_path, env={"TMPDIR": scratch},
                        start_new_session=True,
                        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    child.stdin.close()
    wait_until(pids.exists)
    os.killpg(child.pid, number)
    assert child.wait(TIMEOUT) == -number
    for pid in pids.read_text().split():
        wait_until(lambda: not Path(f"/proc/{pid}/exe").exists())
    assert list(scratch.iterdir()) == []


def test_the_notation_by_option_or_by_file(build, tmp_path):
    program = "stdin | {x -> x.toupper()} | stdout"
    (tmp_path / "-p.strm").write_text(program)
    for args in [["-e", program], ["./-p.strm"]]:
        report, rows = compare(build, *args, cwd=tmp_path, env={"STRM_TRACE": "trace"})
        assert report["ok"] and report["title"] == args[-1]
        assert rows["reference"]["tasks"] > 1500 > 10 * rows["fast"]["tasks"]
    assert not (tmp_path / "trace").exists()


@pytest.mark.parametrize("command", ["compare", "explore"])
def test_a_program_that_cannot_run_is_refused_once(command):
    for args in [["-e", "stdin | | stdout"], ["/no/such.strm"]]:
        assert (PLAIN.run("strm", command, *args, status=2).stderr
                == PLAIN.run("strm", "run", *args, status=2).stderr)
    assert b"not a pipe" in PLAIN.run("strm", command, "/dev/stdin", input=b"1", status=2).stderr


def test_a_file_that_the_program_reads_is_never_overwritten(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT)
    PLAIN.run("strm", "compare", "-o", "a.txt", "-e", 'fread("a.txt") | stdout', cwd=tmp_path,
              status=1)
    assert (tmp_path / "a.txt").read_bytes() == TEXT
