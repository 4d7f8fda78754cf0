"""What the Vulkan specification's "Image Operations" make of a scene's operands.

Nothing here follows the product's way of computing: a cube's gradients, for one, are finite
differences. Where the hardware wants a value represented otherwise, a comment says so.
"""

import functools
from typing import NamedTuple

from .arithmetic import rounded
from .scene import SEEDS, everywhere

# Direction of the major axis: (sc, tc) as signed axes, counted from 1.
FACES = {1: (-3, -2), -1: (3, -2), 2: (1, 3), -2: (1, -3), 3: (1, -2), -3: (-1, -2)}
LAST_CUBE = 8192 // 6 - 1
STEP = 1e-7


class Wanted(NamedTuple):
    lanes: tuple
    ulps: int = 0       # of the type that the instruction takes
    floor: float = 0    # the least magnitude whose ulps count, where terms can cancel


def each(function, *operands):
    return tuple(map(function, *operands))


def major_axis(direction):
    """Ties go to z, then to y."""
    axis = max(range(3), key=lambda i: (abs(direction[i]), i))
    return -(axis + 1) if direction[axis] < 0 else axis + 1


def on_face(major, direction):
    return [0.5 * direction[abs(axis) - 1] * (1 if axis > 0 else -1)
            / abs(direction[abs(major) - 1]) + 0.5 for axis in FACES[major]]


def finite_difference(direction, gradient):
    step = STEP * max(map(abs, direction)) / (max(map(abs, gradient)) or 1)
    ahead, behind = [on_face(major_axis(direction), [x + way * dx for x, dx
                                                     in zip(direction, gradient)])
                     for way in (step, -step)]
    return [(a - b) / (2 * step) for a, b in zip(ahead, behind)]


@functools.cache
def cube_address(coordinate, ddx, ddy):
    directions = list(zip(*coordinate[:3]))
    majors = each(major_axis, directions)
    # The hardware takes s and t plus one, and eight faces to a layer.
    wanted = {name: Wanted(each(lambda value: value + 1, lanes), 4)
              for name, lanes in zip("st", zip(*each(on_face, majors, directions)))}
    layers = coordinate[3] if len(coordinate) > 3 else everywhere(0)[0]
    wanted["face"] = Wanted(each(
        lambda major, layer: list(FACES).index(major) + 8 * min(max(round(layer), 0), LAST_CUBE),
        majors, layers))
    for way, gradient in (("x", ddx), ("y", ddy)) if ddx else ():
        gradients = list(zip(*gradient))
        floors = each(lambda d, g: max(map(abs, g)) / max(map(abs, d)), directions, gradients)
        for name, lanes in zip("st", zip(*each(finite_difference, directions, gradients))):
            wanted[f"d{name}d{way}"] = Wanted(lanes, 8, floors)
    return wanted


@functools.cache
def quotient(lanes, q):
    return Wanted(each(lambda a, b: a / b, lanes, q), 3)


@functools.cache
def total(*terms):
    return each(lambda *parts: sum(map(int, parts)), *terms)


@functools.cache
def rounded_layer(lanes):
    """The hardware does the clamping."""
    return Wanted(each(round, lanes))


def coordinates(scene):
    case, operands = scene.case, scene.operands
    coordinate, axes = operands["coordinate"], case.shape.axes
    if case.shape.dim == "Cube" and case.has_sampler:
        return dict(cube_address(coordinate, operands.get("ddx"), operands.get("ddy")))
    if case.has_sampler and scene.declared["coordinate"].type[0] != "f":
        coordinate = [each(lambda whole: rounded(whole, "f32"), lanes) for lanes in coordinate]
    wanted = {}
    for i, name in enumerate(("s", "t", "face" if case.shape.dim == "Cube" else "r")[:axes]):
        added = [operands[other][i] for other in ("offset", "frag_coord") if other in operands]
        wanted[name] = (quotient(coordinate[i], coordinate[axes]) if case.proj else
                        Wanted(coordinate[i] if case.has_sampler else total(coordinate[i], *added)))
        for way in "xy" * ("ddx" in operands):
            wanted[f"d{name}d{way}"] = Wanted(operands["dd" + way][i])
    if scene.view_index is not None:
        wanted["layer"] = Wanted(*everywhere(scene.view_index))
    elif case.shape.arrayed and len(coordinate) > axes:
        wanted["layer"] = rounded_layer(coordinate[axes])
    return wanted


@functools.lru_cache(maxsize=len(SEEDS))
def address(scene):
    """What must reach the image instruction, by name, apart from a sampler's offset."""
    case, operands = scene.case, scene.operands
    wanted = coordinates(scene) if case.coordinate_count else {}
    for name in "dref", "bias", "lod", "min_lod", "sample":
        if name in operands:
            wanted[name] = Wanted(operands[name][0])
    if case.proj and case.dref:
        wanted["dref"] = quotient(operands["dref"][0], operands["coordinate"][case.shape.axes])
    if case.stage != "Fragment" and case.has_sampler and case.lod not in ("lod", "lod0", "grad"):
        level = wanted.pop("bias", Wanted(*everywhere(0)))      # Without derivatives, it is 0.
        wanted["lod"] = Wanted(each(max, level.lanes, wanted.pop("min_lod", level).lanes))
    return wanted


@functools.cache
def by_lane(components):
    return tuple(zip(*components, *everywhere(0, 0, 0)[len(components):]))


@functools.lru_cache(maxsize=len(SEEDS))
def offsets(scene):
    """For each of the result's four components, each lane's (x, y, z) for the sampler to add."""
    operands = scene.operands if scene.case.has_sampler else {}
    return [by_lane(operands.get(f"offset{i}") or operands.get("offset", ())) for i in range(4)]


def size(image, shape, lod):
    """OpImageQuerySize[Lod]. A cube array counts cubes."""
    axes = shape.axes - (shape.dim == "Cube")
    return [max(1, extent >> (lod & 15)) for extent in image.size[:axes]] + list(
        image.size[2:] * shape.arrayed)
