"""Makes each allocation and each system call of a run fail in turn, and judges what comes of it:
the right output or a clear failure; never a wrong output with status 0, a crash or a hang.

Usage: inject.py [WORD...], for the cases whose names have all those words.
"""
import concurrent.futures
import contextlib
import functools
import os
import re
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import recording
from cases import CASES, TEXT, visiting
from faults import allocation_faults, limit_faults, system_call_faults
from network import reserved
from support import PLAIN

HANG_SECONDS = 10
OLD_RESULT = b"from an earlier run\n"
# A figure with its unit, and the spaces that align it.
FIGURES = r" *\d[\d.,]*(e-?\d+)?( ?((n|µ|m)?s|[kKMG]?i?B)\b)? *| {2,}".encode()


@dataclass
class Outcome:
    status: int  # None for a hang
    output: bytes
    errors: bytes
    result: bytes


@functools.cache
def sample_trace():
    with tempfile.TemporaryDirectory() as folder:
        return recording.record(Path(folder), recording.UPPER).read_bytes()


def run(case, folder, prefix):
    for path in folder.iterdir():
        path.unlink()
    for name, data in {"input": TEXT, "result": OLD_RESULT, "run.trace": sample_trace()}.items():
        (folder / name).write_bytes(data)
    with reserved() as holder, case.peer(holder), (folder / "input").open("rb") as file:
        words = [word.replace("PORT", str(holder.getsockname()[1])) for word in case.words[1:]]
        process = subprocess.Popen(
            [*prefix, PLAIN.path(case.words[0]), *words], cwd=folder, start_new_session=True,
            env={**PLAIN.env, **case.env}, stdin=subprocess.PIPE if case.is_piped else file,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        try:
            output, errors = process.communicate(TEXT if case.is_piped else None, HANG_SECONDS)
            status = process.returncode
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            (output, errors), status = process.communicate(), None
    if case.is_timed:
        output = re.sub(FIGURES, b"#", output)
    return Outcome(status, output, errors, (folder / "result").read_bytes())


def check_trace(folder, outcome):
    """A trace is whole and names its callbacks, or else the program has said that it is not."""
    if outcome.errors:
        return None
    log = PLAIN.run("strm", "log", folder / "new.trace", status=None)
    if log.returncode != 0 or re.search(rb"partial|func_[0-9a-f]+", log.stdout):
        return "a spoilt trace, in silence"
    return None


def judge(case, folder, outcome, right):
    """Returns what is wrong with the outcome, or None."""
    if outcome.status is None:
        return "a hang"
    if outcome.status not in [0, 1, 2]:
        return f"a crash, with status {outcome.status}"
    if outcome.status != 0:
        # `compare` tells of a run that has failed in its table.
        is_told = re.search(rb"^strm", outcome.errors, re.M) or \
            (case.is_timed and re.search(rb"could not start|strm: \w", outcome.output))
        if not is_told or b"Success" in outcome.errors:
            return "a failure with no clear message"
        if case.keeps_result and outcome.result != OLD_RESULT:
            return "a failure that spoilt the old result"
        return "a draft left behind" if any(folder.glob(".strm-*")) else None
    if (outcome.output, outcome.result) != (right.output, right.result):
        # A broken connection is reported, and does not fail the server that accepted it.
        is_excused = case.peer is visiting and re.match(rb"strm: \w+ 127.0.0.1:", outcome.errors)
        return None if is_excused else "a wrong output with status 0"
    return check_trace(folder, outcome) if "STRM_TRACE" in case.env else None


def examine(case, choose=list):
    """Injects the faults that `choose` keeps. Returns their number, and a line for each bad one."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scratch = Path(stack.enter_context(tempfile.NamedTemporaryFile()).name)
        attempt = functools.partial(run, case, folder)
        right = attempt([])
        assert right.status == 0 and (right.output or right.result != OLD_RESULT), (case, right)
        faults = [*allocation_faults(attempt, scratch), *system_call_faults(attempt, scratch),
                  *([] if case.draws else limit_faults(attempt))]
        faults, findings = choose(faults), []
        for fault in faults:
            outcome = attempt(fault.prefix())
            if verdict := judge(case, folder, outcome, right):
                findings.append(f"{case.name}: {fault}: {verdict}: {outcome.errors[-200:]}")
        return len(faults), findings


def main(words):
    cases = [case for case in CASES if set(words) <= set(case.name.split())]
    total = bad = 0
    with concurrent.futures.ProcessPoolExecutor() as pool:
        for case, (count, findings) in zip(cases, pool.map(examine, cases)):
            print(f"{case.name}: {count} faults, {len(findings)} bad", *findings, sep="\n  ",
                  flush=True)
            total, bad = total + count, bad + len(findings)
    print(f"{len(cases)} cases, {total} faults, {bad} bad outcomes")
    return 0 if cases and bad == 0 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
