"""`mimg scan` against what a compiler says that it emitted."""

import re
import struct

from mimg.dumps import column, dump, scan
from mimg.mnemonics import generation_of
from mimg.tools import assemble, objdump

TEXEL_BUFFER = r"buffer_(?:(?:load|store)_(?:d16_)?format|atomic)_(?!.*offen).* idxen"
OURS = re.compile(rf"\s*(?:image_|{TEXEL_BUFFER})")


def radv_code(listing):
    """The bytes of RADV's listing, and the offset and bytes of each image instruction."""
    code, last, emitted = bytearray(), None, []
    for line in listing.splitlines():
        repeats = re.match(r"\s*\(then repeated (\d+) times\)", line)
        if words := re.search(r";((?: [0-9a-f]{8})+)$", line):
            numbers = [int(word, 16) for word in words[1].split()]
            last = OURS.match(line), struct.pack(f"<{len(numbers)}I", *numbers)
        for _ in range(int(repeats[1]) if repeats else bool(words)):
            if last[0]:
                emitted.append((len(code), last[1].hex()))
            code += last[1]
    return bytes(code), emitted


def as_elf(target, code, copies=1):
    words = ",".join(str(word) for (word,) in struct.iter_unpack("<I", code))
    return assemble(target, f"main:\n.rept {copies}\n.long {words}\n.endr")


def restyled(listing):
    """llvm-objdump's listing in the styles of CLRX and umr, which Debian does not have."""
    rows = [(text, int(address, 16), words.lower().split()) for text, address, words in
            re.findall(r"^\t(.*?) *// (\w+):((?: [0-9A-F]{8})+)", listing, re.MULTILINE)]
    yield "".join(f"/*{address:012x}: {' '.join(words):17}*/ {text}\n"
                  for text, address, words in rows)
    yield "".join(f"   pgm[3@0x800120400 + {address + 4 * index:<#6x}] = 0x{word}\t\t"
                  f"{';;' if index else text}\n"
                  for text, address, words in rows for index, word in enumerate(words))


def check_every_kind_of_file(target, emitted, code, elf, listings=()):
    """`emitted` is the offset and bytes of each image instruction."""
    assert emitted
    files = [code, elf, dump("od -tx4", code), dump("xxd", code), *listings]
    if generation_of(target) >= 8:  # LLVM disassembles no earlier one
        listing = objdump(elf)
        files += [listing, *restyled(listing)]
    for index, file in enumerate(files):
        result, messages = scan(file, *([] if file is elf else ["-t", target]))
        assert "skipped as data" not in messages, f"file {index}: {messages}"
        assert column(result, "offset", "encoding") == emitted, f"file {index}: {file[:300]}"


def check_radv(target, listings):
    listing = "\n".join(listings)
    code, emitted = radv_code(listing)
    check_every_kind_of_file(target, emitted, code, as_elf(target, code), [listing])
    return code
