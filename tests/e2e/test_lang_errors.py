"""Mistakes, run-time errors, limits, and the files that a program must not harm."""
import random
import re

import pytest

from notation import run, run_file
from support import PLAIN, ROOT, Build

ASAN = Build("asan")

# "@" stands where the caret must.
MISTAKES = [
    ("stdin | {x -> x.@toupepr()} | stdout", "did you mean 'toupper'?"),
    ("print(1); stdin | @stdot", "did you mean 'stdout'?"),
    ("total = 0\nseq(3) | {x -> @totl + x}", "did you mean 'total'?"),
    ("seq(3) | {x -> total = @total + x}", "unknown name 'total'"),
    ("f = {-> y = 1}; print(@y)", "unknown name 'y'"),
    ("seq(3) | @count", "write count()"),
    ("stdin | @toupper | stdout", "{x -> x.toupper()}"),
    ("stdin | @contains() | stdout", "{x -> x.contains(...)}"),
    ("seq(3).@map{x -> x}", "map follows a '|'"),
    ("a = [1]; a@[0]", "is written a(0)"),
    ("seq(3) | map(x @-> x)", "{x -> x}"),
    ("seq(3) | {@|x| x}", "{x -> x}"),
    ("x = 1; x +@= 1", "x = x + 1"),
    ("if (1) @&& (2) {3}", "the condition ends"),
    ("seq(3) | @take()", "take takes 1 argument, not 0"),
    ('print("é", @"abc', "no closing quote"),
    (r'"a@\q"', "unknown escape"),
    ("x = @'a'", 'between two "'),
    ("# saved on an old Mac@\rprint(1)", "carriage return"),
    ("1 @& 2", "unexpected character &"),
    ("seq(3) | @{x -> x", "never closed"),
    ("seq(3) |@", "the program ends here"),
    ("1 @2", "expected an operator"),
    ("[1, 2@)", "expected ',' or ']'"),
    ("1 + 1 @= 2", "only a name"),
    ("@99999999999999999999", "too large"),
    ("if 1 @2", "expected '{'"),
    ("try {1} @2", "expected 'catch'"),
    ("{a, @a -> a}", "two parameters"),
    ("while true {f = {@break}}", "break belongs in a while"),
    ("@emit 1", "emit belongs in"),
    ("@skip", "skip belongs in"),
    ("seq(1) | {x -> @recv()}", "go block"),
    ("go {f = {-> @recv()}}", "nested block"),
    ("go {f = {-> @sleep(1)}}", "nested block"),
    ("go {f = {x -> @emit x}}", "nested block"),
]


def test_each_mistake_has_its_place_and_a_caret(build):
    for marked, words in MISTAKES:
        before, program = marked.split("@")[0].split("\n"), marked.replace("@", "")
        done = run(build, program, status=2)
        message, source, caret = done.stderr.decode().splitlines()
        assert message.startswith(f"strm: -e:{len(before)}:{len(before[-1]) + 1}: "), marked
        assert words in message and done.stdout == b"", marked
        assert source == "  " + program.split("\n")[len(before) - 1] or "\r" in program
        assert caret == " " * (2 + len(before[-1])) + "^"


def test_a_report_is_safe_and_short(build, tmp_path):
    program = b'\t"\xe6\x9d\xb1\x1b[2J\xff" + oops + "' + b"x" * 5000 + b'"'
    report = run_file(build, tmp_path, program, status=2).stderr.decode()
    _, source, caret = report.splitlines()
    assert "\x1b" not in report and len(source) < 200
    assert source.index("oops") + 1 == caret.index("^")  # one character is two columns wide


@pytest.mark.parametrize("stage, cause", [
    ("{x -> x.number}", 'number needs the text of a number, not "oops"'),
    ('go {while (x = recv()) {if (x == "oops") throw [1]; emit x.number}}', "[1]")])
def test_a_run_time_error(engine, stage, cause):
    data = "1\n" * 700 + "oops\n" + "1\n" * 700
    done = run(engine, f"n = stdin | {stage}\nn | stdout; n | sum() | stdout", data, status=1)
    message, _, caret, item = done.stderr.decode().splitlines()
    assert done.stdout == b"1\n" * 700
    assert message.endswith(cause) and caret.endswith("^") and item == '  on the item "oops"'


@pytest.mark.parametrize("program, cause", [
    ('[1, "a"] | sum()', 'sum needs numbers, not "a"'),
    ("[9223372036854775807, 1] | sum()", "overflow"),
    ('[1, "a"] | sort()', "cannot order"),
    ('[[1], ["a"]] | sort()', "cannot order"),
    ('[1, "a"] | max()', "cannot order"),
    ("[1] | reduce_by_key{a, b -> a}", "[key, value]"),
    ("[1] | flatmap{x -> x}", "needs an array"),
    ("go {sleep(-1)}", "milliseconds"),
    ("zip([1] | {x -> x / 0}, seq()) | count()", "division by zero"),
    ("concat([1] | {x -> x / 0}, seq())", "division by zero"),
    ("seq() | stdout; throw 5; seq()", "-e:1:17: 5"),
])
def test_a_stage_that_fails_gives_no_answer(program, cause):
    done = run(ASAN, program + " | stdout", status=1)
    assert cause in done.stderr.decode() and done.stdout == b""


def test_limits(build, tmp_path):
    full = "print(1" + "+1" * 100000 + ")#"
    full += " " * (2 ** 20 - len(full))
    assert run_file(build, tmp_path, full).stdout == b"100001\n"
    assert b"1 MiB" in run_file(build, tmp_path, full + " ", status=2).stderr
    assert b"1 MiB" in build.run("strm", "run", "/dev/zero", status=2).stderr
    for opener, closer in ["()", "[]", "{}", ("!", ""), ("if 1 {", "}"), ("x = ", "")]:
        run_file(build, tmp_path, opener * 200 + "1" + closer * 200)
        done = run_file(build, tmp_path, opener * 50000 + "1" + closer * 50000, status=2)
        assert b"200 levels" in done.stderr
    chains = ("x = 0; print(" + "if (x == 1) 1 else " * 9000 +
              '2, "a"' + ".trim" * 20000 + ", if (x" + " && x" * 20000 + ") 3)")
    assert run_file(build, tmp_path, chains).stdout == b"2 a 3\n"


def test_damaged_programs_never_crash(tmp_path):
    rng = random.Random(6)
    texts = [path.read_text() for path in sorted(ROOT.glob("docs/examples/*.strm"))]
    pieces = '( ) { } [ ] , . ; | -> = " \\ - ! 1 1e if else go try catch emit x é \0 \n'.split(" ")
    for _ in range(150):
        tokens = re.findall(r"\w+|\s+|.", re.sub("#.*\n", "", rng.choice(texts)))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(tokens))
            tokens[at:at + rng.randint(0, 2)] = rng.choices(pieces, k=rng.randint(0, 2))
        (tmp_path / "p").write_text("".join(tokens))
        done = ASAN.run("strm", "machine", tmp_path / "p", status=None)
        assert done.returncode in (0, 1, 2)
        if done.returncode == 2:
            assert re.fullmatch(rb"strm: .*:\d+:\d+: .*\n.*\n *\^\n", done.stderr)


def test_operators_parse_as_python_does(tmp_path):
    rng = random.Random(7)

    def expression(depth):
        if depth == 0:
            return rng.choice(["", "-", "- "]) + str(rng.randint(1, 9))
        text = expression(depth - 1) + rng.choice(["+", " - ", " * "]) + expression(depth - 1)
        return rng.choice(["{}", "{}", "({})", "-(\n{})"]).format(text)
    cases = [expression(rng.randint(1, 4)) for _ in range(500)]
    done = run_file(ASAN, tmp_path, "\n".join(f"print({case})" for case in cases))
    assert done.stdout.decode().split() == [str(eval(case)) for case in cases]


@pytest.mark.parametrize("program, status", [
    ('fread("a") | fwrite("./a")', 1),
    ('out = fwrite("link"); fread("" + "a") | out', 1),
    ('[1] | fwrite("a"); [1] | each{x -> fread("a") | stdout}', 1),
    ('fread("a") | each{x -> [x] | fwrite("a")}', 1),
    ('[1] | fwrite("a"); oops', 2),
    ('[1] | fwrite("a"); [1] | fwrite("new"); 1 / 0', 1),
])
def test_fwrite_leaves_a_file_alone(tmp_path, program, status):
    (tmp_path / "a").write_text("precious\n")
    (tmp_path / "link").symlink_to("a")
    run(ASAN, program, status=status, cwd=tmp_path)
    assert (tmp_path / "a").read_text() == "precious\n" and not (tmp_path / "new").exists()


def test_inputs_are_never_overwritten(tmp_path):
    data, source = tmp_path / "a", tmp_path / "p"
    data.write_text("precious\n")
    source.write_text('[1] | fwrite("p")')
    for arguments, status in [(["-e", 'stdin | fwrite("a")'], 1), (["p"], 1),
                              (["--trace", "a", "-e", "stdin"], 2), (["--trace", "./p", "p"], 2)]:
        with data.open() as stdin:
            PLAIN.run("strm", "run", *arguments, stdin=stdin, cwd=tmp_path, status=status)
    run(PLAIN, 'path = "a"; fread(path)', b"", "--trace", data, cwd=tmp_path, status=2)
    run(PLAIN, 'fread("a")', env={"STRM_TRACE": "a"}, cwd=tmp_path, status=2)
    assert (data.read_text(), source.read_text()) == ("precious\n", '[1] | fwrite("p")')


def test_a_file_has_one_sink(engine, tmp_path):
    (tmp_path / "a").write_text("one\ntwo")
    (tmp_path / "b").write_text("what was here before\n")
    run(engine, 'fread("a") | each{x -> [x] | fwrite("b")}', cwd=tmp_path)
    assert (tmp_path / "b").read_text() == "one\ntwo\n"


def test_usage(tmp_path):
    for arguments in [[], ["-e", "1", "file"], [tmp_path / "missing"], [tmp_path]]:
        assert PLAIN.run("strm", "run", *arguments, status=2).stderr.startswith(b"strm")
    assert b"fused" in run(PLAIN, "1", b"", "--engine", "warp", status=2).stderr
