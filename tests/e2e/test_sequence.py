"""strm sequence: as Mermaid, and through the real gnuplot."""
import re
from xml.etree import ElementTree

import pytest

from recording import (EXPLAINED, HOSTILE_SHOWN, TRACED, TWO_LINES, UPPER, record, record_hostile,
                       record_killed, tool)
from support import PLAIN, Build


def svg_texts(build, trace, *args):
    svg = build.run("strm", "sequence", trace, "--format=svg", *args).stdout
    root = ElementTree.fromstring(svg)
    assert root.findall(".//{*}script") == []
    return ["".join(text.itertext()).strip() for text in root.findall(".//{*}text")]


def pushes(mermaid):
    """(sender, receiver, task, callback) for each arrow, once the bars are seen to balance."""
    active = []
    for line in mermaid.splitlines():
        if begun := re.match(r"  (?:activate |s\d+->>\+)(s\d+)", line):
            active.append(begun[1])
        elif line.startswith("  deactivate"):
            assert active.pop() == line.split()[1]
    assert active == []
    names = dict(re.findall(r"participant (s\d+) as (.*)", mermaid))
    return [(names[a], names[b], int(task), func)
            for a, b, task, func in re.findall(r"^  (s\d+)-\)(s\d+): (\d+): (\w+)", mermaid, re.M)]


@pytest.mark.parametrize("case", ["upper", "burst", "fan-out"])
def test_an_arrow_for_each_push_from_its_pusher(build, tmp_path, case):
    trace = record(tmp_path, "tests/fidelity/cases", case)
    events = [e for e in PLAIN.events(trace) if e["ev"] == "push"]
    owners = {e["task"]: e["name"] for e in events}
    drawn = [(a.split()[0], b.split()[0], *rest) for a, b, *rest in
             pushes(tool(build, "sequence", trace))]
    assert drawn == [(owners.get(e.get("cause_task"), "program"), e["name"], e["task"], e["func"])
                     for e in events]


@pytest.mark.parametrize("engine_name, lane", [("reference", "I/O thread"), ("solo", "epoll")])
def test_a_wait_ends_with_a_push_from_outside(tmp_path, engine_name, lane):
    trace = tmp_path / "pipe.trace"
    Build("plain", engine_name).run(UPPER, input=TWO_LINES, env={"STRM_TRACE": str(trace)})
    mermaid = tool(PLAIN, "sequence", trace)
    assert (lane, "stdin", 2, "read_cb") in pushes(mermaid) and "wait for input on fd 0" in mermaid


def test_fused_calls_nest_even_in_a_step_that_is_cut_short(build, tmp_path):
    trace = record(tmp_path, EXPLAINED, "lag", text=TWO_LINES * 40, build=Build("plain", "fused"))
    mermaid = tool(build, "sequence", trace)
    assert pushes(mermaid) and "lag_once(1 item)" in mermaid
    assert "a fused call, which runs at once" in svg_texts(build, trace, "--to", 4)


@pytest.mark.parametrize("ending, start", [("png", b"\x89PNG"), ("pdf", b"%PDF"),
                                           ("svg", b"<?xml"), ("mmd", b"sequenceDiagram\n")])
def test_the_extension_picks_the_format(tmp_path, ending, start):
    picture = tmp_path / f"run.{ending}"
    assert PLAIN.run("strm", "sequence", record(tmp_path, UPPER), "-o", picture).stderr == b""
    assert picture.read_bytes().startswith(start)


def test_large_trace_shows_a_window_and_says_so(build, tmp_path):
    trace = record(tmp_path, UPPER, text=TWO_LINES * 5000)
    texts = svg_texts(build, trace)
    last = [text for text in texts if re.fullmatch(r"step \d+", text)][-1].split()[1]
    assert any(re.match(rf"Steps 0 to {last} of 30,\d+\. Choose others", text) for text in texts)
    assert len(tool(build, "sequence", trace)) < 50000, "the most that Mermaid draws by default"
    texts = svg_texts(build, trace, "--from", 700, "--to", 701)
    assert [text for text in texts if text.startswith("step")] == ["step 700", "step 701"]


def test_wide_fan_out_is_summed_up(build, tmp_path):
    mermaid = tool(build, "sequence", record(tmp_path, EXPLAINED, "fan-out", 100))
    assert pushes(mermaid) and mermaid.count("participant") == 12
    assert "share one lane" in mermaid and "this step has 79 more rows" in mermaid


def test_names_and_items_stay_text(build, tmp_path):
    trace = record_hostile(tmp_path)
    assert any(HOSTILE_SHOWN[:14] in text for text in svg_texts(build, trace))
    mermaid = tool(build, "sequence", trace)
    texts = re.findall(r"(?: as |: )(.*)", mermaid)
    assert not re.search(r"[<>;#%`&\\]", re.sub(r"#\d+;", "", "".join(texts)))
    assert HOSTILE_SHOWN in re.sub(r"#(\d+);", lambda code: chr(int(code[1])), mermaid)


def test_markup_and_commands_stay_text(build, tmp_path):
    name = '&lt;"`echo`@a_{b}\\'
    assert name in svg_texts(build, record(tmp_path, TRACED, "named", name))


def test_partial_trace_is_marked(build, tmp_path):
    trace = record_killed(tmp_path)
    mermaid = tool(build, "sequence", trace)
    assert len(pushes(mermaid)) == 5 and "Partial trace" in mermaid
    assert any("Partial trace" in text for text in svg_texts(build, trace))
