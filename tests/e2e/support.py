"""What the end-to-end tests share: the three builds, and a way to run their programs."""
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("STRM_BUILD", ROOT / "build"))
ENGINES = ["reference", "ring", "solo", "buffered", "fused", "fast"]
SANITIZER_STATUS = 99
TIMEOUT = 60

ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("STRM_")},
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
    "TSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}:atexit_sleep_ms=0",
    "LSAN_OPTIONS": f"suppressions={ROOT}/tests/leaks.supp:print_suppressions=0",
}


class Build:
    """One build ("plain", "asan" or "tsan"), whose programs run on one engine."""

    def __init__(self, flavour="plain", engine="reference"):
        self.flavour, self.engine = flavour, engine
        self.dir = BUILD if flavour == "plain" else BUILD / flavour
        self.env = {**ENVIRONMENT, "STRM_ENGINE": engine}

    def path(self, program):
        """`program` is "strm", or a C file without its ending, as "docs/examples/upper"."""
        return self.dir / "strm" if program == "strm" else self.dir / "bin" / program

    def start(self, program, *args, env=None, **options):
        return subprocess.Popen([self.path(program), *map(str, args)],
                                env={**self.env, **(env or {})}, **options)

    def run(self, program, *args, env=None, status=0, **options):
        """Runs to the end, and checks the exit status unless `status` is None."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIMEOUT,
                   **options}
        done = subprocess.run([self.path(program), *map(str, args)],
                              env={**self.env, **(env or {})}, **options)
        message = (done.stderr or b"").decode(errors="replace")
        assert done.returncode != SANITIZER_STATUS, message
        assert status is None or done.returncode == status, message
        return done

    def events(self, trace):
        """The events of a trace file, as dictionaries."""
        lines = self.run("strm", "log", "--format", "json", trace).stdout.splitlines()
        return [json.loads(line) for line in lines]


PLAIN = Build()
