"""What tracing costs: an event beside LTTng-UST, a whole run, and hooks that are off."""
import contextlib
import os
import pwd
import re
import shutil
import subprocess
import tempfile
import time

from harness import BUILD, SCRATCH, STRM, heading, medians, prose, report, seconds

UPPER = BUILD / "bin/docs/examples/upper"
UPPER_WITHOUT_HOOKS = BUILD / "no-hooks/bin/docs/examples/upper"
EVENTS = BUILD / "bin/tests/bench/tracepoint/events"
TRACE = SCRATCH / "recorder.trace"


@contextlib.contextmanager
def lttng_session():
    """Starts a session daemon of our own, and gives a function that times the tracepoint."""
    with tempfile.TemporaryDirectory() as home:
        program = shutil.copy(EVENTS, home)
        options = {"env": {"PATH": os.environ["PATH"], "LTTNG_HOME": home}, "cwd": home}
        if os.getuid() == 0:  # root's daemon would be the whole machine's, whatever LTTNG_HOME is
            nobody = pwd.getpwnam("nobody")
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])

        def output(*command):
            return subprocess.check_output(command, text=True, **options)

        def lttng(*words):
            return output("lttng", "--no-sessiond", *words)

        daemon = subprocess.Popen(["lttng-sessiond", "--no-kernel", "--quiet"], **options)
        try:
            while subprocess.run(["lttng", "--no-sessiond", "list"], capture_output=True,
                                 **options).returncode != 0:
                assert daemon.poll() is None, "lttng-sessiond did not start"
                time.sleep(0.05)
            lttng("create", "bench", f"--output={home}/out")
            # Buffers that hold a whole run, since an event that is discarded costs less.
            lttng("enable-channel", "--userspace", "--subbuf-size=4M", "--num-subbuf=8", "roomy")
            lttng("enable-event", "--userspace", "--channel=roomy", "strm_bench:push")
            lttng("start")
            yield lambda: float(output(program))
            assert "discarded" not in lttng("stop")
            lttng("destroy")
        finally:
            daemon.terminate()
            daemon.wait()


def recorded_event():
    TRACE.unlink(missing_ok=True)
    return float(subprocess.check_output(EVENTS, env={**os.environ, "STRM_TRACE": TRACE}))


def traced_run(text):
    TRACE.unlink(missing_ok=True)
    return seconds([UPPER], text, {"STRM_TRACE": TRACE})


def instructions(program, text):
    with open(text) as source:
        done = subprocess.run(["valgrind", "--tool=callgrind",
                               f"--callgrind-out-file={SCRATCH}/callgrind.out", program],
                              stdin=source, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True, check=True)
    return int(re.search(r"Collected : (\d+)", done.stderr)[1])


heading("Tracing")
with lttng_session() as tracepoint:
    ours, peer = medians(recorded_event, tracepoint, runs=5)
report("a recorded event, in times an LTTng-UST tracepoint", ours / peer,
       f"{ours:.1f} ns, LTTng-UST {peer:.1f} ns", at_most=0.33)

text = prose(1_000_000)
plain, traced, replayed = medians(
    lambda: seconds([UPPER], text), lambda: traced_run(text),
    lambda: seconds([STRM, "log", "--to", "0", TRACE]))
report("the classic program on 1M lines, traced over untraced", traced / plain,
       f"{traced * 1e3:.0f} ms, untraced {plain * 1e3:.0f} ms, "
       f"{TRACE.stat().st_size / 1e6:.0f} MB of trace", at_most=2)
report("one replay of that trace, over the traced run", replayed / traced,
       f"{replayed * 1e3:.0f} ms")
TRACE.unlink()

off, absent = (instructions(program, prose(100_000)) for program in (UPPER, UPPER_WITHOUT_HOOKS))
report("hooks that are off, in percent more instructions", 100 * (off / absent - 1),
       f"{off:,}, without hooks {absent:,}", at_most=2)
