"""The examples of docs/values.md do what that page says."""
from support import ROOT


def test_shapes_prints_the_counts_on_the_page(build):
    output = build.run("docs/examples/shapes").stdout.decode()
    assert [line[-1] for line in output.splitlines() if "allocations" in line] == list("02010")
    assert output in (ROOT / "docs/values.md").read_text()


def test_longest(engine):
    longest = b"the longest line, which is too long to fit in a value"
    text = b"short\r\n" * 20_000 + longest + b"\r\n" + b"another line of some length\n" * 9000
    assert engine.run("docs/examples/longest", input=text).stdout == longest + b"\n"
    assert engine.run("docs/examples/longest").stdout == b""
