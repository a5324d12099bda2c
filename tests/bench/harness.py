"""What the benchmarks share: inputs, side-by-side timing, and the table of targets."""
import os
import random
import statistics
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("STRM_BUILD", ROOT / "build"))
SCRATCH = BUILD / "bench"
SCRATCH.mkdir(parents=True, exist_ok=True)
STRM = BUILD / "strm"


def cached(name, make_lines):
    """The path of an input file, which make_lines(random) fills on first use."""
    path = SCRATCH / name
    if not path.exists():
        draft = path.with_suffix(".draft")
        with draft.open("w", encoding="utf-8") as out:
            out.writelines(make_lines(random.Random(2015)))
        draft.rename(path)
    return path


def prose(count):
    """`count` lines of about 40 bytes, of words drawn from the text of the GPL."""
    words = Path("/usr/share/common-licenses/GPL-3").read_text().split()
    return cached(f"prose-{count}.txt", lambda rng: (
        " ".join(rng.choices(words, k=rng.randint(2, 11))) + "\n" for _ in range(count)))


def seconds(command, stdin=os.devnull, env=None):
    """The wall time of one whole process, with its output sent to /dev/null."""
    with open(stdin, "rb") as source:
        start = time.perf_counter()
        subprocess.run(command, stdin=source, stdout=subprocess.DEVNULL, check=True,
                       env={**os.environ, **(env or {})})
        return time.perf_counter() - start


def medians(*measures, runs=7):
    """Calls the measures in turn, `runs` times after a warm-up, and gives the median of each."""
    rounds = [[measure() for measure in measures] for _ in range(runs + 1)]
    return [statistics.median(column) for column in zip(*rounds[1:])]


def heading(title):
    print(f"\n{title}", flush=True)


def report(what, figure, detail, at_most=None, at_least=None):
    """Prints one row. A missed target is shown, and is no error: timings depend on the machine."""
    verdict = ""
    if at_most is not None:
        verdict = f"<= {at_most:g} {'met' if figure <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f">= {at_least:g} {'met' if figure >= at_least else 'MISSED'}"
    print(f"  {what:<58} {figure:9.2f}  {verdict:<16} {detail}", flush=True)
