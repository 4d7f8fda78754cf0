"""A game's Fossilize archive, against the same modules as files and `gzip -d` of the same bytes."""

import gzip
import os
import random
import shutil
from pathlib import Path

from .inputs import Inputs, modules_in, test_module
from .measure import Command, Stopwatch, print_memory, print_times

MODULES, PIPELINES = 20_000, 100_000
# With these, a pipeline is the size of a real one: 1.8 KB of JSON, and 0.7 KB packed.
STATE_GROUPS, FIELDS_PER_GROUP = 8, 9


def pipeline_state(rng: random.Random) -> dict[str, object]:
    names = ["".join(rng.choices("abcdeilmnoprstu", k=13)) for _ in range(50)]
    return {f"{rng.choice(names)}{group}": {name: rng.randrange(16)
                                            for name in rng.sample(names, FIELDS_PER_GROUP)}
            for group in range(STATE_GROUPS)}


def write_game(folder: Path, paths: list[Path]) -> None:
    """Each module is used in one way, so that both sides analyse the same shaders."""
    fossilize, rng = test_module("fossilize"), random.Random(1)
    states = [pipeline_state(rng) for _ in range(500)]
    codes = [path.read_bytes() for path in paths]
    keys = [rng.getrandbits(64) for _ in range(MODULES)]
    stages = [fossilize.stage(key, values={0: bytes([1, 0, 0, 0])} if i % 4 == 0 else None)
              for i, key in enumerate(keys)]
    with open(folder / "game.foz", "wb") as archive, \
            gzip.open(folder / "game.gz", "wb", compresslevel=6) as same_bytes:
        def add(tag: int, key: int, payload: bytes) -> None:
            archive.write(fossilize.entry(tag, key, payload))
            same_bytes.write(payload)

        archive.write(fossilize.HEADER)
        for i, key in enumerate(keys):
            add(fossilize.MODULE, key, fossilize.module_payload(key, codes[i % len(codes)]))
            if i < len(codes):
                (folder / f"files/{i}.spv").write_bytes(codes[i])
            else:
                os.link(folder / f"files/{i % len(codes)}.spv", folder / f"files/{i}.spv")
        for i in range(PIPELINES):
            key = rng.getrandbits(64)
            state, used = rng.choice(states), [stages[i % MODULES], rng.choice(stages)]
            subject = dict(state, stages=used)
            add(fossilize.GRAPHICS, key, fossilize.described(fossilize.GRAPHICS, key, subject))


def measure(inputs: Inputs, watch: Stopwatch, program: Command, source: Path) -> None:
    folder = inputs.folder / f"game-{source.absolute().name}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "files").mkdir(parents=True)
        write_game(folder, [path for path in modules_in(source) if b"main\0" in path.read_bytes()])
        (folder / "complete").touch()
    ours, files, unpack = watch.compare(
        10, [*program, "--emit=stats", folder / "game.foz"],
        [*program, "--emit=stats", "-e", "main", folder / "files"],
        ["gzip", "-dc", folder / "game.gz"])
    name = f"An archive of {source.absolute().name}"
    print_times(f"{name}: it / files + gzip -d", ours.seconds,
                [one + other for one, other in zip(files.seconds, unpack.seconds, strict=True)])
    print_memory(name, ours)
