"""strm log --format perfetto: Chrome trace JSON, by the rules that Perfetto reads it with."""
import collections
import json
from decimal import Decimal

import pytest

from recording import (EXPLAINED, HOSTILE_SHOWN, TRACED, TWO_LINES, UPPER, record, record_hostile,
                       record_killed, tool)
from support import ENGINES, PLAIN, Build


def load(build, trace, *args):
    text = tool(build, "log", "--format", "perfetto", trace, *args)
    return json.loads(text, parse_float=Decimal)["traceEvents"]


def arrows(events):
    """Checks that slices nest. Gives the slices at the two ends of each arrow, by its id."""
    stacks, ends = collections.defaultdict(list), {"s": {}, "f": {}}
    assert [e["ts"] for e in events] == sorted(e["ts"] for e in events)
    for event in events:
        assert event["pid"] == 1 and event["tid"] >= 1
        stack = stacks[event["tid"]]
        while stack and "dur" in stack[-1] and stack[-1]["ts"] + stack[-1]["dur"] < event["ts"]:
            stack.pop()
        if event["ph"] in "BXE":
            assert not stack or "dur" not in stack[-1]
        if event["ph"] in "BX":
            stack.append(event)
        elif event["ph"] == "E":
            assert stack.pop()["ts"] < event["ts"]
        elif event["ph"] in "sf":
            assert event.get("bp") == {"s": None, "f": "e"}[event["ph"]]
            ends[event["ph"]][event["id"], event["cat"], event["name"]] = stack[-1]
    assert all("dur" in event for stack in stacks.values() for event in stack)
    return {key[0]: (ends["s"][key], end) for key, end in ends["f"].items()}


@pytest.mark.parametrize("engine_name", ENGINES)
def test_an_arrow_joins_each_push_to_its_exec(tmp_path, engine_name):
    trace = tmp_path / "pipe.trace"
    Build("plain", engine_name).run(EXPLAINED, "lag", input=TWO_LINES * 9,
                                    env={"STRM_TRACE": str(trace)})
    events, log = load(Build("asan"), trace), PLAIN.events(trace)
    execs = {e["task"]: e for e in log if e["ev"] == "exec"}
    found = arrows(events)
    assert found.keys() == execs.keys()
    for task, (push, run) in found.items():
        assert (push["name"], run["name"]) == ("push " + execs[task]["func"], execs[task]["func"])
        assert 0 <= run["ts"] - Decimal(execs[task]["t"]) / 1000 < 1, "microseconds"
    assert sum(e.get("cat") == "call" for e in events) == sum(e["ev"] == "call" for e in log)
    threads = {e["args"]["name"] for e in events if e.get("name") == "thread_name"}
    assert ("I/O thread" in threads) == (engine_name in ["reference", "ring"]) and "loop" in threads


def test_counter_follows_the_queue(build, tmp_path):
    trace = record(tmp_path, UPPER)
    assert ([e["args"]["depth"] for e in load(build, trace) if e["ph"] == "C"] ==
            [e["depth"] for e in PLAIN.events(trace) if e["ev"] in ["push", "exec"]])


def test_pushes_from_other_threads_nest_too(tmp_path):
    found = arrows(load(PLAIN, record(tmp_path, TRACED, "threads"), "--to", 3000))
    assert len(found) == 3000


def test_window_has_no_arrow_from_outside_it(build, tmp_path):
    events = load(build, record(tmp_path, UPPER), "--from", 3, "--to", 6)
    assert [e["args"]["step"] for e in events if e["ph"] == "B"] == [3, 4, 5, 6]
    assert list(arrows(events)) == [5, 6]


def test_partial_trace_is_closed_and_marked(build, tmp_path):
    events = load(build, record_killed(tmp_path))
    assert len(arrows(events)) == 5 and "partial" in events[0]["args"]["name"]
    assert "take_turn" in events[-1]["args"]["why"]


def test_names_stay_text(build, tmp_path):
    trace = record_hostile(tmp_path)
    assert "<" not in tool(build, "log", "--format", "perfetto", trace)
    assert HOSTILE_SHOWN in [e.get("args", {}).get("stream") for e in load(build, trace)]
