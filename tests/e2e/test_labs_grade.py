"""Grading: code that misbehaves, names that are not plain, and the Gradescope autograder."""
import csv
import json
import os
import shutil
import signal
import subprocess
import tarfile
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from course import COURSE, Workspace, strm_lab
from lab_edits import with_body
from probes import wait_until
from support import BUILD, ENVIRONMENT, PLAIN, ROOT, TIMEOUT, Build

LAB = "00-first-pipeline"
ASAN = Build("asan")
HEADERS = "".join(f"#include <{name}.h>\n" for name in "stdio stdlib string unistd".split())

# The body of `twice`, which only step 2 calls, and what the report must say of it.
MISBEHAVIOUR = {
    "follows NULL": ("*(volatile char *)strm->dst->dst = 0;", "pipeline.c:"),
    "aborts": ("abort();", "crashed with SIGABRT"),
    "recurses": ("twice(strm, item); puts(item);", "stack-overflow"),
    "sleeps": ("pause();", "it hangs"),
    "spins": ("for (volatile int i = 0;; i = 0) {}", "goes on for ever"),
    "forks": ("fork();", "called fork()"),
    "leaves a daemon": ("if (_Fork() == 0) { setsid(); for (;;) pause(); } _exit(0);",
                        "exited early"),
    "floods": ('for (;;) printf("%9999d\\n", 1);', "wrote more than"),
    "exits early": ("exit(0);", "exited early, with status 0"),
    "prints passed": ('puts("  ok   2. passed\\nEvery step passes."); exit(0);', "exited early"),
    "writes a verdict": ('FILE *f = fopen("verdict", "w"); fputs("passed", f); exit(0);',
                         "exited early"),
    "prints markup": ('puts("]]></failure>&\\x1b[2J\\xff\\x01\\xef\\xbf\\xbf");', "]]></failure>&"),
}


def misbehaving(solved, folder, body):
    path = solved.copy(folder) / LAB / "pipeline.c"
    path.write_text(HEADERS + with_body(path.read_text(), "twice", body))
    return folder


def processes_in(folder):
    """Checks and compilers run in a scratch folder, and their children inherit it."""
    def is_in(link):
        try:
            return os.readlink(link).startswith(str(folder))
        except OSError:
            return False
    return [link.parent.name for link in Path("/proc").glob("[0-9]*/cwd") if is_in(link)]


def grade(*args, **options):
    return strm_lab("grade", "--labs", "0", *args, build=ASAN, stderr=subprocess.PIPE, **options)


@pytest.fixture
def solved(tmp_path):
    return Workspace(tmp_path / "solved").solve(LAB)


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def test_misbehaviour_costs_its_own_step_and_leaves_nothing_behind(solved, scratch, tmp_path):
    bodies = {name: body for name, (body, _) in MISBEHAVIOUR.items()} | {"broken": "int x = ;"}
    for name, body in bodies.items():
        misbehaving(solved, tmp_path / name, body)
    xml = grade("--format", "junit", *bodies, "solved", cwd=tmp_path, env={"TMPDIR": str(scratch)})
    reports = {suite.get("name"): [case.findtext("failure") for case in suite]
               for suite in ElementTree.fromstring(xml)}
    for name, (_, says) in MISBEHAVIOUR.items():
        first, second, *rest = reports[name]
        assert says in second and len(second) < 8000, name
        assert [first, *rest] == [None] * 3, name
    assert all("does not compile" in report for report in reports["broken"])
    assert "pipeline.c:" in reports["broken"][0]
    assert reports["solved"] == [None] * 4
    assert processes_in(scratch) == [] and list(scratch.iterdir()) == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_grading_that_is_stopped_leaves_nothing_behind(solved, scratch, tmp_path, stop):
    dozing = misbehaving(solved, tmp_path / "dozing",
                         'fopen("dozing", "w"); for (;;) usleep(5000);')
    grading = PLAIN.start("strm", "lab", "grade", "--labs", "0", dozing, stderr=subprocess.DEVNULL,
                          env={**COURSE, "TMPDIR": str(scratch)}, start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    wait_until(lambda: any(scratch.glob("*/dozing")))
    assert processes_in(scratch)
    (os.killpg if stop == signal.SIGINT else os.kill)(grading.pid, stop)
    assert grading.wait() == -stop
    wait_until(lambda: not processes_in(scratch) and not any(scratch.iterdir()))


def test_only_the_labs_own_sources_count(tmp_path):
    workspace = Workspace(tmp_path / "starter")
    (workspace / ".strm-lab.json").write_text(json.dumps({"labs": {LAB: {"passed": 4}}}))
    (workspace / LAB / "check.c").write_text("int main(void) { return 0; }")
    (workspace / "include/strm.h").write_text("#error mine")
    report = grade("starter", cwd=tmp_path)
    assert "starter: 0 of 4" in report and "does not compile" not in report


def test_a_missing_workspace_or_a_fifo_does_not_stop_the_rest(solved, tmp_path):
    (tmp_path / "fifo" / LAB).mkdir(parents=True)
    os.mkfifo(tmp_path / "fifo" / LAB / "pipeline.c")
    table = grade("--format", "csv", "missing", "fifo", "solved", cwd=tmp_path, status=1)
    assert [row["score"] for row in csv.DictReader(table.splitlines())] == ["0", "0", "4"]


def test_names_stay_text(tmp_path):
    formulas = ["=1+1", "+1", "@SUM(A1)", " =A1", "-2"]
    others = ['a,"b"', "<b>&amp;'", "Zoë 李", "%s%n"]
    unprintable = [b"two\nlines\x1b[2J", b"\xff\xef\xbf\xbf"]
    names = [*formulas, *others, *map(os.fsdecode, unprintable)]
    for name in names:
        (tmp_path / name).mkdir()

    rows = list(csv.reader(grade("--format", "csv", "--", *names, cwd=tmp_path).splitlines()))[1:]
    assert [row[0] for row in rows[:-2]] == ["'" + name for name in formulas] + others
    assert len(rows) == len(names) and all(row[0].isprintable() for row in rows)

    suites = ElementTree.fromstring(grade("--format", "junit", "--", *names, cwd=tmp_path))
    assert [suite.get("name") for suite in suites][:-2] == formulas + others
    assert "\x1b" not in grade("--", *names, cwd=tmp_path)


def test_what_a_student_prints_stays_text_in_json(solved, tmp_path):
    body, says = MISBEHAVIOUR["prints markup"]
    grade("-o", tmp_path / "results.json", misbehaving(solved, tmp_path / "markup", body))
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == 3 and [test["score"] for test in results["tests"]] == [1, 0, 1, 1]
    failed = results["tests"][1]
    assert says in failed["output"] and "\x1b" not in failed["output"]
    assert failed["output_format"] == "text"


def pack_source(tarball):
    """As `make dist`, but of the working tree, and with the objects so as to save the compiling."""
    with tarfile.open(tarball, "w:gz", compresslevel=1) as tar:
        for path in ROOT.iterdir():
            if path.name not in {".git", "build"} and path != BUILD:
                tar.add(path, f"strm-0/{path.name}")
        tar.add(BUILD / "obj", "strm-0/build/obj")


def test_the_gradescope_scripts_install_and_grade(solved):
    # Not in tmp_path, which the user `nobody` may not enter.
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        env = {**ENVIRONMENT, "AUTOGRADER": name, "BUILD": "build", "MAKEFLAGS": ""}

        def scores():
            subprocess.run([top / "source/run_autograder"], env=env, check=True, timeout=TIMEOUT)
            tests = json.loads((top / "results/results.json").read_text())["tests"]
            return [test["score"] for test in tests]

        shutil.copytree(ROOT / "labs/gradescope", top / "source")
        pack_source(top / "source/strm-0.tar.gz")
        (top / "source/labs").write_text("0, 1\r\n")
        (top / "results").mkdir()
        (top / "submission/__MACOSX/00-x").mkdir(parents=True)
        subprocess.run([top / "source/setup.sh"], env=env, check=True, timeout=5 * TIMEOUT)

        assert scores() == [0] * 9
        solved.copy(top / "submission/my labs")
        assert scores() == [1] * 4 + [0] * 5
        shutil.rmtree(top / "submission")
        solved.solve("01-queue").copy(top / "submission")
        assert scores() == [1] * 9
