"""Writes Fossilize archives, for the tests and the benchmark."""

import base64
import functools
import json
import struct
import zlib

HEADER = b"\x81FOSSILIZEDB\0\0\0\6"
MODULE, GRAPHICS, COMPUTE, RAY_TRACING = 4, 6, 7, 9
KINDS = {MODULE: "shaderModules", GRAPHICS: "graphicsPipelines", COMPUTE: "computePipelines",
         RAY_TRACING: "raytracingPipelines"}
STAGES = {"vert": 0x1, "frag": 0x10, "comp": 0x20, "rgen": 0x100}


def entry(tag, key, payload, deflate=True, checksum=None, size=None):
    stored = zlib.compress(payload) if deflate else payload
    words = (len(stored), 2 if deflate else 1, zlib.crc32(stored) if checksum is None else checksum,
             len(payload) if size is None else size)
    return f"{tag:024x}{key:016x}".encode() + struct.pack("<4I", *words) + stored


def described(tag, key, subject):
    return json.dumps({"version": 6, KINDS[tag]: {f"{key:016x}": subject}},
                      separators=(",", ":")).encode()


@functools.cache
def varints(code):
    encoded = bytearray()
    for word, in struct.iter_unpack("<I", code):
        while word >= 0x80:
            encoded.append(word & 0x7f | 0x80)
            word >>= 7
        encoded.append(word)
    return bytes(encoded)


def module_payload(key, code):
    about = {"varintOffset": 0, "varintSize": len(varints(code)), "codeSize": len(code), "flags": 0}
    return described(MODULE, key, about) + b"\0" + varints(code)


def module(key, code, **options):
    return entry(MODULE, key, module_payload(key, code), **options)


def old_module(key, code):
    about = {"codeSize": len(code), "flags": 0, "code": base64.b64encode(code).decode()}
    return entry(MODULE, key, described(MODULE, key, about))


def stage(key, kind="frag", name="main", values=None):
    """`values` has the bytes of each specialization constant, by id."""
    result = {"flags": 0, "name": name, "module": f"{key:016x}", "stage": STAGES[kind]}
    if values is not None:
        data, places = b"", []
        for constant, value in values.items():
            places.append({"offset": len(data), "size": len(value), "constantID": constant})
            data += value
        result["specializationInfo"] = {
            "dataSize": len(data), "data": base64.b64encode(data).decode(), "mapEntries": places}
    return result


def pipeline(key, *stages, tag=GRAPHICS, **options):
    subject = {"stage": stages[0]} if tag == COMPUTE else {"stages": stages}
    return entry(tag, key, described(tag, key, {"flags": 0, **subject}), **options)


def archive(*entries):
    return HEADER + b"".join(entries)
