"""A student's commands: init, check, list, hint, watch and reset. None may lose their work."""
import json
import re
import shutil
import subprocess
import threading

import pytest

from course import COURSE, LABS, Workspace, failed_step, strm_lab
from lab_edits import DATA, MISTAKES, steps_of
from support import TIMEOUT, Build

QUEUE = "01-queue/queue.c"


@pytest.fixture
def workspace(tmp_path):
    """Under ASan, and at a path that a shell would take apart."""
    return Workspace(tmp_path / "my labs; $(x) 'é\"", Build("asan"))


def contents(workspace):
    return {path: path.read_bytes() for path in workspace.folder.rglob("*") if path.is_file()}


def progress(workspace):
    return {line[:2]: line[19:34].strip() for line in workspace.run("list").splitlines()}


def test_a_workspace_holds_no_solution_and_no_check(workspace):
    names = {path.name for path in contents(workspace)}
    assert not names & {"solution.c", "check.c", "lab.json"}
    assert "q->fi = entry" not in (workspace / QUEUE).read_text()


def test_init_again_restores_what_is_missing_and_changes_nothing(workspace):
    workspace.solve("01-queue").run("check", "01")
    (workspace / "README.md").write_text("my notes")
    before = contents(workspace)
    (workspace / "03-emit/emit.c").unlink()
    assert "Added 1 missing" in workspace.run("init", ".")
    assert contents(workspace) == before


def test_check_hint_list_and_grade_change_no_file_of_the_students(workspace):
    (workspace / "01-queue/notes.txt").write_text("mine")
    before = contents(workspace.make(steps_of("01-queue")[0]))
    for command in ["check 01", "hint 01", "list", "grade --labs 1 ."]:
        workspace.run(*command.split(), status=None)
    for command in [f"check 01 --trace {QUEUE}", f"grade --format text -o {QUEUE} ."]:
        workspace.run(*command.split(), status=2)
    after = contents(workspace)
    assert [path.name for path in before if after[path] != before[path]] == [".strm-lab.json"]


def test_reset_keeps_every_version(workspace):
    starter = (workspace / QUEUE).read_text()
    for work in ["first try", "second try"]:
        (workspace / QUEUE).write_text(work)
        assert "is kept as queue.c." in workspace.run("reset", "queue")
        assert (workspace / QUEUE).read_text() == starter
    workspace.run("reset", "queue")
    backups = sorted((workspace / "01-queue").glob("*.bak"))
    assert [path.read_text() for path in backups] == ["first try", "second try"]


@pytest.mark.parametrize("mark, ending", [("", "\r\n"), ("\ufeff", "\n"), ("\ufeff", "\r\n")])
def test_a_file_saved_on_windows_passes(workspace, mark, ending):
    path = workspace.solve("01-queue") / QUEUE
    path.write_text(mark + path.read_text(), encoding="utf-8", newline=ending)
    assert failed_step(workspace.run("check", "1")) is None


def test_a_file_that_cannot_be_compiled_is_named(workspace):
    path = workspace / QUEUE
    path.write_text(path.read_text(), encoding="utf-16")
    assert "save it as UTF-8" in workspace.run("check", "1", status=1)
    path.write_text("int x = ;")
    assert "queue.c:1:" in workspace.run("check", "1", status=1)
    path.unlink()
    assert "cannot use 01-queue/queue.c" in workspace.run("check", "1", status=1)


def test_check_moves_on_to_the_first_lab_that_fails_and_list_follows(workspace):
    report = workspace.solve(LABS[0]).make(*steps_of(LABS[1])[:2]).run("check", status=1)
    assert "Every step passes" in report and "Read step 3 in 01-queue" in report
    assert [progress(workspace)[lab] for lab in ["00", "01", "02"]] == [
        "done", "2 of 5 steps", "not checked"]
    (workspace / "00-first-pipeline/pipeline.c").write_text("")
    assert progress(workspace)["00"] == "changed"


def test_a_failed_run_is_compared_and_can_be_played(workspace):
    report = workspace.run("check", "07", status=1)
    assert "The runs part at step 6." in report and "07-bug-hunt/check.html" in report
    assert "strm_close" in (workspace / "07-bug-hunt/check.html").read_text()
    workspace.solve("07-bug-hunt").run("check", "07")
    assert not (workspace / "07-bug-hunt/check.html").exists()


@pytest.mark.parametrize("lab", ["03-emit", "04-loop"])
def test_a_failed_run_without_steps_offers_no_player_and_no_comparison(workspace, lab):
    report = workspace.run("check", lab, status=1)
    assert "check.html" not in report and "the right run" not in report
    assert not (workspace / lab / "check.html").exists()


def test_a_wrong_prediction_is_not_told_that_the_runs_agree(workspace):
    report = workspace.make(steps_of("00-first-pipeline")[0]).make(
        steps_of("00-first-pipeline")[1]).run("check", "00", status=1)
    assert "FAIL 3." in report and "check.html" in report and "the same" not in report


def test_a_memory_error_shows_only_stacks_that_have_the_students_lines(workspace):
    mistake, = [each for each in MISTAKES if each.title.endswith("after it has stopped")]
    report = workspace.solve(mistake.lab).make(mistake).run("check", mistake.lab, status=1)
    assert "had been freed" in report and "had been allocated" not in report


def test_an_endless_run_leaves_a_small_player(workspace):
    mistake, = [each for each in MISTAKES if each.title == "tries again after every error"]
    workspace.solve(mistake.lab).make(mistake).run("check", mistake.lab, status=1)
    assert (workspace / mistake.lab / "check.html").stat().st_size < 500_000


def test_hints_come_one_at_a_time_for_the_step_that_fails(workspace):
    def hint():
        text = workspace.run("hint", "01")
        return re.match(r"01-queue, step (\d)", text)[1], text.count("\nHint ")
    assert [hint() for _ in range(4)] == [("1", 1), ("1", 2), ("1", 3), ("1", 3)]
    workspace.make(steps_of("01-queue")[0])
    assert hint() == ("2", 1)
    assert "nothing to hint at" in workspace.solve("01-queue").run("hint", "01")


def test_watch_checks_each_save_and_moves_on(workspace, tmp_path):
    def next_round():
        return "".join(iter(lambda: watch.stdout.readline() or pytest.fail("watch has ended"),
                            "Watching: save a file to check again, or press Ctrl-C to stop.\n"))
    watch = workspace.build.start("strm", "lab", "watch", cwd=workspace.folder, env=COURSE,
                                  stdout=subprocess.PIPE, text=True)
    deadline = threading.Timer(TIMEOUT, watch.kill)
    deadline.start()
    try:
        assert "Read step 1 in 00-" in next_round()
        workspace.make(steps_of(LABS[0])[0])
        assert "Read step 2 in 00-" in next_round()
        # Many editors save by renaming a new file over the old.
        solved = Workspace(tmp_path / "solved").solve(LABS[0])
        (solved / LABS[0] / "pipeline.c").rename(workspace / LABS[0] / "pipeline.c")
        report = next_round()
        assert "Every step passes" in report and "Read step 1 in 01-" in report
    finally:
        deadline.cancel()
        watch.kill()
        watch.communicate()


def test_a_workspace_of_format_1_opens(tmp_path):
    folder = shutil.copytree(DATA / "format-1", tmp_path / "old")
    assert re.search(r"^00-first-pipeline +2 of 4 steps", strm_lab("list", cwd=folder), re.M)
    hints = strm_lab("hint", "00", cwd=folder)
    assert "step 3" in hints and "Hint 2 of 3" in hints and "Hint 3" not in hints
    assert failed_step(strm_lab("check", "00", cwd=folder, status=1)) == 3


def test_a_damaged_record_is_begun_again_and_a_newer_one_is_left_alone(workspace):
    record = workspace / ".strm-lab.json"
    record.write_text('{"format": 1, "la')
    assert "is damaged" in workspace.run("check", "00", status=1)
    assert "00-first-pipeline" in json.loads(record.read_text())["labs"]
    record.write_text('{"format": 2}')
    assert "newer strm" in workspace.run("check", "00", status=1)
    assert record.read_text() == '{"format": 2}'


@pytest.mark.parametrize("command, status, says", [
    ("check 14", 2, "there is no lab '14'"),
    ("check 01", 1, "not in a workspace"),
    ("check --solution 01 --step 9", 2, "--step"),
    ("init /dev/null/labs", 1, "cannot write"),
])
def test_a_wrong_command_is_told_what_is_wrong(tmp_path, command, status, says):
    assert says in strm_lab(*command.split(), cwd=tmp_path, status=status).splitlines()[0]
