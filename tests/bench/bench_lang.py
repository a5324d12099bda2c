"""The notation beside mawk, tr, cat and Go. Arguments choose sections: reference text jobs more."""
import os
import subprocess
import sys
import time

from harness import BUILD, SCRATCH, STRM, cached, heading, medians, prose, report, seconds

LINES, NUMBERS = 1_000_000, 5_000_000
os.environ["LC_ALL"] = "C"

UPPER = "stdin | {x -> x.toupper()} | stdout"
TR = ["tr", "a-z", "A-Z"]
FIZZBUZZ = """seq(%d) | {n -> if n %% 15 == 0 {"FizzBuzz"} else if n %% 3 == 0 {"Fizz"}
                         else if n %% 5 == 0 {"Buzz"} else {n}} | stdout"""
AWK_FIZZBUZZ = """BEGIN {for (n = 1; n <= %d; n++) print n %% 15 == 0 ? "FizzBuzz" : \
                  n %% 3 == 0 ? "Fizz" : n %% 5 == 0 ? "Buzz" : n}"""


def table(count=LINES, separator=" "):
    """Rows of a number, a name, an amount, a price and a place."""
    names = "alice bob carol dave erin frank grace heidi ivan judy mallory oscar".split()
    return cached(f"table-{count}-{ord(separator)}.txt", lambda rng: (
        separator.join([str(row), rng.choice(names), str(rng.randrange(1000)),
                        f"{rng.uniform(0, 500):.2f}", f"/srv/store/{rng.randrange(5000)}"]) + "\n"
        for row in range(count)))


def numbers():
    return cached("numbers.txt", lambda rng: (f"{rng.randrange(10**6)}\n" for _ in range(NUMBERS)))


def long_lines():
    words = prose(LINES).read_text()[:100_000].split()
    return cached("long-lines.txt", lambda rng: (
        " ".join(rng.choices(words, k=rng.randint(100, 500))) + "\n" for _ in range(20_000)))


def scripts():
    words = "naïve café über straße привет мир λόγος 東京 こんにちは the of and stream".split()
    return cached("scripts.txt", lambda rng: (
        " ".join(rng.choices(words, k=rng.randint(2, 8))) + "\n" for _ in range(LINES)))


def no_input():
    return os.devnull


def lines():
    return prose(LINES)


# Each job is: what it does, its input, the program, and the same in awk.
JOBS = [
    ("filter by length", lines, "stdin | filter{x -> x.length > 40} | stdout", "length($0) > 40"),
    ("count lines that contain a word", lines,
     'stdin | filter{x -> x.contains("work")} | count() | stdout', "/work/ {n++} END {print n}"),
    ("sum of field counts", lines, "stdin | {x -> x.split().length} | sum() | stdout",
     "{n += NF} END {print n}"),
    ("sum of a numeric column", table, "stdin | {x -> x.split()(2).number} | sum() | stdout",
     "{n += $3} END {print n}"),
    ("word frequency", lines,
     """stdin | flatmap{x -> x.split()} | {w -> [w, 1]} | reduce_by_key{a, b -> a + b}
              | {pair -> pair.join(" ")} | stdout""",
     "{for (i = 1; i <= NF; i++) n[$i]++} END {for (w in n) print w, n[w]}"),
    ("FizzBuzz", no_input, FIZZBUZZ % NUMBERS, AWK_FIZZBUZZ % NUMBERS),
    ("integer arithmetic with a sum", no_input,
     f"seq({NUMBERS}) | {{n -> (n * 3 + 1) % 7}} | sum() | stdout",
     f"BEGIN {{for (n = 1; n <= {NUMBERS}; n++) s += (n * 3 + 1) % 7; print s}}"),
]

MORE_JOBS = [
    ("running total of short lines", numbers,
     "total = 0; stdin | {x -> total = total + x.number % 100} | stdout",
     "{total += $0 % 100; print total}"),
    ("number the lines", lines,
     'zip(seq(), stdin) | {p -> p(0).string + ": " + p(1)} | stdout', '{print NR ": " $0}'),
    ("swap two columns of CSV", lambda: table(separator=","),
     'stdin | {x -> f = x.split(","); f(4) + "," + f(1)} | stdout',
     'BEGIN {FS = ","} {print $5 "," $2}'),
    ("total of each key", table,
     """stdin | {x -> f = x.split(); [f(4), f(2).number]} | reduce_by_key{a, b -> a + b}
              | {p -> p.join(" ")} | stdout""",
     "{n[$5] += $3} END {for (k in n) print k, n[k]}"),
    ("arithmetic on floats, printed", table,
     "stdin | {x -> f = x.split(); f(2).number * f(3).number / 8} | stdout",
     'BEGIN {OFMT = "%.14g"} {print $3 * $4 / 8}'),
    ("join lines in pairs, in a go block", lines,
     'stdin | go {while (a = recv()) {emit a + " " + recv()}} | stdout',
     'NR % 2 {a = $0; next} {print a " " $0}'),
    ("longest word of long lines", long_lines,
     "stdin | flatmap{x -> x.split()} | {w -> w.length} | max() | stdout",
     "{for (i = 1; i <= NF; i++) if (length($i) > m) m = length($i)} END {print m}"),
    ("search long lines, whatever the case", long_lines,
     'stdin | filter{x -> x.tolower.contains("warranty") && !x.starts_with("the")} | stdout',
     'index(tolower($0), "warranty") && !/^the/'),
    ("first words of non-ASCII lines, without repeats", scripts,
     "stdin | {x -> x.split()(0)} | uniq() | stdout", "$1 != last {print last = $1}"),
    ("Collatz steps, in a while loop", no_input,
     """seq(30000) | {n -> steps = 0
                           while n != 1 {n = if (n % 2 == 0) n / 2 else 3 * n + 1
                                         steps = steps + 1}
                           steps} | sum() | stdout""",
     """BEGIN {for (i = 1; i <= 30000; i++)
                 for (n = i; n != 1; s++) n = n % 2 == 0 ? n / 2 : 3 * n + 1; print s}"""),
    ("recursive Fibonacci", no_input,
     "fib = {n -> if (n < 2) n else fib(n - 1) + fib(n - 2)}; print(fib(30))",
     "function fib(n) {return n < 2 ? n : fib(n - 1) + fib(n - 2)} BEGIN {print fib(30)}"),
    ("print from a block", table,
     'stdin | each{x -> f = x.split(); if (f(2).number > 500) print(f(0), f(1))}',
     "$3 > 500 {print $1, $2}"),
    ("add a suffix", lines, 'stdin | {x -> x + ";"} | stdout', '{print $0 ";"}'),
    ("count rows with a given field", table,
     'stdin | filter{x -> x.split()(1) == "bob"} | count() | stdout',
     '$2 == "bob" {n++} END {print n}'),
    ("count lines of each length", lines,
     'stdin | {x -> [x.length, 1]} | reduce_by_key{a, b -> a + b} | {p -> p.join(" ")} | stdout',
     "{n[length($0)]++} END {for (k in n) print k, n[k]}"),
    ("count distinct lines", lines,
     "stdin | {x -> [x, 1]} | reduce_by_key{a, b -> a + b} | count() | stdout",
     "!seen[$0]++ {n++} END {print n}"),
    ("upper-case non-ASCII lines, which mawk leaves as they are", scripts,
     "stdin | {x -> x.toupper} | count() | stdout", "{x = toupper($0)} END {print NR}"),
    ("catch an error on every line", table,
     "stdin | {x -> try {x.split()(1).number} catch e {0}} | sum() | stdout",
     "{n += $2} END {print n}"),
]


def strm(program, engine="fast"):
    return [STRM, "run", "--engine", engine, "-e", program]


def output_of(command, stdin):
    with open(stdin, "rb") as source:
        return subprocess.run(command, stdin=source, stdout=subprocess.PIPE, check=True).stdout


def race(commands, stdin, runs=5, measure=seconds, any_order=False):
    """The median milliseconds of each command, once their outputs have been found equal."""
    outputs = [output_of(command, stdin) for command in commands if command != ["cat"]]
    if any_order:
        outputs = [sorted(output.splitlines()) for output in outputs]
    if any(output != outputs[0] for output in outputs):
        sys.exit(f"the outputs differ: {commands}")
    return [1000 * median for median in medians(
        *(lambda command=command: measure(command, stdin) for command in commands), runs=runs)]


def between_pipes(command, stdin):
    start = time.perf_counter()
    subprocess.run(["sh", "-c", 'cat "$0" | "$@" | cat > /dev/null', stdin, *command], check=True)
    return time.perf_counter() - start


def peak_megabytes(command, stdin, times=1):
    """The peak memory of a command that reads its input so many times over."""
    done = subprocess.run(["sh", "-c", 'cat $0 | /usr/bin/time -f %M "$@" > /dev/null',
                           " ".join([os.path.relpath(stdin, SCRATCH)] * times), *command],
                          cwd=SCRATCH, stderr=subprocess.PIPE, check=True)
    return int(done.stderr) / 1024


def reference():
    heading("The notation on the reference engine (time as a multiple of the peer's)")
    ours, classic, awk = race([strm(UPPER, "reference"), [BUILD / "bin/docs/examples/upper"],
                               ["mawk", "{print toupper($0)}"]], lines(), runs=3)
    report("toupper / the classic C program", ours / classic, f"{ours:.0f} ms, {classic:.0f} ms",
           at_most=1)
    report("toupper / mawk", ours / awk, f"{ours:.0f} ms, {awk:.0f} ms", at_most=5)
    ours, awk = race([strm(FIZZBUZZ % LINES, "reference"), ["mawk", AWK_FIZZBUZZ % LINES]],
                     os.devnull, runs=3)
    report("FizzBuzz / mawk", ours / awk, f"{ours:.0f} ms, {awk:.0f} ms", at_most=4)


def text():
    heading("Upper-casing 1M lines on the fast engine, and a chain of stages")
    ours, tr, cat = race([strm(UPPER), TR, ["cat"]], lines(), runs=15)
    slow, = race([strm(UPPER, "reference")], lines(), runs=1)
    report("times as fast as tr", tr / ours, f"{ours:.1f} ms, {tr:.1f} ms", at_least=2)
    report("times as fast as the reference", slow / ours, f"{slow:.0f} ms", at_least=30)
    report("time / cat's", ours / cat, f"{cat:.1f} ms", at_most=1.5)
    ours, tr = race([strm(UPPER), TR], lines(), measure=between_pipes)
    report("pipe to pipe, time / tr's", ours / tr, f"{ours:.1f} ms, {tr:.1f} ms", at_most=1)
    ours, cat = race([strm(UPPER), ["cat"]], prose(1), runs=51)
    report("one line, ms more than cat", ours - cat, f"{ours:.2f} ms, {cat:.2f} ms", at_most=2)

    hops, count = 10, NUMBERS // 5
    chain = f"seq({count})" + " | {n -> n + 1}" * hops + " | sum() | stdout"
    ours, go = (ms * 1e6 / hops / count for ms in race(
        [strm(chain), [SCRATCH / "go-chain", str(count), str(hops)]], os.devnull, runs=3))
    report("a hop, times as fast as a buffered Go channel", go / ours,
           f"{ours:.1f} ns, {go:.1f} ns", at_least=2)


def against_mawk(title, rows):
    heading(title)
    for what, make_input, program, script in rows:
        ours, awk = race([strm(program), ["mawk", script]], make_input(), runs=3,
                         any_order="reduce_by_key" in program)
        report(what, awk / ours, f"{ours:.1f} ms, {awk:.1f} ms", at_least=2)


def jobs():
    against_mawk("The fast engine (times as fast as mawk)", JOBS)
    heading("Its peak memory in MB, at ten times the input")
    for what, make_input, program, _ in [("toupper", lines, UPPER, None), *JOBS]:
        once = peak_megabytes(strm(program), make_input())
        tenfold = peak_megabytes(strm(program.replace(str(NUMBERS), str(10 * NUMBERS))),
                                 make_input(), 10)
        report(what, tenfold, f"{once:.1f} at the plain size", at_most=16)


def more():
    against_mawk("Other programs on the fast engine (times as fast as mawk)", MORE_JOBS)
    ours, peer = race([strm("stdin | sort() | stdout"), ["sort", "--parallel=1"]], lines(), runs=3)
    report("sort, times as fast as sort on one core", peer / ours, f"{ours:.0f} ms, {peer:.0f} ms")


if __name__ == "__main__":
    for section in [reference, text, jobs, more]:
        if section.__name__ in (sys.argv[1:] or [section.__name__]):
            section()
