"""strm diff: the first step at which two runs part."""
import itertools
import re

from recording import (HOSTILE_SHOWN, TRACED, TWO_LINES, UPPER, record, record_damaged,
                       record_hostile, record_killed, tool)
from support import PLAIN, Build


def order(trace):
    return [(e["stream"], e["func"]) for e in PLAIN.events(trace) if e["ev"] == "exec"]


def test_same_order_exits_0(build, tmp_path):
    a, b = record(tmp_path, UPPER), record(tmp_path, UPPER, build=Build("plain", "ring"))
    text = tool(build, "diff", a, b)
    assert "both runs take the same 11 steps" in text and "items first differ" not in text
    assert re.search(r"engine +reference +ring\n +steps +11 +11\n", text)


def test_other_items_are_told_but_are_not_order(build, tmp_path):
    a, b = record(tmp_path, UPPER), record(tmp_path, UPPER, text=b"hello\nthere\n")
    assert "items first differ at step 6" in tool(build, "diff", a, b)


def test_parting_is_where_the_logs_part(tmp_path):
    traces = [record(tmp_path, "tests/fidelity/cases", name, text=TWO_LINES * lines)
              for name, lines in [("upper", 0), ("upper", 1), ("upper", 200), ("upper", 201),
                                  ("chain", 1), ("burst", 1), ("two-producers", 0)]]
    orders = {trace: order(trace) for trace in traces}
    for a, b in itertools.permutations(traces, 2):
        pairs = enumerate(itertools.zip_longest(orders[a], orders[b]), 1)
        step = next(step for step, (x, y) in pairs if x != y)
        text = tool(Build("asan"), "diff", a, b, status=1)
        assert text.startswith(f"The runs part at step {step}.")
        assert re.search(rf"^ +> {step} ", text, re.M)
        assert re.search(rf"steps +{len(orders[a]):,} +{len(orders[b]):,}\b", text)


def test_context_shows_both_sides(build, tmp_path):
    a, b = record(tmp_path, UPPER), record(tmp_path, UPPER, text=b"hello\n")
    text = tool(build, "diff", a, b, status=1)
    assert re.search(r'> 6 +map_recv "world\\n" +read_cb of stdin\n', text)
    assert re.search(r'\n +3 +map_recv "hello\\n" +map_recv "hello\\n"\n', text)
    assert re.search(r"items emitted +4 +2 +-2\n", text)


def test_window(build, tmp_path):
    a, b = record(tmp_path, UPPER), record(tmp_path, UPPER, text=b"hello\n")
    assert "the same 3 steps from step 3" in tool(build, "diff", a, b, "--from", 3, "--to", 5)
    assert "part at step 7" in tool(build, "diff", a, b, "--from", 7, status=1)
    assert build.run("strm", "diff", a, b, "--from", 12, status=1).stderr.count(b"\n") == 1


def test_partial_trace_is_marked_and_differs(build, tmp_path):
    text = tool(build, "diff", record(tmp_path, TRACED, "turns"), record_killed(tmp_path), status=1)
    assert "part at step 6" in text and "has ended by then" in text and "is partial" in text


def test_names_stay_text(build, tmp_path):
    text = tool(build, "diff", record_hostile(tmp_path), record(tmp_path, UPPER), status=1)
    assert HOSTILE_SHOWN in text


def test_bad_trace_is_never_the_same(build, tmp_path):
    good, damaged = record(tmp_path, UPPER), record_damaged(tmp_path)
    for other, words in [(damaged, b"damaged"), (tmp_path / "none", b"No such file")]:
        done = build.run("strm", "diff", good, other, status=1)
        assert words in done.stderr and done.stdout == b""
