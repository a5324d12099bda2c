"""What the tests and the benchmark of the course share: workspaces, and reading a check."""
import re
import shutil
import subprocess

from lab_edits import steps_of
from support import BUILD, PLAIN, ROOT

LABS = [path.name for path in sorted((ROOT / "labs/course").glob("[0-9]*"))]
# A sanitized build has no course of its own.
COURSE = {"STRM_COURSE": str(BUILD / "course")}


def strm_lab(*args, build=PLAIN, env=None, **options):
    """What `strm lab` prints, on both outputs."""
    options.setdefault("stderr", subprocess.STDOUT)
    return build.run("strm", "lab", *args, env={**COURSE, **(env or {})}, **options).stdout.decode()


class Workspace:
    def __init__(self, folder, build=PLAIN):
        self.folder, self.build = folder, build
        strm_lab("init", folder, build=build)

    def __truediv__(self, name):
        return self.folder / name

    def run(self, *args, **options):
        return strm_lab(*args, build=self.build, cwd=self.folder, **options)

    def make(self, *changes):
        for change in changes:
            change.apply(self / change.lab)
        return self

    def solve(self, *labs):
        return self.make(*(step for lab in labs for step in steps_of(lab)))

    def copy(self, folder):
        return shutil.copytree(self.folder, folder)


def failed_step(report):
    """The number of the step that a check failed at, or None if all passed."""
    assert "does not compile" not in report, report
    found = re.search(r"^  FAIL (\d+)\. ", report, re.M)
    assert found or "Every step passes" in report, report
    return int(found[1]) if found else None


def assert_caught(mistake, report):
    assert failed_step(report) == mistake.fails, report
    assert mistake.says and all(words in report for words in mistake.says), report
