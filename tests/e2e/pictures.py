"""What the tests of graph and timeline share: runs to draw, and ways to read a picture."""
import subprocess
import time
from xml.etree import ElementTree

from support import PLAIN, ROOT, Build

UPPER = "docs/examples/upper"
DRAWN = "tests/programs/drawn"
TRACED = "tests/programs/traced"
MAGIC = {"png": b"\x89PNG\r\n", "pdf": b"%PDF-", "svg": b"<?xml"}
CHECKED = Build("asan")

# Each is a stream's name, and how it must be shown. Some would make a file `ran` if they ran.
HOSTILE = [
    (b"`touch ran`", "`touch ran`"),
    (b'";system "touch ran', '";system "touch ran'),
    (b"';system 'touch ran", "';system 'touch ran"),
    (b"a\n!touch ran", "a\\n!touch ran"),
    (b"@GPVAL_TERM x^2_{i}", "@GPVAL_TERM x^2_{i}"),
    (b"</font><b>&amp;]]>", "</font><b>&amp;]]>"),
    (b"&#x3c; \\N \\U+221E\\", "&#x3c; \\N \\U+221E\\"),
    (b'"1 #2 \\042 %s%n', '"1 #2 \\042 %s%n'),
    (b"\x1b[2J\xff\xc3", "\\x1b[2J\\xff\\xc3"),
    ("é 日本".encode(), "é 日本"),
]


class Runs:
    """Records traces in one folder."""

    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def new_trace(self):
        self.count += 1
        return self.folder / f"{self.count}.trace"

    def record(self, program, *args, text=b"a\nb\n", engine="reference", status=0):
        """Runs a program on a file that holds `text`."""
        trace, source = self.new_trace(), self.folder / "input"
        source.write_bytes(text)
        with source.open("rb") as stdin:
            done = subprocess.run(
                [PLAIN.path(program), *args], stdin=stdin, capture_output=True, timeout=60,
                env={**Build("plain", engine).env, "STRM_TRACE": trace})
        assert done.returncode == status, done.stderr
        return trace

    def named(self, name):
        """The name is also the one item."""
        return self.record(TRACED, "named", name, text=name)

    def pausing_pipe(self):
        """A line is sent only once the trace shows that the loop is asleep."""
        trace = self.new_trace()
        with PLAIN.start(UPPER, env={"STRM_TRACE": trace}, stdin=subprocess.PIPE,
                         stdout=subprocess.DEVNULL) as upper:
            deadline = time.monotonic() + 60
            while b'"sleep"' not in PLAIN.run("strm", "log", "--format", "json", trace,
                                              status=None).stdout:
                assert time.monotonic() < deadline
                time.sleep(0.01)
            upper.stdin.write(b"a\n")
        return trace


def fidelity_input(case):
    return (ROOT / f"tests/fidelity/{case}.in").read_bytes()


def svg_words(svg):
    """Each piece of text in an SVG file, which must be well-formed."""
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(text.itertext()).strip().replace("\u200c", "").replace("\xa0", " ")
            for text in texts]


def draw(command, *args, **options):
    """The SVG that a command draws without a word of warning."""
    done = CHECKED.run("strm", command, "--format", "svg", *args, **options)
    assert done.stderr == b""
    return done.stdout


def assert_refused(done, words):
    assert done.stdout == b""
    assert words in done.stderr.decode().splitlines()[0]
