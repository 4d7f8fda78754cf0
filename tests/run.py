"""Runs the tests, one file a core at a time, and ends on a line `N passed, N failed`.

The tests are tests/test_*.py (unittest) and tests/unit/test_*.c (cmocka). With --corpus they are
tests/corpus/test_*.py instead, which read public shaders from that folder. A skip is a failure.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

TESTS = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
TIMEOUT_SECONDS = 900
# These are not for a build with sanitizers or coverage: they build their own programs, test a
# judge, or leave a sanitizer no room.
INDEPENDENT = {"test_install", "test_package", "test_mimg_library", "test_routines_arithmetic",
               "test_memory_cap"}
# A sanitizer's usual status, 1, is also that of a failed comparison.
SANITIZER_OPTIONS = {f"{name}SAN_OPTIONS": "exitcode=99" for name in ("A", "UB", "T")}


@dataclass
class Job:
    """A command that prints its tests in TAP. One that prints none is a single test."""
    name: str
    command: list
    environment: dict = field(default_factory=dict)
    must_print_tests: bool = False
    passed: int = 0
    failed: int = 0

    def execute(self):
        """Returns the exit status, the lines of output and the CPU seconds."""
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            child = subprocess.Popen(self.command, cwd=TESTS.parent, stdin=subprocess.DEVNULL,
                                     stdout=output, stderr=output,
                                     env={**SANITIZER_OPTIONS, **os.environ, **self.environment})
            timer = threading.Timer(TIMEOUT_SECONDS, os.kill, (child.pid, signal.SIGKILL))
            timer.start()
            _, status, usage = os.wait4(child.pid, 0)
            timer.cancel()
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            return child.returncode, output.read().splitlines(), usage.ru_utime + usage.ru_stime

    def run(self):
        try:
            status, lines, seconds = self.execute()
        except OSError as error:
            status, lines, seconds = 1, [str(error)], 0
        self.passed = sum(line.startswith("ok ") for line in lines)
        self.failed = sum(line.startswith("not ok ") for line in lines)
        if not self.failed and (status != 0 or (self.must_print_tests and not self.passed)):
            self.failed = 1
            lines.append(f"exit status {status}")
        self.passed += not self.passed + self.failed
        verdict = f"{'FAIL' if self.failed else 'ok':4} {self.name}: {self.passed} of " \
                  f"{self.passed + self.failed}, {seconds:.1f} s of CPU"
        shown = [line for line in lines if not line.startswith(("ok ", "# ok", "1.."))]
        print("\n     ".join([verdict, *shown]) + "\n", end="", flush=True)


def test_jobs(build, words=(), corpus=None, instrumented=False, label=""):
    environment = {"SPV2MIMG_BUILD": str(build.resolve()), "CMOCKA_MESSAGE_OUTPUT": "TAP"}
    patterns = ["test_*.py", "unit/test_*.c"]
    if corpus:
        environment["SPV2MIMG_CORPUS"] = str(corpus.resolve())
        patterns = ["corpus/test_*.py"]
    jobs = []
    for path in (path for pattern in patterns for path in sorted(TESTS.glob(pattern))):
        name = str(path.relative_to(TESTS))
        if instrumented and path.stem in INDEPENDENT:
            continue
        if not words or any(word in name for word in words):
            command = [build.resolve() / "unit" / path.stem] if path.suffix == ".c" else \
                [sys.executable, TESTS / "run.py", "--file", path]
            jobs.append(Job(label + name, command, environment, must_print_tests=True))
    return jobs


def run_jobs(jobs):
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(Job.run, jobs))
    return jobs


def sum_up(jobs):
    """Prints the last lines, and returns the exit status."""
    passed, failed = sum(job.passed for job in jobs), sum(job.failed for job in jobs)
    if failed:
        print("Failures in:", ", ".join(job.name for job in jobs if job.failed))
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default="build", type=Path)
    parser.add_argument("--corpus", type=Path)
    parser.add_argument("--instrumented", action="store_true",
                        help="the build has sanitizers or coverage: leave out what does not use it")
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("words", nargs="*", help="run only the files whose path holds one of them")
    options = parser.parse_args()
    if options.file:
        return run_python_file(options.file)
    return sum_up(run_jobs(test_jobs(options.build, options.words, options.corpus,
                                     options.instrumented)))


if __name__ == "__main__":
    sys.exit(main())
