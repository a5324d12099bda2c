"""A reader connected to a writer copies anything, byte for byte, in constant memory."""
import os
import random

import pytest

from probes import expect, in_background, peak_kb, receive, running, unread, wait_until
from probes import wait_until_asleep
from support import Build

COPY = ("tests/programs/graph", "read:0", "write:1", "0-1")
CONTENTS = {
    "empty": b"",
    "binary": random.Random(1).randbytes(300_000),
    "no final newline": b"one\ntwo",
    "as Windows saves it": b"\xef\xbb\xbfone\r\n\r\ntwo\r\n",
    "around the buffer sizes": b"".join(b"x" * (size + more) + b"\n" for more in range(-2, 2)
                                        for size in (23, 1024, 2048, 65536)),
    "newlines": b"\n" * 5000,
}


def check_copies(build, data, path):
    path.write_bytes(data)
    with open(path) as file:
        is_same_from_file = build.run(*COPY, stdin=file).stdout == data
    is_same_from_pipe = build.run(*COPY, input=data).stdout == data
    path.unlink()
    assert is_same_from_file and is_same_from_pipe


@pytest.mark.parametrize("name", CONTENTS)
def test_copies(engine, name, tmp_path):
    check_copies(engine, CONTENTS[name], tmp_path / "in")


@pytest.mark.parametrize("name", ["reference", "fast"])
def test_copies_a_line_of_100_mb(name, tmp_path):
    data = b"first\n" + random.Random(2).randbytes(1000).replace(b"\n", b" ") * 100_000 + b"\nlast"
    check_copies(Build("plain", name), data, tmp_path / "in")


def feed_for_ever(pipe):
    lines = b"a line that is too long to fit in a value\n" * 97  # one atomic write
    while True:
        pipe.write(lines)


def test_memory_is_flat_on_endless_input(shipped):
    with running(shipped, *COPY) as process:
        in_background(feed_for_ever, process.stdin)
        receive(process.stdout, 1_000_000)
        early = peak_kb(process)
        assert len(receive(process.stdout, 9_000_000)) == 9_000_000
        assert peak_kb(process) < early + 1024


@pytest.mark.parametrize("is_blocking", [True, False])
def test_a_slow_reader_holds_the_input_back(shipped, is_blocking, tmp_path):
    line = b"a line that is too long to fit in a value\n"
    (tmp_path / "in").write_bytes(line * 250_000)
    outlet, inlet = os.pipe()
    os.set_blocking(inlet, is_blocking)
    with open(tmp_path / "in") as file, running(shipped, *COPY, stdin=file, stdout=inlet) as copy:
        for turn in range(1, 4):
            wait_until(lambda: unread(outlet) > 30_000)
            wait_until_asleep(copy)
            assert os.lseek(file.fileno(), 0, os.SEEK_CUR) < turn * 500_000
            expect(outlet, line * 5000)
        assert peak_kb(copy) < 6 * 1024
    os.close(outlet)
    os.close(inlet)
