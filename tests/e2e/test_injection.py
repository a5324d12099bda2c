"""A slice of `make inject`, and the faults that it and `make fuzz` have found."""
import re
import signal
import subprocess
import sys

import pytest

import recording
import trace_file
from support import PLAIN, ROOT

sys.path.append(str(ROOT / "tests/inject"))
import inject  # noqa: E402
from faults import Fault  # noqa: E402

CASES = {case.name: case for case in inject.CASES}
ALLOCATIONS = 12
PUSH = 1

# Each case, and the calls of which the first 30 fail in turn. Of the others, a few do.
SLICE = {
    "classic pipe reference": [],
    "classic file fast traced": ["openat", "limit"],
    "notation files fast": ["newfstatat"],
    "notation timers solo": [],
    "notation client reference": ["newfstatat"],
    "notation server fast": ["newfstatat", "accept4"],
    "coroutine reference": [],
    "waker fast": [],
    "tool log --queue -o": ["malloc"],
    "tool timeline": ["read", "write"],
    "tool timeline --format gp": ["write"],
    "tool play": [],
    "explore --runs 2 --format json": ["read", "newfstatat"],
}


def sample(faults, favourites):
    def of_kind(kind):
        alike = [fault for fault in faults if fault.call == kind and not fault.lasts]
        if kind in favourites:
            return alike[:30]
        return alike[::-1 - len(alike) // (ALLOCATIONS if kind == "malloc" else 1)]

    assert all(map(of_kind, favourites))
    return [fault for kind in sorted({fault.call for fault in faults}) for fault in of_kind(kind)]


@pytest.mark.parametrize("name", SLICE)
def test_a_fault_gives_the_right_output_or_a_clear_failure(name):
    count, findings = inject.examine(CASES[name], lambda faults: sample(faults, SLICE[name]))
    assert count > ALLOCATIONS and findings == []


@pytest.mark.parametrize("script, verdict", [
    ("echo HELLO", "a wrong output with status 0"),
    ("exit 1", "a failure with no clear message"),
    ("kill -SEGV $$", "a crash, with status -11"),
])
def test_a_bad_outcome_is_seen(tmp_path, script, verdict):
    case = CASES["classic file reference"]
    right = inject.run(case, tmp_path, [])
    assert inject.judge(case, tmp_path, inject.run(case, tmp_path, ["sh", "-c", script]),
                        right) == verdict


def test_a_server_whose_socket_no_longer_listens_fails(tmp_path):
    fault = Fault("accept4", 1, "EINVAL", lasts=True)
    outcome = inject.run(CASES["notation server reference"], tmp_path, fault.prefix())
    assert outcome.status == 1 and b"cannot accept: Invalid argument" in outcome.errors


def test_a_picture_is_drawn_though_the_caller_ignores_sigchld(tmp_path):
    trace = recording.record(tmp_path, recording.UPPER)
    done = PLAIN.run("strm", "graph", "--format", "svg", trace,
                     preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert b"</svg>" in done.stdout


def test_an_output_that_cannot_be_examined_is_not_replaced(tmp_path):
    trace, link = recording.record(tmp_path, recording.UPPER), tmp_path / "link.txt"
    link.symlink_to(link)
    done = PLAIN.run("strm", "log", trace, "-o", link, status=1, stdout=subprocess.DEVNULL)
    assert b"symbolic links" in done.stderr and link.is_symlink()


def test_a_listing_shows_invalid_bytes_as_escapes(build):
    assert 'emit "\\x85"' in recording.tool(build, "machine", "-e", 'go {emit "\\x85"}')


def test_two_tasks_with_one_number_are_damage(build, tmp_path):
    trace = recording.record(tmp_path, recording.UPPER)
    records = list(trace_file.records_of(trace.read_bytes()))
    [record for record in records if record["kind"] == PUSH][1]["task"] = -1
    trace.write_bytes(trace_file.sealed(trace_file.header_of(trace.read_bytes()),
                                        b"".join(map(trace_file.encode, records))))
    done = build.run("strm", "explain", "--task", 5, trace, status=1)
    assert b"tasks are not numbered in order" in done.stderr


def test_each_of_very_many_go_blocks_is_listed_with_its_place(tmp_path):
    (tmp_path / "many.strm").write_text('"é"; go{}; go{}\n' * 50_000)
    listing = PLAIN.run("strm", "machine", "many.strm", cwd=tmp_path).stdout.decode()
    assert re.findall("many.strm:(.*)", listing) == [
        f"{line + 1}:{column}" for line in range(50_000) for column in [6, 12]]
