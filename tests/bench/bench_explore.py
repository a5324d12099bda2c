"""How many seeded runs `strm explore` makes in a second, beside a shell that only starts them."""
from harness import BUILD, STRM, heading, medians, prose, report, seconds

RUNS = 200
PROGRAM = "stdin | {x -> x.toupper()} | stdout"
lines = prose(20)

heading(f"strm explore: {RUNS} seeds, 20 lines of input")
for name, subject, command in [
        ("the notation", ["-e", PROGRAM], [STRM, "run", "-e", PROGRAM]),
        ("a C program", ["--", BUILD / "bin/docs/examples/upper"],
         [BUILD / "bin/docs/examples/upper"])]:
    loop = f'for seed in $(seq {RUNS}); do STRM_SEED=$seed "$@" < "$0"; done'
    ours, bare = medians(lambda: seconds([STRM, "explore", f"--runs={RUNS}", *subject], lines),
                         lambda: seconds(["sh", "-c", loop, lines, *command]), runs=3)
    report(f"runs a second, {name}", RUNS / ours,
           f"a shell loop that checks nothing: {RUNS / bare:.0f}", at_least=200)
