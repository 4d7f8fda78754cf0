"""Modules beside what spirv-opt -O makes of them. A driver compiles much the same from both."""

import json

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


def verdicts(pair):
    """Of both directions. A twin that cannot be compared counts as worse."""
    found = set()
    for sides in pair, pair[::-1]:
        done = support.run(support.SPV2MIMG, "--diff", *sides, "--emit=json", status=None)
        found |= {"worse"} if done.returncode > 1 else {
            shader["verdict"] for shader in json.loads(done.stdout)["shaders"]}
    return found
