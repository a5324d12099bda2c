"""strm explore, on the manual's examples and on programs whose ending the seed decides."""
import json
import subprocess

import pytest

from support import ENGINES, PLAIN, ROOT, TIMEOUT

EXAMPLES = ROOT / "docs/examples"
UPPER, GREET = PLAIN.path("docs/examples/upper"), PLAIN.path("docs/examples/seeds/greet")
# Numbers, and also a count followed by that many lines, so that every example can read it.
TEXT = b"3\n10\n200\n7\n2\n41\n5\n"


def explore(build, *args, **options):
    return json.loads(build.run("strm", "explore", "--format", "json", *args, **options).stdout)


def by_seed(cases):
    """A command that runs a real program, and then does what `cases` says for its seed."""
    return ["--", "sh", "-c", f'"$0"; case $STRM_SEED in {cases} esac', UPPER]


def replay(outcome, **options):
    return subprocess.run(["bash", "-c", outcome["replay"]], capture_output=True, text=True,
                          env=PLAIN.env, timeout=TIMEOUT, **options)


def is_correct_and_alone(path):
    """Leaves out the examples of bugs, and those that need a network or a device."""
    return (path.suffix in (".c", ".strm") and path.parent.name not in ("findings", "seeds")
            and path.name != "serial.c" and "tcp_" not in path.read_text())


CORRECT = sorted(path for path in EXAMPLES.rglob("*") if is_correct_and_alone(path))


def subject_of(path):
    if path.suffix == ".strm":
        return [path]
    operands = ["batch"] if path.name == "sevens.c" else []
    return ["--", PLAIN.path(path.relative_to(ROOT).with_suffix("")), *operands]


@pytest.mark.parametrize("path", CORRECT, ids=lambda path: path.name)
def test_a_correct_example_has_one_outcome(path):
    report = explore(PLAIN, *subject_of(path), input=TEXT)
    assert report["ok"] and [outcome["runs"] for outcome in report["outcomes"]] == [200]


@pytest.mark.parametrize("name", ENGINES[1:])
def test_so_it_has_on_the_other_engines(name):
    subject = subject_of(EXAMPLES / "styles/pairs_waker.c")
    report = explore(PLAIN, "--engine", name, "--runs", 100, *subject, input=TEXT)
    assert report["engine"] == name
    assert [outcome["output"] for outcome in report["outcomes"]] == ["3 10\n200 7\n2 41\n5\n"]


def test_it_finds_the_bug_of_the_example_and_the_seed_replays_it():
    command, right = [GREET, EXAMPLES / "seeds/greeting.txt"], "Hello, Ada\nHello, Grace\n"
    with open(EXAMPLES / "seeds/names.txt") as names:
        assert PLAIN.run(*command, stdin=names).stdout.decode() == right
        names.seek(0)
        outcomes = explore(PLAIN, "--", *command, stdin=names, status=1)["outcomes"]
    assert {outcome["output"] for outcome in outcomes} == {
        right, ", Ada\nHello, Grace\n", ", Ada\n, Grace\n"}
    assert sum(outcome["runs"] for outcome in outcomes) == 200
    for outcome in outcomes * 3:
        assert replay(outcome).stdout == outcome["output"]


def test_each_kind_of_outcome_is_told_apart(build):
    cases = "2|5) echo no >&2; exit 3;; 3) kill -ABRT $$;; 4) echo 4; kill -ABRT $$;; 6) echo 6;;"
    report = explore(build, "--runs", 8, *by_seed(cases), input=b"a\n", status=1)
    assert [(o["status"], o["ending"], o["runs"], o["errors"]) for o in report["outcomes"]] == [
        ("ok", "succeeded", 3, ""), ("failed", "failed with status 3", 2, "no\n"),
        ("crashed", "crashed with SIGABRT", 2, ""), ("ok", "succeeded", 1, "")]


def test_one_outcome_that_fails_is_no_success(build):
    done = build.run("strm", "explore", "--runs", 3, *by_seed("*) exit 1;;"), status=1)
    assert done.stdout.endswith(b"1 outcome in 3 runs on reference, and it is no success.\n")


def test_it_stops_after_three_hangs():
    report = explore(PLAIN, "--timeout", 1, *by_seed("1) ;; *) sleep 100;;"), status=1)
    assert [o["runs"] for o in report["outcomes"] if o["status"] == "hung"] == [3]
    assert report["runs"] <= 4


def test_the_seed_is_that_of_the_shortest_run():
    def tasks(seed):
        env = {"STRM_SEED": str(seed), "STRM_TRACE": "-"}
        return PLAIN.run(UPPER, input=TEXT, env=env).stderr.count(b"] exec ")
    [outcome] = explore(PLAIN, "--seed", 50, "--runs", 30, "--", UPPER, input=TEXT)["outcomes"]
    assert (outcome["tasks"], outcome["seed"]) == min((tasks(seed), seed) for seed in range(50, 80))


def test_racing_sources_are_said_to_reorder_lines(build):
    done = build.run("strm", "explore", "--runs", 20, "--", PLAIN.path("tests/programs/seeded"),
                     "ticks", input=b"a\nb\n", status=1)
    assert b"the lines of outcome 1 in another order" in done.stdout
    assert b"replay, given the same input: " in done.stdout


@pytest.mark.parametrize("word", [
    "it's $(touch run) `touch run`", "a\nb\x1b[31m\udcff\\", "", "é *"])
def test_the_replay_command_passes_any_word_unchanged(build, word, tmp_path):
    command = ["--", "sh", "-c", '"$0"; printf %s "$1" | tee word', UPPER, word]
    [outcome] = explore(build, "--runs", 1, *command, cwd=tmp_path)["outcomes"]
    assert outcome["replay"].isprintable() and "\x1b" not in outcome["output"]
    (tmp_path / "word").unlink()
    replay(outcome, cwd=tmp_path, errors="replace")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [
        word.encode(errors="surrogateescape")]


@pytest.mark.parametrize("args, status, message", [
    (["--", "cat"], 1, b"does not link libstrm"),
    (["--engine", "warp", "--", UPPER], 2, b"reference, ring, solo"),
    (["--runs", "0", "--", UPPER], 2, b"--runs"),
    ([], 2, b"expected one of"),
])
def test_what_cannot_be_explored_gets_one_line(args, status, message):
    done = PLAIN.run("strm", "explore", *args, status=status)
    assert message in done.stderr and done.stderr.count(b"\n") == 1 and done.stdout == b""


@pytest.mark.parametrize("name", ["reference", "fast"])
def test_the_replay_of_the_notation_is_strm_run(name, tmp_path):
    (tmp_path / "my input").write_text("a\nb\n")
    with open(tmp_path / "my input") as source:
        outcomes = explore(PLAIN, "--runs", 40, "--engine", name, "-e",
                           "stdin | stdout\ntick(1) | take(2) | stdout # it's a race",
                           stdin=source, status=1)["outcomes"]
    assert len(outcomes) > 2
    for outcome in outcomes:
        assert " run --seed " in outcome["replay"] and replay(outcome).stdout == outcome["output"]
