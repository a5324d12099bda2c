"""The script behind `make demo`."""
import re
import subprocess

from pictures import MAGIC
from support import PLAIN, ROOT


def test_demo_makes_what_it_says(tmp_path):
    out = tmp_path / "a demo"
    done = subprocess.run(["docs/demo", out], cwd=ROOT, capture_output=True, text=True, timeout=60,
                          env={**PLAIN.env, "STRM_ENGINE": "fast", "STRM": PLAIN.path("strm"),
                               "BIN": PLAIN.dir / "bin", "LC_ALL": "C"})
    assert (done.returncode, done.stderr) == (0, "")
    assert "HELLO\nWORLD\n" in done.stdout and "reference engine" in done.stdout

    named = set(re.findall(re.escape(f"{out}/") + r"(\S+)", done.stdout))
    assert {path.name for path in out.iterdir()} == named | {"file.trace"}
    assert {"two-lines-timeline.png", "file-pipeline.svg", "file-timeline.png"} <= named
    for name in named:
        assert (out / name).read_bytes().startswith(MAGIC.get(name.rpartition(".")[2], b""))
    assert (out / "file.txt").read_bytes() == (ROOT / "core/strm.h").read_bytes().upper()
    pushes = [event for event in PLAIN.events(out / "two-lines.trace") if event["ev"] == "push"]
    assert pushes[1]["thread"] != pushes[0]["thread"]
