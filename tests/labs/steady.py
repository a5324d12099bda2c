"""Runs each lab's checks many times on a loaded machine; every verdict must be the right one.

    steady.py ROUNDS [LAB...]

A round is the lab's solution, its starter and each of its mistakes.
"""
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course import LABS, Workspace, failed_step
from lab_edits import MISTAKES

PROCESSORS = len(os.sched_getaffinity(0))


def count_right(case, rounds):
    workspace, lab, title, fails, says = case
    right = 0
    for _ in range(rounds):
        report = workspace.run("check", lab, status=None)
        if failed_step(report) == fails and all(words in report for words in says):
            right += 1
        else:
            print(report)
    print(f"{right} of {rounds}  {lab}: {title}", flush=True)
    return right


def cases(top, labs):
    for lab in labs:
        yield Workspace(top / f"{lab} solved").solve(lab), lab, "a solution", None, []
        yield Workspace(top / lab), lab, "the starter", 1, []
        for each in MISTAKES:
            if each.lab == lab:
                workspace = Workspace(top / str(each)).solve(lab).make(each)
                yield workspace, lab, each.title, each.fails, each.says


def main(rounds, labs):
    load = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(PROCESSORS)]
    try:
        with tempfile.TemporaryDirectory() as top, ThreadPoolExecutor(4 * PROCESSORS) as pool:
            counts = list(pool.map(lambda case: count_right(case, rounds), cases(Path(top), labs)))
    finally:
        for process in load:
            process.kill()
            process.wait()
    print(f"{sum(counts)} of {rounds * len(counts)} verdicts were right")
    return sum(counts) == rounds * len(counts)


sys.exit(0 if main(int(sys.argv[1]), sys.argv[2:] or LABS) else 1)
