"""llvm-mc and mimg behind the same two calls, each with one answer for each input."""

import re

from support import MIMG, run

LLVM_MC = ["llvm-mc-22", "-triple=amdgcn", "-show-encoding"]
ENCODING = " ; encoding: "
HEX_BYTES = [f"{byte:#04x}" for byte in range(256)]


def bracketed(code):
    return "[" + ",".join([HEX_BYTES[byte] for byte in code]) + "]"


def text_of(line):
    return line.partition(ENCODING)[0]


def code_of(line):
    return bytes.fromhex(line.partition(ENCODING)[2][1:-1].replace("0x", "").replace(",", ""))


def feed(command, lines, statuses):
    done = run(*command, input="".join([line + "\n" for line in lines]), status=None)
    assert done.returncode in statuses, (command, done.returncode, done.stderr[-2000:])
    return done


def instruction_lines(output):
    return [" ".join(line.split()) for line in output.splitlines() if ENCODING[1:] in line]


def messages(stderr, severity):
    """By the index of the input line."""
    found = re.findall(rf"^<stdin>:(\d+):(?:\d+:)? {severity}: (.*)", stderr, re.MULTILINE)
    return {int(number) - 1: message for number, message in found}


def in_input_order(count, output, errors):
    assert len(output) + len(errors) == count, "each line gives an instruction or an error"
    rest = iter(output)
    return [None if index in errors else next(rest) for index in range(count)]


def llvm_errors(target, lines):
    return messages(feed([*LLVM_MC, f"-mcpu={target}"], lines, (0, 1)).stderr, "error")


def llvm_encode(target, lines):
    """The output for each line, or None where it is refused."""
    command = [*LLVM_MC, f"-mcpu={target}"]
    done = feed(command, lines, (0, 1))
    output, errors = instruction_lines(done.stdout), messages(done.stderr, "error")
    if len(output) + len(errors) != len(lines):  # it prints `nv` lines although it refuses them
        accepted = [line for index, line in enumerate(lines) if index not in errors]
        output = instruction_lines(feed(command, accepted, (0,)).stdout)
    return in_input_order(len(lines), output, errors)


def mimg_encode(target, lines):
    done = feed([MIMG, "encode", "-t", target], lines, (0, 2))
    errors = messages(done.stderr, "error")
    assert bool(errors) == bool(done.returncode)
    return in_input_order(len(lines), done.stdout.splitlines(), errors)


def llvm_first_lines(target, codes):
    """The first instruction of each code, or None."""
    separator = bracketed(b"\x5a\x5a\x80\xbf")  # s_nop
    lines = [f"{bracketed(code)}\n{separator}" for code in codes]
    done = feed([*LLVM_MC, f"-mcpu={target}", "--disassemble"], lines, (0, 1))
    groups = [instruction_lines(group) for group in re.split(r"\ts_nop 0x5a5a.*", done.stdout)[:-1]]
    assert len(groups) == len(codes)
    return [group[0] if group else None for group in groups]


def llvm_decode(target, codes):
    """The line for each code that is one instruction and encodes to itself; else None."""
    return [line if line and line.endswith(bracketed(code)) else None
            for code, line in zip(codes, llvm_first_lines(target, codes))]


def mimg_decode(target, codes):
    """The output for each code or None, and the indices of those called invalid in a warning."""
    done = feed([MIMG, "decode", "-t", target], ["[" + code.hex() + "]" for code in codes], (0, 2))
    invalid = re.findall(r"^<stdin>:(\d+): warning: llvm-mc would not", done.stderr, re.MULTILINE)
    return (in_input_order(len(codes), done.stdout.splitlines(), messages(done.stderr, "error")),
            {int(number) - 1 for number in invalid})


def assert_same(inputs, expected, actual):
    """Fails with the first few inputs whose answers differ."""
    wrong = [f"{given}\n  expected {one}\n  got      {other}"
             for given, one, other in zip(inputs, expected, actual, strict=True) if one != other]
    assert not wrong, f"{len(wrong)} of {len(inputs)} differ:\n" + "\n".join(wrong[:4])


def assemble(target, source, triple="amdgcn--amdpal"):
    """An ELF object."""
    return run("llvm-mc-22", f"-triple={triple}", f"-mcpu={target}", "-filetype=obj",
               input=source.encode(), text=False).stdout


def objdump(elf):
    return run("llvm-objdump-22", "-d", "-", input=elf, text=False).stdout.decode()
