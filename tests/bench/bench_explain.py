"""strm explain and strm diff on ten million events, beside the traced runs that made them."""
import os
import subprocess

from harness import BUILD, SCRATCH, STRM, heading, medians, prose, report, seconds

LINES = 760_000
UPPER = BUILD / "bin/docs/examples/upper"
TRACES = [SCRATCH / "explain-a.trace", SCRATCH / "explain-b.trace"]


def traced_run(trace):
    return seconds([UPPER], stdin=prose(LINES), env={"STRM_TRACE": str(trace)})


def heap_megabytes(command):
    """The least limit on data, of those tried, under which the command still succeeds."""
    for megabytes in [1, 2, 4, 8, 16, 32, 64, 100]:
        limited = ["prlimit", f"--data={megabytes * 1_000_000}", *command]
        if subprocess.run(limited, capture_output=True).returncode == 0:
            return megabytes
    return float("inf")


def count_events(trace):
    """The header's count, which docs/trace-format.md places."""
    with trace.open("rb") as file:
        return int.from_bytes(os.pread(file.fileno(), 8, 48), "little")


def main():
    commands = {"explain": [STRM, "explain", TRACES[0]],
                "explain --task": [STRM, "explain", TRACES[0], "--task", str(3 * LINES)],
                "diff": [STRM, "diff", *TRACES]}
    a, b, *times = medians(*(lambda t=trace: traced_run(t) for trace in TRACES),
                           *(lambda c=command: seconds(c) for command in commands.values()), runs=3)
    heading(f"explain and diff: {count_events(TRACES[0]):,} events a trace")
    for (name, command), time in zip(commands.items(), times):
        runs = a + b if name == "diff" else a
        report(f"{name}: time, as a share of the traced run{'s' * (name == 'diff')}", time / runs,
               f"{time * 1000:.0f} ms against {runs * 1000:.0f} ms", at_most=1)
        report(f"{name}: MB of heap", heap_megabytes(command), "a limit that it runs within",
               at_most=100)
    for trace in TRACES:
        trace.unlink()


main()
