"""mimg against llvm-mc on each kind of target from GFX10 to GFX12."""

import unittest

from mimg.agreement import Agreement


class Rdna(Agreement, unittest.TestCase):
    targets = ["gfx1010", "gfx1030", "gfx1100", "gfx1200"]
