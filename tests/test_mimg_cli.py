"""The mimg program as people use it: pasted text, pasted hex, mistakes, and --fields."""

import re
import subprocess

from mimg.tools import (assert_same, code_of, llvm_encode, llvm_first_lines, messages, mimg_decode,
                        mimg_encode)
from support import MIMG, TestCase, run

OPERANDS = "v[0:3], v[0:1], s[0:7], s[8:11]"
SAMPLE = f"image_sample {OPERANDS} dmask:0xf dim:SQ_RSRC_IMG_2D"
BYTES = "0x08,0x0f,0x80,0xf0,0x00,0x00,0x40,0x00"
LINE = f"{SAMPLE} ; encoding: [{BYTES}]\n"
BUFFER = "buffer_load_format_x v0, v0, s[0:3],"


def mimg(command, text, *options, status=0):
    done = run(MIMG, command, *options, status=status, text=False,
               input=text.encode() if isinstance(text, str) else text)
    return done.stdout.decode(), done.stderr.decode()


def check_mistakes(command, mistakes, good_line):
    """Puts a good line after each wrong one, whose message must start as given."""
    stdout, stderr = mimg(command, "".join(f"{line}\n{good_line}\n" for line in mistakes), status=2)
    errors = messages(stderr, "error")
    starts = [errors.get(2 * at, "")[:len(start)] for at, start in enumerate(mistakes.values())]
    assert_same(mistakes, mistakes.values(), starts)
    assert len(errors) == len(mistakes) and stdout == len(mistakes) * LINE


class Encode(TestCase):
    def test_spellings_that_llvm_mc_reads(self):
        dmasks = ["15", "017", "0b1111", "0B1111", "0XF", "15ULL", "7+8", "( 1 << 4 ) - 1",
                  "-(-15)", "~-16", "+15", "1|2|4|8", "0xff&15", "0x1f^0x10", "31%16", "30/2",
                  "-30/-2", "3*5", "60>>2", "1+7*2", "8+4|3", "3+3<<2", "20-4-1", "((15))",
                  "5*(1+2)", "!0+14", "15*!!7", "15-!3"]
        spellings = {
            "gfx1030": [
                *[f"image_sample {OPERANDS} dmask:{dmask} dim:2D" for dmask in dmasks],
                f"IMAGE_Sample {OPERANDS} dmask:0xf dim:2D",
                f"image_sample_e32 {OPERANDS} dmask : 0xf, dim : 2D, noglc notfe",
                f"first: .L2: \t{SAMPLE} // comment",
                f"{SAMPLE};comment",
                "image_sample v[0:3] v[ 0 : 1 ] /* t */ s[0:7] s[4*2:4*2+3] dmask:15 dim:2D",
                "image_load [v0,v1,v2,v3], [v[7]], [s0,s1,s2,s3,s4,s5,s6,s7] dmask:15 dim:1D",
                "image_sample_d v[0:3], v[0:7], s[0:7], s[8:11] dmask:0xf dim:2D",
                *[f"{BUFFER} {soffset} idxen offset:4*4"
                  for soffset in ["0xffffffff", "-16", "8*8", "s[3]", "shared_base", "-0.5",
                                  "[s4]", "[ s[4] ]", "[ttmp4]", "[ m0 ]", "[null]", "1.0"]],
                *[f"{BUFFER} 0idxen offset:{end}"
                  for end in ["16glc", "16dlc", "0x10slc", "016glc", "0b1glc", "16ULglc"]],
                *[f"image_load v0, v[1:3], s[0:7] dmask:1dim:{dim}"
                  for dim in ["3d", "cube", "Cube", "2d_array", "SQ_RSRC_IMG_2d_Msaa"]]],
            "gfx600": [f"image_sample {OPERANDS} dmask:0xf nod16"],
            "gfx90a": ["image_load acc[0:1], v0, s[0:7] dmask:3"],
            "gfx1200": [
                "image_atomic_smin v0, v0, s[0:7] dmask:1 dim:1D th:TH_ATOMIC_RT_RETURN",
                "image_atomic_fmax v0, v0, s[0:7] dmask:1 dim:1D scope:2 th:TH_DEFAULT",
                "image_load v0, v0, s[0:7] dmask:1 dim:1D th:TH_STORE_RT",
                "image_sample_cl_o v0, [v0, v1, v2, v[3:4]], s[0:7], s[0:3] dmask:1 dim:2D"],
        }
        for target, lines in spellings.items():
            expected = llvm_encode(target, lines)
            self.assertNotIn(None, expected)
            assert_same(lines, expected, mimg_encode(target, lines))

    def test_what_only_we_read_means_the_same_as_llvms_spelling(self):
        gradients = "image_sample_d v[0:3], v[0:%d], s[0:7], s[8:11] dmask:0xf"
        ray = "image_bvh64_intersect_ray v[0:3], v[0:%d], s[0:3]"
        atomic = "image_atomic_add v0, v0, s[0:7] dmask:1 dim:1D th:TH_ATOMIC_"
        for target, ours, theirs in [
                ("gfx1030", f"image_sample {OPERANDS} lwe dim:2D glc dmask:15 unorm",
                 f"image_sample {OPERANDS} dmask:15 dim:2D unorm glc lwe"),
                ("gfx1030", SAMPLE.replace(" ", "\N{NO-BREAK SPACE}"), SAMPLE),
                ("gfx1030", gradients % 15 + " dim:3D", gradients % 8 + " dim:3D"),
                ("gfx900", gradients % 15, gradients % 8),
                ("gfx1030", ray % 15, ray % 11),
                ("gfx1030", f"{BUFFER} 0 idxen notfe", f"{BUFFER} 0 idxen"),
                ("gfx1200", atomic + "0x4", atomic + "CASCADE_RT")]:
            with self.subTest(ours):
                refused, expected = llvm_encode(target, [ours, theirs])
                self.assertIsNone(refused)
                self.assertIsNotNone(expected)
                self.assertEqual(mimg_encode(target, [ours]), [expected])

    def test_a_value_that_llvm_mc_cuts_to_fit_is_refused(self):
        lines = [f"image_sample {OPERANDS} dmask:0x1f dim:2D", f"{BUFFER} 0 idxen offset:4096"]
        self.assertNotIn(None, llvm_encode("gfx1030", lines))
        self.assertEqual(mimg_encode("gfx1030", lines), [None, None])

    def test_what_else_only_llvm_mc_reads_is_refused(self):
        lines = [f"image_load v0, v0, s[0:7] dmask:{dmask} dim:1D" for dmask in [
            "max(1,0)", "or(1,0)", "1&&2", "0||3", "-(1==1)", "1!-2", "[1]", "'b'-'a'"]]
        self.assertNotIn(None, llvm_encode("gfx1030", lines))
        self.assertEqual(mimg_encode("gfx1030", lines), [None] * len(lines))

    def test_half_an_expression_is_not_passed_over(self):
        load = "image_load v0, v1, s[0:7] dim:1D"
        lines = [f"{load} {key}:{start}{rest}" for key, rest in [
            ("scope", "SCOPE_DEV"), ("th", "TH_LOAD_NT"), ("dmask", "scope:1")]
            for start in ["1+", "-", "((1+", "(", "~", "!", "1/0 ", "08", "0x"]]
        lines += [f"{load} scope:0SCOPE_DEV"] + [f"{BUFFER} {soffset} idxen" for soffset in [
            "1+m0", "-m0", "(m0", "[m0", "[s4,s5]", "[0]", "[0.5]", "[v0]", "[]"]]
        for target in "gfx1200", "gfx1100":
            self.assertEqual(llvm_encode(target, lines), [None] * len(lines))
            assert_same(lines, [None] * len(lines), mimg_encode(target, lines))

    def test_line_endings_marks_and_lines_with_no_instruction(self):
        for text in [f"{SAMPLE}\r\n{SAMPLE}\r\n", f"{SAMPLE}\r{SAMPLE}\r", f"{SAMPLE}\n{SAMPLE}",
                     f"\ufeff{SAMPLE}\n\n \t\n; a\n// b\n# c\n\t.text\nlabel:\n{LINE}"]:
            self.assertEqual(mimg("encode", text), (2 * LINE, ""))
        self.assertEqual(mimg("encode", ""), ("", ""))

    def test_each_mistake_is_named_with_its_line_and_the_others_still_come_out(self):
        load = "image_load v0, v0, s[0:7]"
        mistakes = {
            "image_lod v0": "'image_lod': unknown mnemonic",
            "s_waitcnt vmcnt(0)": "'s_waitcnt': unknown mnemonic",
            "image_atomic_rsub v0": "'image_atomic_rsub': the target lacks this opcode (gfx1030)",
            "image_load v0, v0": "an operand is missing",
            "image_sample v0, v0, s[0:7]": "the sampler is missing",
            "image_sample v0, v0, s[0:7] dmask:1 dim:1D": "'dmask:1': the sampler is missing",
            "image_sample v0, v0, s[0:7] noglc": "'noglc': the sampler is missing",
            "image_sample v0, v0, s[0:7], v[8:11]": "'v[8:11]': malformed operand",
            f"{load}, s[8:11] dmask:1 dim:1D": "'s[8:11]': this opcode takes no sampler",
            "image_load v256, v0, s[0:7]": "'v256': a register is out of range",
            "image_load v0, v0, s[100:107]": "'s[100:107]': a register is out of range",
            "image_load v0, v0, s[2:9]": "'s[2:9]': a register range is misaligned",
            "image_load v0, v0, s[0:3]": "'s[0:3]': a descriptor has the wrong number",
            "image_load s0, v0, s[0:7]": "'s0': malformed operand",
            "image_load v[3:0], v0, s[0:7]": "'v[3:0]': malformed operand",
            "image_load v0x, v0, s[0:7]": "'v0x': malformed operand",
            f"{load} dmask:3 dim:1D": "'v0': the data size does not fit dmask, d16 and tfe "
                                      "(it needs 2 registers)",
            f"{load} dmask:1 dim:3D": "'v0': the address size does not fit the opcode, dim and a16 "
                                      "(it needs 3 registers)",
            f"{load} dmask:1": "dim is missing",
            f"{load} dim:4D": "'dim:4D': dim is missing, or not valid",
            f"{load} dim:1D da": "'da': the target or the opcode lacks this modifier (gfx1030)",
            f"{load} dim:1D glc glc": "'glc': a modifier is given twice",
            f"{load} dim:1D fast": "'fast': unknown modifier",
            f"{load} dim:1D \x1b[2J": "'\\x1b[2J': unknown modifier",
            f"{load} dim:1D /* glc": "'/*': unknown modifier",
            f"image_gather4 {OPERANDS} dmask:3 dim:2D": "'dmask:3': dmask is not valid",
            "image_msaa_load v0, v0, s[0:7] dim:1D": "'dim:1D': dim is missing, or not valid",
            "image_load v0, [v0, v[1:2]], s[0:7] dim:3D": "'[v0, v[1:2]]': the target cannot",
            f"{BUFFER} 65 idxen": "'65': the offset does not fit",
            f"{BUFFER} 0 offen": "'offen': not an image or texel-buffer (idxen) instruction",
        }
        check_mistakes("encode", mistakes, SAMPLE)

    def test_gfx12_is_told_the_list_that_llvm_mc_takes(self):
        for template, address in [("image_sample v[0:3], %s, s[0:7], s[8:11]", "v[0:1]"),
                                  ("image_sample_d v[0:3], %s, s[0:7], s[8:11]", "v[4:9]"),
                                  ("image_load v[0:3], %s, s[0:7]", "v[6:7]")]:
            template += " dmask:0xf dim:2D"
            _, stderr = mimg("encode", template % address, "-t", "gfx1200", status=2)
            self.assertIn(f"'{address}': gfx1200 takes the address as a list: write [v", stderr)
            mended = template % stderr.split("write ")[1].strip()
            self.assertIn(f"[v{address[2]}, ", mended)
            self.assertNotIn(None, llvm_encode("gfx1200", [mended]))

    def test_what_is_unsafe_is_encoded_with_a_warning(self):
        def scattered(count):
            return "[" + ", ".join(f"v{2 * index}" for index in range(count)) + "], s[0:7], s[0:3]"

        six = f"image_sample_d v0, {scattered(6)} dmask:1 dim:2D"
        store = "image_store v0, v0, s[0:7] dmask:1 dim:1D dlc"
        for target, line, warning in [
                ("gfx1010", six, "over 5 scattered"), ("gfx1030", six, None),
                ("gfx1010", f"image_sample_c_b_o v0, {scattered(5)} dmask:1 dim:2D", None),
                ("gfx1030", store, "can hang"), ("gfx1100", store, None),
                ("gfx1030", store.replace("store", "load"), None),
                ("gfx1030", "buffer_atomic_or v0, v0, s[0:3], 0 idxen dlc", "is left out")]:
            with self.subTest(target=target, line=line):
                stdout, stderr = mimg("encode", line, "-t", target)
                self.assertEqual(stdout.splitlines(), llvm_encode(target, [line]))
                self.assertRegex(stderr, f"^<stdin>:1: warning: .*{warning}" if warning else "^$")

    def test_an_edited_line_is_not_given_the_words_in_its_comment(self):
        gather_of_two, stderr = mimg("decode", "f1000308 00400000")
        self.assertIn("warning: llvm-mc would not assemble", stderr)
        self.assertEqual(mimg("encode", gather_of_two)[0], gather_of_two)
        mimg("encode", gather_of_two.replace("v[0:3]", "v[4:7]"), status=2)
        edited = gather_of_two.replace("dmask:0x3", "dmask:0x2").splitlines()
        self.assertEqual(mimg_encode("gfx1030", edited), llvm_encode("gfx1030", edited))


class Decode(TestCase):
    def test_hex_as_people_paste_it(self):
        for text in [BYTES, f"[{BYTES}]", BYTES.upper(), "```\n08 0f 80 f0 00 00 40 00\n```",
                     "0x8 0xf 0x80 0xf0 0 0 0x40 0", "f0800f08 00400000\r\n", "F0800F08\n00400000",
                     "0xf0800f08, 0x400000", "{0xf0800f08, 0x00400000},",
                     ".long 0xf0800f08, 0x400000", "0010: f0800f08 00400000  # first",
                     '"080f80f000004000"', LINE, f"{SAMPLE} ; f0800f08 00400000",
                     f"\t{SAMPLE} // 000000000010: F0800F08 00400000",
                     "0x7fff0010 <main+16>:\t0xf0800f08\t0x00400000",
                     "0x10 <main>:\t0xf0800f08\n0x14 <main+4>:\t0x00400000",
                     "0x10 <a<int, b>::{lambda()#1}::operator[](int)+8>:\t" + BYTES,
                     "0000000000000010 <main>:\nf0800f08 00400000",
                     "\ufeff; a report\nmain_loop: ; entry\n0x08,0x0f,0x80,\n0xf0,0,0,0x40,0"]:
            with self.subTest(text):
                self.assertEqual(mimg("decode", text), (LINE, ""))

    def test_a_long_dump_that_breaks_its_lines_anywhere(self):
        words = ["f0800f08", "00400000"] * 3000
        dump = "\n".join(" ".join(words[at:at + 3]) for at in range(0, len(words), 3))
        self.assertEqual(mimg("decode", dump), (3000 * LINE, ""))
        self.assertEqual(mimg("decode", " ".join(words)), (3000 * LINE, ""))

    def test_each_mistake_is_named_with_its_line_and_the_others_still_come_out(self):
        mistakes = {
            "f0800f08": "the instruction is cut short (4 of 8 bytes)",
            "[0x08,0x0f]": "the instruction is cut short (2 of at least 4 bytes)",
            "f0800f0a 00400000": "the instruction is cut short (8 of 12 bytes)",
            "f0800f48 00400000": "f0800f48: reserved or fixed bits have the wrong value (bit 6); "
                                 f"the other bits say: {SAMPLE}",
            "f0180f08 00400000": "f0180f08: the target lacks this opcode (gfx1030): "
                                 "image opcode 0x06 (6)",
            "f0800f08 03e00000": "f0800f08: a register is out of range (gfx1030)",
            "bf8c3f70 7e0002f2": "bf8c3f70: not an image or texel-buffer",
            "s_waitcnt vmcnt(0) ; bf8c3f70": "bf8c3f70: not an image or texel-buffer",
            "e0001000 80000000": "e0001000: not an image or texel-buffer",
            "f0800f0g": "'f0800f0g': expected hex",
            "0x10 <main+16 0xf0800f08": "'<main+16': expected hex",
            "8,15,128,240": "'128': expected hex",
            "0x00400000f0800f08": "'0x00400000f0800f08': expected hex",
            "00000000  08 0f 80 f0": "'08': expected hex",
        }
        check_mistakes("decode", mistakes, "f0800f08 00400000")

    def test_dwords_without_a_blank_get_a_hint(self):
        self.assertRegex(mimg("decode", "f0800f0800400000", status=2)[1],
                         ":1: note: 16 digits or more are read as bytes.* f0800f08 is a dword")
        for text in "080f80f0 00004000", "703f8cbff202007e":
            self.assertNotIn("note", mimg("decode", text, status=2)[1])

    def test_a_line_cut_short_does_not_swallow_the_next(self):
        """The first two words together would be a valid buffer load."""
        stdout, stderr = mimg("decode", "e0002000\nf0800f08\n00400000", status=2)
        self.assertIn(":1: error: the instruction is cut short", stderr)
        self.assertEqual(stdout, LINE)

    def test_an_instruction_among_others_may_straddle_two_lines(self):
        """The second literal looks like the start of a sample."""
        words = "bf8c3f70 f0800f08 00400000 7e0002ff f0800f08 d54b0015 048a0115".split() * 300
        for width in range(1, 9):
            dump = "\n".join(" ".join(words[at:at + width]) for at in range(0, len(words), width))
            stdout, stderr = mimg("decode", dump, status=2)
            self.assertEqual(stdout, 300 * LINE)
            self.assertEqual(stderr.count("not an image"), stderr.count("\n"))

    def test_padding_after_the_addresses_is_ignored_with_a_warning(self):
        for target, line, unused_bytes in [
                ("gfx1030", "image_sample_l v0, [v3, v2, v1], s[0:7], s[8:11]", [10, 11]),
                ("gfx1100", "image_sample v0, [v3, v2], s[0:7], s[8:11]", [9, 10, 11])]:
            clean = code_of(llvm_encode(target, [f"{line} dmask:1 dim:2D"])[0])
            for at in unused_bytes:
                code = clean[:at] + b"\7" + clean[at + 1:]
                stdout, stderr = mimg("decode", code.hex(), "-t", target)
                self.assertEqual(stdout.splitlines(), llvm_first_lines(target, [code]))
                self.assertRegex(stderr, "^<stdin>:1: warning: the padding .*\n$")

    def test_gfx6_says_once_that_the_shape_is_unknown(self):
        [line] = llvm_encode("gfx600", ["image_sample_c v0, v[4:5], s[0:7], s[8:11] dmask:0x1 da"])
        self.assertEqual(mimg_decode("gfx600", [code_of(line)]), ([line], set()))
        stdout, stderr = mimg("decode", f"{line}\n{line}\n", "-t", "gfx600", "--fields")
        self.assertRegex(stderr, "^<stdin>:1: note: .*shape.* unknown.*\n$")
        self.assertEqual(re.findall(r"if (\w+: .*)", stdout), 2 * [
            "CUBE:  v4 dref  v5 s  v6 t  v7 face", "1D_ARRAY:  v4 dref  v5 s  v6 layer",
            "2D_ARRAY:  v4 dref  v5 s  v6 t  v7 layer"])


class Fields(TestCase):
    def test_the_fields_tile_the_words_and_add_up_to_them(self):
        for target, line in [
                ("gfx700", "image_load v[1:2], v9, s[4:11] dmask:0x5 unorm da"),
                ("gfx1030", "image_sample v7, [v3, v9], s[4:11], s[12:15] dmask:0x4 dim:2D dlc"),
                ("gfx1200", "image_sample v7, [v3, v9], s[4:11], s[12:15] dmask:0x4 dim:2D"),
                ("gfx1200", "buffer_load_format_x v1, v2, s[4:7], s9 idxen offset:77")]:
            code = code_of(llvm_encode(target, [line])[0])
            stdout, _ = mimg("decode", code.hex(), "-t", target, "--fields")
            total = next_bit = 0
            for top, low, value in re.findall(r"^; +\[(\d+):?(\d*)\] +\w+ +(\w+)$", stdout, re.M):
                self.assertEqual(int(low or top), next_bit)
                total, next_bit = total | int(value, 0) << next_bit, int(top) + 1
            self.assertEqual((total, next_bit), (int.from_bytes(code, "little"), 8 * len(code)))

    def test_fields_have_the_names_of_the_isa_manual(self):
        stdout, _ = mimg("decode", "f0800f08 00400000", "--fields")
        for field in [r"\[5:3\] +dim +0x1", r"\[11:8\] +dmask +0xf", r"\[24:18\] +op +0x20",
                      r"\[57:53\] +samp +0x2", r"\[6\] +reserved +0"]:
            self.assertRegex(stdout, field)

    def test_each_register_has_its_role(self):
        sampler = "s[0:7], s[8:11]"
        for target, line, address, data in [
                ("gfx1030", f"image_sample_c_b_cl_o v9, v[0:4], {sampler} dmask:1 dim:2D_ARRAY a16",
                 "v0 offset  v1 [bias -]  v2 dref  v3 [s t]  v4 [layer min_lod]", "v9 x"),
                ("gfx900", "image_get_resinfo v[1:2], v0, s[0:7] dmask:9", "v0 lod", "v1 x  v2 w"),
                ("gfx1100", f"image_sample_d v[0:2], [v9, v7, v5, v3, v[20:21]], {sampler} "
                            "dmask:0xb dim:2D tfe d16",
                 "v9 dsdx  v7 dtdx  v5 dsdy  v3 dtdy  v20 s  v21 t",
                 "v0 [x y]  v1 [w -]  v2 status"),
                ("gfx1030", f"image_sample_d_cl_g16 off, v[0:5], {sampler} dmask:1 dim:3D a16",
                 "v0 [dsdx dtdx]  v1 [drdx -]  v2 [dsdy dtdy]  v3 [drdy -]  v4 [s t]  "
                 "v5 [r min_lod]", "none"),
                ("gfx1200", "image_atomic_cmpswap v[4:7], [v1, v3, v2], s[0:7] dmask:15 "
                            "dim:2D_MSAA", "v1 s  v3 t  v2 sample",
                 "v4 value  v5 value_high  v6 comparator  v7 comparator_high"),
                ("gfx803", "buffer_load_format_d16_xy v[1:2], v0, s[0:3], 0 idxen", "v0 index",
                 "v1 [x -]  v2 [y -]")]:
            stdout, _ = mimg("encode", line, "--fields", "-t", target)
            self.assertEqual(re.findall(r"(?:address|data): +(.*)", stdout), [address, data])

    def test_words_that_do_not_decode_still_show_their_fields(self):
        self.assertRegex(mimg("decode", "f0800f48 00400000", "--fields", status=2)[0],
                         r"\[6\] +reserved +1")
        self.assertRegex(mimg("decode", "f1000308 00400000", "--fields")[0],
                         "registers: unknown, as dmask")


class CommandLine(TestCase):
    def test_ways_to_give_the_target_and_the_file(self):
        path = self.write("-in.s", f"image_sample {OPERANDS} dmask:0xf")
        [expected] = llvm_encode("gfx803", [path.read_text()])
        for arguments in [["encode", "-t", "gfx803", path], ["-tfiji", "encode", path],
                          ["encode", path, "--target=gfx803"],
                          ["encode", "--target", "gfx803", "--", path.name]]:
            self.assertEqual(run(MIMG, *arguments, cwd=self.folder).stdout, expected + "\n")
        self.assertEqual(mimg("encode", SAMPLE, "-"), (LINE, ""))

    def test_help_and_version(self):
        self.assertIn("Usage: mimg encode", run(MIMG, "decode", "--help").stdout)
        self.assertRegex(run(MIMG, "--version").stdout, r"^mimg \d+\.\d+\.\d+\n$")

    def test_misuse(self):
        for arguments, cause in [
                ([], "the command is missing"), (["assemble"], "unknown command 'assemble'"),
                (["encode", "-x"], "unknown option '-x'"), (["encode", "a", "b"], "only one file"),
                (["encode", "-t"], "a target must follow"),
                (["decode", "--json"], "--json goes with scan"),
                (["scan", "--json", "--fields"], "cannot be combined"),
                (["scan", self.folder], "error: cannot read"),
                (["encode", self.folder / "absent"], "absent: error: cannot open"),
                (["decode", self.folder], "error: cannot read")]:
            done = run(MIMG, *arguments, status=2)
            self.assertEqual(done.stdout, "")
            self.assertIn(cause, done.stderr)

    def test_input_that_is_not_lines_of_text(self):
        self.assertIn("UTF-16", mimg("encode", SAMPLE.encode("utf-16"), status=2)[1])
        for command in ["encode", "decode"]:
            stdout, stderr = mimg(command, bytes(range(256)) * 8, status=2)
            self.assertEqual(stdout, "")
            self.assertRegex(stderr, r"\A[ -~\n]+\Z")

    def test_both_sides_of_the_longest_line(self):
        self.assertEqual(mimg("encode", SAMPLE.ljust(1 << 20) + "\r\n" + SAMPLE), (2 * LINE, ""))
        stdout, stderr = mimg("encode", f"{SAMPLE}\n" + " " * ((1 << 20) + 2), status=2)
        self.assertEqual(stdout, LINE)
        self.assertIn(":2: error: the line is longer", stderr)

    def test_messages_keep_their_place_among_the_lines(self):
        done = subprocess.run([MIMG, "encode"], input=f"{SAMPLE}\nwrong\n{SAMPLE}\n", text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=60)
        self.assertEqual([line[:7] for line in done.stdout.splitlines()],
                         ["image_s", "<stdin>", "image_s"])

    def test_a_full_disk_is_trouble(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([MIMG, "encode"], input=SAMPLE, text=True, stdout=full,
                                  stderr=subprocess.PIPE, timeout=60)
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write", done.stderr)
