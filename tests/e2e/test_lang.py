"""The notation's values, operators and functions, sentence by sentence of docs/notation.md."""
import random

from notation import lines, quoted, run, run_file

# Each is run as the body of a block of its own. "!" begins a part of the error that it must throw.
CASES = r'''
nil ==> nil
[true, false, 1.5, 1e3, -0.25, 1e100, "a\"\\\n", [[]]] ==> [true, false, 1.5, 1000, -0.25, 1e+100, "a\"\\\n", [[]]]
[9223372036854775807, -9223372036854775808] ==> [9223372036854775807, -9223372036854775808]
"\x41\u00e9\u{1F600}" ==> Aé😀
[1 / 3, 0.1 + 0.2, 6 / 2, 6 / 2 == 3, 7 / 2, 0 / -1] ==> [0.33333333333333, 0.3, 3, true, 3.5, 0]
[7 % 3, -7 % 3, 7 % -3, 7.5 % 2, -8 / 1 % 3, -9223372036854775808 % -1] ==> [1, -1, 1, 1.5, -2, 0]
9223372036854775807 + 1 ==> !overflow
-9223372036854775807 - 2 ==> !overflow
4294967296 * 4294967296 ==> !overflow
x = -9223372036854775808; -x ==> !overflow
1 / 0 ==> !division by zero
1 % 0 ==> !division by zero
1.5 % 0.0 ==> !division by zero
"a" + "b" ==> ab
"1" + 1 ==> !cannot use + on a string and a number
"2" * 2 ==> !cannot use *
-"a" ==> !- needs a number
[1 + 2 * 3, (1 + 2) * 3, 10 - 2 - 3, 2 * -3, -2 + 5, 2 -1, !0, !nil] ==> [7, 9, 5, -6, 3, 1, false, true]
[1 < 2 && 2 < 3 || false, false && 1 || 2, nil || false, 1 + 1 == 2 == true] ==> [true, 2, false, true]
[nil && 1 / 0, 0 || 1 / 0, "" && []] ==> [nil, 0, []]
[if (0) 1 else 2, if ("") 1 else 2, if (nil) 1 else 2, if (false) 1] ==> [1, 1, 2, nil]
[1 < 1.5, 2 >= 2.0, 9007199254740993 > 9007199254740992.0, "B" < "a", "é" > "z", "" < "a"] ==> [true, true, true, true, true, true]
[[1, 2] < [1, 3], [1] < [1, 0], [2] > [1, 9], [nil, 1] < [nil, 2], [[1]] <= [[1.0]]] ==> [true, true, true, true, true]
[1 == "1", nil == false, nil == nil, [1, [2]] == [1, [2]], [1] != [1, 2], stdout == STDOUT] ==> [false, false, true, true, true, true]
1 < "2" ==> !cannot order 1 and "2"
nil < nil ==> !cannot order
true > false ==> !cannot order
[1] < ["a"] ==> !cannot order 1 and "a"
a = [10, 20, 30]; [a(0), a(2), a(-1), a(4 / 2), [[1, 2]](0)(1)] ==> [10, 30, 30, 30, 2]
[1](1) ==> !index 1 is outside an array of 1 item
[1](0.5) ==> !whole number
3(1) ==> !cannot call a number
x = y = 4; [x, y, (z = 5) + z] ==> [4, 4, 10]
x = 1; [x + (x = 5), x] ==> [6, 5]
x = 1; f = {-> x = x + 1}; [x, f(), x, f()] ==> [1, 2, 2, 3]
f = {x -> x = x + 1; x}; y = 1; [f(y), y] ==> [2, 1]
f = {-> n = 0; {-> n = n + 1}}; a = f(); b = f(); [a(), a(), b()] ==> [1, 2, 1]
f = {n -> t = n; if n > 0 {f(n - 1)}; t}; t = f(3); t ==> 3
set = {v -> later = v}; later = 1; set(5); later ==> 5
even = {n -> n == 0 || odd(n - 1)}; odd = {n -> n != 0 && even(n - 1)}; [even(10), odd(10)] ==> [true, false]
f = {a, b -> if (a == 0) b else f(b - 1, a)}; f(3, 4) ==> 1
f = {s, n -> if (n == 0) s else f(s + s, n - 1) + "."}; f("abcdefghijklm", 2).length ==> 54
length = 7; count = 2; [length, "ab".length, length("abc"), count] ==> [7, 2, 3, 2]
max = {a, b -> if (a > b) a else b}; max(1, 2) ==> 2
add = {a, b -> a + b}; twice = {x -> x * 2}; [1.add(2), 3.twice, 3.twice().twice] ==> [3, 6, 12]
on = {x, f -> f(x)}; go_ = {f -> f()}; [on(2){x -> x + 1}, 2.on{x -> x * 5}, go_{7}] ==> [3, 10, 7]
f = {a -> a}; f(1, 2) ==> !takes 1 argument, not 2
c = true; [if c {1} else {2}, if (c) 1 else 2, if (!c) {1} else if c {2} else {3}, if (c) -1 else 1, if (c) (4)] ==> [1, 1, 2, -1, 4]
i = 0; s = 0; while i < 5 {i = i + 1; if i == 4 {break}; s = s + i}; [i, s] ==> [4, 6]
i = 0; [while (i < 2) {i = i + 1}] ==> [nil]
try {throw [1, 2]} catch e {e(1)} ==> 2
try {try {throw 1} catch e {throw e + 1}} catch e {e + 1} ==> 3
f = {n -> if (n == 0) throw "deep" else f(n - 1) + 1}; try {f(50)} catch e {e} ==> deep
try {while true {try {break} catch e {1}}; throw "outer"} catch e {e} ==> outer
[try {1} catch e {2}, try {throw nil} catch e {e}] ==> [1, nil]
f = {n -> if (n == 0) 0 else 1 + f(n - 1)}; f(9990) ==> 9990
f = {n -> f(n + 1)}; f(0) ==> !10,000 nested calls
emit 1 ==> !emit needs a stage
["aé東😀".length, "".length, [1, 2].length, "a\xff\xc3b".length] ==> [4, 0, 2, 4]
["straße ñ привет ǆ".toupper, "ÀÉİ ΣΟΦΌΣ".tolower, "ɐȺ".toupper.tolower] ==> ["STRAßE Ñ ПРИВЕТ Ǆ", "àéi σοφόσ", "ɐⱥ"]
["añ東😀".reverse, [1, [2, 3]].reverse, "a\xff\xc3".reverse == "\xc3\xffa", "\xffa".toupper == "\xffA"] ==> ["😀東ña", [[2, 3], 1], true, true]
a = "a long string that lives in a box" + "!"; [a.toupper, a] ==> ["A LONG STRING THAT LIVES IN A BOX!", "a long string that lives in a box!"]
[" \t a b \r".trim, "  ".trim, " a  b\tc ".split, "".split, " ".split()] ==> ["a b", "", ["a", "b", "c"], [], []]
[",a,,b,".split(","), "".split(","), "a::b:c".split("::"), "aé".split("")] ==> [["", "a", "", "b", ""], [""], ["a", "b:c"], ["a", "é"]]
["a b c".split.length, "a b c".split()(1), "a,b,".split(",")(-1), "a,b,".split(",").length] ==> [3, "b", "", 3]
"a b".split()(2) ==> !index 2 is outside an array of 2 items
[[1, "a", nil, [2]].join("-"), ["a", "b"].join, [].join(",")] ==> ["1-a-nil-[2]", "ab", ""]
["abc".contains("bc"), "abc".contains("x"), "".contains(""), [1, "a"].contains("a")] ==> [true, false, true, true]
["abc".starts_with("ab"), "a".starts_with("ab"), "abc".ends_with("bc"), "abc".ends_with("b")] ==> [true, false, true, false]
[" 42\t".number, "-1.50".number, "+7".number, "1e3".number, ".5".number, "007".number, 3.number] ==> [42, -1.5, 7, 1000, 0.5, 7, 3]
"12x".number ==> !number needs the text of a number, not "12x"
"".number ==> !the text of a number
"nan".number ==> !the text of a number
"0x10".number ==> !the text of a number
"1e".number ==> !the text of a number
"9223372036854775808".number ==> !fits in 64 bits
[12.string + "a", nil.string, 1.5.string, ["a"].string] ==> ["12a", "nil", "1.5", "[\"a\"]"]
5.toupper ==> !toupper needs a string, not 5
s = ""; i = 0; while i < 200 {s = s + "abcd"; i = i + 1}; a = s + "x"; b = s + "y"; [a.ends_with("dx"), b.ends_with("dy"), s.length] ==> [true, true, 800]
1 | stdout ==> !needs a stream or an array
[1] | 2 ==> !needs a stream or a block
[1] | seq(3) ==> !seq(3) is a source
stdout | stderr ==> !stdout is a sink
map(3) ==> !map needs a block
reduce{a -> a} ==> !2 parameters
take(-1) ==> !0 or more
slice(0) ==> !1 or more
seq(1, 0, 5) ==> !step
seq("a") ==> !seq needs numbers
tick(0) ==> !above 0
tcp_server(70000) ==> !port
fread("no such file") ==> !cannot read no such file: No such file
fread(".") ==> !Is a directory
'''  # noqa: E501


def test_expressions(build, tmp_path):
    cases = [line.split(" ==> ") for line in CASES.strip().splitlines()]
    program = "".join(f'print(try {{{{-> {code}}}()}} catch error_ {{"!" + error_}})\n'
                      for code, _ in cases)
    answers = run_file(build, tmp_path, program).stdout.decode().splitlines()
    assert len(answers) == len(cases)
    wrong = [(code, wanted, got) for (code, wanted), got in zip(cases, answers)
             if not (got[0] == "!" and wanted[1:] in got if wanted[0] == "!" else got == wanted)]
    assert wrong == []


LAYOUT = """# a comment
größe = 2 ;; 名前 = "né"   # any script
seq(3) |
  {n -> if n == größe {名前}
        else {n}}

  # a comment in a pipeline
  | stdout
print([1,
       2] , größe +
  1)"""


def test_programs_as_people_save_them(build, tmp_path):
    clean = LAYOUT.encode()
    for text in [clean, clean + b"\n", b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n") + b"\r\n"]:
        assert run_file(build, tmp_path, text).stdout.decode() == "[1, 2] 3\n1\nné\n3\n"
    assert run_file(build, tmp_path, "").stdout == b""


def test_data_as_people_save_it(engine):
    clean = "naïve café\nпривет\n\n東京 tower\n".encode() * 400
    program = "stdin | {x -> [x.toupper, x.length, x.reverse, x.split]} | stdout"
    wanted = run(engine, program, clean).stdout
    assert wanted.decode().startswith('["NAÏVE CAFÉ", 10, "éfac evïan", ["naïve", "café"]]\n')
    for data in [b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"), clean[:-1]]:
        assert run(engine, program, data, env={"LC_ALL": "C"}).stdout == wanted
    odd = b"a\0b\xff\rc\n" * 999
    assert run(engine, "stdin | {x -> x.toupper} | stdout", odd).stdout == odd.upper()


def test_text_functions_agree_with_python(build):
    rng = random.Random(3)
    alphabets = ["ab ,", "abcdefgXYZ  \t,", "aZ é,Ж東😀"]
    texts = ["".join(rng.choices(alphabet, k=length))
             for length in range(200) for alphabet in alphabets]
    program = """stdin | {x -> [x.length, x.toupper, x.tolower, x.reverse, x.trim, x.split,
        x.split(","), x.split(" ,"), x.split.length, x.split(",")(-1), x.contains("b a")]}
        | stdout"""
    wanted = [quoted([len(x), x.upper(), x.lower(), x[::-1], x.strip(), x.split(), x.split(","),
                      x.split(" ,"), len(x.split()), x.split(",")[-1], "b a" in x]) for x in texts]
    for name in ["reference", "fast"]:
        assert lines(build, program, "\n".join(texts), "--engine", name) == wanted


def test_numbers_read_and_print_as_in_c(build):
    rng = random.Random(4)
    texts = [f"{rng.uniform(-10, 10) * 10 ** rng.randint(-6, 16):.{rng.randint(1, 18)}f}"
             for _ in range(20000)]
    texts += [repr(10.0 ** power * (1 + step * 2e-15)) for power in range(-5, 16)
              for step in range(-9, 9)] + ["0.5", "1234567890123.25", "1234567890123.75"]
    texts = [text for text in texts if float(text) != 0]
    integers = [str(sign * (10 ** power + step)) for power in range(19) for step in (-1, 0)
                for sign in (1, -1)]
    assert lines(build, "stdin | {x -> x.number} | stdout", "\n".join(texts + integers)) == [
        "%.14g" % float(text) for text in texts] + integers


def test_deep_values_need_no_deep_stack(build):
    program = """nest = {-> a = []; i = 0; while i < 200000 {a = [a, i]; i = i + 1}; a}
                 a = nest(); b = nest(); print(a == b, a < b, a.string.length)
                 [[a, 1], [b, 2]] | reduce_by_key{x, y -> x + y} | {p -> p(1)} | stdout
                 wrap = {g -> {-> g}}; f = nil; n = 0; while n < 200000 {f = wrap(f); n = n + 1}"""
    length = 2 + sum(len(str(i)) + 4 for i in range(200000))
    assert lines(build, program) == [f"true false {length}", "3"]
