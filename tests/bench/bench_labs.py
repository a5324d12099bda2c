"""The course: how soon a check answers, passing and failing, and the time to grade a class."""
import csv
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT, heading, report

sys.path.append(str(ROOT / "tests/e2e"))
from course import LABS, Workspace, strm_lab  # noqa: E402
from lab_edits import MISTAKES  # noqa: E402

CLASS_SIZE = 30


def check_seconds(workspace, lab, status):
    """A check keeps nothing from the one before, so each takes as long as one after a save."""
    def once():
        start = time.perf_counter()
        workspace.run("check", lab, status=status)
        return time.perf_counter() - start
    return statistics.median(once() for _ in range(3))


def checks(top, labs):
    heading("Seconds for `strm lab check`: the slowest of the solution, starter and mistakes")
    for lab in labs:
        workspace = Workspace(top / lab)
        starter = check_seconds(workspace, lab, 1)
        solved = check_seconds(workspace.solve(lab), lab, 0)
        worst, title = max(
            (check_seconds(Workspace(top / str(mistake)).solve(lab).make(mistake), lab, 1),
             mistake.title) for mistake in MISTAKES if mistake.lab == lab)
        report(lab, max(starter, solved, worst),
               f"passing {solved:.2f}, starter {starter:.2f}, {worst:.2f} if it {title}", at_most=1)


def grading(top):
    heading("Grading")
    solved = Workspace(top / "solved").solve(*LABS)
    folders = [solved.copy(top / f"student {number}") for number in range(CLASS_SIZE)]
    start = time.perf_counter()
    strm_lab("grade", "-o", top / "grades.csv", *folders, timeout=None)
    elapsed = time.perf_counter() - start
    rows = list(csv.DictReader((top / "grades.csv").read_text().splitlines()))
    assert [row["score"] for row in rows] == [rows[0]["max_score"]] * CLASS_SIZE
    report(f"seconds for {CLASS_SIZE} complete workspaces", elapsed,
           f"{rows[0]['max_score']} steps each", at_most=300)


# Arguments choose parts: the names of labs, or "grading".
parts = sys.argv[1:] or [*LABS, "grading"]
with tempfile.TemporaryDirectory() as scratch:
    if parts != ["grading"]:
        checks(Path(scratch), [part for part in parts if part != "grading"])
    if "grading" in parts:
        grading(Path(scratch))
