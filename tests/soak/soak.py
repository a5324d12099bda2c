"""Soaks servers while clients come and go, and fails if one loses a line or grows.

Usage: soak.py SECONDS. STRM_ENGINE chooses the engine.
"""
import os
import random
import socket
import subprocess
import sys
import time

from network import CHAT, ECHO, reset, serving, visit, wait_for_descriptors
from probes import expect, peak_kb
from support import Build

BUILD = Build("plain", os.environ.get("STRM_ENGINE", "reference"))
MOST_MEMBERS = 40
MOST_GROWTH_KB = 512


def check_growth(what, server, early):
    late = peak_kb(server.process)
    print(f"{what}: peak memory {early} kB after warming up, {late} kB at the end")
    assert late - early < MOST_GROWTH_KB


def soak_echo():
    with serving(BUILD, ECHO) as server:
        before = server.count_descriptors()
        visit(server, 1000)
        early = peak_kb(server.process)
        visit(server, 20_000)
        wait_for_descriptors(server, before)
        check_growth("echo, 20000 connections", server, early)


def say(speaker, members, line):
    speaker.sendall(line)
    for member in members:
        expect(member, line)


def churn(server, members, rng, seconds):
    """Members join, speak and leave in three ways. Returns how many have joined."""
    deadline, joined = time.monotonic() + seconds, 0
    while time.monotonic() < deadline:
        members.append(server.dial())
        joined += 1
        say(members[-1], members, b"I am number %d\n" % joined)
        say(rng.choice(members), members, b"x" * rng.choice([0, 30, 3000]) + b"\n")
        if len(members) == MOST_MEMBERS:
            leaver, way = members.pop(rng.randrange(len(members))), rng.randrange(3)
            if way == 0:
                leaver.shutdown(socket.SHUT_WR)
                say(members[0], [leaver, *members], b"it can still hear\n")
            (reset if way == 1 else socket.socket.close)(leaver)
    return joined


def soak_chat(seconds):
    rng, members = random.Random(1), []
    with serving(BUILD, CHAT, stderr=subprocess.DEVNULL) as server:
        before = server.count_descriptors()
        churn(server, members, rng, seconds / 10)
        early = peak_kb(server.process)
        joined = churn(server, members, rng, seconds)
        for _ in range(3):  # only a write shows that a member has left
            say(members[0], members, b"who is left?\n")
        wait_for_descriptors(server, before + len(members))
        check_growth(f"chat, {joined} members in {seconds:g} s", server, early)


if __name__ == "__main__":
    soak_echo()
    soak_chat(float(sys.argv[1]))
