"""Modules beside what spirv-opt -O makes of them. A driver compiles much the same from both."""

import cache
import support


def pairs(folder):
    """(module, twin) for each module that spirv-opt takes."""
    paths = sorted(folder.rglob("*.spv"))

    def optimise(twins):
        twins.mkdir()
        for number, path in enumerate(paths):
            support.run("spirv-opt", "-O", path, "-o", twins / f"{number}.spv", status=None)
    key = b"".join([cache.stamp("spirv-opt"), *[path.read_bytes() for path in paths]])
    twins = cache.kept("twins", key, optimise)
    return [(path, twins / f"{number}.spv") for number, path in enumerate(paths)
            if (twins / f"{number}.spv").exists()]


def false_alarm(pair):
    """The report of each direction in which the comparison fails; empty if both pass."""
    reports = ""
    for old, new in (pair, pair[::-1]):
        done = support.run(support.SPV2MIMG, "--diff", old, new, "--fail-on", "worse", status=None)
        if done.returncode:
            reports += f"--diff {old} {new}\n{done.stdout}{done.stderr}"
    return reports
