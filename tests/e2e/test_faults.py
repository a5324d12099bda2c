"""The faults of 2015 that docs/fidelity.md lists, on real files, pipes, terminals and signals.

Those that need no descriptor are in tests/unit/.
"""
import os
import pty
import signal
import socket
import termios

import pytest

from probes import descriptors, expect, finish, in_background, numbered, receive, running
from probes import status_of, unread, wait_until, wait_until_asleep
from support import PLAIN, Build

GRAPH = "tests/programs/graph"
COPY = "read:0 write:1 0-1"
PASS = "read:0 pass write:1 0-1 1-2"
COUNT = "read:0 count write:1 0-1 1-2"
MIB = 1 << 20


def run(build, words, **options):
    return build.run(GRAPH, *words.split(), **options)


def start(build, words, **options):
    return running(build, GRAPH, *words.split(), **options)


def check_fails(build, words, message, output=b"", **options):
    done = run(build, words, status=1, **options)
    assert (done.stderr.decode(), done.stdout or b"") == (f"strm: {message}\n", output)


@pytest.fixture
def closing():
    """Takes descriptors, gives them back, and closes them after the test."""
    opened = []
    yield lambda *fds: opened.extend(fds) or fds
    for fd in opened:
        os.close(fd)


# ---- Reading ----

def test_a_long_line_arrives_whole(engine):
    lines = [b"x" * size + b"\n" for size in (1022, 1023, 1024, 1025, 300_000, 1)]
    done = run(engine, "read:0 show 0-1", input=b"".join(lines))
    assert done.stdout == b"".join(b"1:" + line for line in lines) + b"1:closed\n"


@pytest.mark.parametrize("name", ["reference", "fast"])
def test_an_endless_line_is_refused(name):
    with open("/dev/zero") as zeros:
        check_fails(Build("plain", name), COUNT, "stdin: a line is longer than 256 MiB",
                    stdin=zeros)


def test_a_line_from_a_socket_may_have_1_mib(engine):
    ours, theirs = socket.socketpair()
    longest = b"x" * MIB + b"\n"
    with ours, theirs:
        in_background(ours.sendall, longest + b"y" + longest)
        check_fails(engine, COPY, "stdin: a line is longer than 1 MiB", longest, stdin=theirs)


def test_without_a_final_newline_receivers_get_the_line_and_close(engine):
    assert run(engine, "read:0 show 0-1", input=b"a\nb").stdout == b"1:a\n1:b1:closed\n"


def test_a_nul_cannot_reach_a_plain_receiver(engine):
    check_fails(engine, PASS, "stdin: an item holds a NUL byte, which would cut it short in a "
                "plain stream", b"a\n", input=b"a\nb\0c\nd\n")


def test_a_read_is_tried_again(engine, tmp_path):
    text = numbered(1000)
    (tmp_path / "in").write_bytes(text)
    with open(tmp_path / "in") as file:
        assert run(engine, "flaky " + COPY, stdin=file).stdout == text
    assert run(engine, "flaky " + COPY, input=text).stdout == text


def test_a_read_error_is_named_and_gives_no_total(engine, closing):
    folder, unreadable = closing(os.open("/", os.O_RDONLY), os.open("/dev/null", os.O_WRONLY))
    check_fails(engine, COUNT, "stdin: cannot read: Is a directory", stdin=folder)
    check_fails(engine, COUNT, "stdin: cannot read: Bad file descriptor", stdin=unreadable)


@pytest.mark.parametrize("fd, name", [(0, "stdin"), (1, "stdout")])
def test_a_closed_descriptor_is_a_failure(engine, fd, name, tmp_path):
    check_fails(engine, PASS, f"{name}: cannot use the descriptor: Bad file descriptor",
                input=b"a\n", preexec_fn=lambda: os.close(fd), env={"STRM_TRACE": tmp_path / "t"})


def test_our_descriptors_are_above_2(shipped, closing, tmp_path):
    source, feed, outlet, sink = closing(*os.pipe(), *os.pipe())
    with start(shipped, f"read:{source} write:{sink} 0-1", pass_fds=[source, sink],
               preexec_fn=lambda: os.closerange(0, 3), env={"STRM_TRACE": tmp_path / "t"}) as copy:
        os.write(feed, b"a\n")
        expect(outlet, b"a\n")
        assert min(descriptors(copy)) > 2


def test_a_second_reader_is_a_failure(engine, tmp_path):
    (tmp_path / "in").write_bytes(b"a\n")
    with open(tmp_path / "in") as file:
        for source in [{"input": b"a\n"}, {"stdin": file}]:
            check_fails(engine, COPY + " read:0 count write:1 2-3 3-4",
                        "stdin: another stream is already reading descriptor 0", b"a\n", **source)


def test_a_terminal_ends_at_the_first_end_of_input(engine, closing):
    keyboard, terminal = closing(*pty.openpty())
    eof = termios.tcgetattr(terminal)[6][termios.VEOF]
    with start(engine, PASS, stdin=terminal) as process:
        os.write(keyboard, b"one\n")
        expect(process.stdout, b"one\n")
        os.write(keyboard, b"two" + eof + eof)  # the first only hands over what has been typed
        assert finish(process) == b"two"


def test_text_split_between_reads_is_joined(engine):
    done = run(engine, "crumbs read_lines:0 write_lines:1 0-1",
               input="\ufeffé\r\n\r\n\ufeff語\r\rb\r\nend".encode())
    assert done.stdout.decode() == "é\n\n\ufeff語\r\rb\nend\n"


# ---- Writing ----

def drain_slowly(process, outlet, size):
    """Lets the pipe fill, so that the writer has to wait, several times over."""
    data = b""
    while len(data) < size:
        wait_until(lambda: unread(outlet) >= min(size - len(data), 30_000))
        if size - len(data) > 70_000:
            wait_until(lambda: status_of(process, "State") == "S")
        data += receive(outlet, min(size - len(data), 50_000))
    return data


@pytest.mark.parametrize("is_blocking", [True, False])
def test_short_and_interrupted_writes_lose_nothing(engine, is_blocking, closing, tmp_path):
    text = numbered(20_000) + b"x" * 200_000 + b"\n"
    (tmp_path / "in").write_bytes(text)
    outlet, inlet = closing(*os.pipe())
    os.set_blocking(inlet, is_blocking)
    with open(tmp_path / "in") as file, \
            start(engine, "alarms " + COPY, stdin=file, stdout=inlet) as process:
        assert drain_slowly(process, outlet, len(text)) == text
        finish(process)
    assert os.get_blocking(inlet) == is_blocking


def test_a_socket_never_blocks_the_loop(engine):
    ours, theirs = socket.socketpair()
    with ours, theirs, start(engine, f"{COPY} next_in_place:-1 write:{theirs.fileno()} 2-3",
                             pass_fds=[theirs.fileno()]) as process:
        wait_until(lambda: unread(ours) > 0)
        wait_until_asleep(process)
        process.stdin.write(b"still here\n")
        expect(process.stdout, b"still here\n")
        assert os.get_blocking(theirs.fileno())
        ours.close()  # and it raises no SIGPIPE
        finish(process)


def test_a_write_error_is_named(engine):
    for path, mode, cause in [("/dev/full", "w", "No space left on device"),
                              ("/dev/null", "r", "Bad file descriptor")]:
        with open(path, mode) as file:
            for words in [PASS, "next_in_place:-1 write:1 0-1"]:
                check_fails(engine, words, f"stdout: cannot write: {cause}", input=b"a\n",
                            stdout=file)


@pytest.mark.parametrize("is_ignored, status", [(True, 0), (False, -signal.SIGPIPE)])
def test_it_ends_when_the_reader_goes_away(engine, is_ignored, status):
    with start(engine, "next_in_place:-1 write:1 0-1", restore_signals=not is_ignored) as process:
        expect(process.stdout, b"1\n")
        process.stdout.close()
        assert receive(process.stderr) == b""
        assert process.wait() == status


def test_output_is_written_before_a_callback_exits(engine):
    words = "next_number:9 write:1 pass exit:3 0-1 0-2 2-3"
    assert run(engine, words).stdout.startswith(b"1\n2\n3\n")


# ---- Two streams on one descriptor ----

def test_a_reader_and_a_writer_share_a_socket_and_the_last_closes_it(threaded):
    ours, theirs = socket.socketpair()
    fd, text = theirs.fileno(), (b"x" * 999 + b"\n") * 1000
    with ours, start(threaded, f"{COPY} read:{fd} write:{fd} 2-3", pass_fds=[fd]) as process:
        theirs.close()
        in_background(lambda: ours.sendall(text) or ours.shutdown(socket.SHUT_WR))
        assert receive(ours) == text
        assert fd not in descriptors(process)
        finish(process)


def test_the_loop_leaves_only_0_1_and_2_behind():
    words = f"{COPY} next_number:1 write:2 2-3 loop stop"
    with start(PLAIN, words) as process:
        process.stdin.close()
        wait_until(lambda: status_of(process, "State") == "T")
        assert descriptors(process) == [0, 1, 2]
        wait_until(lambda: status_of(process, "Threads") == "1")


def test_two_writers_close_a_file_after_the_second(engine, tmp_path):
    with open(tmp_path / "out", "w") as file:
        fd = file.fileno()
        run(engine, f"next_number:1 write:{fd} next_number:500 write:{fd} 0-1 2-3", pass_fds=[fd])
    assert (tmp_path / "out").read_bytes() == b"1\n" + numbered(500)


# ---- Closing and holding ----

def test_a_receiver_that_closes_itself_stops_a_waiting_reader(threaded):
    with start(threaded, "read:0 take:1 write:1 0-1 1-2") as process:
        process.stdin.write(b"a\nb\n")
        assert receive(process.stdout) == b"a\n"  # though the input is still open
        finish(process)


def test_an_unrelated_pipeline_finishes_after_a_failure(engine):
    check_fails(engine, "read:99 count 0-1 next_number:2000 count write:1 2-3 3-4",
                "read fd 99: cannot use the descriptor: Bad file descriptor", b"2000\n")


def check_behind_a_slow_reader(build, words, expected, closing, **options):
    outlet, inlet = closing(*os.pipe())
    os.set_blocking(inlet, False)
    with start(build, words, stdout=inlet, **options) as process:
        assert drain_slowly(process, outlet, len(expected)) == expected
        finish(process)
    assert unread(outlet) == 0


def test_one_buffer_for_every_item_stays_right_while_held(engine, closing, tmp_path):
    check_behind_a_slow_reader(engine, "next_in_place:30000 upper upper write:1 0-1 1-2 2-3",
                               numbered(30_000), closing)
    text = numbered(8000).replace(b"\n", b" is the number of this line\n")
    (tmp_path / "in").write_bytes(text)
    with open(tmp_path / "in") as file:
        check_behind_a_slow_reader(engine, "read:0 upper upper write:1 0-1 1-2 2-3", text.upper(),
                                   closing, stdin=file)


def test_a_thread_of_the_programs_own_may_push_while_held(threaded, closing):
    check_behind_a_slow_reader(threaded, "thread:14000 write:1 0-1",
                               numbered(14_000).replace(b"\n", b"\n-\n"), closing)


# ---- The loop ----

def test_it_goes_on_after_being_stopped_and_continued(threaded):
    with start(threaded, PASS) as process:
        for line in [b"one\n", b"two\n"]:
            process.stdin.write(line)
            expect(process.stdout, line)
            wait_until_asleep(process)
            process.send_signal(signal.SIGSTOP)
            wait_until(lambda: status_of(process, "State") == "T")
            process.send_signal(signal.SIGCONT)
        process.stdin.write(b"three\n")
        assert finish(process) == b"three\n"


def test_a_second_loop_runs_the_new_graph(threaded):
    done = run(threaded, "loop next_number:1 write:1 0-1 loop read:0 write:1 2-3", input=b"a\n")
    assert done.stdout == b"1\na\n"
