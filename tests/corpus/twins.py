"""Modules beside what spirv-opt -O makes of them. A driver compiles much the same from both."""

import cache
import support


def pairs(folder):
    """(module, twin) for each module that spirv-opt takes. Debian's refuses some of Slang's."""
    paths = sorted(folder.rglob("*.spv"))

    def optimise(twins):
        twins.mkdir()
        for number, path in enumerate(paths):
            support.run("spirv-opt", "-O", path, "-o", twins / f"{number}.spv", status=None)
    key = b"".join([cache.stamp("spirv-opt"), *[path.read_bytes() for path in paths]])
    twins = cache.kept("twins", key, optimise)
    return [(path, twins / f"{number}.spv") for number, path in enumerate(paths)
            if (twins / f"{number}.spv").exists()]


def false_alarms(pairs):
    """The report of each comparison, in either direction, that fails."""
    alarms = []
    for pair in pairs:
        for old, new in (pair, pair[::-1]):
            done = support.run(support.SPV2MIMG, "--diff", old, new, "--fail-on", "worse",
                               status=None)
            if done.returncode:
                alarms.append(f"--diff {old} {new}\n{done.stdout}{done.stderr}")
    return alarms
