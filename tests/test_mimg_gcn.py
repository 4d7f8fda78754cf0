"""mimg against llvm-mc on each kind of target from GFX6 to GFX9."""

import unittest

from mimg.agreement import Agreement


class Gcn(Agreement, unittest.TestCase):
    targets = ["gfx600", "gfx700", "gfx803", "gfx810", "gfx908", "gfx90a"]
