"""Real shaders against RADV, and against their spirv-opt twins.

These take the Vulkan samples, and any other folders of modules in $SPV2MIMG_MODULES, which is a
list like PATH. With -s, pytest shows the figures that docs/internals/drivers.md gives.
"""

import os
from pathlib import Path

import pytest

import corpora
import twins
from radv import agreement

pytestmark = pytest.mark.once

FOLDERS = [corpora.FOLDER / "samples",
           *map(Path, filter(None, os.environ.get("SPV2MIMG_MODULES", "").split(os.pathsep)))]
AT_LEAST_MODULES = 100


def test_tallies_and_counts_equal_those_of_radv():
    found = agreement.combined([agreement.measure(folder) for folder in FOLDERS])
    print(*found.differences(), found.summary(), sep="\n")
    assert len(found.compared) >= AT_LEAST_MODULES
    assert found.equal_tallies >= 0.96 * len(found.compared)
    assert found.equal_counts >= 0.985 * len(found.compared)


def test_hardly_any_module_is_worse_than_its_optimised_twin_or_the_reverse():
    pairs = [pair for folder in FOLDERS for pair in twins.pairs(folder)]
    found = {pair[0]: twins.verdicts(pair) for pair in pairs}
    assert len(pairs) >= AT_LEAST_MODULES
    for verdict, share in ("worse", 0.005), ("unclear", 0.01):
        alarms = [path for path, verdicts in found.items() if verdict in verdicts]
        print(*alarms, f"{len(alarms)} of {len(pairs)} are {verdict} in some direction", sep="\n")
        assert len(alarms) <= share * len(pairs)
