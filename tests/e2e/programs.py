"""Random programs in the notation, and random input for them.

No two sources race into one stage, and no stages share a variable, so every engine must give each
sink the same items.
"""
PAIRS = "go {while (a = recv()) {b = recv(); if (b) emit a + b else emit a}}"

# For each kind of item: the stages that take it, and the kind that each gives. N is a number.
STAGES = {
    "text": [
        ("map{s -> s.toupper()}", "text"), ("{s -> s.tolower()}", "text"),
        ("map{s -> s.reverse()}", "text"), ('map{s -> s.trim() + "!"}', "text"),
        ("filter{s -> s.length() > N}", "text"), ('filter{s -> s.contains("é")}', "text"),
        ("flatmap{s -> s.split()}", "text"), ('flatmap{s -> s.split("a")}', "text"),
        ("map{s -> s.length()}", "number"), ("map{s -> s.split().length()}", "number"),
        ("map{s -> if s.length() == N {throw s}; s}", "text"), ("count()", "number"),
        ('map{s -> if s.starts_with("7") {s + 1} else {s}}', "text"),
        ("map{s -> [s, 1]} | reduce_by_key{a, b -> a + b}", "array"),
    ],
    "number": [
        ("map{n -> n + N}", "number"), ("map{n -> n % 7 * 3}", "number"),
        ("filter{n -> n % 3 != 0}", "number"), ("{n -> if n % 2 == 0 {skip}; n}", "number"),
        ("map{n -> 100 % (n - N)}", "number"), ("map{n -> n / 4}", "number"),
        ("each{n -> emit n, n + 1, n}", "number"), ("map{n -> string(n)}", "text"),
        ("sum()", "number"), ("average()", "number"), ("reduce{a, b -> a + b}", "number"),
    ],
    "array": [("map{a -> string(a)}", "text"), ("map{a -> a.length()}", "number")],
}
for kind, stages in STAGES.items():
    stages += [(stage, kind) for stage in ["take(N)", "take(N)", "drop(N)", "uniq()", "chan()"]]
    stages += [("slice(3)", "array"), ("consec(2)", "array")]
for kind in ["text", "number"]:
    STAGES[kind] += [(stage, kind) for stage in ["sort()", "max()", PAIRS]]


def with_numbers(rng, code):
    return code.replace("N", str(rng.choice([1, 2, 5, 11, 30, 33, 257, 700, 1500])))


def random_source(rng):
    return rng.choice([("stdin", "text")] * 4 + [
        ("seq(N)", "number"), ("seq(4000)", "number"),
        ("seq() | map{n -> n + 100 % (n - 34)} | take(N)", "number"),
        ('cycle(["a b", "é", ""]) | take(N)', "text"),
    ])


def random_step(rng, streams):
    """Mostly a stage after the newest stream; sometimes a branch, or a meeting of two."""
    name, kind = rng.choice([streams[-1]] * 2 + [rng.choice(streams)])
    other = rng.choice(streams)[0]
    alike = rng.choice([stream for stream in streams if stream[1] == kind])[0]
    stage, result = rng.choice(STAGES[kind])
    return rng.choice([(f"{name} | {stage}", result)] * 10 + [
        (f"zip({name}, {other})", "array"), (f"concat({name}, {alike})", kind), random_source(rng)])


def random_program(rng, folder):
    """Each stream that nothing else takes, and some that something does, goes to a file."""
    lines, streams = [], []
    for number in range(rng.randint(2, 8)):
        code, kind = random_step(rng, streams) if streams else random_source(rng)
        lines.append(f"s{number} = {with_numbers(rng, code)}")
        streams.append((f"s{number}", kind))
    sinks = [name for name, _ in streams
             if sum(name in line for line in lines) == 1 or rng.random() < 0.1]
    return "\n".join(lines + [f'{name} | fwrite("{folder}/{name}")' for name in sinks])


def random_pieces(rng):
    """Input in a few pieces. Some cuts fall inside a CRLF, a character or the byte-order mark."""
    words = ["a", "Banana", "7", "é", "straße", "語", "😀", "\t", "x" * 30, "\udcff", "\r", "\0"]
    weights = [20, 20, 1, 8, 4, 4, 2, 2, 4, 1, 1, 1]
    ending = rng.choice(["\n", "\r\n"])
    lines = (" ".join(rng.choices(words, weights, k=rng.randint(0, 5)))
             for _ in range(rng.choice([0, 3, 40, 600, 4000])))
    text = rng.choice(["", "\ufeff"]) + ending.join(lines) + rng.choice(["", ending])
    data = text.encode(errors="surrogateescape")
    awkward = [i for i, byte in enumerate(data) if byte == ord("\n") or byte & 0xC0 == 0x80]
    cuts = rng.sample(awkward, min(len(awkward), 4)) + [1, rng.randint(0, len(data))]
    cuts = sorted({0, len(data), *cuts})
    return [data[start:end] for start, end in zip(cuts, cuts[1:])]
