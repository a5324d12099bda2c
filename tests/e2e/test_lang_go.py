"""go blocks: against the same logic as callbacks, in traces, and in `strm machine`."""
import random
import re
from xml.etree import ElementTree

from notation import run, run_pipelines
from support import PLAIN, ROOT

PAIRS = ROOT / "docs/examples/pairs.strm"


def random_statements(rng, names, depth):
    def value():
        return rng.choice(names + [str(rng.randint(1, 9))])

    def body():
        return "{" + random_statements(rng, names, depth - 1) + "}"
    forms = [lambda: f"s = (s * 3 + {value()}) % 1009", lambda: f"emit {value()} + s",
             lambda: f"emit [s, (emit {value()}), s = s + 1]"]
    if depth > 0:
        forms += [lambda: f"if {value()} % 3 == 0 {body()} else {body()}",
                  lambda: f"try {{{body()[1:-1]}; if s % 2 == 0 {{throw s}}}} catch e {{emit -e}}",
                  lambda: f"i{depth} = 0; while i{depth} < s % 4 {{i{depth} = i{depth} + 1; "
                          f"{body()[1:-1]}; if s % 5 == 0 {{break}}}}"]
    return "; ".join(rng.choice(forms)() for _ in range(rng.randint(1, 3)))


def test_go_blocks_equal_callbacks(engine, tmp_path):
    rng = random.Random(8)
    pipelines = []
    for _ in range(40):
        first, second = random_statements(rng, ["a"], 2), random_statements(rng, ["a", "b"], 2)
        source = f"seq({rng.choice([0, 1, 7, 150])})"
        pipelines += [
            f"""{source} | go {{s = 0; while (a = recv()) {{
                  {first}; if (!(b = recv())) break; {second}}}}}""",
            f"""s = 0; a = nil; {source} | each{{b ->
                  if !a {{a = b; {first}}} else {{{second}; a = nil}}}}"""]
    answers = run_pipelines(engine, tmp_path, pipelines)
    assert answers[0::2] == answers[1::2] and sum(map(len, answers)) > 2000


def blocks_of(listing):
    """The lines of each basic block, by its number."""
    parts = re.split(r"^block (\d+)\n", listing, flags=re.M)[1:]
    return {int(number): [line.strip() for line in text.splitlines()]
            for number, text in zip(parts[0::2], parts[1::2])}


def test_listing(build):
    listing = build.run("strm", "machine", PAIRS).stdout.decode()
    assert re.findall(r"^  \d+  (\w+)", listing, flags=re.M) == [
        "FN", "STATE", "VALUE", "BINDINGS", "EXCEPTION_FRAMES", "CURRENT_EXCEPTION", "a", "b"]
    blocks = blocks_of(listing)
    assert list(blocks) == list(range(1, len(blocks) + 1))
    for code in blocks.values():
        ends = [bool(re.match(r"jump |if |return |.*, then \d+$", line)) for line in code]
        assert ends == [False] * (len(code) - 1) + [True]


def test_only_values_that_cross_blocks_get_slots():
    program = "go {near = 1; far = near + 1; recv(); emit far}"
    listing = PLAIN.run("strm", "machine", "-e", program).stdout.decode()
    assert listing.split("USER_START\n")[1].split("block")[0] == "  6  far\n"
    assert b"no go block" in PLAIN.run("strm", "machine", "-e", "1", status=1).stderr


def test_picture_keeps_text_as_text(build, tmp_path):
    program = r'go {try {emit "<b>&lt;\"\\N\xff" + recv()} catch e {sleep(1)}}'
    build.run("strm", "machine", "-e", program, "-o", tmp_path / "m.svg")
    words = "".join(ElementTree.parse(tmp_path / "m.svg").getroot().itertext())
    assert r'"<b>&lt;\"\\N\xff"' in words and "may park" in words and "catch" in words


def test_trace_has_the_state_at_each_park_and_resume(tmp_path):
    program = "seq(2) | go {a = recv(); sleep(1); emit a + recv()} | stdout"
    run(PLAIN, program, b"", "--trace", tmp_path / "t")
    blocks = blocks_of(PLAIN.run("strm", "machine", "-e", program).stdout.decode())
    events = [e for e in PLAIN.events(tmp_path / "t") if e["ev"] in ("suspend", "resume")]
    assert [e["ev"] for e in events] == ["suspend", "resume"] * 3
    for park, resume, word in zip(events[0::2], events[1::2], ["recv", "sleep", "recv"]):
        assert park["state"] == resume["state"] and word in blocks[park["state"] - 1][-1]
