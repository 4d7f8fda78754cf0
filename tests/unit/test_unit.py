"""Each case of the cmocka programs in this folder."""

import functools
import os
import re
from pathlib import Path

import pytest

import support

CASES = {source.stem: re.findall(r"cmocka_unit_test\w*\((\w+)", source.read_text())
         for source in sorted(Path(__file__).parent.glob("test_*.c"))}


@functools.cache
def run_program(program):
    """cmocka 1.1.5 cannot be told from outside to run one case, so they all share a run."""
    return support.run(support.BUILD / "unit" / program, status=None,
                       env=dict(os.environ, CMOCKA_MESSAGE_OUTPUT="TAP"))


@pytest.mark.parametrize("program, case", [(program, case) for program, cases in CASES.items()
                                           for case in cases])
def test_case(program, case):
    done = run_program(program)
    if not re.search(rf"(?m)^ok \d+ - {case}$", done.stdout):
        pytest.fail(done.stdout + done.stderr, pytrace=False)


@pytest.mark.parametrize("program", CASES)
def test_it_exits_cleanly(program):
    """LeakSanitizer reports only after the last case."""
    done = run_program(program)
    assert done.returncode == 0, done.stdout + done.stderr
