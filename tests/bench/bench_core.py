"""The classic C program on each engine, beside mawk and the least that its design can cost."""
import subprocess

from harness import BUILD, heading, medians, prose, report, seconds

UPPER = [BUILD / "bin/docs/examples/upper"]
FLOOR = [BUILD / "bin/tests/bench/core/floor"]
MAWK = ["mawk", "{print toupper($0)}"]
ENGINES = ["reference", "ring", "solo", "buffered"]

text = prose(1_000_000)
outputs = {subprocess.run(command, stdin=text.open(), stdout=subprocess.PIPE, check=True).stdout
           for command in (UPPER, FLOOR, MAWK)}
assert len(outputs) == 1, "the classic program and mawk disagree"

heading("The classic C program, 1M lines from a file to /dev/null, in times mawk's time")
peer, *ours = medians(lambda: seconds(MAWK, text), lambda: seconds(FLOOR, text),
                      *[lambda name=name: seconds(UPPER, text, {"STRM_ENGINE": name})
                        for name in ENGINES])
for name, time in zip(["only the calls that the 2015 design needs", *ENGINES], ours):
    report(name, time / peer, f"{time * 1e3:.0f} ms, mawk {peer * 1e3:.0f} ms",
           at_most=5 if name == "reference" else None)
