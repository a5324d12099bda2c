"""The four ways to wait: a bare switch beside Boost.Context's, and a hop beside a Go channel's."""
import json
import os
import subprocess

from harness import BUILD, STRM, heading, medians, report

PEERS = BUILD / "bin/tests/bench/styles"


def printed(*command, **env):
    return float(subprocess.check_output(command, env={**os.environ, **env}))


def switches():
    heading("A bare switch of stacks")
    ours, boost, ucontext = medians(
        lambda: printed(PEERS / "switches", "x86-64", "20000000"),
        lambda: printed(PEERS / "switches", "boost", "20000000"),
        lambda: printed(PEERS / "switches", "ucontext", "400000"))
    report("time, over Boost.Context's", ours / boost, f"{ours:.1f} ns, {boost:.1f} ns",
           at_most=1.1)
    report("speed, over swapcontext's", ucontext / ours, f"{ours:.1f} ns, {ucontext:.0f} ns",
           at_least=30)


def stages():
    go, go_on_one = medians(lambda: printed(PEERS / "rally"),
                            lambda: printed(PEERS / "rally", GOMAXPROCS="1"), runs=5)
    table = json.loads(subprocess.check_output(
        [STRM, "compare", "--styles", "--runs", "9", "--format", "json"]))
    heading("A hop on the fast engine, with one item in flight")
    for row in table["styles"]:
        report(f"{row['style']}: speed, over an unbuffered Go channel's", go / row["hop_ns"],
               f"{row['hop_ns']:.1f} ns, {go:.0f} ns ({go_on_one:.0f} ns with GOMAXPROCS=1)",
               at_least=4)
    heading("Resident bytes for each waiting stage")
    for row in table["styles"]:
        count, limit = (10000, 10240) if row["style"] == "coroutine" else (100000, 512)
        report(row["style"], row["bytes_per_stage"], f"{count:,} stages", at_most=limit)


switches()
stages()
