"""strm graph, through the real dot."""
import json
import re
import subprocess

import pytest

from pictures import (CHECKED, DRAWN, HOSTILE, TRACED, UPPER, Runs, assert_refused, draw,
                      fidelity_input, svg_words)
from support import PLAIN

VIEWS = ["pipeline", "links", "tasks"]


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


class Graph:
    """What dot makes of the DOT on standard output: the words of each node, and the edges."""

    def __init__(self, trace, *args):
        dot = CHECKED.run("strm", "graph", trace, *args).stdout
        done = subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, check=True)
        assert done.stderr == b""
        graph = json.loads(done.stdout)
        things = graph["objects"]
        self.heading = " ".join(self.words(things[0]))
        self.nodes = {node["name"]: self.words(node) for node in things[graph["_subgraph_cnt"]:]}
        self.edges = {(things[edge["tail"]]["name"], things[edge["head"]]["name"]): self.words(edge)
                      for edge in graph.get("edges", [])}
        self.pointers = {(things[edge["tail"]]["name"], edge.get("tailport", "").split(":")[0],
                          things[edge["head"]]["name"]) for edge in graph.get("edges", [])}

    @staticmethod
    def words(thing):
        return [op["text"] for op in thing.get("_ldraw_", []) if op["op"] == "T"]


def test_pipeline_has_roles_items_and_shares(runs):
    graph = Graph(runs.record(UPPER))
    assert [words[:3] for words in graph.nodes.values()] == [
        ["producer", "stdin", "5 tasks"], ["filter", "map_recv", "3 tasks"],
        ["consumer", "stdout", "3 tasks"]]
    assert graph.edges == {("s0", "s1"): ["2 items"], ("s1", "s2"): ["2 items"]}
    shares = [int(re.search(r"(\d+)%", words[3])[1]) for words in graph.nodes.values()]
    assert 98 <= sum(shares) <= 102


def test_pipeline_counts_only_the_window(runs):
    graph = Graph(runs.record(UPPER), "--from", 4, "--to", 5)
    assert "steps 4 to 5 of 11" in graph.heading
    assert [words[2] for words in graph.nodes.values()] == ["1 task", "0 tasks", "1 task"]
    assert graph.edges == {("s0", "s1"): ["1 item"], ("s1", "s2"): ["0 items"]}


def test_links_follow_dst_and_nextd(runs):
    trace = runs.record("tests/fidelity/cases", "fan-out", text=fidelity_input("fan-out"))
    assert Graph(trace, "--view", "links").pointers == {
        ("s0", "dst", "s1"), ("s1", "dst", "s2"), ("s2", "nextd", "s3"), ("s3", "nextd", "s5"),
        ("s3", "dst", "s4"), ("queue", "fo", "t1"), ("queue", "fi", "t1")}


def test_links_show_the_queue_of_the_log_at_every_step(runs):
    trace = runs.record(UPPER)
    log = PLAIN.run("strm", "log", "--queue", "--format", "json", trace).stdout.splitlines()
    queues = {event["step"]: event["queue"] for event in map(json.loads, log)}
    assert len(queues) == 12
    for step, queue in queues.items():
        tasks = [f"t{entry['task']}" for entry in queue]
        wanted = {(a, "next", b) for a, b in zip(tasks, tasks[1:])}
        if tasks:
            wanted |= {("queue", "fo", tasks[0]), ("queue", "fi", tasks[-1])}
        pointers = Graph(trace, "--view", "links", "--step", step).pointers
        assert {pointer for pointer in pointers if pointer[1] != "dst"} == wanted


def test_links_show_a_stand_in(runs):
    assert Graph(runs.record(DRAWN, "fan-in"), "--view", "links").pointers >= {
        ("s0", "dst", "s2"), ("s2", "nextd", "s3"), ("s1", "dst", "stand_in0"),
        ("stand_in0", "receiver", "s2")}


def causes(graph):
    def name(node):
        return graph.nodes[node][0].split(",")[0].removeprefix("task ")
    return {(name(a), name(b)) for a, b in graph.edges}


def test_tasks_show_who_pushed_whom(runs):
    assert causes(Graph(runs.record(UPPER), "--view", "tasks")) == {
        tuple(pair.split(">")) for pair in
        "set-up>1 1>2 2>3 2>4 3>5 4>6 4>7 6>8 7>9 9>10 10>11".split()}


def test_tasks_of_a_window_and_of_the_io_thread(runs):
    window = Graph(runs.record(UPPER), "--view", "tasks", "--step", 4)
    assert causes(window) == {("earlier steps", "4"), ("4", "6"), ("4", "7")}
    assert ("I/O thread", "2") in causes(Graph(runs.pausing_pipe(), "--view", "tasks"))


def test_many_tasks_are_summarised(runs):
    graph = Graph(runs.record(UPPER, text=b"line\n" * 5000), "--view", "tasks")
    assert "Summarised" in graph.heading
    assert ["5,000 execs", "write_cb", "of stdout"] in graph.nodes.values()


@pytest.mark.parametrize("shape, count, crowd", [("chain", "10000", "10,000 filters"),
                                                 ("fan-out", "10000", "10,000 consumers"),
                                                 ("server", "20000", "20,000 producers")])
def test_many_streams_are_summarised(runs, shape, count, crowd):
    trace = runs.record(DRAWN, shape, count)
    graph = Graph(trace)
    assert "Summarised" in graph.heading
    assert crowd in [words[0] for words in graph.nodes.values()]
    assert len(Graph(trace, "--view", "tasks").nodes) < 30
    assert len(Graph(trace, "--view", "links", "--step", 5).nodes) < 30


def test_fused_streams_and_batches(runs):
    reference, fused, fast = (
        runs.record(TRACED, "named", "copy", text=b"line\n" * 500, engine=name)
        for name in ("reference", "fused", "fast"))
    assert Graph(reference).edges["s0", "s1"] == ["500 items"]
    assert Graph(fused).edges["s0", "s1"] == ["500 items", "fused"]
    sizes = [event["count"] for event in PLAIN.events(fast) if event["ev"] == "call"]
    assert Graph(fast).edges["s0", "s1"] == [
        "500 items", "fused", f"mean batch {500 / len(sizes):.0f}", f"largest {max(sizes)}"]


def test_failure_and_holding_are_shown(runs):
    failed = Graph(runs.record(DRAWN, "failing", status=1))
    words = [" ".join(node) for node in failed.nodes.values()]
    assert sorted("failed" in node for node in words) == [False, True, True]
    assert any(node.endswith("cannot use a") for node in words)
    trace = runs.record(TRACED, "crowded")
    holds = sum(event["ev"] == "hold" for event in PLAIN.events(trace))
    assert f"held {holds} times" in svg_words(draw("graph", trace))


@pytest.mark.parametrize("view", VIEWS)
def test_partial_and_empty_runs(runs, view):
    killed = runs.record(TRACED, "kill", status=-9)
    assert "Partial trace: the program was killed" in Graph(killed, "--view", view).heading
    empty = Graph(runs.record(DRAWN, "nothing"), "--view", view)
    assert "Partial" not in empty.heading and empty.edges == {}


@pytest.mark.parametrize("name, shown", HOSTILE)
def test_names_and_items_stay_text(runs, name, shown):
    trace = runs.named(name)
    for view in VIEWS:
        words = svg_words(draw("graph", trace, "--view", view, "--to", 2))
        assert shown in words or f"of {shown}" in words


def test_a_failed_block_shows_the_first_line_of_its_report(runs):
    trace = runs.record("strm", "run", "-e", "seq(3) | map{n -> 1 / (n - 2)} | stdout", status=1)
    nodes = [" ".join(words) for words in Graph(trace).nodes.values()]
    assert any(node.endswith("failed: -e:1:21: division by zero") for node in nodes)


def test_a_long_name_is_wrapped(runs):
    words = Graph(runs.named(b"map{line -> " + b"line.trim + " * 300 + b"}")).nodes["s1"]
    assert words[1].startswith("map{line") and words[-3].endswith("#1")
    assert max(map(len, words)) <= 26


def test_refusals_leave_the_old_picture(runs, tmp_path):
    trace, old = runs.record(UPPER), tmp_path / "old.png"
    old.write_text("old")
    for args, env, status, words in [([], {"PATH": str(tmp_path)}, 1, "package graphviz"),
                                     (["--step", 12], {}, 1, "11"),
                                     (["--view", "flat"], {}, 2, "pipeline")]:
        done = CHECKED.run("strm", "graph", trace, "-o", old, *args, env=env, status=status)
        assert_refused(done, words)
    assert old.read_text() == "old"
