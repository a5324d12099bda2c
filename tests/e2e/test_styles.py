"""The four ways to wait: one result from all of them, their faults, and what the tools show."""
import itertools
import json
import os
import platform
import random
import re
import signal
import subprocess
import termios
import tty
from pathlib import Path

import pytest

from support import BUILD, ENGINES, PLAIN, ROOT, SANITIZER_STATUS, TIMEOUT, Build

EXAMPLES = "docs/examples/styles"
FAULTS = "tests/programs/waiting_faults"
STYLES = ["callback", "machine", "coroutine", "waker"]
SWITCHES = ["", "ucontext"]
OVERFLOW = b": the coroutine has overflowed its stack of 64 KiB"


def pairs(lines):
    return [" ".join(lines[i:i + 2]) for i in range(0, len(lines), 2)]


def count(lines):
    rest = iter(lines)
    return [f"{i + 1}/{int(n)} {next(rest)}" for n in rest for i in range(int(n))]


MODELS = {"pairs": pairs, "count": count}


def records(how_many):
    """Counts, each followed by that many lines: empty ones, short ones and ones that are boxed."""
    rng = random.Random(2015)
    lines = []
    for number in range(how_many):
        size = rng.randrange(5)
        lines += [str(size)] + [f"é{number}" * rng.choice([0, 1, 12]) for _ in range(size)]
    return lines


def text(lines):
    return "".join(line + "\n" for line in lines).encode()


def alone(job, style):
    """The command, as Build.run() takes it."""
    if style == "machine":
        return ["strm", "run", ROOT / EXAMPLES / f"{job}_machine.strm"]
    return [f"{EXAMPLES}/{job}_{style}"]


def mixed(stages):
    """The command for stages such as "pairs_waker", in one loop."""
    blocks = [re.search(r"go \{.*\}", (ROOT / EXAMPLES / f"{stage}.strm").read_text(), re.S)[0]
              for stage in stages if stage.endswith("machine")]
    return ["tests/programs/mixed_styles", "\n".join(blocks), *stages]


def mixture(turn):
    """Both jobs and all four styles. With each turn, another style comes first."""
    styles = STYLES[turn:] + STYLES[:turn]
    return [f"count_{styles[0]}"] + [f"pairs_{style}" for style in styles[1:] + styles[:1]]


def result_of(stages, lines):
    for stage in stages:
        lines = MODELS[stage.split("_")[0]](lines)
    return lines


# ---- One result ----

@pytest.mark.parametrize("job", MODELS)
def test_each_style_alone(engine, job):
    for style, lines in itertools.product(STYLES, [[], ["0"], records(1000)]):
        done = engine.run(*alone(job, style), input=text(lines))
        assert (done.stdout, done.stderr) == (text(MODELS[job](lines)), b""), style


def test_styles_mixed(threaded):
    lines = records(1000)
    for stages in map(mixture, range(4)):
        done = threaded.run(*mixed(stages), input=text(lines))
        assert done.stdout == text(result_of(stages, lines)), stages


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("lines", [["1", "a", "x", "b"], ["1", "a", "-1"], ["1", "a", "2"]])
def test_bad_counts_fail_alike(style, lines):
    done = Build("asan", "fast").run(*alone("count", style), input=text(lines), status=1)
    assert done.stdout == b"1/1 a\n" and done.stderr


@pytest.mark.parametrize("style", STYLES)
def test_a_file_as_people_save_it(style):
    done = PLAIN.run(*alone("count", style), input=b"\xef\xbb\xbf1 \r\na\r\n\r\n  \r\n1\r\nb")
    assert done.stdout == b"1/1 a\n1/1 b\n"


def check_200_seeds(command, lines, expected):
    path = PLAIN.path(command[0])
    PLAIN.run("strm", "explore", "--runs", 200, "--", path, *command[1:], input=text(lines))
    assert PLAIN.run(*command, input=text(lines), env={"STRM_SEED": "7"}).stdout == text(expected)


@pytest.mark.parametrize("job, style", itertools.product(MODELS, STYLES))
def test_200_seeds_alone(job, style):
    check_200_seeds(alone(job, style), records(9), MODELS[job](records(9)))


@pytest.mark.parametrize("turn", range(4))
def test_200_seeds_mixed(turn):
    stages = mixture(turn)
    check_200_seeds(mixed(stages), records(25), result_of(stages, records(25)))


def test_stages_closed_while_they_wait_leak_nothing(engine):
    """The input stays open, and ends so that each stage holds a boxed first line."""
    lines = [f"a line too long to be kept inline, number {n}" for n in range(3 * 16 + 15)]
    stages = [f"pairs_{style}" for style in STYLES]
    for order in stages, stages[::-1]:
        source, sink = os.pipe()
        os.write(sink, text(lines))
        done = engine.run(*mixed(order + ["three"]), stdin=source)
        os.close(source)
        os.close(sink)
        assert done.stdout == text(result_of(order, lines)[:3])


# ---- Stacks ----

@pytest.mark.parametrize("flavour", ["plain", "asan", "tsan"])
def test_ucontext_passes_the_same_suite(flavour):
    for name in "reference", "fast":
        Build(flavour, name).run("tests/unit/coroutine", env={"STRM_SWITCH": "ucontext"})


def test_an_unknown_switch_is_refused():
    done = PLAIN.run(FAULTS, env={"STRM_SWITCH": "setjmp"}, status=2)
    assert done.stderr.startswith(b"strm: STRM_SWITCH: unknown switch")


@pytest.mark.parametrize("suite, switch", [("coroutine", ""), ("coroutine", "ucontext"),
                                           ("future", ""), ("reactor", "")])
def test_clean_under_valgrind(suite, switch, tmp_path):
    program = tmp_path / suite  # without debug information: Valgrind 3.19 gives up on clang's
    subprocess.run(["strip", "-g", PLAIN.path(f"tests/unit/{suite}"), "-o", program], check=True)
    done = subprocess.run(
        ["valgrind", f"--error-exitcode={SANITIZER_STATUS}", "--leak-check=full",
         "--fair-sched=yes", program],
        env={**PLAIN.env, "STRM_SWITCH": switch}, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 0 and "switching stacks" not in done.stderr, done.stdout + done.stderr


@pytest.mark.parametrize("flavour", ["plain", "asan", "tsan"])
@pytest.mark.parametrize("switch", SWITCHES)
def test_an_overflow_names_the_stream(flavour, switch):
    for fault, name in [("recursion", b"deep"), ("huge-frame", b"deep"), ("neighbour", b"deep"),
                        ("unnamed", b"stream 0")]:
        done = Build(flavour).run(FAULTS, fault, env={"STRM_SWITCH": switch}, status=1)
        assert b"strm: " + name + OVERFLOW in done.stderr and not done.stdout, fault


def test_the_flags_of_strm_pc_keep_a_frame_from_jumping_the_guard(tmp_path):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", BUILD / "strm.pc"],
                                    text=True).split()

    def reach_for_neighbour(*more):
        program = tmp_path / "faults"
        subprocess.run(["cc", ROOT / f"{FAULTS}.c", *flags, *more, "-o", program], check=True)
        return subprocess.run([program, "neighbour"], capture_output=True, timeout=TIMEOUT)

    assert OVERFLOW in reach_for_neighbour().stderr
    assert b"neighbour's stack" in reach_for_neighbour("-fno-stack-clash-protection").stdout


@pytest.mark.parametrize("fault", ["bad-pointer", "raise"])
def test_other_faults_crash_as_ever(fault, tmp_path):
    assert PLAIN.run(FAULTS, fault, status=-signal.SIGSEGV, cwd=tmp_path).stderr == b""


def test_a_programs_own_handler_still_runs(build):
    done = build.run(FAULTS, "own-handler", status=1)
    assert done.stdout == b"went on\n" and OVERFLOW in done.stderr


def test_the_stack_past_the_kernels_limit_gets_a_clear_error():
    limit = int(Path("/proc/sys/vm/max_map_count").read_text())
    if limit > 300000:
        pytest.skip("this kernel allows too many mappings to use them all up")
    done = PLAIN.run(FAULTS, "too-many", status=1)
    assert limit // 2 - 200 < int(done.stdout) < limit // 2
    assert re.fullmatch(rb"strm: stream \d+: cannot map a stack of 64 KiB: .*max_map_count.*\n",
                        done.stderr)


def test_the_high_water_mark_is_reported():
    def mark(lines):
        done = PLAIN.run(f"{EXAMPLES}/reverse", input=b"x\n" * lines,
                         env={"STRM_STACK_REPORT": "1"})
        return int(re.fullmatch(rb"strm: reverse: the coroutine used (\d+) of its 65536 bytes "
                                rb"of stack\n", done.stderr)[1])
    assert 40 * 400 <= mark(600) - mark(200) <= 100 * 400  # a value is 40 bytes


@pytest.mark.skipif(platform.machine() != "x86_64", reason="gcc splits stacks on few machines")
def test_a_split_stack_grows_where_a_fixed_one_overflows():
    lines = [str(n) for n in range(20000)]
    assert OVERFLOW in PLAIN.run(f"{EXAMPLES}/reverse", input=text(lines), status=1).stderr
    assert PLAIN.run(f"{EXAMPLES}/reverse-split", input=text(lines)).stdout == text(lines[::-1])


def test_a_moved_stack_points_into_the_old_one(build):
    output = build.run(f"{EXAMPLES}/moved_stack").stdout
    assert b'holds "hello", but its pointer leads to "garbage"' in output


def test_waiting_outside_a_coroutine_is_refused():
    assert b"outside a coroutine" in PLAIN.run(FAULTS, "outside", status=1).stderr


# ---- Wakers ----

def test_a_future_with_no_waker_is_named(engine):
    assert engine.run(FAULTS, "no-waker", status=1).stderr == (
        b"strm: forgetful: the future is pending, but no waker is left to wake it\n")


def test_serial_port(threaded):
    """Each piece is sent only when the one before has come out; then the line hangs up."""
    ours, port = os.openpty()
    tty.setraw(port)
    with threaded.start(f"{EXAMPLES}/serial", os.ttyname(port), 1000 * TIMEOUT,
                        stdout=subprocess.PIPE) as reader:
        try:
            for piece in b"$GPGGA,", b"123519\r\n", bytes(range(256)) * 4:
                os.write(ours, piece)
                assert reader.stdout.read(len(piece)) == piece
        finally:
            os.close(ours)
            os.close(port)
        assert reader.wait(TIMEOUT) == 0 and reader.stdout.read() == b""


def test_a_silent_serial_port_is_given_up(engine):
    ours, port = os.openpty()
    settings = termios.tcgetattr(port)
    assert engine.run(f"{EXAMPLES}/serial", os.ttyname(port), 20).stdout == b""
    assert termios.tcgetattr(port) == settings
    os.close(ours)
    os.close(port)


# ---- What the tools show ----

def shown_by(tool, trace):
    """The words of a tool's view of the trace."""
    view = trace.with_suffix({"timeline": ".gp", "play": ".html"}.get(tool, ".txt"))
    PLAIN.run("strm", tool, trace, "-o", view)
    return view.read_text()


@pytest.mark.parametrize("style", STYLES)
def test_suspensions_are_shown(style, tmp_path):
    trace = tmp_path / "pairs.trace"
    PLAIN.run(*alone("pairs", style), input=b"a\nb\nc\n", env={"STRM_TRACE": str(trace)})
    marks = [event for event in PLAIN.events(trace) if event["ev"] in ("suspend", "resume")]
    assert len(marks) >= 4 and {event["style"] for event in marks} == {style}
    assert [event["ev"] for event in marks] == ["suspend", "resume"] * (len(marks) // 2)
    assert re.search(f"as a {style}.*awaiting", shown_by("log", trace))
    assert "awaits " in shown_by("timeline", trace)
    for tool in "explain", "play":
        assert "suspends, and awaits" in shown_by(tool, trace), tool


def test_wakes_and_polls_are_shown(tmp_path):
    trace = tmp_path / "serial.trace"
    ours, port = os.openpty()
    PLAIN.run(f"{EXAMPLES}/serial", os.ttyname(port), 20, env={"STRM_TRACE": str(trace)})
    os.close(ours)
    os.close(port)
    story = [(event["ev"], event["result"]) for event in PLAIN.events(trace)
             if event["ev"] in ("waker", "poll")]
    assert story[:3] == [("poll", 0), ("waker", 1), ("poll", 1)]
    for tool, wake, poll in [("log", "queues a poll", "pending"),
                             ("timeline", "its waker is woken", "polled: pending"),
                             ("explain", "The waker of", "is polled"),
                             ("play", "The waker of", "is polled")]:
        view = shown_by(tool, trace)
        assert wake in view and poll in view, tool
    assert "never connected" not in shown_by("explain", trace)


def test_compare_styles(tmp_path):
    chart = tmp_path / "styles.svg"
    done = PLAIN.run("strm", "compare", "--styles", "--runs", 1, "--format", "json", "-o", chart)
    rows = {row["style"]: row for row in json.loads(done.stdout)["styles"]}
    assert list(rows) == STYLES
    for style, row in rows.items():
        assert row["hop_ns"] > 0 and row["allocations_per_hop"] == 0
        # A go block is held to a goroutine's first stack, and the others to a quarter of that.
        least, most = {"coroutine": (4096, 10240), "machine": (100, 2048)}.get(style, (100, 512))
        assert least <= row["bytes_per_stage"] < most, style
        assert style in chart.read_text()


@pytest.mark.parametrize("name", ENGINES)
def test_the_measured_job_runs_on_every_engine(name):
    for style in STYLES:
        done = Build("asan", name).run("strm", "rally", "--style", style, "--stages", 100,
                                       "--hops", 1234)
        assert done.stdout == b"1234\n"


@pytest.mark.parametrize("words", [["--styles", "-e", "1"], ["--styles", "--engine", "warp"],
                                   ["--engine", "fast", "-e", "1"]])
def test_compare_styles_refuses_wrong_usage(words):
    assert PLAIN.run("strm", "compare", *words, status=2).stderr.startswith(b"strm compare: ")


def test_the_manual_quotes_the_examples():
    quotes = re.findall(r"From \[(.*?)\].*?```\w*\n(.*?)```",
                        (ROOT / "docs/waiting.md").read_text(), re.S)
    assert len(quotes) == len(STYLES)
    for name, code in quotes:
        assert code in (ROOT / EXAMPLES / name).read_text(), name
