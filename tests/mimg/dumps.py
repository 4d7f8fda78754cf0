"""Small inputs for `mimg scan`, all for gfx1030, and a way to run it."""

import json
import struct
from pathlib import Path

from support import MIMG, run

FOLDER = Path(__file__).resolve().parent / "pasted"

SAMPLE = "image_sample v[0:3], v[0:1], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D"
SAMPLE_WORDS = [0xf0800f08, 0x00400000]
WAIT, MOVE_LITERAL, END = 0xbf8c3f70, 0x7e0002ff, 0xbf810000


def packed(*words):
    return struct.pack(f"<{len(words)}I", *words)


# Whole lines repeat, a literal looks like a sample, and bytes look like hex digits and comments.
REPETITIVE = packed(WAIT, *SAMPLE_WORDS * 24, MOVE_LITERAL, SAMPLE_WORDS[0], 0x20626120, 0x20202020,
                    0x66656562, 0x20233b20, 0x2f2f2061, *SAMPLE_WORDS, *[0] * 16,
                    *SAMPLE_WORDS, END)
REPETITIVE_OFFSETS = [*range(4, 196, 8), 224, 296]

COMMANDS = [
    "od", "od -x", "od -tx1", "od -tx1z", "od -tx4", "od -tx4z", "od -tx8", "od -Ax -tx4",
    "od -Ad -tx4", "od -Ax -tx1z -v", "od -tx4 -w4", "od -An -v -tx1", "od -An -v -tx2",
    "od -An -v -tx4", "od -An -v -tx8", "od -An -v -tx4 -w4", "od -An -v -tx1 -w7",
    "xxd", "xxd -a", "xxd -u", "xxd -e", "xxd -g1", "xxd -g4", "xxd -g8", "xxd -e -g8", "xxd -c6",
    "xxd -d", "xxd -p", "xxd -p -c4096", "xxd -i", "hexdump", "hexdump -C", "hexdump -x",
]


def dump(command, data):
    return run(*command.split(), input=data, text=False).stdout


# Each holds the sample once, with its offset.
PASTES = {
    f"BB0:\n\tv_mov_b32 v0, 0xf0800f08 ; 7e0002ff f0800f08\n\t{SAMPLE} ; f0800f08 00400000\n"
    "\n/* constant data */\n[000000] c0000000 ffffffff 3f800000\n": 8,
    f"\ts_nop 0 ; bf800000\n\t(then repeated 3 times)\n\t{SAMPLE} ; f0800f08 00400000": 16,
    f"s_nop 0 ; bf800000 [PC=0x00120400, off=0, size=4]\n{SAMPLE} ; f0800f08 00400000 [PC=0x4]": 4,
    "source_blake3: {0xfd576c6f, 0xffffffff}\nBB98\n"
    "v1: %3 = p_create_vector 0x3f800000, 0xc0000000\n32 %1 = load_const (0xbf800000 = -1.0)\n"
    f"\t{SAMPLE} ; f0800f08 00400000": 0,
    f"\ts_branch .L1 ; encoding: [A,A,0x82,0xbf]\n"
    "\tv_mov_b32 v0, v1 dpp8:[0,1,2,3,4,5,6,7] "
    "; encoding: [0xe9,0x02,0x00,0x7e,0x01,0x88,0xc6,0xfa]"
    f"\n\t{SAMPLE} ; encoding: [0x08,0x0f,0x80,0xf0,0x00,0x00,0x40,0x00]": 12,
    f"/*00000003c: 7e0002ff f0800f08*/ v_mov_b32 v0, 0xf0800f08\n"
    f"/*000000044: f0800f08 00400000*/ {SAMPLE}": 0x44,
    "pc_lo: 00120410 | status: 08010100\n"
    "[   0..   3] = { 00000000, ffffffff, c0000000, 00000001 }\n"
    "   pgm[3@0x00120400 + 0xc   ] = 0x00400000\t;;\n"
    f" * pgm[3@0x00120400 + 0x10  ] = \033[33m0xf0800f08\033[0m\t{SAMPLE}\n"
    "   pgm[3@0x00120400 + 0x14  ] = 0x00400000\t;;\n": 0x10,
    "20260101 [warn] hash=0x12345678 raw=[0xd7070001 0x00020082]\n"
    "pc 0x00001b4c: unsupported opcode=0x20 raw=[0xf0800f08 0x00400000 0xd7070001] reason=no":
        0x1b4c,
    "0001a2b4 decode_shader: 0918e0e29ad5a58c rejected, words=f0800f08,00400000.": 0,
    "| `d7070001,00020082` | a shift |\n| `f0800f08,00400000` | what is this? |": 0,
    f"bb10: bf800000\nBB12:\n{SAMPLE} ; f0800f08 00400000": 0xbb14,
    "It hangs at f0800f08 00400000 on my card": 0,
    '{"text": "image_sample", "encoding": "080f80f000004000"}': 0,
    "static const uint32_t code[] = {0xbf8c3f70u, 0xf0800f08u,\n    0x400000u};": 4,
    ".long 0xbf8c3f70\n.long 0xf0800f08\n.long 0x400000\n.long 12345678": 4,
    "0x7fff0010 <a<b>::c()+16>:\t0xbf8c3f70\t0xf0800f08\n0x7fff0018 <a<b>::c()+24>:\t0x00400000":
        0x7fff0014,
    "[  12.5] amdgpu 0000:03:00.0: 0010: bf8c3f70 f0800f08\n"
    "[  12.6] amdgpu 0000:03:00.0: 0018: 00400000 bf810000": 0x14,
    "00000010 bf8c3f70 f0800f08\n00000018 00400000 bf810000": 0x14,
    "```\n> 08 0f 80 f0\N{NO-BREAK SPACE}00 00 40 00\n```": 0,
    "[0x08,0x0f,0x80,0xf0,0,0,0x40,0]": 0,
    "code = [0xbf8c3f70, 0xf0800f08,\n        0x00400000, 0xbf810000]": 4,
    "raw=['0xf0800f08', '0x400000']": 0,
    '0x00000c,s_nop,0,BF800000\n0x000010,image_sample,"v[0:3], v0",Varies,F0800F08 00400000': 0x10,
    f"{SAMPLE} ; f0800f08 00400000 [PC=0x800012340, off=0, size=8]\n"
    "    ^ SE0 SH0 CU1 SIMD0 WAVE0  EXEC=ffffffffffffffff  INST64=F0800F08 00400000\n"
    "    ^ SE0 SH0 CU1 SIMD0 WAVE1  EXEC=ffffffffffffffff  INST64=F0800F08 00400000": 0,
}

TWO_FUNCTIONS = f"""
    .text
    s_nop 0
    {SAMPLE}
    .globl first
    .type first,@function
first:
    v_mov_b32 v0, 0xf0800f08
inner:
    {SAMPLE}
    s_endpgm
    .size first, .-first
    .type table,@object
table:
    .long 0xf0800f08, 0x00400000, 0xffffffff
    .size table, .-table
second:
    buffer_load_format_x v0, v1, s[0:3], 0 idxen
    buffer_load_dword v0, v1, s[0:3], 0 idxen
    buffer_load_format_x v0, v1, s[0:3], 0 offen
    buffer_load_format_x v1, s[0:3], 0 idxen lds
    .section .text.other,"ax"
third:
    {SAMPLE}
    .rodata
    .long 0xf0800f08, 0x00400000
"""


def scan(data, *options, status=0):
    """The JSON, or None if there is none, and the messages."""
    done = run(MIMG, "scan", "--json", *options, status=status, text=False,
               input=data.encode() if isinstance(data, str) else data)
    return json.loads(done.stdout or "null"), done.stderr.decode()


def column(result, *keys):
    return [tuple(one[key] for key in keys) if keys[1:] else one[keys[0]]
            for one in result["instructions"]]
