"""Makes the traces that the tests of explain, diff, sequence and the Perfetto format read."""
import itertools
import os
import time

from support import PLAIN, TIMEOUT

UPPER = "docs/examples/upper"
TRACED = "tests/programs/traced"
EXPLAINED = "tests/programs/explained"
TWO_LINES = b"hello\nworld\n"
HOSTILE = b'</script>"`a`;\x1b[31m\xff&lt;#9;%%\\N'
HOSTILE_SHOWN = '</script>"`a`;\\x1b[31m\\xff&lt;#9;%%\\N'

numbers = itertools.count()


def record(folder, program, *args, text=TWO_LINES, build=PLAIN, status=0, env=None):
    """The trace of a program that reads `text` from a file, so that its order is always one."""
    trace, source = folder / f"{next(numbers)}.trace", folder / "input"
    source.write_bytes(text)
    with source.open("rb") as stdin:
        build.run(program, *args, stdin=stdin, status=status,
                  env={"STRM_TRACE": str(trace), **(env or {})})
    return trace


def record_hostile(folder):
    """Both streams are named HOSTILE, and the one item is that too."""
    return record(folder, TRACED, "named", os.fsdecode(HOSTILE), text=HOSTILE + b"\n")


def record_killed(folder):
    """The program is killed in step 5, in take_turn."""
    return record(folder, TRACED, "kill", 3, status=-9)


def record_damaged(folder):
    trace = record(folder, UPPER, text=TWO_LINES * 200)
    data = bytearray(trace.read_bytes())
    data[len(data) // 2:len(data) // 2 + 64] = bytes(64)
    trace.write_bytes(data)
    return trace


def tool(build, *args, status=0):
    """What a command prints, which must be UTF-8 with no control byte but the newline."""
    text = build.run("strm", *args, status=status).stdout.decode()
    assert text.replace("\n", "").isprintable()
    return text


def await_words(trace, words):
    """Returns the explanation of a running program's trace, once it has these words."""
    deadline = time.monotonic() + TIMEOUT
    while words not in (text := PLAIN.run("strm", "explain", trace, status=None).stdout.decode()):
        assert time.monotonic() < deadline, text
        time.sleep(0.02)
    return text
