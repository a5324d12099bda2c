"""graph and timeline on 10M events: time against the traced run's, dot and gnuplot included."""
import subprocess

from harness import BUILD, SCRATCH, STRM, heading, medians, prose, report, seconds

UPPER = BUILD / "bin/docs/examples/upper"
TRACE = SCRATCH / "pictures.trace"
HEAP_LIMIT = 100
COMMANDS = [
    ("graph", "svg"), ("graph", "png"), ("graph --view tasks", "svg"),
    ("graph --view links --to 999999999", "svg"),
    ("timeline", "svg"), ("timeline", "png"), ("timeline --axis time", "svg"),
]


def drawing(command, extension):
    return [STRM, *command.split(), TRACE, "-o", SCRATCH / f"picture.{extension}"]


def least_heap(command):
    """The least limit on data, in whole MB, under which it works. The trace is mapped, so the
    resident size would say nothing."""
    for megabytes in range(1, 10 * HEAP_LIMIT):
        limited = ["prlimit", f"--data={megabytes * 1_000_000}", *command]
        if subprocess.run(limited, capture_output=True).returncode == 0:
            return megabytes
    raise RuntimeError(f"{command} fails whatever the limit")


def traced_run(command, text):
    TRACE.unlink(missing_ok=True)
    return seconds(command, stdin=text, env={"STRM_TRACE": str(TRACE)})


def compare(title, command, text):
    run, *times = medians(lambda: traced_run(command, text),
                          *(lambda how=how: seconds(drawing(*how)) for how in COMMANDS), runs=3)
    with subprocess.Popen([STRM, "log", TRACE], stdout=subprocess.PIPE) as log:
        events = int(subprocess.check_output(["wc", "-l"], stdin=log.stdout))
    heading(f"Pictures of {title}: {events / 1e6:.1f}M events, traced in {run * 1e3:.0f} ms")
    for (name, extension), time in zip(COMMANDS, times):
        report(f"{name} (.{extension}) / traced run", time / run, f"{time * 1e3:.0f} ms", at_most=1)
    for how in [("graph", "dot"), ("graph --view tasks", "dot"), ("timeline", "gp")]:
        report(f"{how[0]}: MB of heap", least_heap(drawing(*how)), "", at_most=HEAP_LIMIT)
    TRACE.unlink()


compare("upper.c", [UPPER], prose(750_000))
# Fused calls are the cheapest events to make, so this run leaves the least time to draw in.
compare("a fused chain", [STRM, "run", "--engine", "fused", "-e",
                          "seq(300000)" + " | {n -> n + 1}" * 10 + " | sum() | stdout"], prose(1))
