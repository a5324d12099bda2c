"""Every feature on a tiny input, a usual one, and one ten times as large: does the time grow no
faster than the job? Arguments choose sections: library notation tools runners."""
import os
import sys

from harness import BUILD, SCRATCH, STRM, heading, medians, prose, seconds

ENGINES = ["reference", "ring", "solo", "buffered", "fused", "fast"]
LINES, STREAMS = [2, 100_000, 1_000_000], [10, 1000, 10_000]
SHAPES = ["chain", "fan-out", "fan-in"]
EXAMPLES = BUILD / "bin/docs/examples"
MANY = BUILD / "bin/tests/bench/scale/streams"
UPPER = "stdin | {x -> x.toupper()} | stdout"
PROGRAMS = {
    "toupper": UPPER,
    "word frequency": """stdin | flatmap{x -> x.split()} | {w -> [w, 1]}
                               | reduce_by_key{a, b -> a + b} | stdout""",
    "sort, uniq": "stdin | sort() | uniq() | stdout",
    "zip, consec": "zip(seq(), stdin) | consec(3) | {w -> w(2)(0)} | sum() | stdout",
    "go block": 'stdin | go {while (a = recv()) {emit a + " " + recv()}} | stdout',
}
TOOLS = ["log", "log --queue", "log --format json", "log --format perfetto", "graph -o out.svg",
         "graph --view links --step 5 -o out.svg", "graph --view tasks -o out.svg",
         "timeline -o out.svg", "sequence -o out.svg", "play -o out.html", "explain", "diff"]


def row(what, sizes, job):
    """job(size) gives a command and its input. The memory is that of the largest run."""
    times = [1000 * medians(lambda made=job(size): seconds(*made), runs=3)[0] for size in sizes[:2]]
    command, stdin = job(sizes[2])
    report = SCRATCH / "memory.txt"
    times.append(1000 * seconds(["/usr/bin/time", "-o", report, "-f", "%M", *command], stdin))
    print(f"  {what:<42}{times[0]:8.1f}{times[1]:9.1f}{times[2]:9.1f} ms"
          f"{times[2] / times[1]:7.1f}x{int(report.read_text()) / 1024:8.1f} MB", flush=True)


def on(engine, *command):
    return ["env", f"STRM_ENGINE={engine}", *command]


def graph_program(shape, count):
    """The notation's form of tests/bench/scale/streams.c."""
    step = {"chain": "s = s | {x -> x + 1}", "fan-out": "s | {x -> x + 1} | total",
            "fan-in": "seq(100) | {x -> x + 1} | total"}[shape]
    return (f"s = seq(100); total = sum(); n = 0; while n < {count} {{{step}; n = n + 1}}\n"
            "s | total | stdout")


def library():
    heading("The C library: 2, 100,000 and 1M lines")
    for engine in ENGINES:
        row(f"upper.c, {engine}", LINES, lambda n: (on(engine, EXAMPLES / "upper"), prose(n)))
    for style in ["callback", "coroutine", "waker"]:
        row(f"pairs_{style}.c, reference", LINES,
            lambda n: ([EXAMPLES / f"styles/pairs_{style}"], prose(n)))
    heading("The C library: 100 items through 10, 1,000 and 10,000 streams")
    for shape in SHAPES:
        for engine in ENGINES:
            row(f"{shape}, {engine}", STREAMS,
                lambda n: (on(engine, MANY, shape, str(n)), os.devnull))


def notation():
    heading("The notation: 2, 20,000 and 200,000 lines")
    for name, program in PROGRAMS.items():
        for engine in ENGINES:
            row(f"{name}, {engine}", [2, 20_000, 200_000],
                lambda n: (on(engine, STRM, "run", "-e", program), prose(n)))
    heading("The notation: 100 items through 10, 1,000 and 10,000 streams")
    for shape in SHAPES:
        for engine in ENGINES:
            row(f"{shape}, {engine}", STREAMS,
                lambda n: (on(engine, STRM, "run", "-e", graph_program(shape, n)), os.devnull))


def each_tool(title, sizes, job):
    heading(title)
    for size in sizes:
        seconds(*job(size), env={"STRM_TRACE": f"{size}.trace"})
    for tool in TOOLS:
        # With the whole queue after every event, the output is as long as their product.
        window = ["--to", "1000"] if "--queue" in tool else []
        row(" ".join([tool, *window]), sizes, lambda n: (
            [STRM, *tool.split(), *window, *[f"{n}.trace"] * (2 if tool == "diff" else 1)],
            os.devnull))
    for size in sizes:
        os.unlink(f"{size}.trace")


def tools():
    each_tool("The tools: traces of 2, 10,000 and 100,000 lines", [2, 10_000, 100_000],
              lambda n: ([STRM, "run", "-e", UPPER], prose(n)))
    for shape in SHAPES[:2]:
        each_tool(f"The tools: traces of a {shape} of 10, 1,000 and 10,000 streams", STREAMS,
                  lambda n: ([MANY, shape, str(n)], os.devnull))


def long_block(statements):
    path = SCRATCH / f"block-{statements}.strm"
    path.write_text("[] | go {\n" + "".join(
        f"x{n} = recv(); if (x{n}) emit x{n} + {n}\n" for n in range(statements)) + "}\n")
    return path


def runners():
    heading("Whole commands: 2, 2,000 and 20,000 lines of input, or of program")
    sizes = [2, 2000, 20_000]
    row("compare", sizes, lambda n: ([STRM, "compare", "-e", UPPER], prose(n)))
    row("explore --runs 20", sizes,
        lambda n: ([STRM, "explore", "--runs", "20", "-e", UPPER], prose(n)))
    row("run --trace", sizes,
        lambda n: ([STRM, "run", "--trace", "out.trace", "-e", UPPER], prose(n)))
    row("run FILE", sizes, lambda n: ([STRM, "run", long_block(n)], os.devnull))
    row("machine FILE", sizes, lambda n: ([STRM, "machine", long_block(n)], os.devnull))


os.chdir(SCRATCH)
for section in [library, notation, tools, runners]:
    if section.__name__ in (sys.argv[1:] or [section.__name__]):
        section()
