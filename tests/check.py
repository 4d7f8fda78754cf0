#!/usr/bin/env python3
"""Runs every check, and ends on one line `N passed, N failed` that counts them all.

That is: builds with gcc and clang that allow no warning, the linters, the tests, the tests again
under AddressSanitizer and UndefinedBehaviorSanitizer, the threads under ThreadSanitizer, and a
short seeded pass of each fuzzer. Two more need something from outside, and a line says so when
they are not run: the checks on public shaders, and a build with current SPIRV-Headers. Those
headers come from $CURRENT_SPIRV_HEADERS, or else from conda-forge if micromamba is on PATH.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from run import CORES, TESTS, Job, run_jobs, sum_up, test_jobs

FUZZ_RUNS = {"assembly": 50_000, "baseline": 10_000, "module": 4_000, "words": 50_000}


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
    os.chdir(TESTS.parent)
    build = options.build
    headers = current_headers(build)

    def make(goal, *settings):
        return Job(" ".join(["make", goal, *settings]),
                   ["make", "-s", f"-j{CORES}", f"BUILD={build}", goal, *settings])

    builds = [make("sanitized"), make("strict"), make("thread-sanitized")]
    if headers:
        builds.append(make("current-headers", f"CURRENT_SPIRV_HEADERS={headers}"))
    if any(job.failed for job in run_jobs(builds)):
        return sum_up(builds)

    # The long ones come first, so that both cores are busy to the end.
    jobs = [make("lint", "ONLY=tidy")]
    if (options.corpus / "corpus").is_dir():
        jobs += test_jobs(build / "strict", corpus=options.corpus)
    jobs += test_jobs(build / "strict")
    jobs += test_jobs(build / "sanitized", instrumented=True, label="ASan+UBSan ")
    jobs += test_jobs(build / "thread-sanitized", ["test_threads"], label="TSan ")
    if headers:
        jobs += test_jobs(build / "current-headers", ["test_lit"], label="current headers ")
    jobs += [Job(f"fuzz {name}", [sys.executable, TESTS / "fuzz/run.py", "--build",
                                  build / "sanitized", "--runs", str(runs), name])
             for name, runs in FUZZ_RUNS.items()]
    jobs += [make("lint", f"ONLY={check}") for check in ("python", "shell", "format")]
    run_jobs(jobs)

    if not (options.corpus / "corpus").is_dir():
        print(f"Not run: the checks on public shaders, since {options.corpus}/corpus is missing.")
    if not headers:
        print("Not run: the build with current SPIRV-Headers. Set CURRENT_SPIRV_HEADERS.")
    return sum_up(builds + jobs)


if __name__ == "__main__":
    sys.exit(main())
