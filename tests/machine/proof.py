"""Runs a routine on a scene, and checks all that it does."""

import functools
import random

import support

from . import vulkan
from .arithmetic import JUNK, encode
from .rules import check_registers, check_rules, check_timing
from .scene import ACTIVE, SEEDS, Scene, everywhere
from .text import (EXEC, LABEL, ROUTINE, TARGETS, VGPR, Fault, assemble, parse_routine,
                   routine_texts)
from .texture import TextureUnit, mismatch, statuses, texel_letter, texels
from .vulkan import Wanted
from .wave import UNWRITTEN, Wave, concatenated, merged

RETURN_ADDRESS = 0x123456789ab0
IDENTITY_MASK = 0x76543210
# The order of the VGPR inputs, as docs/reference/routines.md gives it.
ORDER = ("texel comparator offset offset0 offset1 offset2 offset3 bias dref ddx ddy coordinate "
         "frag_coord sample lod min_lod image fmask sampler").split()
SCALAR_INPUTS = {"image": 0, "fmask": 0, "sampler": 8, "view_index": 8, "return_address": 30}


def in_lanes(values):
    return merged(ACTIVE, values, UNWRITTEN)


@functools.cache
def dwords_of(lanes, kind):
    bits = [encode(value, kind) | JUNK * (kind[1:] == "16") for value in lanes]
    return [in_lanes(tuple(one >> shift & 0xffffffff for one in bits))
            for shift in range(0, max(int(kind[1:]), 32), 32)]


@functools.cache
def descriptor_dwords(lanes, varying):
    return [in_lanes(dword) for dword in zip(*lanes)] if varying else lanes[ACTIVE[0]]


def check_type(case, parameter, declared):
    """A case with conversions declares the 16-bit type, and the operation sees the 32-bit one."""
    seen = declared[0] + "32" if case.converted and declared[1:] == "16" else declared
    if parameter.folded and seen == declared:
        raise Fault(f"{parameter.name} has no conversion to fold")
    if parameter.type[1:] != (declared if parameter.folded else seen)[1:] or (
            (parameter.type[0] == "f") != (declared[0] == "f")):
        raise Fault(f"{parameter.name} is given as {parameter.type}")


def input_dwords(scene, target, parameter):
    name = parameter.name
    if name == "return_address":
        return RETURN_ADDRESS & 0xffffffff, RETURN_ADDRESS >> 32
    if name == "view_index":
        return (scene.view_index,)
    if name in ("image", "fmask", "sampler"):
        name = name.replace("fmask", "image")
        return descriptor_dwords(scene.descriptors(name, target.generation), name in scene.varying)
    if name != "frag_coord":
        if name not in scene.declared or (name, parameter.component) in scene.constants:
            raise Fault(f"{name} is an input, but has no value at run time")
        check_type(scene.case, parameter, scene.declared[name].type)
    return dwords_of(scene.operands[name][parameter.component], parameter.type)


@functools.cache
def check_input_places(inputs, data_dwords, has_offset, even):
    """The register convention. `data_dwords` are the texel's, the result's and the status's."""
    vectors = [one for one in inputs if one.registers[0] >= VGPR]
    if vectors != sorted(vectors, key=lambda one: (ORDER.index(one.name), one.component)):
        raise Fault("the inputs are out of order")
    place = data_dwords + data_dwords % 2 * even
    place += has_offset and not any(one.name.startswith("offset") for one in inputs)
    for one in inputs:
        first = one.registers[0]
        if first < VGPR:
            expected = SCALAR_INPUTS[one.name]
        elif one.name in ("texel", "comparator"):
            expected = VGPR + len(one.registers) * (one.component + (one.name == "comparator"))
        else:
            place += place % 2 * (even and not one.type)
            expected, place = VGPR + place, place + len(one.registers)
        if first != expected:
            raise Fault(f"{one.name} is not where the convention puts it")


def data_dwords(scene):
    case, dwords = scene.case, 1 + (scene.case.texel[1:] == "64")
    if case.atomic:
        return dwords * (1 + ("comparator" in scene.operands))
    if case.op == "write":
        return 2 if dwords == 2 else len(scene.operands["texel"])
    return case.result[1] * (1 + (case.result[0][1:] == "64")) + case.sparse


def wanted_result(scene, target, component, offsets, status):
    """What a component of the result must be, in each lane."""
    case = scene.case
    if case.op == "query_size":
        lods = scene.operands.get("lod", everywhere(0))[0]
        return [vulkan.size(image, case.shape, lod)[component]
                for image, lod in zip(scene.images, lods)]
    if case.op in ("query_levels", "query_samples"):
        return [getattr(image, case.op[6:]) for image in scene.images]
    channel = 3 if case.offset == "four" else component     # the texel at (i0, j0)
    lanes = texels(texel_letter(case), channel, offsets)
    if case.op == "fragment_mask_fetch":
        return [IDENTITY_MASK if image.null or target.generation >= 11 else mask
                for image, mask in zip(scene.images, lanes)]
    if case.texel[1:] == "64":
        if component:
            return everywhere(int(component == 3))[0]
        lanes = concatenated(lanes, texels("u", 1, offsets))
    return [0 if missing else value for value, missing in zip(lanes, status)] if status else lanes


def check_outputs(scene, target, routine, wave):
    case, offsets = scene.case, vulkan.offsets(scene)
    kind, count = case.result or ("", 0)
    missing = {("result", i) for i in range(count) if case.used >> i & 1}
    missing |= {("status", 0)} if case.sparse else set()
    width = 1 + (kind[1:] == "64")
    for output in routine.outputs:
        missing.discard((output.name, output.component))
        if output.name == "status":
            place = count * width
            lanes = [a | b | c | d for a, b, c, d in zip(*map(statuses, offsets))]
        else:
            check_type(case, output, kind)
            place, its_offsets = output.component * width, offsets[output.component]
            lanes = wanted_result(scene, target, output.component, its_offsets,
                                  case.sparse and statuses(its_offsets))
        if output.registers[0] != VGPR + place:
            raise Fault(f"{output.name} is not where the convention puts it")
        bits = functools.reduce(concatenated, map(wave.vector, output.registers))
        if problem := mismatch(bits, 0, output.type, ACTIVE, Wanted(tuple(lanes))):
            raise Fault(f"{output.name} {output.component} is {problem}")
    if missing:
        raise Fault(f"{missing} are not among the outputs")


def check_visits(scene, unit):
    """Each lane has each access once, with an offset of its own."""
    if scene.case.offset == "four":
        return      # The result shows the offsets.
    wanted = vulkan.offsets(scene)[0]
    if unit.visits and sorted(lane for lanes, _ in unit.visits for lane in lanes) != list(ACTIVE):
        raise Fault("a lane is left out, or has its access twice")
    if any(got[lane] != wanted[lane] for lanes, got in unit.visits for lane in lanes):
        raise Fault("the offset is wrong")
    if not unit.visits and scene.case.op in ("write", "atomic"):
        raise Fault("nothing is written")


def check_clobbers(routine, before, after):
    changed = {number for number, value in after.items() if before.get(number) != value}
    if stray := changed - routine.clobbers - routine.output_registers:
        raise Fault(f"registers {sorted(stray)} change, but are no clobbers"
                    + " (exec)" * (EXEC in stray))


def prove(scene, target, routine):
    """Raises a Fault unless the routine does to the scene what the specification says."""
    has_offset = any(one.mnemonic.endswith(("_o", "_o_g16")) for one in routine.code)
    check_input_places(routine.inputs, data_dwords(scene), has_offset, target.name == "gfx90a")
    wave = Wave(target.wave_size, ACTIVE, [
        pair for parameter in routine.inputs
        for pair in zip(parameter.registers, input_dwords(scene, target, parameter), strict=True)])
    before = dict(wave.registers)
    unit = TextureUnit(scene, target)
    if wave.run(routine.code, unit) != RETURN_ADDRESS:
        raise Fault("the routine does not return to its caller")
    check_visits(scene, unit)
    check_outputs(scene, target, routine, wave)
    check_clobbers(routine, before, wave.registers)


def assembly_of(target, *arguments):
    """The output of `--emit asm`. Its only errors may be operations that the target lacks."""
    done = support.run(support.SPV2MIMG, "--emit", "asm", "-j1", "-t", target, *arguments,
                       status=None)
    trouble = [line for line in done.stderr.splitlines()
               if "error: " in line and f"error: {target} has no " not in line]
    if done.returncode not in (0, 2) or trouble:
        raise AssertionError(f"status {done.returncode}: " + "\n".join(trouble[:20]))
    return done.stdout


def routines_by_module(target, folder, options=()):
    """The text of each module's one routine; None where the target lacks the operation."""
    assembly = LABEL.sub("routine", assembly_of(target, *options, folder))
    modules = assembly.split(": 1 image operation\n")[1:]
    return [None if "\n; error: " in module else ROUTINE.search(module)[0] for module in modules]


def same_run(case, target, routine, text):
    """A key that two targets share if they would run the routine alike, waits aside."""
    family = min(max(target.generation, 8), 10)
    peculiar = case.op.startswith(("query", "fragment")) or (family < 10 and "d16" in text)
    return (family, peculiar and target, routine.inputs, routine.outputs, routine.clobbers,
            *[instruction for instruction in routine.code if instruction.unit != "wait"])


def faults_in(case, seeds, texts):
    """Proves a case on each target for which `texts` has its routine."""
    scenes, proved = [Scene(case, seed % len(SEEDS)) for seed in seeds], set()
    for name, text in texts.items():
        try:
            routine, target = parse_routine(text), TARGETS[name]
            check_timing(routine, target)
            if (key := same_run(case, target, routine, text)) not in proved:
                proved.add(key)
                check_registers(routine)
                for scene in scenes:
                    prove(scene, target, routine)
        except Fault as fault:
            yield f"{name}, {case}: {fault}\n{text}"


def prove_all(cases, folder, names, options=(), seeds=1):
    """Assembles and proves the routine of each module in the folder, for each named target.

    Returns how many routines each target has. The seeds change from case to case.
    """
    columns = [routines_by_module(name, folder, options) for name in names]
    for name, texts in zip(names, columns):
        lines = dict.fromkeys("".join(filter(None, texts)).splitlines())
        assemble(name, "\n".join(line for line in lines if line[0] != ";"))
    faults, rng = [], random.Random(0)
    for case, *texts in zip(cases, *columns, strict=True):
        first = rng.choice(SEEDS)
        faults += faults_in(case, range(first, first + seeds),
                            {name: text for name, text in zip(names, texts) if text})
    if faults:
        raise Fault(f"{len(faults)} faults, such as:\n" + "\n".join(faults[::len(faults) // 4 + 1]))
    return {name: sum(map(bool, texts)) for name, texts in zip(names, columns)}


def check_assembly(name, assembly, output):
    """For real shaders: assembles the text as it stands, and checks each distinct routine's rules.

    Returns the number of routines, each of which is a symbol of the object.
    """
    assemble(name, assembly, output)
    texts = routine_texts(assembly)
    symbols = support.run("llvm-nm-22", "--defined-only", "--extern-only", output).stdout
    if len(symbols.splitlines()) != len(texts):
        raise Fault("the object does not have a symbol for each routine")
    for text in set(texts):
        try:
            check_rules(parse_routine(text), TARGETS[name])
        except Fault as fault:
            raise Fault(f"{name}: {fault}\n{text}") from None
    return len(texts)
