"""Runs each CUnit program of tests/unit/: under ASan on every engine, and under TSan."""
import pytest

from support import PLAIN, ROOT, Build

SUITES = sorted(path.stem for path in (ROOT / "tests/unit").glob("*.c"))


def check_suite(build, suite):
    done = build.run(f"tests/unit/{suite}", status=None)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


@pytest.mark.parametrize("suite", SUITES)
def test_suite(engine, suite):
    check_suite(engine, suite)


@pytest.mark.parametrize("suite", SUITES)
def test_suite_has_no_race(suite):
    check_suite(Build("tsan"), suite)


@pytest.mark.parametrize("seed", range(1, 9))
def test_random_graphs_under_other_schedules(seed):
    """When a timer fires decides which holds meet, and on a quiet machine that hardly varies."""
    done = PLAIN.run("tests/unit/graphs", env={"STRM_SEED": str(seed)}, status=None)
    assert done.returncode == 0, done.stdout.decode()
