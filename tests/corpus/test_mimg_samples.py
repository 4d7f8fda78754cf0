"""`mimg scan` on what RADV compiles from the public samples."""

import corpora
import pytest

from mimg import compiled
from radv import driver

pytestmark = pytest.mark.once


@pytest.mark.parametrize("target", ["gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100"])
def test_scan_finds_what_radv_emitted(target):
    listings = driver.assemble(target, corpora.samples()).values()
    assert len(listings) > 100
    compiled.check_radv(target, listings)
