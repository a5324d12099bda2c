"""The player for 100,000 events: its size, how soon it opens, and how soon it shows a step."""
import statistics
import subprocess
import sys

from harness import BUILD, ROOT, SCRATCH, STRM, heading, medians, prose, report, seconds

sys.path.append(str(ROOT / "tests/e2e"))
from browser import Browser  # noqa: E402

LINES = 7400
FRAME_MS = 16.7

# Both times include style and layout. The first ends when a frame has been drawn.
FIRST_FRAME = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
JUMPS = """
    const input = document.getElementById('step'), times = [];
    const steps = Number(document.getElementById('chart').getAttribute('aria-valuemax'));
    const jump = () => {
      const start = performance.now();
      input.value = (times.length + 1) * 7919 % steps;
      input.dispatchEvent(new Event('change'));
      document.body.getBoundingClientRect();
      if (times.push(performance.now() - start) < 200) requestAnimationFrame(jump);
      else arguments[0](times);
    };
    requestAnimationFrame(jump);"""


def opening_ms(browser, page):
    browser.open(page)
    return browser.driver.execute_async_script(FIRST_FRAME)


def main():
    trace, page = SCRATCH / "player.trace", SCRATCH / "player.html"
    seconds([BUILD / "bin/docs/examples/upper"], prose(LINES), {"STRM_TRACE": str(trace)})
    events = subprocess.check_output([STRM, "log", "--format", "json", trace]).count(b"\n")
    writing, = medians(lambda: seconds([STRM, "play", trace, "-o", page]), runs=3)

    with Browser() as browser:
        opening, = medians(lambda: opening_ms(browser, page), runs=5)
        assert not browser.text("#window"), "the page holds only a part of the run"
        jumps = sorted(browser.driver.execute_async_script(JUMPS))

    heading(f"The player, for {events:,} events of upper-casing")
    report("size of the page, MB", page.stat().st_size / 1e6, f"written in {writing:.2f} s",
           at_most=5)
    report("from opening to the first frame, s", opening / 1000, "headless Chromium", at_most=1)
    report("slowest of 200 jumps to a distant step, ms", jumps[-1],
           f"median {statistics.median(jumps):.1f} ms", at_most=FRAME_MS)


main()
