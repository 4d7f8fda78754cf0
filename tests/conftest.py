"""What holds for every test. docs/internals/testing.md says how to run them."""

import gc
import os

import pytest

# A sanitizer's usual status, 1, is also that of a failed comparison.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    os.environ.setdefault(variable, "exitcode=99")
# The builds that tests start must not inherit the settings of the make that runs the tests.
for variable in ("MAKEFLAGS", "MAKELEVEL", "BUILD", "DESTDIR", "PREFIX"):
    os.environ.pop(variable, None)
# Tests build large structures without cycles. Searching them often would double their time.
gc.set_threshold(1_000_000)


def fail_if_skipped(report):
    """A test that cannot run has shown nothing, so it must not look like one that passed."""
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A skip or an expected failure counts as a failure: {report.longrepr}"
        vars(report).pop("wasxfail", None)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_if_skipped((yield).get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report():
    fail_if_skipped((yield).get_result())
