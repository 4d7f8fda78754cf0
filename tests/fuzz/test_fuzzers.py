"""A short, seeded search with each harness. It needs the build of `make sanitized`."""

import pytest

import run


@pytest.mark.parametrize("name", run.NAMES)
def test_fuzzer(name):
    clean, log = run.fuzz(name, "-seed=1", f"-runs={run.settings(name).QUICK_RUNS}")
    if not clean:
        pytest.fail(log, pytrace=False)
