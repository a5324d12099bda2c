"""Fixtures that run a test once for each build, or for each engine. Each gives a Build."""
import pytest

from support import ENGINES, Build


def builds(flavours, engines):
    pairs = [(flavour, engine) for flavour in flavours for engine in engines]

    @pytest.fixture(params=pairs, ids="-".join)
    def fixture(request):
        return Build(*request.param)
    return fixture


# For tools, which need no engine: as shipped, and under ASan with UBSan.
build = builds(["plain", "asan"], ["reference"])
# For what every engine must do, under ASan with UBSan.
engine = builds(["asan"], ENGINES)
# The same where threads meet, so also as shipped and under TSan.
threaded = builds(["plain", "asan", "tsan"], ENGINES)
# For measures of memory, which a sanitizer would spoil.
shipped = builds(["plain"], ENGINES)
