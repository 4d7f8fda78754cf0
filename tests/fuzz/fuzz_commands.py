"""The settings of fuzz_commands.c; see run.py."""

import re

import support
from mimg import dumps
from mimg.tools import assemble, objdump

MAX_LENGTH = 2048
QUICK_RUNS = 10_000
SCAN, SCAN_JSON, SCAN_FIELDS, DECODE, ENCODE = range(5)


def seeds():
    names = re.findall(r'"(gfx\w+)"', (support.ROOT / "mimg/target.c").read_text())
    elf = assemble("gfx1030", dumps.TWO_FUNCTIONS)
    texts = [path.read_bytes() for path in sorted(dumps.FOLDER.iterdir())]
    texts += [text.encode() for text in [*dumps.PASTES, objdump(elf), dumps.TWO_FUNCTIONS]]
    texts += [dumps.dump(command, dumps.REPETITIVE) for command in dumps.COMMANDS]
    binaries = [elf, dumps.REPETITIVE + b"footer\0\0\0\0\0\0" + dumps.REPETITIVE,
                (support.ROOT / "tests/containers/two-targets.co").read_bytes()]
    files = [(command, file) for file in binaries for command in (SCAN, SCAN_JSON)]
    files += [(command, text) for text in texts for command in (SCAN, DECODE)]
    files += [(SCAN_FIELDS, texts[0]), (ENCODE, dumps.TWO_FUNCTIONS.encode())]
    return [bytes([names.index("gfx1030"), command]) + file for command, file in files]
