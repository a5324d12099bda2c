"""strm timeline, through the real gnuplot."""
import itertools
import re
import subprocess

import pytest

from pictures import (CHECKED, DRAWN, HOSTILE, MAGIC, TRACED, UPPER, Runs, assert_refused, draw,
                      fidelity_input, svg_words)
from support import ENGINES, PLAIN, ROOT

LABEL = re.compile(r"""^set label "(.*)" at (-?\d+),(-?\d+) (\w+) font 'DejaVu (.*),(\d+)'""", re.M)


@pytest.fixture
def runs(tmp_path):
    return Runs(tmp_path)


def words(*args):
    return svg_words(draw("timeline", *args))


def script(*args):
    return CHECKED.run("strm", "timeline", "--format", "gp", *args).stdout.decode()


def places(gp, pattern):
    """The labels that match, as (x, y, text) from left to right."""
    return sorted((int(x), int(y), text) for text, x, y, *_ in LABEL.findall(gp)
                  if re.fullmatch(pattern, text))


def text_rows(*args):
    """The rows of the text plot, by the name at their end."""
    plot = CHECKED.run("strm", "timeline", *args).stdout.decode()
    assert max(map(len, plot.splitlines())) <= 80
    return {row[63:].strip(): row[:62] for row in plot.splitlines() if row[62:63] in ("|", "+")}


def test_two_lines_show_the_recorded_order(runs):
    recorded = (ROOT / "tests/fidelity/upper.order").read_text()
    order = [line.split() for line in recorded.splitlines()]
    gp = script(runs.record(UPPER))
    lanes = [places(gp, name)[0][1] for name in ("stdin", "map_recv", "stdout")]

    def lane(y):
        return str(min(range(3), key=lambda i: abs(lanes[i] - y)))
    boxes = [box for box in places(gp, r"[a-z]+_[a-z]+") if box[0] > 100]
    assert [["exec", lane(y), name] for _, y, name in boxes] == [
        line for line in order if line[0] == "exec"]
    pushes = [(lane(int(y)), int(text)) for text, _, y, _, face, _ in LABEL.findall(gp)
              if text.isdigit() and "Bold" in face]
    assert pushes == [(line[1], number) for number, line in
                      enumerate((line for line in order if line[0] == "push"), 1)]
    assert "11 pushes: 4 hand on items, 5 are" in gp and "at most 3" in gp


def test_io_thread_wakes_the_loop(runs):
    trace = runs.pausing_pipe()
    shown = words(trace)
    assert {"wakes the loop", "input on fd 0", "I/O thread"} <= set(shown)
    assert any(word.startswith("asleep ") for word in shown)
    rows = text_rows(trace)
    assert "z" in rows["the loop"] and "*" in rows["I/O thread"]
    assert "wakes the loop" not in words(runs.record(UPPER))


def test_text_plot_has_a_row_for_each_lane(runs):
    rows = text_rows(runs.record(UPPER))
    assert [rows[name].count("o") for name in ("stdin", "map_recv", "stdout")] == [5, 3, 3]


def test_time_axis(runs):
    shown = words(runs.record(UPPER), "--axis", "time")
    assert "time" in shown and sum(bool(re.fullmatch(r"[\d.]+ [µm]?s", w)) for w in shown) >= 3


def test_window(runs):
    gp = script(runs.record(UPPER), "--from", 4, "--to", 6)
    assert "steps 4 to 6 of 11" in gp and "3 pushes: 2 hand on items" in gp
    assert [name for x, _, name in places(gp, r"[a-z]+_[a-z]+") if x > 100] == [
        "readline_cb", "write_cb", "map_recv"]


def test_two_traces_share_a_scale(runs):
    gp = script(runs.record(UPPER), runs.record(UPPER, text=b""))
    assert "11 pushes" in gp and "4 pushes" in gp
    (x0, y0, _), (x1, y1, _) = places(gp, "stdio_read")
    assert x0 == x1 and y0 != y1


@pytest.mark.parametrize("axis", ["step", "time"])
def test_long_run_is_summarised(runs, axis):
    trace = runs.record(UPPER, text=b"line\n" * 100_000)
    shown = words(trace, "--axis", axis)
    assert any(word.startswith("Summarised") for word in shown)
    assert shown.count("100,001 pushes") == 2
    assert len(script(trace, "--axis", axis)) < 100_000
    assert text_rows(trace, "--axis", axis)["stdout"].strip()


@pytest.mark.parametrize("shape, count, crowd", [("chain", "10000", "10,000 streams like"),
                                                 ("fan-out", "10000", "10,000 streams like"),
                                                 ("server", "20000", "20,000 streams like")])
def test_many_streams_share_lanes(runs, shape, count, crowd):
    trace = runs.record(DRAWN, shape, count)
    assert any(word.startswith(crowd) for word in words(trace))
    assert len(script(trace, "--from", 2, "--to", 200)) < 300_000


def test_unlike_stages_of_the_notation_do_not_share_a_lane(runs):
    program = "s = seq(9); t = sum(); i = 0; while i < 60 {s | {x -> x} | t; i = i + 1}"
    shown = words(runs.record("strm", "run", "-e", program))
    assert "sum()" in shown and any(word.startswith("60 streams like") for word in shown)


def test_fused_calls_and_batches(runs):
    def shown(engine):
        return words(runs.record(TRACED, "named", "copy", text=b"line\n" * 5, engine=engine))
    assert "5 fused calls" in shown("fused")
    assert {"1 fused call", "batches of up to 5", "5 items"} <= set(shown("fast"))


def test_suspensions_and_polls(runs):
    trace = runs.record("docs/examples/styles/pairs_waker")
    kinds = [event["ev"] for event in PLAIN.events(trace)]
    shown = words(trace)
    assert f"{kinds.count('suspend')} suspensions" in shown and "awaits an item" in shown
    assert shown.count("□") + shown.count("■") == kinds.count("poll") + 2  # and the legend's two


def test_go_block_shows_its_state(runs):
    program = "stdin | go { a = recv(); sleep(100); emit a } | stdout"
    shown = words(runs.record("strm", "run", "-e", program))
    assert any(re.fullmatch(r"awaits sleep, state \d+", word) for word in shown)
    assert any(re.fullmatch(r"\d+ suspensions?", word) for word in shown)


def test_failure_holding_kill_and_nothing(runs):
    assert any("refuse failed in step 3" in word
               for word in words(runs.record(DRAWN, "failing", status=1)))
    assert "=" in text_rows(runs.record(TRACED, "crowded"))["pass_on_tenfold"]
    assert "0 pushes." in words(runs.record(DRAWN, "nothing"))
    killed = runs.record(TRACED, "kill", status=-9)
    assert "the trace breaks off" in words(killed)
    assert b"Partial trace: the program" in CHECKED.run("strm", "timeline", killed).stdout


def label_boxes(gp):
    for text, x, y, align, face, size in LABEL.findall(gp):
        letters = len(re.sub(r"\\(0\d{3}|\d{3})", "?", text))
        width, half = letters * int(size) * (0.6 if "Mono" in face else 0.5), int(size) / 2
        left = int(x) - width * {"left": 0, "center": 0.5, "right": 1}[align]
        yield left, left + width, int(y) - half, int(y) + half, text


@pytest.mark.parametrize("engine_name", ENGINES)
def test_no_labels_overlap_or_leave_the_page(runs, engine_name):
    crowded = runs.record(TRACED, "crowded", engine=engine_name)
    for args in [[runs.record("tests/fidelity/cases", "fan-out", text=fidelity_input("fan-out"),
                              engine=engine_name)],
                 [runs.record(TRACED, "named", "long " * 99, engine=engine_name), "--axis", "time"],
                 [runs.record("docs/examples/styles/pairs_waker", engine=engine_name)],
                 [crowded], [crowded, "--from", "100", "--to", "110"]]:
        gp = script(*args)
        width, height = map(int, re.search(r"size (\d+),(\d+)", gp).groups())
        boxes = list(label_boxes(gp))
        assert len(boxes) > 10
        assert all(0 <= a[0] and a[1] <= width and 0 <= a[2] and a[3] <= height for a in boxes)
        for a, b in itertools.combinations(boxes, 2):
            assert a[1] <= b[0] or b[1] <= a[0] or a[3] <= b[2] or b[3] <= a[2], (a, b)


@pytest.mark.parametrize("name, shown", HOSTILE)
def test_names_and_items_stay_text(runs, tmp_path, name, shown):
    trace = runs.named(name)
    assert shown in svg_words(draw("timeline", trace, cwd=tmp_path))
    plot = CHECKED.run("strm", "timeline", trace, cwd=tmp_path).stdout.decode()
    assert "| " + shown[:7] in plot.replace("\u200c", "")
    assert not re.search("[\x00-\x09\x0b-\x1f]", plot)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("command", ["graph", "timeline"])
@pytest.mark.parametrize("extension, magic", MAGIC.items())
def test_extension_picks_the_format(runs, tmp_path, command, extension, magic):
    picture = tmp_path / f"|`a` 'b'.{extension}"
    assert CHECKED.run("strm", command, runs.record(UPPER), "-o", picture).stderr == b""
    assert picture.read_bytes().startswith(magic)


def test_script_stands_alone(runs, tmp_path):
    trace, gp = runs.record(UPPER), tmp_path / "run.gp"
    wanted = words(trace)
    CHECKED.run("strm", "timeline", trace, "-o", gp, env={"PATH": str(tmp_path)})
    trace.unlink()
    assert svg_words(subprocess.check_output(["gnuplot", "-d", gp])) == wanted


def test_refusals_leave_the_old_picture(runs, tmp_path):
    trace, old = runs.record(UPPER), tmp_path / "old.png"
    old.write_text("old")
    for args, env, status, message in [([], {"PATH": str(tmp_path)}, 1, "package gnuplot-nox"),
                                       (["--from", 12], {}, 1, "11"),
                                       ([tmp_path / "input"], {}, 1, "input"),
                                       (["--axis", "x"], {}, 2, "step")]:
        done = CHECKED.run("strm", "timeline", trace, "-o", old, *args, env=env, status=status)
        assert_refused(done, message)
    assert old.read_text() == "old"
