"""Runs the tests, one file a core at a time, and ends on a line `N passed, N failed`.

The tests are tests/test_*.py (unittest) and tests/unit/test_*.c (cmocka). With --corpus they are
tests/corpus/test_*.py instead, which read public shaders from that folder. A skip is a failure.
"""

import argparse
import os
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent
TIMEOUT_SECONDS = 900


def run_python_file(path):
    """Runs one unittest file in this process, and reports in TAP as cmocka does."""
    sys.path[:0] = [str(TESTS), str(path.parent)]
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromName(path.stem).run(result)
    problems = result.failures + result.errors + result.skipped + result.expectedFailures
    for test, trace in problems:
        print(f"not ok - {test}\n{trace}")
    failed = {getattr(test, "test_case", test).id() for test, _ in problems}
    print("ok - passed\n" * max(result.testsRun - len(failed), 0), end="")
    return bool(problems)


def run_file(path, environment):
    if path.suffix == ".c":
        command = [Path(environment["SPV2MIMG_BUILD"], "unit", path.stem)]
    else:
        command = [sys.executable, __file__, "--file", path]
    start = time.monotonic()
    try:
        done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace", timeout=TIMEOUT_SECONDS)
        lines, status = done.stdout.splitlines(), done.returncode
    except (OSError, subprocess.TimeoutExpired) as error:
        lines, status = [str(error)], 1
    passed = sum(line.startswith("ok ") for line in lines)
    failed = sum(line.startswith("not ok ") for line in lines) or int(status != 0 or passed == 0)
    shown = [line for line in lines if not line.startswith(("ok ", "# ok", "1.."))]
    verdict = f"{'FAIL' if failed else 'ok':4} {path.relative_to(TESTS)}: {passed} of " \
              f"{passed + failed} in {time.monotonic() - start:.1f} s"
    print("\n".join([verdict] + ["     " + line for line in shown]), flush=True)
    return passed, failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("words", nargs="*", help="run only the files whose path holds one of them")
    options = parser.parse_args()
    if options.file:
        return run_python_file(options.file)

    environment = dict(os.environ, SPV2MIMG_BUILD=str(options.build.resolve()),
                       CMOCKA_MESSAGE_OUTPUT="TAP")
    patterns = ["test_*.py", "unit/test_*.c"]
    if options.corpus:
        environment["SPV2MIMG_CORPUS"] = str(options.corpus.resolve())
        patterns = ["corpus/test_*.py"]
    files = [path for pattern in patterns for path in sorted(TESTS.glob(pattern))
             if any(word in str(path.relative_to(TESTS)) for word in options.words or [""])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = list(pool.map(lambda path: run_file(path, environment), files))
    passed, failed = sum(count[0] for count in counts), sum(count[1] for count in counts)
    print(f"{passed} passed, {failed} failed")
    return failed > 0 or passed == 0


if __name__ == "__main__":
    sys.exit(main())
