"""Writes the fuzzers' first inputs and dictionaries, from the examples and from real runs.

Usage: seeds.py FOLDER
"""
import random
import re
import sys
import tempfile
from pathlib import Path

import recording
import trace_file
from programs import random_program
from support import ROOT, Build

EXAMPLES = sorted((ROOT / "docs/examples").rglob("*.strm"))
VIEWS = 17  # as many as traces.c has
RESERVED = 12  # where the header says which
MARKUP = ["</script>", "<!--", "&#x", "]]>", "`", "@", "%s", "%%", "\\N", "\\U+", '"', "\x1b[",
          "\u202e", "\u200d", "\u4e16", "e\u0301", "\ufeff", "\r\n", "\\u{", "\\x"]


def write_dictionary(path, words):
    path.write_text("".join('"%s"\n' % "".join(f"\\x{byte:02x}" for byte in word.encode())
                            for word in sorted(words)))


def programs():
    yield from (path.read_text() for path in EXAMPLES)
    yield "go {try {while (a = recv()) {if a && !b || c {break}}} catch e {throw [e, -1.5e3]}}"
    for seed in range(20):
        yield random_program(random.Random(seed), Path("out"))


def traces(folder):
    def record(program, *args, engine="reference", **options):
        return recording.record(folder, program, *args, build=Build("plain", engine),
                                status=None, **options)

    offline = [path for path in EXAMPLES if "tcp_" not in path.read_text()]
    for engine in ["reference", "solo", "fast"]:
        yield from (record("strm", "run", path, engine=engine) for path in offline)
    yield record("strm", "run", "--seed", 3, "-e", 'stdin | {x -> throw x} | stdout')
    yield record("strm", "run", "-e", "tick(1) | take(2) | stdout", env={"STRM_TRACE_ITEMS": "0"})
    for name in ["styles/pairs_coroutine", "styles/pairs_waker", "findings/died",
                 "findings/unclosed", "findings/unconnected", "findings/unwoken"]:
        yield record(f"docs/examples/{name}")
    for name in ["ring", "held", "lag", "fan-out", "dead-end", "doubling", "forgetful", "failing"]:
        yield record(recording.EXPLAINED, name, 5)
    for name in ["chain", "fan-out", "fan-in", "server"]:
        yield record("tests/programs/drawn", name, 40)
    for name in ["kill", "exit", "twice", "threads", "future"]:
        yield record(recording.TRACED, name)
    yield recording.record_hostile(folder)


def shrunk(data):
    """Callbacks' sources are most of a short trace, and would take most of the mutations."""
    records = [{**record, "text": record["text"][:60]} if record["kind"] == trace_file.SOURCE
               else record for record in trace_file.records_of(data)]
    body = b"".join(map(trace_file.encode, records[:1500]))
    return bytearray(trace_file.sealed(trace_file.header_of(data), body))


def main(folder):
    for name in ["notation", "traces"]:
        (folder / name).mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(programs()):
        (folder / "notation" / str(number)).write_text(text)
    tokens = re.findall(r"[a-z_]+|[^\w\s]{1,2}", re.sub("#.*", "", "\n".join(programs())))
    write_dictionary(folder / "notation.dict", {*tokens, *MARKUP, "go {", "recv()"})
    write_dictionary(folder / "traces.dict", MARKUP)
    with tempfile.TemporaryDirectory() as scratch:
        for number, path in enumerate(traces(Path(scratch))):
            data = shrunk(path.read_bytes())
            for view in range(VIEWS):
                data[RESERVED] = view
                (folder / "traces" / f"{number}-{view}").write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
