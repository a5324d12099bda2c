"""Servers, clients, chat rooms and ticks, with real sockets on loopback."""
import signal
import socket
import time

import pytest

from network import CHAT, ECHO, NETCAT, allow_descriptors, check_echo, listening_addresses
from network import reserved, reset, serving, visit, wait_for_descriptors
from probes import expect, finish, in_background, numbered, peak_kb, processor_seconds, receive
from probes import running, wait_until, wait_until_asleep
from support import PLAIN, Build

LINE = b"x" * 9999 + b"\n"


def send_and_half_close(client, data):
    client.sendall(data)
    client.shutdown(socket.SHUT_WR)


def send_until_stuck(server, client):
    """Returns once the server has stopped reading from a client that does not read."""
    client.setblocking(False)
    for _ in range(100):
        wait_until_asleep(server.process)
        sent = 0
        try:
            while sent < 1_000_000:
                sent += client.send(LINE)
        except BlockingIOError:
            if sent == 0:
                return
    pytest.fail("the server takes input without bound")


# ---- Servers ----

def test_a_server_ends_cleanly_after_its_last_client(threaded):
    """Because it ends, the leak checker sees what each kind of client leaves behind."""
    program = "tcp_server(PORT) | take(4) | each{c -> c | {line -> line.toupper()} | c}"
    with serving(threaded, program) as server:
        polite, bulky, rude, silent = (server.client() for _ in range(4))
        send_and_half_close(polite, "é\r\nno newline".encode())
        assert receive(polite).decode() == "É\nNO NEWLINE\n"
        rude.sendall(b"a\n")
        expect(rude, b"A\n")
        reset(rude)
        silent.close()
        in_background(send_and_half_close, bulky, LINE * 50)
        assert receive(bulky) == LINE.upper() * 50
        finish(server.process)


def test_a_reply_arrives_whole_though_the_request_is_never_read(engine):
    program = 'tcp_server(PORT) | take(1) | each{c -> repeat("%s", 100) | c}' % LINE[:-1].decode()
    with serving(engine, program) as server:
        server.process.send_signal(signal.SIGSTOP)  # so that the request is there from the start
        client = server.client()
        client.sendall(b"request\n")
        server.process.send_signal(signal.SIGCONT)
        assert b"".join(iter(lambda: client.recv(500), b"")) == LINE * 100
        finish(server.process)


def test_a_server_listens_on_loopback_only():
    with serving(PLAIN, ECHO) as server:
        assert listening_addresses(server.port) == ["0100007F"]


def test_a_port_in_use_is_a_failure(build):
    with reserved() as other:
        other.listen()
        port = other.getsockname()[1]
        done = build.run("strm", "run", "-e", ECHO.replace("PORT", str(port)), status=1)
    assert done.stderr.endswith(b"cannot listen: Address already in use\n")
    assert done.stderr.count(b"\n") == 1


def test_a_thousand_clients_at_once(engine):
    allow_descriptors(2048)
    with serving(engine, ECHO) as server:
        before = server.count_descriptors()
        clients = [server.client() for _ in range(1000)]
        wait_for_descriptors(server, before + 1000)
        for number, client in enumerate(clients):
            send_and_half_close(client, b"I am %d\n" % number * 3)
        for number, client in enumerate(clients):
            assert receive(client) == b"I am %d\n" % number * 3
        wait_for_descriptors(server, before)
        assert server.stop() == ""


@pytest.mark.parametrize("name, program", [("reference", ECHO), ("fast", CHAT)],
                         ids=["echo", "chat"])
def test_memory_is_flat_as_clients_come_and_go(name, program):
    """One stream left behind for each client would take over 800 kB."""
    with serving(Build("plain", name), program) as server:
        visit(server, 500)
        early = peak_kb(server.process)
        visit(server, 4000)
        assert peak_kb(server.process) < early + 300


def test_a_bad_client_harms_no_other(engine):
    with serving(engine, ECHO) as server:
        before = server.count_descriptors()
        good, deaf, rude, endless = (server.client() for _ in range(4))
        send_until_stuck(server, deaf)
        check_echo(good)
        check_echo(rude)
        reset(rude)
        in_background(endless.sendall, b"x" * (1 << 20) + b"x")
        assert receive(endless) == b""
        reset(deaf)
        check_echo(good)
        wait_for_descriptors(server, before + 1)
        assert "a line is longer than 1 MiB" in server.stop()


def test_a_reset_spares_what_clients_share(engine):
    program = "all = count(); all | stdout; tcp_server(PORT) | take(2) | each{c -> c | all; c | c}"
    with serving(engine, program) as server:
        good, rude = server.client(), server.client()
        check_echo(good)
        check_echo(rude)
        reset(rude)
        check_echo(good)
        good.close()
        assert finish(server.process) == b"3\n"


def test_a_server_without_descriptors_waits_for_some(shipped):
    with serving(shipped, ECHO, preexec_fn=lambda: allow_descriptors(20)) as server:
        clients = [server.client() for _ in range(40)]
        wait_for_descriptors(server, 20)
        before = processor_seconds(server.process)
        time.sleep(0.3)
        assert processor_seconds(server.process) - before < 0.05
        for client in clients:
            check_echo(client)
            client.close()
        assert "clients must wait: Too many open files" in server.stop()


# ---- A chat room ----

def join(server, members):
    """Returns a new member, once everybody has heard from it."""
    client = server.client()
    client.sendall(b"hello\n")
    for member in [client, *members]:
        expect(member, b"hello\n")
    return client


def test_a_room_outlives_its_members(threaded):
    with serving(threaded, CHAT) as server:
        for _ in range(2):
            first = join(server, [])
            listener = join(server, [first])
            listener.shutdown(socket.SHUT_WR)
            reset(join(server, [first, listener]))
            check_echo(first, b"goodbye\n")
            expect(listener, b"goodbye\n")
            first.close()
            listener.close()
        assert "Sanitizer" not in server.stop()


def test_a_member_who_stops_reading_is_dropped(engine):
    with serving(engine, CHAT) as server:
        talker = join(server, [])
        deaf = join(server, [talker])
        with_both = server.count_descriptors()
        for _ in range(1000):
            check_echo(talker, LINE * 20)
            if server.count_descriptors() < with_both:
                break
        assert server.stop().endswith(
            f"write 127.0.0.1:{deaf.getsockname()[1]}: dropped: it has left 1 MiB unread\n")


def test_those_who_leave_a_quiet_room_keep_no_one_out(engine):
    with serving(engine, CHAT, preexec_fn=lambda: allow_descriptors(20)) as server:
        member = join(server, [])
        for _ in range(40):
            server.dial().close()
        join(server, [member])


# ---- Clients ----

def netcat(port):
    return "strm", "run", "-e", NETCAT.replace("PORT", str(port))


def test_a_client_sends_all_and_then_hears_all(threaded):
    """Only 127.0.0.1 listens, so where localhost is ::1 first, this takes a second try."""
    text = numbered(3000)
    with reserved() as listener:
        listener.listen()
        with running(threaded, *netcat(listener.getsockname()[1])) as process:
            process.stdin.write(text)
            with listener.accept()[0] as peer:
                peer.sendall(b"first\r\n")
                expect(process.stdout, b"first\n")
                process.stdin.close()
                assert receive(peer) == text
                peer.sendall(b"last")
            assert receive(process.stdout) == b"last\n"
            assert process.wait() == 0


def test_a_refused_connection_is_one_failure(engine):
    with reserved() as nobody:
        port = nobody.getsockname()[1]
        for program in ["s = SOCKET; stdin | s; s | stdout", "seq() | SOCKET",
                        "SOCKET | count() | stdout"]:
            program = program.replace("SOCKET", f'tcp_socket("127.0.0.1", {port})')
            done = engine.run("strm", "run", "-e", program, input=b"a\n", status=1)
            assert (done.stdout, done.stderr.decode()) == (
                b"", f"strm: cannot connect to 127.0.0.1:{port}: Connection refused\n")


# ---- Ticks ----

def test_ticks_reach_a_client_until_it_leaves(engine):
    with serving(engine, "tcp_server(PORT) | each{client -> tick(1) | client}") as server:
        before = server.count_descriptors()
        with server.dial() as client:
            expect(client, numbered(5))
        wait_until(lambda: server.count_descriptors() == before)
        assert server.stop() == ""
