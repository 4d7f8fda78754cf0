"""Random outlines, and the commits that a team might make to them: refactorings and regressions."""

import copy
import itertools
import operator

from . import outlines
from .outlines import Branch, Loop, Repeat, Style, Tap

MOST_INSTRUCTIONS = 80
MAPS = ("map0", "map1", "map2")


class Editor:
    def __init__(self, rng):
        self.rng, self.keys = rng, itertools.count(1)

    def style(self, kind):
        helper = self.rng.choice([None] * 6 + list(range(len(outlines.HELPERS))))
        return Style(helper, self.rng.randrange(kind.VARIANTS))

    def make(self, kind, *fields):
        return kind(next(self.keys), self.style(kind), *fields)

    def tap(self):
        rng = self.rng
        channels = "".join(rng.sample(outlines.LETTERS, rng.randint(1, 4)))
        return self.make(Tap, rng.choice(MAPS * 2 + ("uniform", "nonuniform")),
                         rng.choice([channels] * 3 + ["counter"]),
                         rng.choice(("implicit", "zero", "counter", "uniform")))

    def node(self, depth):
        rng = self.rng
        kind = rng.choice((Tap, Tap, Repeat, Repeat, Branch, Branch, Loop)) if depth else Tap
        if kind is Tap:
            return self.tap()
        body = self.block(depth - 1)
        if kind is Repeat:
            return self.make(Repeat, body, rng.randint(2, 5), rng.randrange(12))
        if kind is Loop:
            return self.make(Loop, body, rng.randrange(len(outlines.RUN_TIME_LOOPS)),
                             rng.randint(2, 4))
        otherwise = self.block(depth - 1) if rng.random() < 0.7 else []
        return self.make(Branch, *rng.sample([body, otherwise], 2), rng.random() < 0.4)

    def block(self, depth):
        return [self.node(depth) for _ in range(self.rng.randint(1, 2))]

    def outline(self):
        while True:
            self.keys = itertools.count(1)
            block = self.block(3) + self.block(1)
            if outlines.cost_of(block).tally.total() <= MOST_INSTRUCTIONS and is_independent(block):
                return block

    def edited(self, outline, edit):
        """A copy with the edit made at a random node that it suits. None if there is none."""
        outline = copy.deepcopy(outline)
        kinds, change = edit
        places = [(block, node) for block in blocks(outline) for node in block
                  if isinstance(node, kinds)]
        if not places:
            return None
        change(self, *self.rng.choice(places))
        return outline

    def refactored(self, outline):
        for edit in self.rng.choices(list(REFACTORINGS.values()), k=self.rng.randint(1, 6)):
            outline = self.edited(outline, edit) or outline
        return outline

    def regressed(self, outline, name):
        """The outline with this regression, if it can be made so that it has a cost."""
        for _ in range(5):
            worse = self.edited(outline, REGRESSIONS[name])
            if worse and is_worse(outline, worse):
                return worse
        return None


def blocks(block):
    yield block
    for node in block:
        for side in ("body", "otherwise"):
            yield from blocks(getattr(node, side)) if hasattr(node, side) else ()


def is_independent(outline):
    """Whether each branch tests a bit of its own, as the expected paths assume."""
    bits = [node.bit() for block in blocks(outline) for node in block if isinstance(node, Branch)]
    return len(set(bits)) == len(bits)


def is_worse(old, new):
    """An undecorated index is a fault. Else a path must rise, and nothing on it may fall.

    A rise in dwords alone is a trade-off if the longest path saves instructions.
    """
    if any(getattr(node, "image", "") == "undecorated" for block in blocks(new) for node in block):
        return True
    was, now = outlines.cost_of(old), outlines.cost_of(new)
    saves = now.longest[0] < was.longest[0]
    return any(before != after and all(map(operator.le, before, after))
               and (after[0] > before[0] or not saves)
               for before, after in zip(was[:2], now[:2]))


def extract_or_inline(editor, block, node):
    inlined = node.style.helper is not None
    node.style.helper = None if inlined else editor.rng.randrange(len(outlines.HELPERS))


def roll_or_unroll(editor, block, node):
    node.style.variant = 0 if node.style.variant else editor.rng.randrange(1, Repeat.VARIANTS)


def rewrite(editor, block, node):
    node.style.variant = editor.rng.choice(
        [variant for variant in range(node.VARIANTS) if variant != node.style.variant])


def reorder(editor, block, node):
    editor.rng.shuffle(block)


def drop_early_out(editor, block, node):
    at = block.index(node)
    block[at:at + 1] = max(node.body, node.otherwise, key=lambda side: outlines.cost_of(side)[:2])


def setting(field, change):
    return lambda editor, block, node: setattr(node, field, change(getattr(node, field)))


# Each edit is (the kinds of node that it suits, the change).
REFACTORINGS = {
    "extract or inline a helper": (outlines.Node, extract_or_inline),
    "roll or unroll a loop": (Repeat, roll_or_unroll),
    "split a sample by channel, or use a getter": (Tap, rewrite),
    "negate a test, or return early": (Branch, rewrite),
    "reorder": (outlines.Node, reorder)}

REGRESSIONS = {
    "another sample": (outlines.Node, lambda editor, block, node: block.append(editor.tap())),
    "more channels": (Tap, setting("channels", lambda _: outlines.LETTERS)),
    "a lod at run time": (Tap, setting("lod", lambda _: "uniform")),
    "a waterfall loop": (Tap, setting("image", lambda _: "nonuniform")),
    "no NonUniform": (Tap, setting("image", lambda _: "undecorated")),
    "a longer loop": (Repeat, setting("count", lambda count: count + 1)),
    "no skipped iteration": (Repeat, setting("skipped", lambda _: 99)),
    "a higher bound": (Loop, setting("limit", lambda limit: limit + 1)),
    "a divergent branch": (Branch, setting("divergent", lambda _: True)),
    "no early out": (Branch, drop_early_out)}
