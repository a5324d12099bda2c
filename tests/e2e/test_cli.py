"""What every command shares: usage, help, the man page, completion, and where results go."""
import re
import resource
import signal
import stat
import subprocess

import pytest

from support import PLAIN, ROOT


@pytest.fixture
def trace(tmp_path):
    PLAIN.run("tests/programs/traced", "turns", 50, env={"STRM_TRACE": str(tmp_path / "t")})
    return tmp_path / "t"


def strm(*args, **options):
    return PLAIN.run("strm", *args, **options)


def commands():
    return re.findall(r"^  (\w+(?: \w+)?)  +\w", strm("--help").stdout.decode(), re.MULTILINE)


def test_version():
    version = re.search(r"VERSION := (.*)", (ROOT / "Makefile").read_text())[1]
    assert strm("--version").stdout.decode() == f"strm {version}\n"


def test_every_command_has_help_with_an_example():
    assert "log" in commands()
    for name in commands():
        text = strm(*name.split(), "--help").stdout.decode()
        assert text.startswith(f"Usage: strm {name} ")
        assert "strm " in text.split("\nExample:\n")[1]
        assert strm("help", *name.split()).stdout.decode() == text


@pytest.mark.parametrize("args, cause", [
    (["lgo"], "unknown command 'lgo'; the commands are"),
    (["\x1b[2J"], "unknown command '\\x1b[2J'"),
    (["log"], "expected TRACE"),
    (["log", "a", "b"], "unexpected operand 'b'"),
    (["log", "a", "--nonsense"], "--nonsense"),
    (["log", "a", "--from"], "--from"),
    (["log", "a", "--from", "-1"], "whole number"),
    (["log", "a", "--to", "3x"], "whole number"),
    (["log", "a", "--to", "9" * 30], "must be from 0 to"),
    (["log", "a", "--format", "xml"], "one of text|json"),
])
def test_wrong_usage(build, args, cause):
    done = build.run("strm", *args, status=2)
    line, = done.stderr.decode().splitlines()
    assert cause in line and done.stdout == b""


def test_no_command_is_wrong_usage():
    assert b"log " in strm(status=2).stderr


def test_options_stand_anywhere_and_dashes_end_them(trace):
    expected = strm("log", "--to", 2, trace).stdout
    assert strm("log", trace, "--to=2", env={"POSIXLY_CORRECT": "1"}).stdout == expected
    trace.rename(trace.parent / "--queue")
    assert strm("log", "--to", 2, "--", "--queue", cwd=trace.parent).stdout == expected


def test_help_to_a_full_disk_is_an_error():
    for args in ["--help"], ["--version"], ["log", "--help"]:
        with open("/dev/full", "wb") as full:
            assert b"No space left" in strm(*args, stdout=full, status=1).stderr


def test_the_man_page_has_every_command():
    page = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbou"], capture_output=True,
                          input=strm("man-page").stdout, check=True)
    assert page.stderr == b""
    for words in *(f"strm {name}" for name in commands()), "--queue", "STRM_TRACE_LIMIT":
        assert words in page.stdout.decode()


@pytest.mark.parametrize("typed, offered", [("lo", ["log"]), ("log --q", ["--queue"]),
                                            ("log t --format j", ["json"]), ("log ru", []),
                                            ("log --format = j", ["json"]), ("help lo", ["log"]),
                                            ("run --engine f", ["fused", "fast"])])
def test_completion(typed, offered):
    script = strm("bash-completion").stdout + b"""
        COMP_WORDS=(strm "$@") COMP_CWORD=$#
        _strm strm "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}" """
    done = subprocess.run(["bash", "-s", "--", *typed.split()], input=script, capture_output=True)
    assert (done.stdout.decode().split(), done.stderr) == (offered, b"")


# ---- Where results go ----

def test_the_extension_picks_the_format(build, trace):
    for name, format in ("a.JSONL", "json"), ("a.txt", "text"), ("bare", "text"):
        build.run("strm", "log", trace, "-o", name, cwd=trace.parent, umask=0o022)
        assert (trace.parent / name).read_bytes() == strm("log", trace, "--format", format).stdout
        assert stat.S_IMODE((trace.parent / name).stat().st_mode) == 0o644
    assert b"a.xyz" in strm("log", trace, "-o", "a.xyz", cwd=trace.parent, status=2).stderr


def test_never_overwrites_an_input(trace):
    before = trace.read_bytes()
    (trace.parent / "soft").symlink_to(trace)
    (trace.parent / "hard").hardlink_to(trace)
    for name in "t", "./t", "soft", "hard":
        assert b"input" in strm("log", "t", "-o", name, cwd=trace.parent, status=1).stderr
    with trace.open("ab") as appended:
        strm("log", trace, stdout=appended, status=1)
    assert trace.read_bytes() == before


def test_replacing_keeps_the_link_and_the_mode(trace):
    real, link = trace.parent / "real", trace.parent / "link"
    real.touch(0o600)
    link.symlink_to(real)
    strm("log", trace, "-o", link)
    assert link.is_symlink() and b"take_turn" in real.read_bytes()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


@pytest.mark.parametrize("on_signal, status", [(signal.SIG_IGN, 1),
                                               (signal.SIG_DFL, -signal.SIGXFSZ)])
def test_a_failure_leaves_the_old_file_and_no_draft(trace, on_signal, status):
    def limit_files():
        signal.signal(signal.SIGXFSZ, on_signal)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (trace.parent / "old").write_text("old")
    strm("log", trace, "-o", "old", cwd=trace.parent, preexec_fn=limit_files, status=status)
    assert (trace.parent / "old").read_text() == "old"
    assert sorted(path.name for path in trace.parent.iterdir()) == ["old", "t"]


def test_standard_output_by_name_keeps_what_is_there(trace):
    log = strm("log", trace).stdout
    assert strm("log", trace, "-o", "/dev/fd/1").stdout == log
    with open(trace.parent / "all", "wb", buffering=0) as file:
        file.write(b"first\n")
        strm("log", trace, "-o", "/dev/stdout", stdout=file)
    assert (trace.parent / "all").read_bytes() == b"first\n" + log


def test_a_full_disk_is_an_error(build, trace):
    with open("/dev/full", "wb") as full:
        done = build.run("strm", "log", trace, stdout=full, status=1)
    assert done.stderr == b"strm: cannot write standard output: No space left on device\n"
