"""The classic C program beside mawk, on each engine."""
import subprocess

from harness import BUILD, heading, medians, prose, report, seconds

UPPER = [BUILD / "bin/docs/examples/upper"]
MAWK = ["mawk", "{print toupper($0)}"]
ENGINES = ["reference", "ring", "solo", "buffered"]

text = prose(1_000_000)
outputs = {subprocess.run(command, stdin=text.open(), stdout=subprocess.PIPE, check=True).stdout
           for command in (UPPER, MAWK)}
assert len(outputs) == 1, "the classic program and mawk disagree"

heading("The classic C program, 1M lines from a file to /dev/null, in times mawk's time")
peer, *ours = medians(lambda: seconds(MAWK, text),
                      *[lambda name=name: seconds(UPPER, text, {"STRM_ENGINE": name})
                        for name in ENGINES])
for name, time in zip(ENGINES, ours):
    report(name, time / peer, f"{time * 1e3:.0f} ms, mawk {peer * 1e3:.0f} ms",
           at_most=5 if name == "reference" else None)
