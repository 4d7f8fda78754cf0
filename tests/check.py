#!/usr/bin/env python3
"""Runs every check, and ends on one line `N passed, N failed` that counts them all.

That is: builds with gcc and clang that allow no warning, the linters, the tests, the tests again
under AddressSanitizer and UndefinedBehaviorSanitizer, the threads under ThreadSanitizer, and a
short seeded pass of each fuzzer. Two more need something from outside, and a line says so when
they are not run: the checks on public shaders, and a build with current SPIRV-Headers. Those
headers come from $CURRENT_SPIRV_HEADERS, or else from conda-forge if micromamba is on PATH.
"""

import argparse
import collections
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

CORES = len(os.sched_getaffinity(0))
PYTEST = os.environ.get("PYTEST", "pytest-3")
TIMEOUT = "30m"


def run_step(title, command, **environment):
    """Prints the step's output in one piece, since steps run side by side. True if it passed."""
    with subprocess.Popen(["timeout", TIMEOUT, *command], env=dict(os.environ, **environment),
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace") as step:
        output = step.stdout.read()
        _, status, usage = os.wait4(step.pid, 0)
    print(f"== {title}: {'FAILED' if status else 'ok'}, "
          f"{usage.ru_utime + usage.ru_stime:.0f} s of CPU\n{output}", end="", flush=True)
    return status == 0


def make(build, *arguments):
    passed = run_step(f"make {arguments[0]}",
                      ["make", "-s", "--keep-going", f"-j{CORES}", f"BUILD={build}", *arguments])
    return collections.Counter(["passed" if passed else "failed"])


def pytest(title, build, *arguments):
    with tempfile.NamedTemporaryFile() as report:
        passed = run_step(title, [PYTEST, "--quiet", f"--junitxml={report.name}", *arguments],
                          SPV2MIMG_BUILD=str(build))
        cases = ElementTree.fromstring(report.read() or "<none/>").iter("testcase")
    counts = collections.Counter("failed" if len(case) else "passed" for case in cases)
    if not passed and not counts["failed"]:
        counts["failed"] = 1
    return counts


def run_steps(function, steps):
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(lambda step: function(*step), steps), collections.Counter())


def current_headers(build):
    """The folder that holds them, or None."""
    if "CURRENT_SPIRV_HEADERS" in os.environ:
        return Path(os.environ["CURRENT_SPIRV_HEADERS"]).resolve()
    prefix = build.resolve() / "spirv-headers"
    if not (prefix / "include/spirv").exists() and shutil.which("micromamba"):
        try:
            subprocess.run(["micromamba", "create", "--yes", "--quiet", "--no-deps", "--prefix",
                            prefix, "--channel", "conda-forge", "spirv-headers"], timeout=45)
        except subprocess.TimeoutExpired:
            return None
    return prefix / "include" if (prefix / "include/spirv").exists() else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="relative to the project")
    parser.add_argument("--corpus", type=Path, default=Path("../shared"), help="likewise")
    options = parser.parse_args()
    os.chdir(Path(__file__).resolve().parent.parent)
    build = options.build
    workers = f"--numprocesses={CORES}"

    builds = [(build, "sanitized"), (build, "strict"), (build, "thread-sanitized")]
    # The long ones come first, so that every core is busy to the end.
    suites = [("tests", build / "strict", workers),
              ("tests under ASan and UBSan", build / "sanitized", workers, "-m", "not once"),
              ("linters", build / "strict", workers, "--dist=load", "tests/lint"),
              ("fuzzers", build / "sanitized", "tests/fuzz"),
              ("threads under TSan", build / "thread-sanitized", "tests/test_threads.py")]
    if (options.corpus / "corpus").is_dir():
        os.environ["SPV2MIMG_CORPUS"] = str(options.corpus.resolve())
        suites.insert(2, ("public shaders", build / "strict", workers, "tests/corpus"))
    else:
        print(f"Not run: the checks on public shaders, since {options.corpus}/corpus is missing.")
    if headers := current_headers(build):
        os.environ["CURRENT_SPIRV_HEADERS"] = str(headers)
        builds.append((build, "current-headers", f"CURRENT_SPIRV_HEADERS={headers}"))
        suites.append(("current SPIRV-Headers", build / "current-headers", "tests/test_lit.py",
                       "tests/test_extensions.py"))
    else:
        print("Not run: the build with current SPIRV-Headers. Set CURRENT_SPIRV_HEADERS.")

    counts = run_steps(make, builds)
    # A test program that fails to build must not hide the other results.
    counts += run_steps(pytest, [suite for suite in suites if (suite[1] / "spv2mimg").exists()])
    print(f"{counts['passed']} passed, {counts['failed']} failed")
    return counts["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
