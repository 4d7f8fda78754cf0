"""The README says what happens, and every link in the manual leads somewhere."""

import os
import re
import shutil

import sketch
import support

README = (support.ROOT / "README.md").read_text()
PAGES = [support.ROOT / "README.md", *sorted(support.ROOT.glob("docs/*/*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Readme(sketch.TestCase):
    def test_the_example(self):
        shader, shown = re.search(r"&& build/spv2mimg (\S+)\n(.*?)```", README, re.DOTALL).groups()
        self.assertEqual(self.spv2mimg(shader, cwd=support.ROOT).stdout, shown)

    def test_the_other_commands(self):
        commands = re.findall(r"(?m)^\| [^|]+ \| `(.*mimg .*)` \|$", README)
        self.assertGreater(len(commands), 5)
        self.shader("shaders/a.spv", sketch.Call())
        shutil.copy(self.folder / "shaders/a.spv", self.folder / "shader.spv")
        environment = self.environment(PATH=f"{support.BUILD}:{os.environ['PATH']}")
        for command in commands:
            support.run("sh", "-c", command.replace("\\|", "|"), cwd=self.folder, env=environment)

    def test_it_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"]({page.relative_to(support.ROOT)})", README)

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\(([^:)#]*)#?([^:)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))
