"""A version 1 baseline of each corpus compares clean, with no flag.

$SPV2MIMG_RELEASE is the program of release 1.0.0, which saves it. Without that, today's program
saves it at -O1, which shows only that the comparison goes back to the baseline's level.
"""

import os

import pytest

import corpora
import support

pytestmark = pytest.mark.once

TARGETS = "gfx600,gfx700,gfx803,gfx900,gfx1010,gfx1030,gfx1100,gfx1150,gfx1200"
SAVER = ([os.environ["SPV2MIMG_RELEASE"]] if "SPV2MIMG_RELEASE" in os.environ
         else [support.SPV2MIMG, "-O1"])


def well_formed(paths):
    """No baseline is saved if a module has an error."""
    modules = support.translate("-O1", *paths, status=None)
    return [module["path"] for module in modules
            if not any(one["error"] and not one["refused"] for one in module["operations"])]


@pytest.mark.parametrize("options", [(), ("--relaxed-precision",)])
@pytest.mark.parametrize("corpus", [corpora.samples, corpora.glslang])
def test_nothing_has_changed(corpus, options, tmp_path):
    baseline = tmp_path / "baseline"
    arguments = ["-t", TARGETS, *options, *well_formed(corpus())]
    support.run(*SAVER, "--save-baseline", baseline, *arguments)
    assert baseline.read_text().startswith("spv2mimg baseline 1\n")
    assert baseline.read_text().count('\nshader "') > 100

    assert support.run(support.SPV2MIMG, "--baseline", baseline, *arguments).stdout == ""
