"""`strm play`, as a person uses it: in a real browser, by its buttons, keys and links."""
import json
import os
import pty
import random
import re
import subprocess
import time

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Browser
from support import PLAIN, ROOT, Build
from test_log import mutant

UPPER = "docs/examples/upper"
SHAPE = "tests/programs/shape"
TRACED = "tests/programs/traced"
SIZES = [(1920, 1080), (1366, 768), (1024, 768)]
LONG_STAGES = """
    words = stdin | flatmap{line -> line.trim().tolower().split()}
    words | filter{word -> word.length() > 3 && !word.starts_with("the")} | count() | stderr
    words | map{word -> [word, 1]} | reduce_by_key{a, b -> a + b} | sort() | stdout"""

# Presses an arrow until the step stays the same, and gives what the function finds at each.
AT_EVERY_STEP = """
    const found = [], step = document.getElementById('step');
    for (let before; before !== step.value; ) {
      found.push((%s)());
      before = step.value;
      document.body.dispatchEvent(new KeyboardEvent('keydown', {key: arguments[0], bubbles: true}));
    }
    return found;"""

QUEUE = """() => ({
    depth: Number(document.getElementById('queue').dataset.depth),
    tasks: [...document.querySelectorAll('#queue [data-task]')].map(e => Number(e.dataset.task)),
    cards: [...document.querySelectorAll('#queue .card')].map(card =>
      [card.querySelector('.number').textContent, card.querySelector('.func').textContent])})"""

FAULTS_OF_LAYOUT = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    const isInside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 &&
      a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom &&
      b.top < a.bottom;
    const page = document.documentElement, things = all('.node, .count, .card, #waits li');
    return [
      ...page.scrollWidth > innerWidth || page.scrollHeight > innerHeight ? [page] : [],
      ...things.filter(e => !isInside(box(e), box(e.closest('section')))),
      ...things.filter((a, i) => things.slice(i + 1).some(b => meet(box(a), box(b)))),
      ...things.filter(e => parseFloat(getComputedStyle(e).fontSize) < 9),
    ].map(e => e.className + ': ' + e.textContent.slice(0, 40));
  }"""


@pytest.fixture(scope="module")
def chromium():
    with Browser() as browser:
        browser.driver.get("about:blank")
        browser.requests()
        browser.messages()
        yield browser


@pytest.fixture
def browser(chromium):
    """Whatever a test does, the page must log nothing, and ask for no other file."""
    chromium.resize(1366, 768)
    chromium.reduce_motion(True)
    yield chromium
    assert chromium.messages() == []
    assert [url for url in chromium.requests() if not re.match(r"file:.*\.html|data:,", url)] == []


def record(folder, program, *args, env=None, **options):
    trace = folder / "run.trace"
    PLAIN.run(program, *args, env={"STRM_TRACE": str(trace), **(env or {})}, **options)
    return trace


def play(trace, *options, build=PLAIN):
    page = trace.with_suffix(".html")
    build.run("strm", "play", trace, "-o", page, *options)
    return page


def fan_out(folder):
    lines = (ROOT / "tests/fidelity/fan-out.in").read_bytes()
    return record(folder, "tests/fidelity/cases", "fan-out", input=lines)


def words(folder, engine="reference"):
    return record(folder, "strm", "run", "--engine", engine, "-e", LONG_STAGES,
                  input=b"the quick brown fox\nthe lazy dog\n")


def chat_room(folder):
    clients = [name for i in range(40) for name in ("room", f"client {i}", f"client {i}", "room")]
    return record(folder, SHAPE, "server", "room", *clients)


def wait_for_sleeps(trace, count):
    deadline = time.monotonic() + 30
    while PLAIN.run("strm", "log", "--format", "json", trace,
                    status=None).stdout.count(b'"ev":"sleep"') < count:
        assert time.monotonic() < deadline


@pytest.fixture(scope="module")
def two_lines(tmp_path_factory):
    """The classic run, from a pipe that sends nothing until the loop is asleep."""
    trace = tmp_path_factory.mktemp("player") / "two.trace"
    with PLAIN.start(UPPER, env={"STRM_TRACE": str(trace)}, stdin=subprocess.PIPE,
                     stdout=subprocess.DEVNULL, bufsize=0) as program:
        for sleeps, line in enumerate([b"hello\n", b"world\n", b""], 1):
            wait_for_sleeps(trace, sleeps)
            program.stdin.write(line)
    return play(trace)


@pytest.fixture(scope="module")
def long_trace(tmp_path_factory):
    lines = b"".join(b"line %d of a file that has a great many\n" % i for i in range(30000))
    return record(tmp_path_factory.mktemp("player"), UPPER, input=lines)


# ---- The queue ----

def check_queues(browser, trace, *window):
    log = PLAIN.run("strm", "log", "--queue", "--format", "json", trace, *window).stdout
    logged = list({event["step"]: event["queue"] for event in map(json.loads, log.splitlines())
                   if "queue" in event}.values())
    browser.open(play(trace, *window))
    shown = browser.js(AT_EVERY_STEP % QUEUE, "ArrowRight")
    assert browser.js(AT_EVERY_STEP % QUEUE, "ArrowLeft") == shown[::-1]
    assert len(shown) == len(logged) > 3
    for page, queue in zip(shown, logged):
        ends = queue if len(queue) <= 64 else queue[:48] + queue[-16:]
        assert (page["depth"], page["tasks"]) == (len(queue), [task["task"] for task in ends])
        cards = [[f"task {task['task']}", task["func"]] for task in queue]
        assert page["cards"] == cards[:len(page["cards"]) - 1] + cards[-1:]


def test_queue_equals_the_log_with_a_pausing_pipe(browser, two_lines):
    check_queues(browser, two_lines.with_suffix(".trace"))


@pytest.mark.parametrize("run", [fan_out, words])
def test_queue_equals_the_log(browser, tmp_path, run):
    check_queues(browser, run(tmp_path))


def test_deep_queue_equals_the_log_while_tasks_are_held(browser, tmp_path):
    trace = record(tmp_path, TRACED, "crowded")
    events = PLAIN.events(trace)
    for kind in "release", "hold":
        step = next(event["step"] for event in events if event["ev"] == kind)
        check_queues(browser, trace, "--from", step - 2, "--to", step + 2)
    browser.press(Keys.RIGHT, Keys.RIGHT)
    holds = sum(event["ev"] == "hold" and event["step"] == step for event in events)
    assert browser.text("#held") == f"{holds} held aside"
    assert "ignore is full" in browser.text("#story")


# ---- What a newcomer asks ----

def test_the_page_answers_the_four_questions(browser, two_lines):
    browser.open(two_lines)
    assert "The queue holds tasks" in browser.text("#headline")
    browser.click("#next")
    assert "The I/O thread's push wakes the loop" in browser.text("#story")
    browser.click("#next")
    assert "strm_emit runs nothing" in browser.text("#story")
    assert browser.text("#queue .card").split("\n") == [
        "task 3", "map_recv", "map_recv", r'"hello\n"']
    browser.click("#last")
    assert "The queue is empty and nothing is waited for" in browser.text("#story")


def test_panels_follow_the_step(browser, two_lines):
    browser.open(two_lines, "#step=3")
    assert browser.texts(".node[data-activity=ran] .name") == ["map_recv"]
    assert "strm_emit(strm, func(strm, item), NULL);" in browser.text("#source")
    assert browser.texts("#output div") == []
    browser.click("#back")
    assert "void read_cb" in browser.text("#source") and "map_recv" not in browser.text("#source")
    browser.click("#last")
    assert browser.texts("#output div") == ["HELLO", "WORLD"]
    assert browser.texts(".node .caption") == ["closed"] * 3
    assert browser.texts(".count") == ["2", "2"]


def test_a_sentence_shows_its_moment(browser, two_lines):
    browser.open(two_lines, "#step=1")
    browser.click("li[data-kind=sleep]")
    assert browser.text("#loop") == "asleep"
    assert browser.text("#waits") == "input on fd 0\nthen read_cb for stdin"
    assert browser.texts("#queue .card") == []
    browser.open(two_lines, browser.fragment())
    browser.press(Keys.DOWN)
    assert browser.texts("#queue .func") == ["read_cb"]
    browser.press(Keys.UP)
    assert browser.texts("#queue .card") == []


# ---- Moving ----

def test_buttons_and_keys_step_and_keep_the_address(browser, two_lines):
    browser.reduce_motion(False)
    browser.open(two_lines)
    for button, step in ("back", 0), ("next", 1), ("last", 12), ("next", 12), ("back", 11):
        browser.click("#" + button)
        assert (browser.step(), browser.fragment()) == (step, f"#step={step}")
    for key, step in ((Keys.HOME, 0), (Keys.RIGHT, 1), (Keys.PAGE_DOWN, 2), (Keys.LEFT, 1),
                      (Keys.END, 12), (Keys.PAGE_UP, 11)):
        browser.press(key)
        assert (browser.step(), browser.fragment()) == (step, f"#step={step}")
    browser.click("#step")
    browser.press("7", Keys.ENTER)
    assert browser.fragment() == "#step=7"
    browser.press(*[Keys.LEFT, Keys.RIGHT] * 25, Keys.LEFT)
    browser.wait_until(lambda: browser.fragment() == "#step=6")
    browser.press("?")
    assert "one sentence" in browser.text("#guide")


@pytest.mark.parametrize("fragment, step, note", [
    ("#step=7", 7, ""), ("#step=7&moment=99", 7, ""), ("#step=<b>", 0, ""),
    ("#step=13", 12, "There is no step 13: the last is step 12.")])
def test_a_link_opens_its_step(browser, two_lines, fragment, step, note):
    browser.open(two_lines, fragment)
    assert (browser.step(), browser.text("#verdict")) == (step, note)


def test_dragging_the_chart_scrubs(browser, two_lines):
    browser.open(two_lines)
    chart = browser.element("#chart")
    bar = chart.rect["width"] / 13
    browser.actions().click(chart).perform()
    assert browser.step() == 6
    browser.actions().click_and_hold(chart).move_by_offset(int(3 * bar), 0).release().perform()
    assert browser.step() == 9
    browser.actions().move_by_offset(int(-5 * bar), 0).perform()
    assert browser.step() == 9


def test_play_runs_to_the_end_and_stops(browser, two_lines):
    browser.open(two_lines)
    browser.click("#play")
    assert browser.text("#play") == "Pause"
    browser.press(" ")
    assert browser.text("#play") == "Play"
    browser.press("++ ")
    browser.wait_until(lambda: browser.text("#play") == "Play")
    assert browser.step() == 12


def test_causes_lead_back_to_the_set_up(browser, two_lines):
    browser.open(two_lines, "#step=5")
    for step, task in (3, 5), (2, 3), (1, 2), (0, 1):
        browser.click("#cause")
        browser.wait_until(lambda: browser.step() == step)
        assert f"as task {task}." in browser.text("li.chosen")
    browser.driver.back()
    browser.wait_until(lambda: browser.step() == 1)


def test_a_queued_task_leads_to_its_push(browser, two_lines):
    browser.open(two_lines, "#step=3")
    browser.click("#queue .card")
    browser.wait_until(lambda: browser.step() == 2)
    assert "pushes readline_cb for itself, as task 4" in browser.text("li.chosen")


def test_predict_asks_before_it_shows(browser, two_lines):
    def number_of(choice):
        return str(browser.texts("#question button > span").index(choice) + 1)

    browser.open(two_lines, "#step=2")
    browser.click("#predict")
    assert (browser.step(), browser.text("#question h3")) == (2, "What does the loop run next?")
    browser.press(number_of("readline_cb for stdin"))
    assert browser.text("#verdict") == "✗ No. The loop takes the task at fo: map_recv."
    assert browser.text("#question h3") == "What does it push first?"
    assert browser.texts("#queue .func") == ["readline_cb"]
    assert "emits" not in browser.text("#story")
    browser.press(number_of("write_cb for stdout"))
    assert browser.text("#verdict").startswith("✓ Right.")
    assert browser.texts("#queue .func") == ["readline_cb", "write_cb"]
    browser.click("#next")
    assert browser.step() == 3
    browser.click(f"#question button:nth-child({number_of('readline_cb for stdin')})")
    assert (browser.step(), browser.text("#score")) == (4, "2 of 3 right")


# ---- Other kinds of run ----

def whole_story(browser, trace):
    browser.open(play(trace))
    story = "() => document.getElementById('story').innerText"
    return "\n".join(browser.js(AT_EVERY_STEP % story, "ArrowRight"))


def test_fused_calls_and_batches_show(browser, tmp_path):
    story = whole_story(browser, words(tmp_path, "fast"))
    assert re.search(r"stdin emits a batch of 2 items, and calls .* at once", story)
    assert "I/O thread's" not in story
    assert 'emits "the lazy dog", and calls' in whole_story(browser, words(tmp_path, "fused"))


def test_suspensions_wakes_and_polls_show(browser, tmp_path):
    trace, (ours, port) = tmp_path / "run.trace", pty.openpty()
    with PLAIN.start("docs/examples/styles/serial", os.ttyname(port), 60000,
                     env={"STRM_TRACE": str(trace)}):
        wait_for_sleeps(trace, 1)
        os.close(port)
        os.close(ours)
    assert re.search("still pending.*serial port suspends.*waker of serial port is called.*"
                     "pushed when its waker was called.*serial port resumes.*is ready",
                     whole_story(browser, trace), re.DOTALL)


def test_a_failure_shows(browser, tmp_path):
    story = whole_story(browser, record(tmp_path, SHAPE, "a", "fail", status=1))
    assert "it was told <b>to</b>" in story and "strm_loop returns 0" in story
    assert browser.texts(".node[data-state=failed] .name") == ["fail"]


@pytest.mark.parametrize("args, env, reason", [
    (["kill", 5], {}, "killed or crashed in task 9 (take_turn)"),
    (["turns", 9000], {"STRM_TRACE_LIMIT": "20000"}, "limit")])
def test_a_partial_trace_is_marked(browser, tmp_path, args, env, reason):
    browser.open(play(record(tmp_path, TRACED, *args, env=env, status=None)))
    assert reason in browser.text("#partial")
    browser.click("#last")
    assert reason in browser.text("li[data-kind=cut]")


def test_names_and_items_stay_text(browser, build, tmp_path):
    name = b"</script><img src=x onerror=alert(1)>\"'`{task}`\x1b[2J\xff"
    lines = [b"</script><script>ran=1</script>", b"<!--<script>", b"`${ran=1}` \"'\\ {step} &lt;",
             b"\x1b[31m\xff\xfe\xe2\x80\xae\xe2\x80\xa8\0 \xc3\xa9"]
    texts = [line.decode() for line in lines[:3]]
    texts.append(r"\x1b[31m\xff\xfe\xe2\x80\xae\xe2\x80\xa8\x00 é")
    trace = record(tmp_path, TRACED, "named", os.fsdecode(name), input=b"\n".join(lines) + b"\n")
    browser.open(play(trace, build=build))
    story = "() => document.getElementById('story').textContent"
    told = "".join(browser.js(AT_EVERY_STEP % story, "ArrowRight"))
    assert all(f'emits "{text}\\n"' in told for text in texts)
    assert browser.texts("#output div") == texts
    assert browser.texts(".node .name")[0] == name[:-5].decode() + r"\x1b[2J\xff"
    assert browser.js("return [window.ran, document.scripts.length, document.images.length]") == [
        None, 2, 0]


@pytest.mark.parametrize("run, last", [(fan_out, 26), (words, 30), (chat_room, 30)])
def test_nothing_overlaps_or_leaves_its_panel(browser, tmp_path, run, last):
    page = play(run(tmp_path), "--to", last)
    for size in SIZES:
        browser.resize(*size)
        browser.open(page)
        assert sum(browser.js(AT_EVERY_STEP % FAULTS_OF_LAYOUT, "ArrowRight"), []) == [], size


def test_a_large_graph_shows_the_stream_at_work(browser, tmp_path):
    browser.open(play(chat_room(tmp_path)), "#step=41")
    assert browser.texts(".node[data-activity=ran] .name") == ["client 37"]
    assert "room" in browser.texts(".node .name")
    assert "of 42 streams" in browser.text("#pipeline-note")


# ---- Windows and the command ----

def test_a_long_trace_takes_a_window(browser, long_trace):
    done = PLAIN.run("strm", "play", long_trace)
    last = int(re.search(rb"steps 0 to (\d+) of \d+; choose others with --from", done.stderr)[1])
    assert len(done.stdout) < 5e6
    assert PLAIN.run("strm", "log", "--to", last, long_trace).stdout.count(b"\n") >= 100000
    page = long_trace.with_name("first.html")
    page.write_bytes(done.stdout)
    browser.open(page, "#step=80000")
    assert f"strm play TRACE --from {last + 1}" in browser.text("#window")
    assert "strm play TRACE --at 80000" in browser.text("#verdict")


def test_the_window_moves_to_the_step_asked_for(browser, long_trace):
    browser.open(play(long_trace, "--at", 85000))
    assert browser.step() == 85000
    assert browser.texts(".node .name") == ["stdin", "map_recv", "stdout"]


def test_a_long_step_is_cut_short(build, tmp_path):
    page = play(record(tmp_path, TRACED, "crowded"), "--to", 1, build=build)
    assert b"197 more events" in page.read_bytes()


@pytest.mark.parametrize("options, message", [
    (["--from", 13], b"no step 13"), (["--at", 13], b"no step 13"),
    (["--from", 5, "--at", 4], b"no step 4")])
def test_a_step_out_of_range_leaves_the_file_alone(build, two_lines, tmp_path, options, message):
    page = tmp_path / "old.html"
    page.write_text("old")
    trace = two_lines.with_suffix(".trace")
    done = build.run("strm", "play", trace, "-o", page, *options, status=1)
    assert message in done.stderr and page.read_text() == "old"


def test_a_damaged_trace_gives_no_page(build, two_lines, tmp_path):
    damaged = bytearray(two_lines.with_suffix(".trace").read_bytes())
    damaged[-40:-20] = b"\xff" * 20
    (tmp_path / "bad.trace").write_bytes(damaged)
    done = build.run("strm", "play", tmp_path / "bad.trace", status=1)
    assert b"damaged" in done.stderr and done.stdout == b""


def test_a_trace_that_lies_gives_a_message_or_a_working_page(browser, two_lines, tmp_path):
    rng, statuses = random.Random(2015), []
    trace, page = tmp_path / "odd.trace", tmp_path / "odd.html"
    for _ in range(25):
        trace.write_bytes(mutant(rng, two_lines.with_suffix(".trace").read_bytes()))
        done = Build("asan").run("strm", "play", trace, "-o", page, status=None)
        statuses.append(done.returncode)
        if done.returncode == 0:
            browser.open(page)
            assert browser.js(AT_EVERY_STEP % QUEUE, "ArrowRight")
    assert set(statuses) == {0, 1}


def test_a_terminal_gets_advice_and_no_page(two_lines):
    ends = pty.openpty()
    done = PLAIN.run("strm", "play", two_lines.with_suffix(".trace"), stdout=ends[1], status=2)
    assert b"-o run.html" in done.stderr
    for end in ends:
        os.close(end)
