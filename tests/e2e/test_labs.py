"""Each lab: its starter, its solution, another solution, students' mistakes, and its handout."""
import json
import re
import shlex

import pytest

from course import LABS, Workspace, assert_caught, failed_step, strm_lab
from lab_edits import MISTAKES, steps_of
from support import PLAIN, ROOT


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "labs")


def manifest(lab):
    return json.loads((ROOT / "labs/course" / lab / "lab.json").read_text())


def run_what_the_handout_suggests(folder):
    afterwards = (folder / "README.md").read_text().split("## Afterwards")[1]
    for quoted, indented in re.findall(r"`(strm [^`]*)`|^    (strm .*)", afterwards, re.M):
        words = shlex.split(quoted or indented)[1:]
        if len(words) > 1 and words != ["lab", "quiz"]:
            assert PLAIN.run("strm", *words, cwd=folder).stderr == b""


@pytest.mark.parametrize("lab", LABS)
def test_the_real_source_passes(lab):
    report = strm_lab("check", "--solution", lab)
    assert report.count("\n  ok ") == len(manifest(lab)["steps"])


def test_no_step_is_earned_by_a_starter(workspace):
    assert "\n.: 0 of " in workspace.run("grade", ".")


@pytest.mark.parametrize("lab", LABS)
def test_the_starter_fails_and_each_step_of_another_solution_earns_that_step(lab, workspace):
    for number, step in enumerate(steps_of(lab), 1):
        report = workspace.run("check", lab, status=1)
        assert failed_step(report) == number, report
        assert "expected: " in report and "happened: " in report
        assert "warns" not in report, report
        workspace.make(step)
    assert failed_step(workspace.run("check", lab)) is None
    run_what_the_handout_suggests(workspace / lab)


@pytest.mark.parametrize("mistake", MISTAKES, ids=str)
def test_a_mistake_is_caught_and_pointed_at(mistake, workspace):
    workspace.solve(mistake.lab).make(mistake)
    assert_caught(mistake, workspace.run("check", mistake.lab, status=1))


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_has_all_its_parts(lab, workspace):
    steps, handout = manifest(lab)["steps"], (workspace / lab / "README.md").read_text()
    assert sum(mistake.lab == lab for mistake in MISTAKES) >= 3
    assert all(len(step["hints"]) == 3 for step in steps)
    assert len(re.findall(r"^\d\. \*\*", handout, re.M)) == len(steps)
    assert "](picture.png)" in handout
    assert (workspace / lab / "picture.png").read_bytes().startswith(b"\x89PNG")
    for header in re.findall(r"`(\.\./include/[^`]*)`", handout):
        assert (workspace / lab / header).is_file()
