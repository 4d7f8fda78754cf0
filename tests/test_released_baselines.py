"""Baselines that the releases really wrote. Never save them again.

Each is of the old sides of tests/verdicts, without ".old" in their names, for gfx900 and gfx1030.
"""

import json

import sketch
import support

RELEASES = {"1.0.0": 1, "1.1.0": 2}  # and their versions of the format


class Released(sketch.TestCase):
    def compare(self, release, side, status):
        path = support.ROOT / f"tests/baselines/{release}.txt"
        text = path.read_text()
        self.assertTrue(text.startswith(f"spv2mimg baseline {RELEASES[release]}\n"))
        for source in (support.ROOT / "tests/verdicts").glob(f"*.{side}.*"):
            name = source.name.replace(f".{side}", "")
            if f'shader "{name}"' in text:
                self.write(f"{side}/{name}", source.read_bytes())
        report = json.loads(self.spv2mimg("-tgfx900,gfx1030", "--baseline", path, side,
                                          "--fail-on=worse", "--emit=json", status=status).stdout)
        self.assertEqual(report["summary"]["shaders"], text.count('\nshader "'))
        self.assertIn(release, report["other_release"])
        return {one["name"].partition(".")[0]: one["verdict"] for one in report["shaders"]}

    def test_the_same_sources_are_no_worse(self):
        """But for the one whose a16 those releases claimed, and RADV does not give."""
        corrected = {"same-dead-call": "worse"}
        self.assertEqual(self.compare("1.1.0", "old", 1), corrected)
        self.assertEqual({name: verdict for name, verdict in self.compare("1.0.0", "old", 1).items()
                          if verdict == "worse"}, corrected)

    def test_a_regression_is_still_caught(self):
        self.assertEqual(self.compare("1.0.0", "new", 1)["better-fast-path"], "worse")  # in total
        verdicts = self.compare("1.1.0", "new", 1)
        for name in "worse-early-out-dropped", "worse-nonuniform-dropped", "worse-clamped-radius":
            self.assertEqual(verdicts[name], "worse")

    def test_a_measure_that_a_baseline_lacks_is_not_compared(self):
        for release in RELEASES:
            self.assertFalse({"worse-dependent-reads", "worse-wider-format",
                              "worse-nonuniform-misplaced"} & set(self.compare(release, "new", 1)))
