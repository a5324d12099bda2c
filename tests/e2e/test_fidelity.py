"""A 2015 program builds unchanged, and runs the tasks that the 2015 runtime ran."""
import random
import shlex
import subprocess

import pytest

from model import Model
from support import BUILD, ENVIRONMENT, PLAIN, ROOT, Build

RECORDED = ROOT / "tests/fidelity"
CASES = sorted(path.stem for path in RECORDED.glob("*.order"))
IN_2015_ORDER = ["reference", "ring", "solo"]


def tasks_in(trace):
    return [(event["ev"], event["stream"], event["func"]) for event in PLAIN.events(trace)
            if event["ev"] in ("push", "exec")]


def recorded_tasks(case):
    rows = map(str.split, (RECORDED / f"{case}.order").read_text().splitlines())
    return [(event, int(stream), func) for event, stream, func in rows]


@pytest.mark.parametrize("case", CASES)
def test_recorded_case(engine, case, tmp_path):
    with open(RECORDED / f"{case}.in") as text:
        done = engine.run("tests/fidelity/cases", case, stdin=text,
                          env={"STRM_TRACE": tmp_path / "trace"})
    assert done.stdout == (RECORDED / f"{case}.out").read_bytes()
    if engine.engine in IN_2015_ORDER:
        assert tasks_in(tmp_path / "trace") == recorded_tasks(case)


def test_model_agrees_with_the_recordings():
    assert len(CASES) == 8
    for case in ["upper", "upper-empty", "upper-refill"]:
        model = Model("read:0 pass 0-1 write:1 1-2".split(), (RECORDED / f"{case}.in").read_text())
        assert model.events == [(event, stream, func.replace("map_recv", "pass"))
                                for event, stream, func in recorded_tasks(case)]


def random_graph(rng):
    """No cycles; fan-out, fan-in and double edges, connected in any order."""
    words = ["read:0"] * rng.randint(0, 1)
    words += [f"next_number:{rng.randint(0, 5)}" for _ in range(rng.randint(1 - len(words), 2))]
    producers = len(words)
    words += rng.choices(["pass", "twice", "every_other", "delay", "count", "spell_out:6"],
                         k=rng.randint(0, 5))
    senders = len(words)
    words += ["show"] * rng.randint(1, 2) + ["write:2"] * rng.randint(0, 1)
    edges = [(rng.randrange(min(to, senders)), to) for to in range(producers, len(words))
             for _ in range(rng.choice([1, 1, 2]))]
    edges += [(source, rng.randrange(producers, len(words))) for source in range(producers)]
    rng.shuffle(edges)
    return words + [f"{source}-{to}" for source, to in edges]


@pytest.mark.parametrize("name", IN_2015_ORDER)
def test_random_graphs_follow_the_rules(name, tmp_path):
    for seed in range(40):
        rng = random.Random(f"{name} {seed}")
        words = random_graph(rng)
        text = "".join(f"{n}{'x' * rng.choice([0, 9, 500, 1000])}\n"
                       for n in range(rng.randint(0, 7))) + rng.choice(["", "last"])
        (tmp_path / "in").write_text(text)
        with open(tmp_path / "in") as file:
            done = Build("plain", name).run("tests/programs/graph", *words, stdin=file,
                                            env={"STRM_TRACE": tmp_path / "trace"})
        model = Model(words, text)
        assert tasks_in(tmp_path / "trace") == model.events, words
        assert (done.stdout.decode(), done.stderr.decode()) == (model.shown, model.written), words


# ---- Building ----

def check_builds_with(pkg_config_dir, tmp_path):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "strm"], text=True,
                                    env={**ENVIRONMENT, "PKG_CONFIG_PATH": pkg_config_dir})
    subprocess.run(["cc", "-Wall", "-Werror", ROOT / "tests/programs/own_names.c",
                    *shlex.split(flags), "-o", tmp_path / "program"], check=True)
    for name, status, output in [("fast", 0, b"20\ncopied\n"), ("nonsense", 2, b"")]:
        done = subprocess.run([tmp_path / "program"], input=b"copied\n", capture_output=True,
                              env={**ENVIRONMENT, "STRM_ENGINE": name})
        assert (done.returncode, done.stdout) == (status, output)


def test_builds_from_the_checkout(tmp_path):
    check_builds_with(BUILD, tmp_path)


def test_builds_from_an_installed_copy(tmp_path):
    prefix = tmp_path / "a prefix"
    build = BUILD.relative_to(ROOT) if BUILD.is_relative_to(ROOT) else BUILD
    subprocess.run(["make", "-s", "-C", ROOT, "install", f"BUILD={build}", f"PREFIX={prefix}"],
                   check=True, env={**ENVIRONMENT, "MAKEFLAGS": ""})
    check_builds_with(prefix / "lib/pkgconfig", tmp_path)
