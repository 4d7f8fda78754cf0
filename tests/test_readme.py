"""The README says what happens, and every link in the manual leads somewhere."""

import re

import sketch
import support

README = (support.ROOT / "README.md").read_text()
PAGES = [support.ROOT / "README.md", support.ROOT / "CHANGELOG.md",
         *sorted(support.ROOT.glob("docs/**/*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Readme(sketch.TestCase):
    def test_the_example(self):
        shader, shown = re.search(r"&& build/spv2mimg (\S+)\n(.*?)```", README, re.DOTALL).groups()
        self.assertEqual(self.spv2mimg(shader, cwd=support.ROOT).stdout, shown)

    def test_its_check_is_the_one_that_the_guide_runs(self):
        inputs, command = re.findall(r"(?s)```(?:text|sh)\n(.*?)```", README)
        guide = (support.ROOT / "docs/guides/guard.md").read_text()
        self.assertIn(f"<<END\n{inputs}END\n", guide)
        self.assertIn(f"\n{command}", guide)

    def test_the_manual_stays_short(self):
        words = {page: len(page.read_text().split()) for page in PAGES if page.stem != "CHANGELOG"}
        first = [PAGES[0], *support.ROOT.glob("docs/guides/*.md")]
        self.assertLessEqual(sum(words[page] for page in first), 3500)
        self.assertLessEqual(sum(words.values()), 22000)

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
