"""The notation's sources, stages and sinks, on every engine."""
import os
import random
import subprocess
from pathlib import Path

import pytest

from notation import lines, run, run_file, run_pipelines
from support import PLAIN, ROOT, Build

GPL = Path("/usr/share/common-licenses/GPL-3").read_bytes()

# Items are separated by ";".
PIPELINES = r'''
seq(3) ==> 1;2;3
seq(0) ==>
seq(-1, 1) ==> -1;0;1
seq(10, -4, 1) ==> 10;6;2
seq(5, 2, 4) ==>
seq(0, 0.1, 0.3) ==> 0;0.1;0.2;0.3
seq(2.5) ==> 1;2
seq(9223372036854775806, 9223372036854775807) ==> 9223372036854775806;9223372036854775807
seq() | take(3) ==> 1;2;3
seq() | take(0) ==>
seq() | drop(1000) | take(2) ==> 1001;1002
repeat("a", 2) ==> a;a
repeat([1]) | take(2) ==> [1];[1]
repeat(nil, 3) ==>
cycle([1, 2], 2) ==> 1;2;1;2
cycle([1, nil, 2]) | take(3) ==> 1;2;1
cycle([]) ==>
tick(1) | take(3) ==> 1;2;3
[1, nil, false, "a"] ==> 1;false;a
zip(seq(), ["a", "b"]) ==> [1, "a"];[2, "b"]
zip([], seq()) ==>
s = seq(5000); zip(s, s | drop(3000)) | drop(1999) ==> [2000, 5000]
zip(seq(5000), seq() | {x -> -x}) | filter{p -> p(0) + p(1) == 0} | count() ==> 5000
zip([1, 2], seq(3000) | {x -> 10 / (2000 - x) > 0}) ==> [1, true];[2, true]
concat(seq(2), ["a"]) ==> 1;2;a
concat(seq(3000), seq()) | drop(2999) | take(3) ==> 3000;1;2
s = seq(3000); concat(s, s) | drop(2999) | take(2) ==> 3000;1
concat(seq(), seq(2) | {x -> 1 / 0}) | take(1) ==> 1
seq(6) | {n -> if n % 3 != 0 {skip}; n * n} ==> 9;36
seq(2) | map{n -> emit n, nil, n + 10; "v"} ==> 1;11;v;2;12;v
seq(2) | each{n -> emit n * 2; "v"} ==> 2;4
seq(2) | {n -> emit n; skip; emit 9} ==> 1;2
seq(3) | {n -> if (n == 2) n} ==> 2
seq(2) | {"hi"} ==> hi;hi
f = {x -> x + 1}; seq(2) | f | map(f) ==> 3;4
seq(5) | filter{n -> n % 2 == 1} ==> 1;3;5
seq(3) | flatmap{n -> if (n != 2) [n, nil, [n]]} ==> 1;[1];3;[3]
seq(3000) | slice(1000) | flatmap{a -> a} | sum() ==> 4501500
seq(4) | reduce{a, b -> a * b} ==> 24
seq(3) | reduce(""){a, b -> a + b.string} ==> 123
seq(4) | reduce(0){a, b -> if b == 2 {skip}; a + b} ==> 8
[] | reduce(7){a, b -> a} ==> 7
[] | reduce{a, b -> a} ==>
[["b", 1], [2, 1], ["b", 5], [2.0, 2], [[1], 0], [[1], 4]] | reduce_by_key{a, b -> a + b} ==> ["b", 6];[2, 3];[[1], 4]
seq(9000) | {n -> [n % 3000, 1]} | reduce_by_key{a, b -> a + b} | filter{p -> p(1) == 3} | count() ==> 3000
seq(5) | slice(2) ==> [1, 2];[3, 4];[5]
seq(4) | consec(3) ==> [1, 2, 3];[2, 3, 4]
seq(2) | consec(3) ==>
[1, 1.0, 2, 1, "a", "a"] | uniq() ==> 1;2;1;a
[3, -1.5, 10, 2] | sort() ==> -1.5;2;3;10
[["b", 1], [], ["a", 2], ["a", 1]] | sort() ==> [];["a", 1];["a", 2];["b", 1]
seq(5000, -1, 1) | sort() | take(2) ==> 1;2
[] | count() ==> 0
[] | sum() ==> 0
[] | min() ==>
[] | max() ==>
[] | average() ==>
[] | sort() ==>
[1, 2.5] | sum() ==> 3.5
seq(4) | average() ==> 2.5
["b", "a", "c"] | min() ==> a
[2, 7.5, 3] | max() ==> 7.5
count = 5; seq(count) | count() ==> 5
c = chan(); seq(2) | c; seq(3) | c; c | sum() ==> 9
seq() | {x -> 1 / (4 - x) > 0} | take(3) ==> true;true;true
[1] | each{x -> while true {emit x}} | take(2) ==> 1;1
up = {n -> emit n; if n < 9000 {up(n + 1)}; emit 0}; [1] | each{x -> up(x)} | sum() ==> 40504500
seq(3) | each{n -> i = 0; while i < 100 {emit n; i = i + 1}} | uniq() ==> 1;2;3
seq(3) | filter{n -> i = 0; while i < 100 {emit 0; i = i + 1}; n > 1} | sum() ==> 5
seq(3) | reduce{a, b -> i = 0; while i < 100 {emit 1; i = i + 1}; a + b} | sum() ==> 206
seq(900) | {n -> f = {k -> if (k == 0) n else f(k - 1)}; f(2)} | sum() ==> 405450
s = nil; s = map{x -> s; x}; seq(2) | s ==> 1;2
go {emit 1, 2} ==> 1;2
seq() | go {emit recv() + recv()} ==> 3
seq(3) | go {s = 0; while (x = recv()) {s = s + x}; emit s, recv()} ==> 6
seq(3) | go {while (x = recv()) {sleep(1); emit x}; sleep(1); emit "end"} ==> 1;2;3;end
seq(3) | go {try {while (x = recv()) {if x == 3 {throw x}; emit x}} catch e {emit -e, recv()}} ==> 1;2;-3
go {i = 0; while true {emit i = i + 1}} | drop(5000) | take(1) ==> 5001
n = 1; seq(2) | go {f = {-> n + x}; while (x = recv()) {n = n * 10; emit f()}} ==> 11;102
'''  # noqa: E501


def test_pipelines(engine, tmp_path):
    cases = [line.split(" ==>") for line in PIPELINES.strip().splitlines()]
    answers = run_pipelines(engine, tmp_path, [code for code, _ in cases])
    assert [(code, got) for (code, wanted), got in zip(cases, answers)
            if ";".join(got) != wanted.strip()] == []


def shell(command, data):
    return subprocess.run(command, shell=True, input=data, stdout=subprocess.PIPE, check=True,
                          env={**os.environ, "LC_ALL": "C"}).stdout


# What each of docs/examples/*.strm must agree with, on the text of the GPL.
PEERS = {
    "upper": "tr a-z A-Z",
    "fizzbuzz": """mawk 'BEGIN {for (n = 1; n <= 100; n++)
                   print (n % 15 ? n % 3 ? n % 5 ? n : "Buzz" : "Fizz" : "FizzBuzz")}'""",
    "word-frequency": r"""tr A-Z a-z | tr -s ' \n' '\n' | grep . | sort | uniq -c |
                          sort -k1,1nr -k2 | head -10 | mawk '{print $1, $2}'""",
    "running-total": "mawk '{print total += NF}'",
    "moving-average": """mawk -v OFMT=%.14g '{a = b; b = c; c = length($0)}
                                             NR >= 3 {print (a + b + c) / 3}'""",
    "fan-out-fan-in": """mawk '{w += NF; c += length($0) + 1}
                               END {print "characters", c; print "lines", NR; print "words", w}'""",
    "pairs": r"""mawk 'NR % 2 {a = $0; next} {print a " " $0} END {if (NR % 2) print a}'""",
    "countdown": r"printf '3\n2\n1\nlift-off\n'",
}


def test_examples_agree_with_awk_and_coreutils(engine):
    for name, peer in PEERS.items():
        done = engine.run("strm", "run", ROOT / f"docs/examples/{name}.strm", input=GPL)
        assert done.stdout == shell(peer, GPL), name


def test_short_cuts_on_runs_of_lines(engine, tmp_path):
    rng = random.Random(5)
    text = [" ".join(rng.choices(["work", "wor", "Éa", "ɐ", "x" * 70, ""], k=rng.randrange(5)))
            for _ in range(6000)]
    cases = {
        "stdin | {x -> x.tolower.toupper}": [x.upper() for x in text],
        "stdin | {x -> x}": text,
        "stdin | drop(50)": text[50:],
        "stdin | count()": [str(len(text))],
        'stdin | filter{x -> x.contains("work")}': [x for x in text if "work" in x],
        'stdin | filter{x -> x.contains("")}': text,
        r'stdin | filter{x -> x.contains("k\nw")}': [],
        'stdin | filter{x -> x.starts_with("ɐ")} | take(700)':
            [x for x in text if x.startswith("ɐ")][:700],
        'stdin | filter{x -> x.ends_with("wor")}': [x for x in text if x.endswith("wor")],
        'zip(seq(), stdin) | {p -> p.join(" ")}': [f"{n} {x}" for n, x in enumerate(text, 1)],
        "stdin | sort()": sorted(text, key=str.encode),
    }
    answers = run_pipelines(engine, tmp_path, list(cases), input="\n".join(text + [""]).encode())
    assert [code for code, got in zip(cases, answers) if got != cases[code]] == []


def test_sort_of_values_that_begin_alike(engine, tmp_path):
    rng = random.Random(8)
    text = ["same" * rng.choice([0, 2, 4, 20]) + "".join(rng.choices("ab\0é", k=rng.randrange(12)))
            for _ in range(3000)]
    numbers = [rng.choice([rng.randrange(-50, 50), 2**60 + rng.randrange(99)]) for _ in text]
    cases = {
        "stdin | sort()": sorted(text, key=str.encode),
        "zip(stdin, seq(0, -1, -9999)) | sort() | {p -> -p(1)}":
            [str(n) for n in sorted(range(len(text)), key=lambda n: (text[n].encode(), -n))],
        f"{numbers} | sort()": [str(n) for n in sorted(numbers)],
    }
    answers = run_pipelines(engine, tmp_path, list(cases), input="\n".join(text + [""]).encode())
    assert answers == list(cases.values())


def test_strings_that_share_a_box_do_not_change_each_other(engine):
    program = """old = ""
                 stdin | {x -> a = x + x; b = a + "b"; c = a + "c"; d = (b + b).toupper
                               emit [old, a, b, c, d].join(" "); old = b; skip} | stdout"""
    text = ["wxyz"[n % 4] * n for n in range(400)]
    olds = ["", *(x + x + "b" for x in text)]
    assert lines(engine, program, "\n".join(text)) == [
        f"{old} {x}{x} {x}{x}b {x}{x}c {(x + x + 'b').upper() * 2}" for old, x in zip(olds, text)]


def test_keys_that_are_equal_as_numbers_are_one_key(engine):
    program = """least = -9223372036854775807 - 1
                 [3, 6 / 2, 2.5, least, least / 1, 0, 0 / -1] | {k -> [k, 1]}
                   | reduce_by_key{a, b -> a + b} | {p -> p(1)} | stdout"""
    assert lines(engine, program) == ["2", "1", "2", "2"]


def test_print_keeps_its_order_and_needs_no_receiver(engine):
    program = """print("a", 1, nil); show = {x -> print(x)}
                 seq(200) | {x -> show(x); -x} | each{x -> x}"""
    assert lines(engine, program) == [
        "a 1 nil", *map(str, range(1, 201))]


def test_sinks_outlive_their_sources(engine):
    done = run(engine, """[1] | {x -> x / 0} | stdout; [2] | STDOUT
                          tick(5) | take(1) | each{x -> ["late"] | stdout; ["err"] | STDERR}""",
               status=1)
    assert done.stdout == b"2\nlate\n" and done.stderr.endswith(b"\nerr\n")


@pytest.mark.parametrize("program", ["seq() | stdout", "while true {try {print(1)} catch e {}}",
                                     "seq() | each{x -> print(x)}"])
def test_output_whose_reader_has_gone(engine, program):
    # With SIGPIPE ignored, as Python's children have it here, the program must stop by itself.
    child = engine.start("strm", "run", "-e", program, stdout=subprocess.PIPE,
                         stderr=subprocess.PIPE, restore_signals=False)
    assert child.stdout.readline() == b"1\n"
    child.stdout.close()
    assert (child.wait(60), child.stderr.read()) == (0, b"")


def test_head_ends_an_endless_pipeline_quietly():
    assert shell(f"('{PLAIN.path('strm')}' run -e 'seq() | stdout' | head -1) 2>&1", b"") == b"1\n"


@pytest.mark.parametrize("name", ["reference", "fast"])
def test_ten_thousand_stages(name, tmp_path):
    build = Build("plain", name)
    chain = "seq(20)" + " | {x -> x + 1}" * 10000 + " | sum() | stdout"
    assert run_file(build, tmp_path, chain).stdout == b"200210\n"
    fan = "s = seq(20); t = sum(); t | stdout\n" + "s | {x -> x} | t\n" * 10000
    assert run_file(build, tmp_path, fan).stdout == b"2100000\n"


@pytest.mark.parametrize("name, count, program", [
    ("fast", 1000000, "seq(N) | {n -> f = {k -> if (k == 0) n else f(k - 1)}; f(1)} | sum()"),
    ("fast", 1000000, "[1] | each{x -> while true {emit [x]}} | take(N) | consec(3) | slice(9)"),
    ("fast", 200000, """s = stdin | {x -> x.toupper + "!"}; s | uniq() | max()
                         zip(s | flatmap{x -> x.split}, seq()) | go {while recv() {}}"""),
    ("fast", 1000000, 'zip(stdin, seq()) | filter{p -> p(1) % 2000 == 0} | sort()'),
    ("reference", 100000, "stdin | {x -> x.split} | consec(2) | count()"),
    ("reference", 4000, "seq(N) | each{n -> s = [n] | {x -> s} | count()}"),
])
def test_memory_does_not_grow(name, count, program):
    def peak_kib(items):
        done = subprocess.run(
            ["sh", "-c", f'yes a line that is too long to be short | head -{items} | '
             '/usr/bin/time -f %M "$@"', "sh", PLAIN.path("strm"), "run", "--engine", name, "-e",
             program.replace("N", str(items))], stderr=subprocess.PIPE, check=True)
        return int(done.stderr)
    small, large = peak_kib(count), peak_kib(10 * count)
    assert large < 16 * 1024 and large < small + 2048


def peak_kib_of(name, program, data):
    return int(subprocess.run(
        ["/usr/bin/time", "-f", "%M", PLAIN.path("strm"), "run", "--engine", name, "-e", program],
        input=data.encode(), stderr=subprocess.PIPE, check=True).stderr)


@pytest.mark.parametrize("name", ["reference", "fast"])
@pytest.mark.parametrize("width, count, keep", [
    (100000, 400, "{x -> x.split()(0)}"),
    (100000, 400, "flatmap{x -> x.split()} | filter{x -> x.length == 40}"),
    (0, 1000000, 'filter{x -> x.ends_with("000 ")}'),
])
def test_a_kept_part_does_not_keep_the_whole_input(name, width, count, keep):
    data = "".join(f"{number:040} {'z' * width}\n" for number in range(count))
    program = f"kept = nil; stdin | {keep} | each{{x -> kept = [x, kept]}}"
    assert peak_kib_of(name, program, data) < 16 * 1024


def test_long_results_of_plus_are_not_kept():
    data = ("z" * 4000000 + "\n") * 12
    plain, joined = (peak_kib_of("reference", f"stdin | {{x -> {body}}} | count()", data)
                     for body in ("x", 'x + "!"'))
    assert joined < plain + 20 * 1024


def test_many_strings_can_grow_at_once(tmp_path):
    """Each `+` adds in place, so the bytes that are ever boxed are a few times those kept."""
    program = f'''seq(8000) | {{n -> [n % 20, "{"z" * 100}"]}} | reduce_by_key{{a, b -> a + b}} |
                  {{pair -> pair(1).length}} | sum() | stdout'''
    assert lines(PLAIN, program, b"", "--trace", tmp_path / "t") == ["800000"]
    boxed = sum(e["size"] for e in PLAIN.events(tmp_path / "t") if e["ev"] == "box")
    assert 800000 < boxed < 10 * 800000


def test_trace_shows_the_2015_callbacks_and_the_source_text(tmp_path):
    trace = tmp_path / "t.trace"
    run(PLAIN, 'stdin | {x ->  # up\n x.toupper()} | take(5) | stdout', "a\n", "--trace", trace)
    events = PLAIN.events(trace)
    assert {"read_cb", "readline_cb", "write_cb"} <= {event.get("func") for event in events}
    assert {"stdin", "{x -> x.toupper()}", "take(5)", "stdout"} <= {e.get("name") for e in events}


def test_a_name_on_one_line_keeps_its_statements_apart(tmp_path):
    block = "go {\n n = 1 +\n 2 # three\n if n {n}\n else {0}\n emit n\n}"
    run(PLAIN, block, b"", "--trace", tmp_path / "t")
    assert "go { n = 1 + 2; if n {n} else {0}; emit n }" in {
        event.get("name") for event in PLAIN.events(tmp_path / "t")}
