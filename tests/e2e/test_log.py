"""`strm log`, and the reader and the replay behind it."""
import json
import os
import pty
import random
import re
import subprocess

import pytest

import trace_file
from support import PLAIN, Build

TRACED = "tests/programs/traced"
HOSTILE = b'</script>"`\\\x1b[2J\x07\xff\xc2\x9b\xe2\x80\xae \xc3\xa9\xe6\x97\xa5'


def recorded(folder, program, *args, **options):
    PLAIN.run(program, *args, env={"STRM_TRACE": str(folder / "t")}, **options)
    return folder / "t"


@pytest.fixture(scope="module")
def two_lines(tmp_path_factory):
    """Read from a regular file, so that the order of tasks is always the same."""
    folder = tmp_path_factory.mktemp("two-lines")
    (folder / "in").write_bytes(b"a\nb\n")
    with open(folder / "in") as source:
        return recorded(folder, "docs/examples/upper", stdin=source)


def text_log(build, *args):
    return build.run("strm", "log", *args).stdout.decode()


def json_log(build, *args):
    return [json.loads(line) for line in text_log(build, "--format", "json", *args).splitlines()]


def test_text_has_a_line_for_each_event_in_columns(build, two_lines):
    summary, _, heading, *lines = text_log(build, two_lines).splitlines()
    assert summary.startswith("upper: 11 steps in ")
    events = build.events(two_lines)
    assert [line[heading.index("event"):].split()[0] for line in lines] == [e["ev"] for e in events]
    what = [line[heading.index("what"):] for line in lines]
    assert 'task 3: map_recv "a\\n"' in what and '2 bytes to fd 1: "B\\n"' in what


def test_text_shows_the_queue(two_lines):
    log = text_log(PLAIN, two_lines, "--queue", "--from", 4, "--to", 4)
    assert re.findall(r"queue +(.*)", log) == [
        "fo → [5 write_cb] ← fi",
        'fo → [5 write_cb] [6 map_recv "b\\n"] ← fi',
        'fo → [5 write_cb] [6 map_recv "b\\n"] [7 readline_cb] ← fi']


def test_the_queue_follows_holds_and_releases(tmp_path):
    trace = recorded(tmp_path, TRACED, "crowded")
    queue, after_step = [], {}
    events = PLAIN.events(trace)
    for event in events:
        if event["ev"] in ("exec", "hold"):
            assert queue.pop(0) == event["task"]
        elif event["ev"] in ("push", "release"):
            queue.insert(len(queue) if event["ev"] == "push" else 0, event["task"])
        assert event.get("depth", len(queue)) == len(queue)
        after_step[event["step"]] = list(queue)
    for kind in ("hold", "release"):
        step = next(event["step"] for event in events if event["ev"] == kind)
        last = json_log(PLAIN, trace, "--queue", "--from", step, "--to", step)[-1]
        assert [task["task"] for task in last["queue"]] == after_step[step]
    assert re.search(r"\] … [\d,]+ more … \[.*← fi; \d+ set aside",
                     text_log(PLAIN, trace, "--queue", "--from", step, "--to", step))


def test_a_window_is_a_slice_of_the_whole(build, two_lines):
    whole = json_log(build, two_lines, "--queue")
    for first, last in (0, 0), (3, 5), (11, 999):
        assert json_log(build, two_lines, "--queue", "--from", first, "--to", last) == [
            event for event in whole if first <= event["step"] <= last]


def test_a_window_out_of_range(two_lines):
    done = PLAIN.run("strm", "log", two_lines, "--from", 12, status=1)
    assert done.stderr.endswith(b"there is no step 12; the trace has steps 0 to 11\n")
    PLAIN.run("strm", "log", two_lines, "--from", 5, "--to", 4, status=2)


def test_names_and_items_stay_text(build, tmp_path):
    trace = recorded(tmp_path, TRACED, "named", os.fsdecode(HOSTILE), input=HOSTILE + b"\0\n")
    text = text_log(build, trace, "--queue")
    assert '</script>"`\\\\x1b[2J\\x07\\xff\\xc2\\x9b\\xe2\\x80\\xae é日 #1' in text
    for log in text, text_log(build, trace, "--format", "json"):
        assert log.replace("\n", "").isprintable()
    emit, = [event for event in json_log(build, trace) if event["ev"] == "emit"]
    assert emit["name"] == HOSTILE.decode(errors="replace")
    assert emit["text"] == emit["name"] + "\0\n"


def on_a_terminal(trace, **env):
    ours, theirs = pty.openpty()
    PLAIN.run("strm", "log", trace, "--to", 0, stdout=theirs, env={"TERM": "xterm", **env})
    os.close(theirs)
    with open(ours, "rb", buffering=0) as terminal:
        return terminal.read(4096)


def test_colour_only_on_a_terminal(two_lines):
    assert b"\x1b[" in on_a_terminal(two_lines, NO_COLOR="")
    assert b"\x1b" not in on_a_terminal(two_lines, NO_COLOR="1")
    assert "\x1b" not in text_log(PLAIN, two_lines)


# ---- Files that are not what they should be ----

def test_a_truncated_trace_reads_as_far_as_it_goes(two_lines, tmp_path):
    data, whole = two_lines.read_bytes(), PLAIN.events(two_lines)
    for size in (128, 129, 700, len(data) // 2, *range(len(data) - 12, len(data))):
        (tmp_path / "t").write_bytes(data[:size])
        *events, mark = PLAIN.events(tmp_path / "t")
        assert mark["reason"] == "truncated"
        assert [e["ev"] for e in events] == [e["ev"] for e in whole[:len(events)]]
    assert len(events) == len(whole) - 1
    assert "This trace is partial: the file is truncated." in text_log(PLAIN, tmp_path / "t")


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 4]) + data[at + 1:]


@pytest.mark.parametrize("damage, cause", [
    (lambda data: b"", "empty"),
    (lambda data: b"hello\n" * 50, "not a strm trace"),
    (lambda data: data.replace(b"\r\n", b"\n"), "not a strm trace"),
    (lambda data: data[:50], "ends inside its header"),
    (lambda data: flipped(data, 8), "format version"),
    (lambda data: flipped(data, 40), "checksum"),
    (lambda data: flipped(data, len(data) // 2), "checksum"),
    (lambda data: flipped(data, len(data) - 1), "checksum"),
])
def test_a_damaged_file_gets_its_cause(build, two_lines, tmp_path, damage, cause):
    (tmp_path / "t").write_bytes(damage(two_lines.read_bytes()))
    done = build.run("strm", "log", tmp_path / "t", status=1)
    line, = done.stderr.decode().splitlines()
    assert cause in line and done.stdout == b""


@pytest.mark.parametrize("name, cause", [("missing", "No such file"), (".", "Is a directory"),
                                         ("fifo", "not a regular file")])
def test_what_is_no_file_gets_its_cause(tmp_path, name, cause):
    os.mkfifo(tmp_path / "fifo")
    assert cause in PLAIN.run("strm", "log", name, cwd=tmp_path, status=1).stderr.decode()


def mutant(rng, data):
    """Damage with a checksum to match, so that it reaches the replay."""
    header, records = trace_file.header_of(data), list(trace_file.records_of(data))
    numbers = [0, 1, 2, 3, 5, -1, 2**31, 2**32 - 1, 2**63 - 1, -2**63]
    for _ in range(rng.randint(1, 3)):
        record = rng.choice(records)
        choice = rng.randrange(8)
        if choice < 3:
            record[rng.choice(trace_file.FIELDS[:-1])] = rng.choice(numbers)
        elif choice < 6:
            records.insert(rng.randrange(len(records)), {**record, "kind": rng.randint(7, 36)})
        elif choice == 6:
            record["text"] = rng.randbytes(rng.choice([0, 33, 121, 4096, 4097]))
        else:
            header[rng.choice(["ticks", "ns", "steps", "last_tick"])] = rng.choice(numbers) % 2**64
    body = bytearray(b"".join(map(trace_file.encode, records)))
    if rng.random() < 0.2:
        body[rng.randrange(len(body))] = rng.randrange(256)
    return trace_file.sealed({**header, "state": rng.randrange(2), "events": len(records)},
                             bytes(body))


def test_no_bytes_crash_it(two_lines, tmp_path):
    rng, statuses = random.Random(2015), set()
    for _ in range(150):
        (tmp_path / "t").write_bytes(mutant(rng, two_lines.read_bytes()))
        done = Build("asan").run("strm", "log", "--queue", "--format", rng.choice(["text", "json"]),
                                 tmp_path / "t", status=None, stdout=subprocess.DEVNULL)
        assert (done.returncode, len(done.stderr.splitlines())) in ((0, 0), (1, 1))
        statuses.add(done.returncode)
    assert statuses == {0, 1}
