"""The graph dump in docs/internals/architecture.md is what the tool prints."""

import re

import support


class Dump(support.TestCase):
    def test_the_worked_example(self):
        page = (support.ROOT / "docs/internals/architecture.md").read_text()
        source, shown = re.search(r"(?s)```glsl\n(.*?)```.*?```text\n(.*?)```", page).groups()
        with self.compile_glsl(source).open("rb") as module:
            self.assertEqual(support.run(support.BUILD / "dump-graph", stdin=module).stdout, shown)

    def test_every_shader_has_a_dump(self):
        for name in ("heap", "replicate", "debug-info"):
            with (support.ROOT / f"tests/modules/{name}.spv").open("rb") as module:
                text = support.run(support.BUILD / "dump-graph", stdin=module).stdout
            defined = set(re.findall(r"(?m)^    (n\d+) =", text))
            self.assertRegex(text, r"site 0 in b\d+: Op\w+ n\d+")
            self.assertEqual(set(re.findall(r"\bn\d+\b", text)), defined)
