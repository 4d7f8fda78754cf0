"""The settings of fuzz_embedded.c; see run.py."""

import struct

MAX_LENGTH = 1024
QUICK_RUNS = 20_000
WORDS = [0x07230203, 0x00010000, 0x0008000b, 20, 0, 0x00020011, 1, 0x0003000e, 0, 0]


def seeds():
    little, big = (struct.pack(f"{order}{len(WORDS)}I", *WORDS) for order in "<>")
    texts = ["// 11.0\n#pragma once\nconst uint32_t a[] = {\n\t"
             + ",".join(f"0x{word:08x}" for word in WORDS) + "\n};\n",
             "{" + ", /* c */ ".join(f"{word}u" for word in WORDS) + "}",
             " ".join(f"{word:08x}" for word in WORDS),
             "unsigned char a[] = {" + ", ".join(map(str, little)) + "}; unsigned size = 40;"]
    return [*(text.encode() for text in texts), little + bytes(9), big + bytes(8)]
